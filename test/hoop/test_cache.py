import copy

import numpy as np
import pytest

from basketball_vision.frame import Frame
from basketball_vision.frame_pair import FramePairer
from basketball_vision.hoop.cache import HoopCache
from basketball_vision.hoop.stage import HoopStage
from basketball_vision.inference.model import load_network
from basketball_vision.results import Hoop, overlap
from basketball_vision.settings import HoopSettings, ModelSettings, Settings


def watch(images, calls=None):
    network, pairer = load_network("hoop", ModelSettings(backend="onnxruntime")), FramePairer()
    calls = [] if calls is None else calls
    counted = copy.copy(network)
    counted.run = lambda batch: calls.append(batch.shape) or network.run(batch)
    cache = HoopCache(counted)
    pairs = (pairer.pair(Frame(image, n / 30)) for n, image in enumerate(images))
    return [cache.update(pair, HoopSettings()) for pair in pairs]


@pytest.fixture
def gym(frames):
    return frames[0].image


def test_a_steady_hoop_is_cached(gym, scene):
    calls = []
    seen = watch([gym] * 120, calls=calls)
    assert all(len(hoops) == 1 and overlap(hoops[0].box, scene.hoop) > 0.6 for hoops in seen)
    assert len(calls) < 20


def test_two_hoops_get_two_ids(gym):
    assert [hoop.id for hoop in watch([np.hstack([gym, gym[:, ::-1]])] * 20)[-1]] == [0, 1]


def test_a_hoop_hidden_at_first_is_found(gym):
    hidden = gym.copy()
    hidden[110:180, 200:290] = 60
    seen = watch([hidden] * 10 + [gym] * 30)
    assert (len(seen[0]), len(seen[-1])) == (0, 1)


@pytest.mark.parametrize("offsets", [range(0, 90, 2), [0] * 15 + [70] * 45], ids=["pan", "bump"])
def test_a_moved_camera_keeps_the_hoop_and_its_id(offsets, gym, scene):
    (hoop,) = watch([gym[:, left : left + 500].copy() for left in offsets])[-1]
    assert hoop.id == 0
    assert overlap(hoop.box, np.subtract(scene.hoop, (offsets[-1], 0) * 2)) > 0.6


def test_a_hoop_that_is_gone_is_dropped(gym):
    hidden = gym.copy()
    hidden[110:180, 200:290] = 60
    assert watch([gym] * 30 + [hidden] * 90)[-1] == ()


def test_given_boxes_replace_detection(gym):
    settings = Settings(hoop=HoopSettings(boxes=(10, 20, 50, 70)))
    seen = HoopStage(settings).process(FramePairer().pair(Frame(gym, 0.0)), settings)
    assert seen == (Hoop(0, (10, 20, 50, 70), 1),)


def test_a_hoop_that_a_pan_brings_into_view_is_found_at_once(gym, scene):
    wide = np.hstack([gym, gym[:, :330:-1]])
    lefts = range(330, 120, -10)
    seen = watch([np.ascontiguousarray(wide[:, left : left + 600]) for left in lefts])
    entered = next(n for n, left in enumerate(lefts) if left < scene.hoop[0] - 10)
    assert not seen[0]
    assert all(seen[entered + 3 :])


@pytest.mark.parametrize("side", [0, 1])
def test_a_twin_that_appears_after_a_gap_gets_its_own_id(side, gym):
    cache, pairer = HoopCache(load_network("hoop", ModelSettings())), FramePairer()
    halves = [np.full_like(gym, 60)] * 2
    halves[side] = gym
    times = [*np.arange(10) / 30, *(5 + np.arange(15) / 30)]
    for time in times:
        image = np.hstack(halves if time < 5 else [gym, gym])
        hoops = cache.update(pairer.pair(Frame(image, time)), HoopSettings())
    assert [hoop.box[0] // gym.shape[1] for hoop in hoops] == [side, 1 - side]
