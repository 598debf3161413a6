import math

import cv2
import numpy as np
import pytest

from basketball_vision.ball.stage import BallStage
from basketball_vision.frame import Frame
from basketball_vision.frame_pair import FramePairer
from basketball_vision.pyramid import Pyramid
from basketball_vision.settings import Settings
from basketball_vision.simulation.scene import SWISH, RenderedScene


@pytest.mark.parametrize(
    ("size", "inset"),
    [((1920, 1080), (544, 306)), ((3840, 2160), (896, 504)), ((721, 1281), (640, 360))],
    ids=["12 px in 1080p", "20 px in 4K", "odd portrait"],
)
def test_a_small_ball_is_found_in_a_large_frame(size, inset):
    scene, stage, pairer = RenderedScene((SWISH,), inset), BallStage(Settings()), FramePairer()
    left, top, hits = size[0] - inset[0] - 7, size[1] // 2, []
    for frame in list(scene)[:30]:
        image = np.full((size[1], size[0], 3), 150, np.uint8)
        image[top : top + inset[1], left : left + inset[0]] = frame.image
        result = stage.process(pair := pairer.pair(Frame(image, frame.time)))
        truth = scene.ball(frame.index) + np.array([left, top])
        hits.append(any(math.dist((c.x, c.y), truth) < 5 for c in result.candidates[:1]))
    assert sum(hits) >= 26
    row, column = divmod(stage.heatmap(pair).argmax(), size[0])
    assert math.dist((column, row), truth) < size[0] / 64


def test_top_k_and_threshold_limit_the_candidates(frames):
    image = np.vstack([frames[n].image for n in (5, 10, 15)])

    def count(values):
        stage = BallStage(Settings().updated(values))
        return len(stage.process(FramePairer().pair(Frame(image, 0))).candidates)

    assert [count({"ball.threshold": 0.2}), count({"ball.top_k": 2})] == [3, 2]
    assert count({"ball.threshold": 1}) == 0


def test_a_ball_that_is_never_seen_to_move_is_found(frames, scene):
    stage, pairer = BallStage(Settings()), FramePairer()
    empty = np.median([frame.image for frame in frames[:30:3]], axis=0).astype(np.uint8)
    # The ball fades in too slowly to count as motion, so only a search of everything sees it.
    for n in range(60):
        image = cv2.addWeighted(empty, 1 - min(n / 40, 1), frames[15].image, min(n / 40, 1), 0)
        result = stage.process(pairer.pair(Frame(image, n / 30, n)))
    assert (result.candidates[0].x, result.candidates[0].y) == pytest.approx(scene.ball(15), abs=3)


def test_a_ball_that_fills_half_the_picture_is_found(frames, scene):
    close_up = Pyramid(frames[15].image).crop(*scene.ball(15), 10, (640, 360))
    best = BallStage(Settings()).process(FramePairer().pair(Frame(close_up, 0.0))).candidates[0]
    assert (best.x, best.y, best.diameter) == pytest.approx((320, 180, 160), abs=25)
