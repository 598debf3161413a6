import math
import subprocess
import sys

import numpy as np
import pytest

from basketball_vision.errors import InputError
from basketball_vision.frame import Frame
from basketball_vision.pipeline import Pipeline
from basketball_vision.results import HoopScore
from basketball_vision.settings import Settings
from basketball_vision.simulation.scene import RenderedScene


def test_the_built_in_scene_is_understood():
    scene, pipeline = RenderedScene(), Pipeline()
    results = list(pipeline.run(scene))
    decided = [(result.time, shot) for result in results for shot in result.shots]
    assert [shot.outcome for _, shot in decided] == [shot.outcome for shot in scene.shots]
    for (when, shot), truth in zip(decided, scene.shots, strict=True):
        assert shot.time == pytest.approx(truth.time, abs=0.25)
        assert when - truth.time < 1.2
    assert pipeline.score == (HoopScore(0, made=3, attempts=5),)
    in_view = [
        r for r in results if 20 < (at := scene.ball(r.frame))[0] < 1260 and 20 < at[1] < 700
    ]
    near = [r.ball and math.dist((r.ball.x, r.ball.y), scene.ball(r.frame)) < 15 for r in in_view]
    assert sum(map(bool, near)) > 0.9 * len(near)


def test_results_use_no_later_frame(frames):
    whole, part = (list(Pipeline().run(frames[:end])) for end in (60, 40))
    assert whole[:39] == part[:39]


def test_a_reused_buffer_gives_the_same_results(frames):
    pipeline, buffer, results = Pipeline(), frames[0].image.copy(), []
    for frame in frames[:20]:
        buffer[:] = frame.image
        results.append(pipeline.process(buffer, frame.time))
    assert results[:-1] == list(Pipeline().run(frames[:20]))[:-1]


@pytest.mark.parametrize(
    ("image", "message"),
    [
        (None, "numpy array"),
        (np.zeros((90, 90), np.uint8), "height x width x 3"),
        (np.zeros((90, 90, 3), np.float32), "uint8"),
        (np.zeros((0, 0, 3), np.uint8), "outside the limits"),
        (np.zeros((20, 9000, 3), np.uint8), "outside the limits"),
    ],
)
def test_a_bad_image_is_refused_and_the_next_works(image, message, frames):
    pipeline = Pipeline()
    with pytest.raises(InputError, match=message):
        pipeline.process(image, 0)
    assert pipeline.process(frames[10].image, 0).hoops


def test_any_size_works_even_mid_stream():
    random, pipeline = np.random.default_rng(0), Pipeline(Settings().updated({"ball.threshold": 0}))
    sizes = [(16, 16), (17, 8192), (8192, 16), (1281, 719), *random.integers(16, 900, (6, 2))]
    for number, (height, width) in enumerate(np.repeat(sizes, 2, axis=0)):
        image = random.integers(0, 255, (height, width, 3), np.uint8)
        result = pipeline.process(image, number / 30)
        assert result.frame == number
        assert all(0 <= c.x <= width and 0 <= c.y <= height for c in result.candidates)


def test_an_empty_view_reports_nothing(frames):
    wall = [
        Frame(frame.image[:150, 440:].copy(), frame.time, frame.index) for frame in frames[45:75]
    ]
    assert not any(r.ball or r.hoops or r.shots for r in Pipeline().run(wall))


def test_the_default_path_needs_neither_torch_nor_ros():
    code = "import sys, basketball_vision.cli.main; print({'torch', 'rclpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
