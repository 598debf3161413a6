import cv2
import numpy as np
import pytest

from basketball_vision.frame import Frame
from basketball_vision.frame_pair import FramePairer


def texture(seed):
    coarse = np.random.default_rng(seed).integers(0, 200, (50, 80, 3), np.uint8)
    return cv2.resize(coarse, (800, 500))


def paired(first, second, time=0.03):
    pairer = FramePairer()
    pairer.pair(Frame(first, 0))
    return pairer.pair(Frame(second, time))


def test_a_pan_is_measured_and_undone():
    pair = paired(texture(0)[20:380, 20:660], texture(0)[14:374, 30:670])
    assert pair.shift == pytest.approx((-10, 6), abs=0.3)
    assert cv2.absdiff(*pair.crop(320, 180, 1, (64, 64))).mean() < 2


def test_a_change_of_exposure_is_no_cut():
    assert paired(texture(0), texture(0) + 50).previous is not None


@pytest.mark.parametrize(
    ("second", "time"),
    [(texture(1), 0.03), (texture(0)[:400], 0.03), (texture(0), -1), (texture(0), 5)],
    ids=["cut", "new size", "time goes back", "gap"],
)
def test_a_break_starts_afresh(second, time):
    assert paired(texture(0), second, time).previous is None
