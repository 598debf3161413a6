"""overlay_node: images and results in; annotated images out."""

import dataclasses
import time
from collections import deque
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from sensor_msgs.msg import Image

from basketball_vision import msg
from basketball_vision.errors import InputError
from basketball_vision.frame import Frame
from basketball_vision.media.recorder import Recorder
from basketball_vision.paths import free_path
from basketball_vision.production.overlay import Overlay
from basketball_vision.results import HoopScore
from basketball_vision.ros import conversion, transport
from basketball_vision.ros.image_node import ImageNode
from basketball_vision.ros.managed_node import run

_LONGEST_WAIT = 0.3
_MOST_WAITING = 8


class OverlayNode(ImageNode):
    """Holds each image until its own results have come, and then draws them on it."""

    kind = "overlay_node"

    def configure(self, stack: ExitStack) -> None:
        """Open the outputs, and listen for results."""
        self._overlay = Overlay()
        self._waiting: deque[tuple[Frame, Any, float]] = deque()
        self._score: list[HoopScore] = []
        self._results: dict[str, deque[Any]] = {}
        for kind, topic in ((msg.BallTrack, "ball/track"), (msg.Hoops, "hoops")):
            recent = self._results[self.resolve_topic_name(topic)] = deque(maxlen=2 * _MOST_WAITING)
            self.subscribe(stack, kind, topic, transport.RESULTS, recent.append)
        self.subscribe(stack, msg.Score, "score", transport.LATCHED, self._note_score)
        self.subscribe(stack, msg.Shot, "shots", transport.RESULTS, self._note_shot)
        self._output = self.publisher(stack, Image, "overlay/image", transport.IMAGES)
        self._recorder: Recorder | None = None
        self._problem = ""
        if self.settings.overlay.record:
            wanted = Path(self.settings.overlay.record).expanduser()
            path = free_path(wanted.parent, wanted.stem, wanted.suffix)
            self._recorder = Recorder(path)
            stack.callback(self._recorder.close)
            self.get_logger().info(f"recording to {path}")

    def process(self, frame: Frame) -> None:
        """Queue the frame, if anyone will see it."""
        if self._recorder or self._output.get_subscription_count():
            self._waiting.append((frame, self.header, time.monotonic()))

    def work(self) -> float:
        """Draw the frames whose results are in, or are not coming."""
        while self._waiting and self._is_ready(*self._waiting[0][1:]):
            self._draw_next()
        return super().work()

    def status(self) -> tuple[str, str]:
        """Add a recording that has failed."""
        topic, problem = super().status()
        return topic, self._problem or problem

    def finish(self) -> None:
        """Draw all that waits."""
        while self._waiting:
            self._draw_next()

    def _note_score(self, score: msg.Score) -> None:
        self._score = [conversion.count_from(count) for count in score.hoops]

    def _note_shot(self, shot: msg.Shot) -> None:
        self._overlay.announce(shot.hoop, conversion.outcome_from(shot))

    def _is_ready(self, header: Any, since: float) -> bool:
        overdue = len(self._waiting) > _MOST_WAITING or time.monotonic() - since > _LONGEST_WAIT
        return overdue or all(
            _own(recent, header) or not self.count_publishers(topic)
            for topic, recent in self._results.items()
        )

    def _draw_next(self) -> None:
        frame, header, _ = self._waiting.popleft()
        tracks, hoop_lists = self._results.values()
        track = _own(tracks, header)
        hoops = _own(hoop_lists, header) or (hoop_lists[-1] if hoop_lists else msg.Hoops())
        image = self._overlay.draw(
            frame,
            conversion.track_from(track) if track else None,
            conversion.hoops_from(hoops),
            self._score,
            self.settings.overlay.trail,
        )
        if self._output.get_subscription_count():
            self._output.publish(conversion.image_message(header, image))
        if self._recorder:
            try:
                self._recorder.write(dataclasses.replace(frame, image=image))
            except InputError as error:
                # A full disk must not end the launch, and the score with it.
                self._recorder, self._problem = None, str(error)


def _own(recent: deque[Any], header: Any) -> Any:
    return next((each for each in reversed(recent) if each.header.stamp == header.stamp), None)


def main() -> int:
    """Run the node."""
    return run(OverlayNode)
