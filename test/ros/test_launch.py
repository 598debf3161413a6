import os
import re
import shutil
import signal
import socket

import pytest

from basketball_vision.msg import BallCandidates, Framing, Players, Shot
from graph import Camera, message_of

pytestmark = pytest.mark.skipif(
    not shutil.which("ros2"), reason="needs `ros2 launch`, which only a sourced ROS 2 has"
)


def launch(graph, name, *arguments):
    command = ["ros2", "launch", "--noninteractive", "basketball_vision", f"{name}.launch.py"]
    return graph.spawn([*command, f"namespace:={graph.namespace}", *arguments])


def kill(launched, name):
    pids = re.findall(rf"\[{name}-\d+\]: process started with pid \[(\d+)", launched.log())
    os.kill(int(pids[-1]), signal.SIGKILL)


@pytest.mark.parametrize(("name", "one_process"), [("video", False), ("bag", False), ("bag", True)])
def test_a_recording_plays_to_its_end(name, one_process, graph, request, tmp_path):
    shots, record = graph.listen(Shot, "shots"), tmp_path / "a: b.mp4"
    process = launch(
        graph,
        name,
        f"{name}:={request.getfixturevalue(name)}",
        f"record:={record}",
        "lossless:=true",
        f"one_process:={one_process}",
    )
    assert graph.exit_status(process) == 0
    assert [shot.outcome for shot in shots] == [Shot.MISSED, Shot.MADE]
    assert record.stat().st_size > 10_000
    assert "ERROR" not in process.log()


def test_a_live_camera_with_a_parameter_file(graph, video, tmp_path):
    config = tmp_path / "p.yaml"
    config.write_text("/**/ball_node:\n  ros__parameters:\n    ball: {top_k: 1, threshold: 0.0}")
    found, shots = graph.listen(BallCandidates, "ball/candidates"), graph.listen(Shot, "shots")
    camera = f"{graph.namespace}/lens/image_raw"
    process = launch(graph, "camera", f"image:={camera}", f"params_file:={config}")
    options = {"video.source": video, "video.wait_for": "ball_node scoring_node"}
    graph.start("video_node", options, remapping=f"image:={camera}")
    graph.until(lambda: len(shots) == 2)
    assert max(len(message.candidates) for message in found) == 1
    process.send_signal(signal.SIGINT)
    assert graph.exit_status(process) == 0


def test_a_failed_node_fails_the_launch(graph):
    process = launch(graph, "video", "video:=/no/such.mp4")
    assert graph.exit_status(process) == 1
    assert "/no/such.mp4: cannot open" in process.log()


def test_the_rig_films_a_recording(graph, video, frames, tmp_path):
    framings, players = graph.listen(Framing, "framing"), graph.listen(Players, "players")
    process = launch(graph, "rig", f"video:={video}", "lossless:=true", f"clips:={tmp_path}")
    assert graph.exit_status(process) == 0
    assert framings[-1].header == players[-1].header
    assert framings[-1].subject == Framing.SHOT
    assert len(list(tmp_path.glob(f"{graph.namespace[1:]}/basket-*.mp4"))) == 1
    assert "ERROR" not in process.log()


def test_each_of_several_cameras_gets_its_own_rig(graph, video):
    heard = [graph.listen(Framing, f"{name}/framing") for name in ("left", "right")]
    lens = f"{graph.namespace}/lens"
    process = launch(graph, "cameras", f"cameras:=left={lens},right", "overlay:=false")
    options = {"video.source": video, "video.loop": True, "video.rate": 0.3}
    graph.start("video_node", options, remapping=f"image:={lens}")
    graph.until(lambda: len(heard[0]) > 5)
    assert not heard[1]
    graph.start("video_node", options, remapping="image:=right/image")
    graph.until(lambda: heard[1])
    assert process.log().count("camera_process-") >= 2
    process.send_signal(signal.SIGINT)
    assert graph.exit_status(process) == 0


def test_a_failed_camera_stops_alone_and_a_node_that_cannot_come_back_is_left_out(graph, tmp_path):
    folder = tmp_path / graph.namespace[1:]
    folder.mkdir()
    (folder / "left").touch()  # Its highlight_node cannot make its folder.
    options = f"clips:={tmp_path}", "overlay:=false", "players:=false", "director:=false"
    process = launch(graph, "cameras", "cameras:=left,right", *options)

    def ended():
        return re.findall(r"\[\w+-(\d)\]: process has", process.log())

    graph.until(lambda: len(ended()) == 2 and "highlights go to" in process.log())
    graph.until(lambda: graph.probe.count_publishers(f"{graph.namespace}/right/score"))
    assert sorted(ended()) == ["1", "2"]
    assert "camera left stops" in process.log()
    assert "started again" not in process.log()
    (folder / "right").rename(folder / "gone")
    (folder / "right").touch()
    kill(process, "highlight_node")
    graph.until(lambda: "keeps failing; the rest go on" in process.log())
    graph.change_state("right/scoring_node", "shutdown")
    assert graph.exit_status(process) == 0


def test_crashed_nodes_come_back_with_the_score_and_the_next_launch_starts_at_zero(graph, frames):
    process = launch(graph, "camera", "one_process:=true")
    nodes = "ball_node", "scoring_node", "overlay_node"
    camera = Camera(graph, nodes=nodes)
    camera.send(*map(message_of, frames))
    graph.score_becomes(0, {0: (1, 2)})
    for name, node in (("overlay_node", "overlay_node"), ("camera_process", "scoring_node")):
        camera.progress.clear()
        kill(process, name)
        graph.until(lambda node=node: node in camera.progress)
    graph.pause(1)
    camera.send(*map(message_of, frames))
    graph.score_becomes(0, {0: (2, 4)})
    process.send_signal(signal.SIGINT)
    assert graph.exit_status(process) == 0
    launch(graph, "camera", "overlay:=false")
    graph.score_becomes(0, {})


def test_a_lossless_replay_goes_on_after_a_crash(graph, bag):
    tracks, shots = graph.listen(BallCandidates, "ball/candidates"), graph.listen(Shot, "shots")
    process = launch(graph, "bag", f"bag:={bag}", "loop:=true", "director:=true", "overlay:=false")
    graph.until(lambda: len(tracks) > 5)
    kill(process, "ball_node")
    graph.until(lambda: "started again" in process.log())
    graph.pause(0.1)
    before = len(tracks)
    graph.until(lambda: len(tracks) > before + 20 and len(shots) >= 2)
    kill(process, "video_node")
    assert graph.exit_status(process) == 1
    assert "is not played again" in process.log()


@pytest.mark.parametrize(
    ("name", "argument"),
    [("video", "lossless:=true video:="), ("camera", "image:="), ("cameras", "cameras:=a=")],
)
def test_a_password_is_not_in_the_launchs_output(name, argument, graph, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"rtsp://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/a"
        process = launch(graph, name, *(argument + url).split())
        assert graph.exit_status(process) == 1
    assert re.search("cannot open|belongs in the argument video", process.log())
    logs = [path.read_text() for path in tmp_path.rglob("*.log")]
    assert len(logs) > 1
    assert "hunter2" not in "".join(logs)


@pytest.mark.parametrize("cameras", ["a,a", "/left/image"])
def test_a_bad_list_of_cameras_is_refused(cameras, graph):
    process = launch(graph, "cameras", f"cameras:={cameras}")
    assert graph.exit_status(process) == 1
    assert "is not NAME or NAME=TOPIC" in process.log()
