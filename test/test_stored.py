"""What earlier releases stored. Never write these samples again: add one for a new format."""

import shutil
from pathlib import Path

import pytest
from rosbags.rosbag2 import Reader

from basketball_vision.cli.main import main
from basketball_vision.frame import Frame
from basketball_vision.message_types import message_types
from basketball_vision.simulation.scene import SWISH, RenderedScene
from recordings import ORIGIN, analyze, read_by_rclpy, results_in, write_bag

STORED = Path(__file__).parent / "stored"


@pytest.fixture(scope="module")
def swish(tmp_path_factory):
    """The recording that the stored results and labels are of."""
    scene = RenderedScene((SWISH,), (640, 360))
    shown = list(scene)[scene.shots[0].frame - 12 : scene.shots[0].frame + 14]
    frames = [Frame(frame.image, n / 30, n) for n, frame in enumerate(shown)]
    return write_bag(tmp_path_factory.mktemp("stored") / "swish", {"/camera/image": frames})


def fields(value, path=""):
    """Return the path and the type of every value in a document."""
    if isinstance(value, dict):
        return {f for name, inner in value.items() for f in fields(inner, f"{path}.{name}")}
    if isinstance(value, list | tuple):
        return {f for inner in value for f in fields(inner, f"{path}[]")}
    return set() if value is None else {(path, type(value))}


def test_a_reader_of_format_1_finds_all_its_fields_in_todays_results(swish, tmp_path):
    assert analyze(tmp_path, swish, "--direct") == 0
    then, now = results_in(STORED / "results-1"), results_in(tmp_path / "swish")
    assert fields(then) <= fields(now)
    assert [then[1][name] for name in ("format", "frames", "score")] == [
        now[1][name] for name in ("format", "frames", "score")
    ]


def test_a_stored_label_file_gates_a_bag(swish):
    shutil.copy(STORED / "labels-1.json", swish.with_suffix(".json"))
    floors = [f"--floor={figure}=1" for figure in ("basket F1", "hoop AP50", "followed")]
    assert main(["evaluate", str(swish.parent), *floors]) == 0


def test_no_message_has_changed_its_fields():
    with Reader(STORED / "messages-1") as bag:
        digests = {each.msgtype: each.digest for each in bag.connections}
    assert len(digests) == 9
    assert digests == {kind: message_types().hash_rihs01(kind) for kind in digests}


def test_rclpy_opens_a_stored_bag_of_every_message():
    heard = {topic: message for topic, _, message in read_by_rclpy(STORED / "messages-1")}
    assert {message.header.stamp.sec for message in heard.values()} == {ORIGIN // 10**9}
    track, shot = heard["/ball/track"], heard["/shots"]
    assert (track.state, track.position.z, track.position_covariance[8]) == (track.COASTING, 8, 8)
    assert (shot.outcome, shot.game.number, shot.confidence) == (shot.MADE, 2, 0.875)
    assert heard["/ball/candidates"].candidates[0].score == 0.75
    assert heard["/hoops"].hoops[0].box.y1 == 40
    assert heard["/score"].hoops[0].attempts == 5
    assert heard["/players"].players[0].distance == 3.5
    assert (heard["/framing"].subject, heard["/framing"].zoom) == (heard["/framing"].SHOT, 1.5)
    assert (heard["/playback"].frames, heard["/progress"].node) == (26, "ball_node")
