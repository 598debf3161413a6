"""highlight_node: images and shots in; a video clip of each basket out."""

import time
from collections import deque
from contextlib import ExitStack
from typing import Any

from std_msgs.msg import String

from basketball_vision.errors import InputError
from basketball_vision.frame import Frame
from basketball_vision.frame_pair import MAX_GAP
from basketball_vision.media.stamps import SECOND, nanoseconds
from basketball_vision.msg import Shot
from basketball_vision.production.clip_writer import ClipWriter
from basketball_vision.production.highlights import HighlightBuffer
from basketball_vision.ros import transport
from basketball_vision.ros.home import folder_of
from basketball_vision.ros.image_node import ImageNode
from basketball_vision.ros.running import run


class HighlightNode(ImageNode):
    """Wires a `HighlightBuffer` and a `ClipWriter` to their topics."""

    kind = "highlight_node"

    def configure(self, stack: ExitStack) -> None:
        """Open the folder."""
        clips = self.settings.clips
        folder = folder_of(self, clips.folder, "highlights")
        self._buffer = HighlightBuffer(self.settings.highlights)
        self._writer = ClipWriter(folder, clips.keep_free)
        stack.callback(self._writer.close)
        self._times: deque[tuple[int, float]] = deque(maxlen=2000)
        self._problem = ""
        self._files = self.publisher(stack, String, "highlights", transport.RESULTS)
        self.get_logger().info(f"highlights go to {folder}")

    def activate(self, stack: ExitStack) -> None:
        """Listen to images and shots."""
        self._stopped = True
        stack.callback(self.finish)
        super().activate(stack)
        self.subscribe(stack, Shot, "shots", transport.RESULTS, self._note_shot)

    def process(self, frame: Frame) -> None:
        """Keep the frame."""
        self._stopped, self._buffer.settings = False, self.settings.highlights
        self._times.append((nanoseconds(self.header.stamp), frame.time))
        self._buffer.add(frame)

    def work(self) -> float:
        """Cut the clips that are due, and announce those that are written."""
        self._cut()
        self._announce(patient=False)
        return super().work()

    def status(self) -> tuple[str, str]:
        """Add why the last clip failed."""
        topic, problem = super().status()
        return topic, problem or self._problem

    def stall(self) -> None:
        """Wait for no tail."""
        self._stopped = True

    def finish(self) -> None:
        """Write all the clips."""
        self._stopped = True
        self._cut(patient=True)
        self._announce(patient=True)

    def _note_shot(self, shot: Any) -> None:
        if shot.outcome == Shot.MADE and self._times:
            # This node may have dropped that very image, and a looping bag repeats its stamps.
            at_rim = nanoseconds(shot.stamp)
            stamp, moment = min(reversed(self._times), key=lambda each: abs(each[0] - at_rim))
            if abs(offset := (at_rim - stamp) / SECOND) <= 2 * MAX_GAP:
                self._buffer.mark(moment + offset, shot.hoop)
            else:
                self._lose(f"no clip of shot {shot.id}: no image has a stamp near its own")

    def _cut(self, patient: bool = False) -> None:
        for clip in self._buffer.take(self._stopped):
            stem = f"basket-{time.strftime('%Y%m%d-%H%M%S')}-hoop{clip.hoop}"
            if clip.shortened:
                self.get_logger().warning(f"{stem} is cut short; raise highlights.memory")
            try:
                self._writer.submit(clip, stem, patient or self.attendance.lossless)
            except InputError as error:
                self._lose(str(error))

    def _lose(self, why: str) -> None:
        """Log each clip that is lost, also while an earlier problem lasts."""
        self._problem = why
        self.warn_once("")
        self.warn_once(why)

    def _announce(self, patient: bool) -> None:
        for outcome in self._writer.outcomes(patient):
            if isinstance(outcome, InputError):
                self._lose(str(outcome))
            else:
                self._problem = ""
                self.get_logger().info(f"wrote {outcome}")
                self._files.publish(String(data=str(outcome)))


def main() -> int:
    """Run the node."""
    return run(HighlightNode)
