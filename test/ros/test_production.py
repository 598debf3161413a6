"""player_node, director_node, highlight_node and detections_node, on a real graph."""

import importlib.util
import json
import math
import re
import resource
import sys
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
import yaml
from geometry_msgs.msg import PoseWithCovarianceStamped, Twist
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Float64MultiArray, String

from basketball_vision import msg
from basketball_vision.cli.main import main
from basketball_vision.frame import Frame
from basketball_vision.media.images import decode_image
from basketball_vision.media.inputs import open_source
from basketball_vision.pipeline import Pipeline
from basketball_vision.results import Player, Track
from basketball_vision.ros import conversion, transport
from basketball_vision.simulation.scene import BANK, SWISH, RenderedScene
from graph import Camera, header_at, message_of
from heads import FIELD_OF_VIEW, Head
from recordings import K

ROOT = Path(__file__).parents[2]
BLANK = Frame(np.zeros((360, 640, 3), np.uint8), 0)
BALL = Track(100, 80, "tracking", 7, 0, 0, 10, 0.9, (0.0,) * 16)
HAS_VISION_MSGS = importlib.util.find_spec("vision_msgs") is not None


def connect(graph, *topics):
    publishers = [graph.probe.create_publisher(kind, topic, 10) for kind, topic in topics]
    graph.until(lambda: all(each.get_subscription_count() for each in publishers))
    graph.pause(0.5)
    return publishers


def test_the_rig_agrees_with_analyze_and_feeds_the_live_views(graph, bag, frames, tmp_path):
    kinds = {"framing": msg.Framing, "players": msg.Players, "highlights": String}
    kinds |= dict.fromkeys(("framing/image", "players/heatmap", "overlay/image"), Image)
    kinds |= {"ball/pose": PoseWithCovarianceStamped, "head/commands": Float64MultiArray}
    heard = {topic: graph.listen(kind, topic) for topic, kind in kinds.items()}
    names = "ball_node scoring_node player_node director_node highlight_node overlay_node"
    shared = {"clips.folder": tmp_path, "director.picture_size": 320, "overlay.ball_heatmap": True}
    nodes = [graph.start(name, shared) for name in names.split()]
    progress = graph.listen(msg.Progress, "progress", transport.LATCHED_FROM_MANY)
    graph.until(lambda: len({each.node for each in progress}) == len(nodes))
    options = {"video.source": bag, "video.lossless": True, "video.wait_for": names}
    player = graph.start("video_node", {**options, "autostart": False})
    graph.change_state("video_node", "configure")
    graph.pause(1)
    graph.change_state("video_node", "activate")
    assert graph.exit_status(player) == 0
    graph.until(lambda: all(heard.values()) and len(heard["framing"]) == len(frames))
    graph.pause(0.5)

    assert main(["analyze", str(bag), "--out", str(tmp_path), "--direct"]) == 0
    lines = map(json.loads, (tmp_path / "game/frames.jsonl").read_text().splitlines())
    for line, framing, players in zip(lines, heard["framing"], heard["players"], strict=True):
        view = conversion.framing_from(framing)
        assert view.crop == pytest.approx(line["framing"], abs=0.05)
        assert view.subject == line["view"]["subject"]
        assert view.pan == pytest.approx(line["view"]["pan"], abs=1e-3)
        assert [p.id for p in players.players] == [p["id"] for p in line["players"]]
    assert list(heard["head/commands"][-1].data) == [view.pan, view.tilt]
    assert heard["ball/pose"][-1].pose.pose.position.z == pytest.approx(
        line["ball"]["position"][2], abs=1e-3
    )
    assert heard["ball/pose"][-1].pose.covariance[14] == pytest.approx(
        line["ball"]["position_covariance"][8], abs=1e-3
    )
    assert {(each.width, each.height) for each in heard["framing/image"]} == {(320, 180)}
    (clip,) = heard["highlights"]
    assert len(list(open_source(clip.data))) == len(frames)

    types = dict(graph.probe.get_topic_names_and_types())
    rviz = yaml.safe_load((ROOT / "config/live.rviz").read_text())["Visualization Manager"]
    for display in (each for each in rviz["Displays"] if "Topic" in each):
        (kind,) = types[f"{graph.namespace}/{display['Topic']['Value']}"]
        assert display["Class"].split("/")[1] == kind.split("/")[2].removesuffix("Stamped")
    layout = json.loads((ROOT / "config/foxglove.json").read_text())
    assert set(re.findall(r"\w+!\w+", str(layout["layout"]))) == set(layout["configById"])
    for topic, field in re.findall(r"'(/[\w/]+)\.?(\w*)'", str(layout["configById"])):
        (kind,) = types[topic if topic == "/diagnostics" else graph.namespace + topic]
        assert not field or hasattr(getattr(msg, kind.split("/")[2]), field)
    for node in nodes:
        node.terminate()
    assert not any(map(graph.exit_status, nodes))


def test_the_director_needs_only_a_track_and_skips_a_bad_one(graph):
    graph.start("director_node")
    framings = graph.listen(msg.Framing, "framing")
    tracks, _ = connect(graph, (msg.BallTrack, "ball/track"), (msg.Players, "players"))
    tracks.publish(msg.BallTrack())
    tracks.publish(conversion.track_message(header_at(0), BLANK, BALL))
    graph.until(lambda: framings)
    assert (framings[0].header, framings[0].subject) == (header_at(0), msg.Framing.BALL)
    assert not graph.probe.count_subscribers(f"{graph.namespace}/image")


def test_the_cropped_picture_flows_though_every_crop_comes_late(graph):
    graph.start("director_node")
    pictures, framings = graph.listen(Image, "framing/image"), graph.listen(msg.Framing, "framing")
    tracks, images = connect(graph, (msg.BallTrack, "ball/track"), (Image, "image"))
    for n in range(20):
        images.publish(conversion.image_message(header_at(n / 120), BLANK.image))
        tracks.publish(conversion.track_message(header_at((n - 12) / 120), BLANK, BALL))
        graph.until(lambda n=n: len(framings) > n)
        graph.pause(0.03)
    graph.until(lambda: len(pictures) > 5, 10)


def test_the_director_finds_camera_info_beside_a_compressed_topic(graph):
    graph.start("director_node", remapping="image:=lens/image_raw/compressed")
    graph.until(lambda: graph.probe.count_subscribers(f"{graph.namespace}/lens/camera_info"))


def test_camera_info_is_found_beside_the_image_and_a_wrong_one_is_named(graph, frames):
    node = graph.start("ball_node", remapping="image:=lens/image_raw")
    tracks = graph.listen(msg.BallTrack, "ball/track")
    infos, images = connect(graph, (CameraInfo, "lens/camera_info"), (Image, "lens/image_raw"))
    for count, frame in enumerate(frames[8:18], start=1):
        height = 360 if count < 10 else 480
        infos.publish(CameraInfo(width=640, height=height, k=list(map(float, K))))
        graph.pause(0.05)
        images.publish(conversion.image_message(header_at(frame.time), frame.image))
        graph.until(lambda count=count: len(tracks) == count)
    good, wrong = tracks[-2:]
    assert good.bearing.x / good.bearing.z == pytest.approx((good.x - 320.5) / 500, abs=1e-4)
    assert math.isnan(wrong.position.z)
    graph.until(lambda: "it is for 640x480" in node.log())


def test_a_latched_camera_info_that_was_sent_once_is_used(graph, frames):
    infos = graph.probe.create_publisher(CameraInfo, "camera_info", transport.LATCHED)
    infos.publish(CameraInfo(width=640, height=360, k=list(map(float, K))))
    graph.start("ball_node")
    tracks, camera = graph.listen(msg.BallTrack, "ball/track"), Camera(graph)
    graph.until(lambda: infos.get_subscription_count() == 2)
    camera.send(*map(message_of, frames[8:30]))
    graph.until(lambda: len(tracks) == 22)
    assert tracks[-1].position.z > 1


def test_the_overlay_waits_for_results_that_are_many_images_late(graph):
    graph.start("overlay_node")
    drawn, camera = graph.listen(Image, "overlay/image"), Camera(graph)
    (tracks,) = connect(graph, (msg.BallTrack, "ball/track"))
    headers = [header_at(n / 120) for n in range(14)]
    # The overlay waits 0.3 s, so only a round that was quicker than that proves anything.
    for turn in range(30):
        drawn.clear()
        for header in headers:
            header.stamp.sec += 1
        tracks.publish(conversion.track_message(header_at(turn + 0.9), BLANK, None))
        graph.pause(0.1)
        camera.send(*(conversion.image_message(header, BLANK.image) for header in headers))
        for header in headers:
            tracks.publish(conversion.track_message(header, BLANK, BALL))
        graph.until(lambda: drawn and drawn[-1].header == headers[-1])
        if drawn[0].header == headers[0] and decode_image(drawn[0])[65:95, 85:115].any():
            return
    pytest.fail("the first image was always drawn without its ball")


@pytest.fixture(params=["rendered", "white-wall-2", "blue-park"])
def wide(request):
    """Frames from a fixed camera, and where the ball surely is in them."""
    if request.param == "rendered":
        scene = RenderedScene((SWISH, BANK))
        return list(islice(scene, 135)), {n: scene.ball(n) for n in [*range(55), *range(95, 135)]}
    clip = request.getfixturevalue("data") / f"clips/train/{request.param}.mp4"
    frames = list(open_source(clip))
    balls = {result.frame: result.ball for result in Pipeline().run(frames)}
    return frames, {n: (b.x, b.y) for n, b in balls.items() if b and b.score > 0.6}


def test_a_head_with_100_ms_of_lag_holds_the_ball_without_oscillating(graph, wide):
    (frames, balls), options = (
        wide,
        {"head.carries_camera": True, "head.field_of_view": FIELD_OF_VIEW},
    )
    graph.start("camera_process")
    graph.start("director_node", options)
    commands, framings = (
        graph.listen(JointState, "head/joint_commands"),
        graph.listen(msg.Framing, "framing"),
    )
    joints, images = connect(graph, (JointState, "joint_states"), (Image, "image"))
    graph.until(lambda: graph.probe.count_publishers(f"{graph.namespace}/progress") == 3)
    graph.pause(0.5)
    x, y = balls[min(balls)]
    head, seen = Head(0.1, (math.atan((640 - x) / 935), math.atan((y - 360) / 935), 1)), []
    for frame in frames:
        head.advance(frame.time)
        header = header_at(frame.time)
        joints.publish(JointState(header=header, name=["tilt", "pan"], position=head.pose[1::-1]))
        images.publish(conversion.image_message(header, head.look(frame)))
        graph.until(lambda frame=frame: len(framings) > frame.index)
        if not math.isnan(framings[-1].pan):
            graph.until(lambda header=header: commands and commands[-1].header == header)
            head.command(frame.time, commands[-1].position)
        seen += [head.sees(*balls[frame.index])] if frame.index in balls else []
    print(
        f"in view: {sum(seen)} of {len(seen)}; turns: pan {head.swings(0)}, tilt {head.swings(1)}"
    )
    assert len(seen) > len(frames) / 2
    assert np.mean(seen) > 0.9
    assert np.ptp(head.past, axis=0)[0] > 0.15
    # A loop that oscillated with this lag would turn five times a second. A bouncing ball
    # turns it about once.
    assert max(head.swings(0), head.swings(1)) <= 1.5 * frames[-1].time


def test_a_head_that_does_not_report_is_not_steered(graph):
    node = graph.start("director_node", {"head.carries_camera": True})
    commands, framings = (
        graph.listen(Float64MultiArray, "head/commands"),
        graph.listen(msg.Framing, "framing"),
    )
    (tracks,) = connect(graph, (msg.BallTrack, "ball/track"))
    tracks.publish(conversion.track_message(header_at(0), BLANK, BALL))
    graph.until(lambda: framings)
    graph.pause(0.2)
    assert math.isnan(framings[0].pan)
    assert not commands
    assert "joint_states has no position of pan, tilt" in node.log()


def test_highlights_go_on_after_a_full_disk(graph, frames, tmp_path):
    node = graph.start(
        "highlight_node", {"clips.folder": tmp_path / "clips", "highlights.tail": 0.3}
    )
    files, progress = graph.listen(String, "highlights"), graph.listen(msg.Progress, "progress")
    images, shots = connect(graph, (Image, "image"), (msg.Shot, "shots"))

    def play(part):
        for frame in part:
            header = header_at(frame.time)
            images.publish(conversion.image_message(header, frame.image))
            graph.until(lambda header=header: progress and progress[-1].header == header)
        for outcome in (msg.Shot.MISSED, msg.Shot.MADE):
            shots.publish(msg.Shot(outcome=outcome, stamp=header_at(part[-15].time).stamp))

    resource.prlimit(node.pid, resource.RLIMIT_FSIZE, (5000, resource.RLIM_INFINITY))
    play(frames[:30])
    graph.until(lambda: ".mp4 stopped" in node.log())
    resource.prlimit(node.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    play(frames[30:60])
    graph.until(lambda: files)
    node.terminate()
    assert graph.exit_status(node) == 0
    assert [str(path) for path in (tmp_path / "clips").glob("*/*")] == [files[0].data]
    assert len(list(open_source(files[0].data))) in (54, 55)


def test_a_node_that_sends_no_video_loads_the_small_transport_profile(graph):
    node = graph.start("player_node")
    graph.until(lambda: graph.probe.count_publishers(f"{graph.namespace}/players"))
    assert "XMLPARSER" not in node.log()


def test_each_lost_highlight_is_logged(graph, tmp_path):
    node = graph.start("highlight_node", {"clips.folder": tmp_path})
    progress = graph.listen(msg.Progress, "progress")
    images, shots = connect(graph, (Image, "image"), (msg.Shot, "shots"))
    images.publish(conversion.image_message(header_at(0), BLANK.image))
    graph.until(lambda: progress and progress[-1].received)
    for number in (1, 2):
        shots.publish(msg.Shot(id=number, outcome=msg.Shot.MADE, stamp=header_at(60).stamp))
        graph.until(lambda number=number: f"no clip of shot {number}" in node.log(), 10)


@pytest.mark.skipif(HAS_VISION_MSGS, reason="needs a ROS 2 without vision_msgs")
def test_detections_node_names_what_it_lacks(graph):
    node = graph.start("detections_node")
    assert graph.exit_status(node) == 1
    assert "vision_msgs is missing" in node.log()


@pytest.mark.skipif(not HAS_VISION_MSGS, reason="needs vision_msgs, which only a sourced ROS 2 has")
def test_results_come_as_vision_msgs_too(graph):
    from vision_msgs.msg import Detection2DArray

    graph.start("detections_node")
    topics = (msg.BallTrack, "ball/track"), (msg.Hoops, "hoops"), (msg.Players, "players")
    heard = [
        graph.listen(Detection2DArray, f"{n}/detections") for n in ("ball", "hoops", "players")
    ]
    (tracks, hoops, players), header = connect(graph, *topics), header_at(0)
    person = Player(7, (95, 75, 105, 85), 0.9, True, 0, 0, 0)
    tracks.publish(conversion.track_message(header, BLANK, BALL))
    hoops.publish(conversion.hoops_message(header, BLANK, [person]))
    players.publish(conversion.players_message(header, BLANK, [person]))
    graph.until(lambda: all(heard))
    for (array,), label in zip(heard, ("ball", "hoop", "person"), strict=True):
        (found,) = array.detections
        assert (array.header, found.id, found.results[0].hypothesis.class_id) == (
            header,
            "7",
            label,
        )
        assert (found.bbox.center.position.x, found.bbox.size_y) == (100, 10)


def test_the_readmes_subscriber_steers_towards_the_ball(graph):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    (code,) = [block for block in blocks if "ball/track" in block]
    assert len(code.splitlines()) <= 10
    graph.spawn([sys.executable, "-c", code, "--ros-args", "-r", f"__ns:={graph.namespace}"])
    turns, (tracks,) = graph.listen(Twist, "cmd_vel"), connect(graph, (msg.BallTrack, "ball/track"))
    for count, ball in enumerate([BALL, None], start=1):
        tracks.publish(conversion.track_message(header_at(0), BLANK, ball))
        graph.until(lambda count=count: len(turns) == count)
    assert turns[0].angular.z > 0 == turns[1].angular.z
