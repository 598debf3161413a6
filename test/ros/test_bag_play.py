"""What `ros2 bag play` does to a stream, imitated: rosbag2 is not among the wheels."""

from itertools import pairwise

from rosgraph_msgs.msg import Clock

from basketball_vision.msg import BallTrack, Framing, Shot
from graph import Camera, message_of

NODES = "ball_node", "scoring_node", "overlay_node"


class Player(Camera):
    """Keeps the bag's stamps, and publishes them on /clock as `--clock` does."""

    def __init__(self, graph, frames):
        for name in ("camera_process", "director_node", "overlay_node"):
            graph.start(name, {"use_sim_time": True})
        self.shots, self.tracks = graph.listen(Shot, "shots"), graph.listen(BallTrack, "ball/track")
        self.framings = graph.listen(Framing, "framing")
        self._clock, self._frames = graph.probe.create_publisher(Clock, "/clock", 1), frames
        super().__init__(graph, nodes=(*NODES, "director_node"))

    def play(self, first, last, start=0.0):
        for image in (message_of(frame, start) for frame in self._frames[first:last]):
            self._clock.publish(Clock(clock=image.header.stamp))
            self.send(image)

    def outcomes(self):
        self._graph.pause(0.3)
        return "".join("x" if shot.outcome == Shot.MADE else "o" for shot in self.shots)


def test_pauses_and_a_slow_rate_change_no_count(graph, frames, scene):
    player, reports = Player(graph, frames), graph.reports("scoring_node")
    miss, basket = (shot.frame for shot in scene.shots)
    stops = [0, miss - 3, basket - 3, basket - 2, basket + 5]
    for first, last in pairwise(stops):
        player.play(first, last)
        heard = len(reports)
        graph.pause(1.2)
        graph.until(lambda heard=heard: len(reports) > heard)  # Though /clock stands still.
    player.play(basket + 5, None)
    graph.until(lambda: len(player.shots) >= 2 and len(player.framings) == len(frames))
    assert player.outcomes() == "ox"


def test_loops_and_seeks_decide_what_is_pending_and_invent_nothing(graph, frames, scene):
    player, basket = Player(graph, frames), scene.shots[1].frame
    player.play(0, None)
    player.play(0, 5)  # The loop begins with the ball still in the net.
    graph.until(lambda: len(player.shots) == 2)
    player.play(basket - 30, basket - 12)
    before = player.tracks[-1]
    player.play(basket + 5, None, start=3600)  # From above the hoop to inside the net.
    player.play(basket - 30, basket - 12, start=3600)
    assert player.outcomes() == "ox"
    assert before.state == player.tracks[-1].state == BallTrack.TRACKING
    assert before.id != player.tracks[-1].id
    player.play(basket - 12, None, start=3600)
    player.play(0, 1, start=7200)
    graph.score_becomes(0, {0: (2, 3)})
    assert player.outcomes() == "oxx"
