"""director_node: track, players and hoops in; the framing, a head's commands and a picture out."""

import math
import time
from contextlib import ExitStack
from typing import Any

from basketball_vision import msg
from basketball_vision.errors import InputError
from basketball_vision.frame import check_size
from basketball_vision.media.images import stamp_of
from basketball_vision.media.stamps import StampClock
from basketball_vision.production.director import Director
from basketball_vision.results import Framing
from basketball_vision.ros import conversion, transport
from basketball_vision.ros.attendance import Attendance
from basketball_vision.ros.camera_info_input import CameraInfoInput
from basketball_vision.ros.framed_output import FramedOutput
from basketball_vision.ros.head_link import HeadLink
from basketball_vision.ros.joining import Join, ResultInput
from basketball_vision.ros.managed_node import POLL_PERIOD, ManagedNode
from basketball_vision.ros.running import run

_PATIENCE = 0.04
"""How long a track waits for the players and hoops of its image. After that, older ones serve."""
_REPLAY_PATIENCE = 5.0
_SILENCE = 4.0


class DirectorNode(ManagedNode):
    """Wires a `Director` to its topics. Each track gives one framing."""

    kind = "director_node"

    def configure(self, stack: ExitStack) -> None:
        """Open the outputs."""
        self._director, self._stamps = Director(self.settings), StampClock()
        self._output = self.publisher(stack, msg.Framing, "framing", transport.RESULTS)
        self._head = HeadLink(self, stack)
        self._camera_info = CameraInfoInput(self, stack, self._director.calibration)

    def activate(self, stack: ExitStack) -> None:
        """Listen to the results."""
        self._players = ResultInput(self, stack, msg.Players, "players")
        self._hoops = ResultInput(self, stack, msg.Hoops, "hoops")
        self._tracks: Join[tuple[Any, float]] = Join(self._players, self._hoops)
        self._topic, self._heard = self.resolve_topic_name("ball/track"), time.monotonic()
        self.subscribe(stack, msg.BallTrack, "ball/track", transport.RESULTS, self._receive)
        self._picture = FramedOutput(self, stack)
        self._attendance: Attendance | None = None
        self._stack = stack.enter_context(ExitStack())

    def work(self) -> float:
        """Direct the frames whose results are in."""
        # With no ball_node there would be no track, and a replay would wait for ever.
        if self._attendance is None and self.count_publishers(self._topic):
            self._attendance = Attendance(self, self._stack)
        lossless = self._attendance and self._attendance.lossless
        for header, (track, arrived) in self._tracks.ready(
            _REPLAY_PATIENCE if lossless else _PATIENCE
        ):
            try:
                self._direct(header, track, arrived)
            except InputError as error:
                self.diagnostics.lost("rejected", 1, f"skipped a track: {error}")
            if self._attendance:
                self._attendance.handled(header)
        if self._attendance:
            self._attendance.finish_if_ended(lambda: None)
        self._picture.poll()
        self._camera_info.poll()
        self.warn_once(self.status()[1])
        return _PATIENCE / 2 if self._tracks.waiting else POLL_PERIOD

    def status(self) -> tuple[str, str]:
        """Return the track's topic, and what keeps the director from its work."""
        ended = self._attendance and self._attendance.ended
        if not ended and time.monotonic() - self._heard > _SILENCE:
            return self._topic, f"nothing on {self._topic}; is ball_node getting images?"
        return self._topic, self._head.problem or self._director.calibration.problem

    def _receive(self, track: Any) -> None:
        self._heard = time.monotonic()
        self._tracks.add(track.header, (track, self._heard))

    def _direct(self, header: Any, track: Any, arrived: float) -> None:
        began, size = time.monotonic(), (track.image_width, track.image_height)
        check_size(*size)
        self._director.settings = self.settings
        if self._head.problem:
            self._director.reset()
            framing = Framing("wide", (0, 0, *size), *[math.nan] * 5)
        else:
            framing = self._director.update(
                self._stamps.time(stamp_of(track), round(arrived * 1e9)),
                size,
                conversion.track_from(track),
                conversion.players_from(self._players.nearest(header) or msg.Players()),
                conversion.hoops_from(self._hoops.nearest(header, math.inf) or msg.Hoops()),
                self._head.pose(track),
            )
            self._head.command(header, framing)
        self._output.publish(conversion.framing_message(header, size, framing))
        self._picture.show(header, framing.crop)
        self.diagnostics.processed(time.monotonic() - began, time.monotonic() - arrived)


def main() -> int:
    """Run the node."""
    return run(DirectorNode, sends_video=True)
