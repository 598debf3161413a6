"""`analyze --bag`, read back by real rclpy."""

import math
import subprocess
from collections import defaultdict

import pytest
from rosbags.interfaces import QosDurability
from rosbags.rosbag2 import Reader

from basketball_vision.media.stamps import nanoseconds
from recordings import ORIGIN, PROGRAM, analyze, read_by_rclpy, results_in, write_video


def test_the_bag_holds_what_the_files_do(bag, tmp_path):
    assert analyze(tmp_path, bag, "--bag", "--direct") == 0
    lines, summary = results_in(tmp_path / "game")
    heard = defaultdict(list)
    for topic, arrival, message in read_by_rclpy(tmp_path / "game/bag"):
        assert (nanoseconds(message.header.stamp), message.header.frame_id) == (arrival, "lens")
        heard[topic].append(message)

    def near(value):
        return pytest.approx(value, abs=1e-3)

    def corners(box):
        return [box.x0, box.y0, box.x1, box.y1]

    topics = "/ball/candidates", "/ball/track", "/hoops", "/players", "/framing"
    for line, *messages in zip(lines, *map(heard.get, topics), strict=True):
        found, track, hoops, players, framing = messages
        assert nanoseconds(track.header.stamp) == ORIGIN + round(line["frame"] / 30 * 1e9)
        assert [c.x for c in found.candidates] == near([c["x"] for c in line["candidates"]])
        assert [corners(h.box) for h in hoops.hoops] == [near(h["box"]) for h in line["hoops"]]
        assert len(players.players) == len(line["players"])
        assert corners(framing.crop) == near(line["framing"])
        if ball := line["ball"]:
            assert [track.x, track.position.z] == near([ball["x"], ball["position"][2]])
            assert list(track.covariance) == pytest.approx(ball["covariance"], 1e-5, 1e-3)
        else:
            assert (track.state, math.isnan(track.x)) == (track.SEARCHING, True)
    missed, made = heard["/shots"]
    assert [(s.id, s.outcome) for s in (missed, made)] == [(0, made.MISSED), (1, made.MADE)]
    assert made.stamp == heard["/hoops"][summary["shots"][1]["frame"]].header.stamp
    assert made.game.started == heard["/hoops"][0].header.stamp
    counts = [(hoop.made, hoop.attempts) for score in heard["/score"] for hoop in score.hoops]
    assert counts == [(0, 0), (0, 1), (1, 2)]


def test_it_is_written_without_ros_and_latches_as_the_nodes_do(frames, tmp_path):
    video = write_video(tmp_path / "v.mp4", frames[:3])
    hidden = ["rclpy", "std_msgs", "builtin_interfaces", "basketball_vision.msg"]
    code = f"import sys; sys.modules.update(dict.fromkeys({hidden})); {PROGRAM[-1]}"
    subprocess.run([*PROGRAM[:-1], code, "analyze", video, "--out", tmp_path, "--bag"], check=True)
    with Reader(tmp_path / "v/bag") as bag:
        offered = {each.topic: each.ext.offered_qos_profiles[0] for each in bag.connections}
        assert (bag.topics["/ball/track"].msgcount, bag.start_time) == (3, 0)
    latched = {t for t, qos in offered.items() if qos.durability == QosDurability.TRANSIENT_LOCAL}
    assert latched == {"/hoops", "/score"}
