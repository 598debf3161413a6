"""What happens on a court, and what must come of it.

A case runs on real footage where the training clips have it, and on a rendered scene where not.
"""

import functools
import math
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
import pytest

import props
from basketball_vision.datasets.clips import read_clip_labels
from basketball_vision.evaluation.datasets import measure_empty
from basketball_vision.evaluation.metrics import BallTally, followed_share, overlap
from basketball_vision.evaluation.runs import Trial
from basketball_vision.frame import Frame
from basketball_vision.pipeline import Pipeline
from basketball_vision.simulation.physics import Rigging
from basketball_vision.simulation.scene import AIRBALL, BANK, RATTLE, RIM_OUT, SWISH, RenderedScene

SIZE = 960, 540
IN_FRONT = ((-0.6, 1.6, -0.9), (0.12, 0.5, 0.1), 1.1)
BEHIND = ((-1.2, -1.3, -0.9), (-0.35, -0.55, 0.0), 1.1)
FAR_AWAY = ((-6, 4, -2), (-6, 4, -2), 0.5)

real = functools.cache(Trial().run)


def run(frames):
    return list(Pipeline().run(frames))


def outcomes(results):
    return [shot.outcome for result in results for shot in result.shots]


def on_ball(results, scene, offset=(0, 0)):
    """For each frame with the ball in the picture, whether the track is on it."""
    places = ((result, scene.ball(result.frame)) for result in results)
    return [
        bool(result.ball) and math.dist((result.ball.x, result.ball.y), place + offset) < 20
        for result, place in places
        if 15 < place[0] < SIZE[0] - 15 and 15 < place[1] < SIZE[1] - 15
    ]


@pytest.mark.parametrize(
    ("clip", "expected"),
    [
        pytest.param("bright-gym-2", ["missed"], id="falls in front of the net"),
        pytest.param("bright-gym-7", ["missed"], id="falls behind the hoop"),
        pytest.param("toy-hoop-2", ["missed"], id="airball"),
        pytest.param("toy-hoop-5", ["missed"], id="bounces up past the net"),
        pytest.param("white-wall-7", ["missed"], id="rattles out"),
        pytest.param("toy-hoop-3", ["missed"], id="rim-out that shakes the net"),
        pytest.param("white-wall-4", ["made"], id="swish"),
        pytest.param("blue-floor-5", ["made"], id="long rattle"),
        pytest.param("white-wall-6", ["made"], id="hidden by the net"),
        pytest.param("palm-court", ["made"], id="no net"),
        pytest.param("blue-floor-2", ["made"], id="two hoops"),
        pytest.param("bright-gym-6", ["missed"], id="two balls"),
        pytest.param("white-wall-8", ["made"], id="cut to another view"),
        pytest.param("bright-gym-1", ["missed"], id="pan, with no hoop at first"),
        pytest.param("fisheye-game", [], id="only passes"),
    ],
)
def test_real_shots(clip, expected, data):
    assert outcomes(real(data / f"clips/train/{clip}.mp4")) == expected


@pytest.mark.parametrize(
    "clip",
    [
        pytest.param("blue-floor-5", id="ball logo"),
        pytest.param("white-wall-6", id="ball by the wall"),
        pytest.param("pink-hall", id="ball by the wall, small"),
        pytest.param("concrete-gym-1", id="heads and hands"),
    ],
)
def test_the_track_stays_on_the_real_ball_in_play(clip, data):
    results, tally = real(data / f"clips/train/{clip}.mp4"), BallTally()
    for frame, balls in read_clip_labels(data / f"clips/train/{clip}.json").balls.items():
        tally.add(balls, (), results[frame].ball)
    assert followed_share(tally.live_frames) == 1


def test_a_real_shot_goes_to_its_own_hoop_and_a_jump_cut_keeps_the_id(data):
    results = real(data / "clips/train/blue-floor-2.mp4")
    (shot,) = [shot for result in results for shot in result.shots]
    (hoop,) = [hoop for hoop in results[shot.frame].hoops if hoop.id == shot.hoop]
    labelled = read_clip_labels(data / "clips/train/blue-floor-2.json").hoops[0]
    assert overlap(hoop.box, labelled[0]) > 0.5
    results = real(data / "clips/train/white-wall-3.mp4")
    assert {hoop.id for result in results for hoop in result.hoops} == {0}


@pytest.mark.parametrize("throw", [IN_FRONT, BEHIND], ids=["in front", "behind"])
def test_a_ball_that_falls_across_the_net_is_missed(throw):
    scene = RenderedScene((throw,), SIZE)
    x0, y0, x1, y1 = scene.hoop
    assert any(x0 < x < x1 and y0 < y < y1 for x, y in map(scene.ball, range(scene.length)))
    assert outcomes(run(scene)) == [shot.outcome for shot in scene.shots] == ["missed"]


def test_a_ball_that_goes_up_through_the_net_is_not_made():
    backwards = list(RenderedScene((SWISH,), SIZE))[55::-1]
    assert "made" not in outcomes(run(Frame(f.image, n / 30, n) for n, f in enumerate(backwards)))


@pytest.mark.parametrize(
    "rigging",
    [Rigging(net_drag=150), Rigging(net_drag=6, cord_grey=95), Rigging(0.03, 0)],
    ids=["stuck in the net", "chain net", "no net"],
)
def test_a_basket_counts_once_whatever_the_net(rigging):
    assert outcomes(run(RenderedScene((SWISH, RATTLE), SIZE, rigging=rigging))) == ["made"] * 2


@pytest.mark.parametrize("cause", ["wind", "hand", "head", "flicker", "exposure"])
def test_other_motion_at_the_hoop_is_no_shot(cause):
    scene = RenderedScene((FAR_AWAY,), SIZE, wind=0.09 * (cause in ("wind", "hand", "head")))
    x0, y0, x1, _ = scene.hoop

    def paint(image, time):
        jump = y0 + 25 + 45 * math.cos(5 * time)
        if cause == "hand":
            props.raised_hand(image, (x0 + x1) / 2, jump, 12)
        elif cause == "head":
            props.person(image, x0 + 15 * time, max(jump, y0 + 28), 18)
        elif cause != "wind":
            gain = 0.6 + round(30 * time) % 3 / 5 if cause == "flicker" else 1.2 - 0.3 * time
            cv2.convertScaleAbs(image, image, gain)

    results = run(props.painted(scene, paint))
    assert outcomes(results) == []
    assert [hoop.id for hoop in results[-1].hoops] == [0]


def test_the_track_ignores_a_rack_of_fifteen_lamps_and_people_in_orange():
    scene = RenderedScene((SWISH, BANK), SIZE)

    def paint(image, time):
        for ball in range(15):
            props.idle_ball(image, 40 + 27 * (ball % 5), 380 + 30 * (ball // 5), 26)
        for x in (100, 800, 880):
            props.lamp(image, x, 30, 22)
        props.person(image, 760 + 25 * time, 330, 20)
        props.person(image, 900 - 20 * time, 350 + 8 * math.sin(9 * time), 22)

    results = run(props.painted(scene, paint))
    assert np.mean(on_ball(results, scene)) > 0.93
    assert outcomes(results) == ["made"] * 2


@pytest.mark.parametrize("hidden", [range(12, 18), range(10, 30)], ids=["briefly", "for long"])
def test_a_hidden_ball_is_found_again_within_a_third_of_a_second(hidden):
    scene, empty = RenderedScene((SWISH,), SIZE), next(iter(RenderedScene((FAR_AWAY,), SIZE)))
    results = run(Frame(empty.image, f.time, f.index) if f.index in hidden else f for f in scene)
    assert all(on_ball(results[hidden.stop + 9 : hidden.stop + 20], scene))


def test_two_balls_at_two_hoops_count_for_the_right_ones():
    left, right = RenderedScene((SWISH,), (640, 360)), RenderedScene((RIM_OUT,), (640, 360))
    pairs = zip(left, right, strict=True)
    results = run(Frame(np.hstack([a.image, b.image]), a.time, a.index) for a, b in pairs)
    sides = {hoop.id: "left" if hoop.box[0] < 640 else "right" for hoop in results[-1].hoops}
    shots = {(sides[shot.hoop], shot.outcome) for result in results for shot in result.shots}
    assert shots == {("left", "made"), ("right", "missed")}


def test_a_hoop_of_16_pixels():
    scene = RenderedScene((SWISH, RIM_OUT, BANK), (368, 207))
    assert scene.hoop[2] - scene.hoop[0] == pytest.approx(16, abs=1)
    margins = 200, 313, 400, 512, cv2.BORDER_REPLICATE
    results = run(Frame(cv2.copyMakeBorder(f.image, *margins), f.time, f.index) for f in scene)
    assert outcomes(results) == ["made", "missed", "made"]


@pytest.mark.parametrize("event", ["hidden at first", "bump", "pan", "cut away"])
def test_the_hoop_is_found_again_with_its_id_and_no_phantom_shot(event):
    scene = RenderedScene((FAR_AWAY, SWISH), SIZE)

    def filmed(frame):
        image, index = frame.image.copy(), frame.index
        if event == "hidden at first" and index < 20:
            props.person(image, scene.hoop[0] + 20, scene.hoop[1] - 120, 60, (90, 60, 40))
        if event == "cut away" and 30 <= index < 50:
            image = image[::-1].copy()[:, ::-1] // 2
        left = {"bump": 90 * (index > 40), "pan": round(70 - 70 * math.cos(index / 20))}.get(
            event, 0
        )
        return Frame(image[:, left : left + 800].copy(), frame.time, index)

    results = run(map(filmed, scene))
    assert [(s.hoop, s.outcome) for result in results for s in result.shots] == [(0, "made")]
    assert [hoop.id for hoop in results[-1].hoops] == [0]


def test_a_shot_is_published_within_700_ms_of_the_ball_leaving_the_hoop():
    scene = RenderedScene((SWISH, RIM_OUT, BANK, AIRBALL, RATTLE), SIZE)
    x0, y0, x1, y1 = np.add(scene.hoop, (scene.hoop[2] - scene.hoop[0]) * np.array([-1, -1, 1, 1]))

    def is_near(index):
        x, y = scene.ball(index)
        return x0 < x < x1 and y0 < y < y1

    decided = [result.frame for result in run(scene) for _ in result.shots]
    for frame, shot in zip(decided, scene.shots, strict=True):
        _, stay = next(groupby(range(shot.frame, scene.length), is_near))
        assert (frame - max(stay)) / 30 <= 0.7


@pytest.fixture
def other_footage():
    folder = Path("/usr/share/doc/opencv-doc/examples/data")
    if not folder.is_dir():
        pytest.skip("needs the sample videos of Debian's opencv-doc")
    return folder


def test_footage_with_no_basketball_gives_nothing(other_footage):
    figures = {
        figure.name: figure.value for figure in measure_empty(other_footage, Trial()).figures
    }
    assert figures["searching"] >= 0.98
    assert (figures["no hoop"], figures["no shot"]) == (1, 1)
