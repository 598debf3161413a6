import functools
import resource
import signal
from pathlib import Path

import pytest
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import GetState
from sensor_msgs.msg import Image
from std_srvs.srv import Trigger

from basketball_vision.media.images import decode_image
from basketball_vision.msg import BallCandidates, Hoops, Shot
from basketball_vision.node_settings import NODES
from basketball_vision.ros import conversion, transport
from basketball_vision.srv import CorrectScore
from graph import Camera, message_of


@pytest.mark.parametrize("name", [name for name in NODES if name != "detections_node"])
def test_each_node_activates_itself_and_stops_cleanly(name, graph):
    node = graph.start(name)
    assert graph.call(GetState, f"{name}/get_state").current_state.label == "active"
    node.send_signal(signal.SIGINT)
    assert graph.exit_status(node) == 0


@pytest.mark.parametrize(
    ("name", "parameters", "cause"),
    [
        ("ball_node", {"ball.top_k": 0}, "ball.top_k must be from 1 to 64"),
        ("ball_node", {"ball.treshold": 0.1}, "did you mean ball.threshold"),
        ("ball_node", {"use_sim_time": 1}, "use_sim_time"),
        ("scoring_node", {"models.hoop": "/no/such"}, "models.hoop: /no/such"),
        ("video_node", {"video.source": "/no/such.mp4"}, "/no/such.mp4: cannot open"),
        ("player_node", {"court.polygon": [1.0, 2.0]}, "court.polygon needs"),
        ("highlight_node", {"clips.folder": "/dev/null/a"}, "cannot write highlights to"),
        ("overlay_node", {"overlay.record": "/dev/null/a.mp4"}, "cannot record to"),
    ],
)
def test_a_bad_parameter_is_refused_at_start(name, parameters, cause, graph):
    node = graph.start(name, parameters)
    assert graph.exit_status(node) == 1
    assert cause in node.log()


def test_live_changes_are_validated_and_take_effect(graph, frames):
    graph.start("ball_node")
    found, camera = graph.listen(BallCandidates, "ball/candidates"), Camera(graph)
    assert not graph.set_parameter("ball_node", "ball.top_k", 500).successful
    assert "whole number" in graph.set_parameter("ball_node", "ball.top_k", "many").reason
    assert "unconfigured" in graph.set_parameter("ball_node", "models.threads", 2).reason
    camera.send(message_of(frames[10]))
    assert graph.set_parameter("ball_node", "ball.threshold", 1).successful
    camera.send(message_of(frames[11]))
    graph.until(lambda: len(found) == 2)
    assert [bool(message.candidates) for message in found] == [True, False]


def test_the_heatmap_is_drawn_for_a_subscriber(graph, frames, scene):
    graph.start("ball_node")
    heatmaps = graph.listen(Image, "ball/heatmap")
    Camera(graph).send(message_of(frames[10]))
    graph.until(lambda: heatmaps)
    x, y = scene.ball(10).astype(int)
    assert decode_image(heatmaps[0])[y, x, 0] > 30


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_node_that_is_stopped_while_it_loads_ends_cleanly(number, graph):
    node = graph.start("scoring_node")
    graph.until(lambda: "numpy/" in Path(f"/proc/{node.pid}/maps").read_text())
    node.send_signal(number)
    assert graph.exit_status(node) == 0


def test_the_lifecycle_goes_round_and_survives_illegal_transitions(graph, frames):
    node = graph.start("scoring_node", {"autostart": False})

    change = functools.partial(graph.change_state, "scoring_node")
    assert not change(id=Transition.TRANSITION_ACTIVATE)
    steps = "configure", "configure", "activate", "deactivate", "cleanup", "configure", "activate"
    assert [change(step) for step in steps] == [True, False, True, True, True, True, True]
    assert graph.set_parameter("scoring_node", "hoop.boxes", [9.0, 9.0, 49.0, 49.0]).successful
    Camera(graph).send(message_of(frames[0]))
    hoops = graph.listen(Hoops, "hoops", transport.LATCHED)
    graph.until(lambda: hoops)
    assert conversion.hoops_from(hoops[0])[0].box == (9, 9, 49, 49)
    assert change("shutdown")
    assert graph.exit_status(node) == 0


def test_scoring_alone_decides_when_images_stop_and_takes_corrections(graph, frames):
    graph.start("scoring_node")
    shots = graph.listen(Shot, "shots")
    Camera(graph).send(*map(message_of, frames))
    graph.until(lambda: len(shots) == 2)
    assert [(shot.id, shot.outcome) for shot in shots] == [(0, Shot.MISSED), (1, Shot.MADE)]
    assert shots[1].game.started.sec == 5
    graph.score_becomes(0, {0: (1, 2)})
    assert "not a score" in graph.call(CorrectScore, "score/correct", made=3, attempts=2).message
    assert graph.call(CorrectScore, "score/correct", made=3, attempts=4).success
    graph.score_becomes(0, {0: (3, 4)})
    assert graph.call(Trigger, "hoops/detect").success
    assert graph.call(Trigger, "score/reset").success
    graph.score_becomes(1, {0: (0, 0)})


def test_a_full_disk_stops_the_recording_and_not_the_node(graph, frames, tmp_path):
    node = graph.start("overlay_node", {"overlay.record": tmp_path / "a.mp4"})
    images, camera = graph.listen(Image, "overlay/image"), Camera(graph)
    resource.prlimit(node.pid, resource.RLIMIT_FSIZE, (5000, 5000))
    camera.send(*map(message_of, frames))
    graph.until(lambda: images and images[-1].header == message_of(frames[-1]).header)
    assert "a.mp4 stopped" in node.log()
    node.terminate()
    assert graph.exit_status(node) == 0


def test_nodes_in_one_process_share_a_subscription_and_outlive_each_other(graph, frames):
    found, hoops = graph.listen(BallCandidates, "ball/candidates"), graph.listen(Hoops, "hoops")
    process = graph.start("camera_process")
    Camera(graph, nodes=["ball_node", "scoring_node"]).send(*map(message_of, frames[:5]))
    graph.until(lambda: len(found) == len(hoops) == 5)
    assert graph.probe.count_subscribers(f"{graph.namespace}/image") == 1
    assert graph.change_state("ball_node", "deactivate")
    graph.pause(1)
    Camera(graph).send(message_of(frames[5]))
    graph.until(lambda: len(hoops) == 6)
    assert len(found) == 5
    process.terminate()
    assert graph.exit_status(process) == 0
