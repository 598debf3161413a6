"""A scoring node that is started by hand, killed, and started again."""

import resource
import sys

import numpy as np
import pytest
from std_srvs.srv import Trigger

from basketball_vision.frame import Frame
from basketball_vision.msg import Hoops, Playback, Shot
from basketball_vision.restarts import CRASHED
from basketball_vision.results import HoopScore
from basketball_vision.ros import transport
from basketball_vision.scoring.journal import read_journal
from basketball_vision.srv import CorrectScore
from graph import Camera, message_of


class Rig:
    def __init__(self, graph, parameters=None):
        self._graph, self._parameters = graph, parameters
        self.node = graph.start("scoring_node", parameters)
        self.camera = Camera(graph)

    def play(self, frames, start):
        self.camera.send(*(message_of(frame, start) for frame in frames))
        self.camera.send(message_of(frames[0], start + 10))  # Decides the last shot at once.

    def restart(self, how):
        getattr(self.node, how)()
        self.node.wait()
        self._graph.pause(0.1)
        self.camera.progress.clear()
        self.node = self._graph.start("scoring_node", self._parameters)
        self._graph.until(lambda: self.camera.progress)
        self._graph.pause(0.5)


def test_a_killed_node_resumes_its_game_and_no_other(graph, frames, tmp_path):
    rig, shots = Rig(graph), graph.listen(Shot, "shots")
    graph.call(Trigger, "score/reset")
    rig.play(frames, 0)
    rig.restart("kill")
    graph.score_becomes(1, {0: (1, 2)})
    rig.play(frames, 20)
    graph.until(lambda: len(shots) == 4)
    assert [shot.id for shot in shots] == [0, 1, 2, 3]
    assert shots[3].game == shots[0].game
    rig.restart("kill")
    rig.play(frames, 0)  # The recording is played again from the top.
    graph.score_becomes(0, {0: (1, 2)})
    rig.restart("terminate")
    graph.score_becomes(0, {})
    games = [read_journal(path).counts for path in tmp_path.rglob("*.jsonl")]
    assert set(games) == {(), (HoopScore(0, 1, 2),), (HoopScore(0, 2, 4),)}


@pytest.mark.parametrize("error", ["OSError", "InputError"])  # A failing GPU gives the second.
def test_an_unexpected_error_is_a_crash_that_keeps_the_game(error, graph):
    program = (
        "from basketball_vision.errors import InputError\n"
        "from basketball_vision.ros.scoring_node import ScoringNode, run\n"
        "class Faulty(ScoringNode):\n"
        f"    def process(self, frame): raise {error}('rtsp://me:' + 'hunter' + '2@camera')\n"
        "raise SystemExit(run(Faulty))"
    )
    options = "--ros-args", "-r", f"__ns:={graph.namespace}"
    node, camera = graph.spawn([sys.executable, "-c", program, *options]), Camera(graph)
    graph.call(Trigger, "score/reset")
    camera.publisher.publish(message_of(Frame(np.zeros((16, 16, 3), np.uint8), 0)))
    assert node.wait(45) == CRASHED
    assert f"{error}: rtsp://camera" in node.log()
    assert "hunter2" not in node.log()
    graph.start("scoring_node")
    graph.score_becomes(1, {})


def test_a_second_replay_to_a_restarted_node_starts_at_zero(graph, frames):
    playback = graph.probe.create_publisher(Playback, "playback", transport.LATCHED)
    rig = Rig(graph)
    rig.camera.send(message_of(frames[0]))
    assert graph.call(CorrectScore, "score/correct", made=3, attempts=4).success
    for count in ((3, 4), (0, 0)):
        graph.pause(1.2)
        rig.restart("kill")
        if count == (0, 0):
            graph.probe.destroy_publisher(playback)
            graph.probe.create_publisher(Playback, "playback", transport.LATCHED)
            graph.pause(1)
        rig.camera.send(message_of(frames[1], 100))
        graph.score_becomes(0, {0: count})


def test_the_counts_go_to_the_same_hoops_when_the_other_is_found_first(graph, frames):
    def court(left, right):
        return [
            Frame(np.hstack([left(frame.image), right(frame.image)]), frame.time)
            for frame in frames
        ]

    def playing(image):
        return image

    def idle(_image):
        return frames[0].image[:, ::-1]

    def hidden(image):
        return np.full_like(image, 120)

    rig, hoops = Rig(graph), graph.listen(Hoops, "hoops", transport.LATCHED)
    rig.play(court(playing, hidden), 0)
    rig.play(court(playing, idle)[:10], 20)
    graph.score_becomes(0, {0: (1, 2), 1: (0, 0)})
    rig.restart("kill")
    rig.play(court(hidden, idle)[:10], 40)
    rig.play(court(playing, idle), 60)
    graph.score_becomes(0, {0: (2, 4), 1: (0, 0)})
    assert {hoop.id: hoop.box.x0 < 640 for hoop in hoops[-1].hoops} == {0: True, 1: False}


def test_scoring_goes_on_with_a_full_disk_and_the_journal_catches_up(graph, frames, tmp_path):
    rig = Rig(graph, {"journal.folder": tmp_path / "scores", "journal.game": "final"})
    reports, (path,) = graph.reports("scoring_node"), tmp_path.glob("scores/*/*.jsonl")
    limit = path.stat().st_size + 20, resource.RLIM_INFINITY
    resource.prlimit(rig.node.pid, resource.RLIMIT_FSIZE, limit)
    rig.play(frames, 0)
    graph.score_becomes(0, {0: (1, 2)})
    graph.until(lambda: any("would not survive a restart" in each["text"] for each in reports))
    resource.prlimit(rig.node.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    graph.until(lambda: read_journal(path).shots == 2)
    rig.restart("terminate")
    graph.score_becomes(0, {0: (1, 2)})
    assert all(
        graph.change_state("scoring_node", s) for s in ("deactivate", "cleanup", "configure")
    )
    graph.score_becomes(0, {})
