import json
import math
import time

import pytest
from diagnostic_msgs.msg import DiagnosticArray
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image

from basketball_vision.cli.main import main
from basketball_vision.frame_pair import MAX_GAP
from basketball_vision.media.images import decode_image, stamp_of
from basketball_vision.media.inputs import open_source
from basketball_vision.msg import BallCandidates, BallTrack, Hoops, Score, Shot
from basketball_vision.ros import conversion
from graph import Graph
from recordings import ORIGIN, K, write_video

TOPICS = {
    "ball/candidates": BallCandidates,
    "ball/track": BallTrack,
    "hoops": Hoops,
    "shots": Shot,
    "score": Score,
    "camera_info": CameraInfo,
    "/clock": Clock,
    "/diagnostics": DiagnosticArray,
}
NODES = "ball_node", "scoring_node", "overlay_node"


def replay(bag, folder):
    graph = Graph(folder)
    try:
        heard = {topic: graph.listen(kind, topic) for topic, kind in TOPICS.items()}
        shared = {"use_sim_time": True, "overlay.record": folder / "overlay.mp4"}
        nodes = [graph.start(name, shared) for name in NODES]
        options = {"source": bag, "lossless": True, "clock": True, "wait_for": " ".join(NODES)}
        options = {f"video.{name}": value for name, value in options.items()}
        player = graph.start("video_node", {**options, "autostart": False})
        # The replay is short, so the probe must know every publisher before it begins.
        graph.change_state("video_node", "configure")
        graph.until(lambda: len({m.status[0].name for m in heard["/diagnostics"]}) == 4)
        graph.pause(0.5)
        graph.change_state("video_node", "activate")
        assert graph.exit_status(player) == 0
        graph.pause(1.2)
        for node in nodes:
            node.terminate()
        assert [graph.exit_status(node) for node in nodes] == [0, 0, 0]
        return heard
    finally:
        graph.close()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("replay")


@pytest.fixture(scope="module")
def heard(context, bag, folder):
    return replay(bag, folder)


def test_the_nodes_agree_with_analyze(heard, bag, tmp_path):
    assert main(["analyze", str(bag), "--out", str(tmp_path)]) == 0
    lines = [json.loads(line) for line in (tmp_path / "game/frames.jsonl").read_text().splitlines()]
    messages = heard["ball/candidates"], heard["ball/track"], heard["hoops"]
    for line, found, track, hoops in zip(lines, *messages, strict=True):
        assert (stamp_of(found) - ORIGIN) / 1e9 == pytest.approx(line["time"], abs=1e-4)
        assert (found.header.frame_id, found.image_width) == ("lens", 640)
        assert [[c.x, c.y, c.diameter, c.score] for c in found.candidates] == [
            pytest.approx(list(candidate.values()), abs=1e-3) for candidate in line["candidates"]
        ]
        assert track.x == pytest.approx((line["ball"] or {"x": math.nan})["x"], 1e-4, nan_ok=True)
        assert [hoop.box for hoop in conversion.hoops_from(hoops)] == [
            pytest.approx(hoop["box"], abs=1e-3) for hoop in line["hoops"]
        ]
    shots = json.loads((tmp_path / "game/summary.json").read_text())["shots"]
    assert [shot.outcome for shot in heard["shots"]] == [Shot.MISSED, Shot.MADE]
    for message, shot in zip(heard["shots"], shots, strict=True):
        assert conversion.outcome_from(message) == shot["outcome"]
        assert message.confidence == pytest.approx(shot["confidence"], abs=1e-3)
        assert message.stamp == heard["hoops"][shot["frame"]].header.stamp
    assert [(count.made, count.attempts) for count in heard["score"][-1].hoops] == [(1, 2)]


def test_two_replays_give_identical_messages(heard, bag, tmp_path):
    again = replay(bag, tmp_path)
    for topic in ("ball/candidates", "ball/track", "hoops", "shots"):
        assert repr(again[topic]) == repr(heard[topic])


def test_the_bags_calibration_and_clock_are_played(heard):
    assert list(heard["camera_info"][-1].k) == K
    assert heard["/clock"][-1].clock == heard["hoops"][-1].header.stamp


def test_diagnostics_count_every_frame_on_simulated_time(heard, frames):
    last = {s.name.split("/")[-1]: (m, s) for m in heard["/diagnostics"] for s in m.status}
    for node in NODES:
        message, status = last[node]
        values = {pair.key: float(pair.value) for pair in status.values}
        assert (values["frames"], values["dropped"]) == (len(frames), 0)
        assert {"rate_hz", "latency_ms"} < set(values)
        assert message.header.stamp == heard["/clock"][-1].clock


def test_the_overlay_is_recorded_with_the_ball_ringed(heard, folder, frames, scene):
    drawn = list(open_source(folder / "overlay.mp4"))
    assert len(drawn) == len(frames)
    x, y = scene.ball(20).astype(int)
    blue, green, red = drawn[20].image[y - 14 : y + 14, x - 14 : x + 14].astype(int).T
    assert ((green > 170) & (red > 170) & (green - blue > 50)).sum() > 20


def test_a_video_is_paced_and_loops_with_a_gap_in_its_rising_stamps(graph, frames, tmp_path):
    images, arrivals = graph.listen(Image, "image"), []
    graph.probe.create_subscription(Image, "image", lambda _: arrivals.append(time.monotonic()), 10)
    clip = write_video(tmp_path / "short.mp4", frames[:30:3])
    graph.start("video_node", {"video.source": clip, "video.loop": True})
    graph.until(lambda: len(images) >= 25 and len(arrivals) >= 25)
    assert stamp_of(images[24]) - stamp_of(images[0]) == pytest.approx(4.4e9, rel=1e-3)
    assert stamp_of(images[10]) - stamp_of(images[9]) > MAX_GAP * 1e9
    assert arrivals[24] - arrivals[0] > 3.0
    assert (decode_image(images[12]) == decode_image(images[2])).all()
