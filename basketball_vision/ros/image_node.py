"""What the nodes that consume images share: decoding, timing, and the end of a stream."""

import time
from contextlib import ExitStack
from typing import Any

from std_msgs.msg import Header

from basketball_vision.errors import InputError
from basketball_vision.frame import Frame
from basketball_vision.frame_pair import MAX_GAP
from basketball_vision.media.images import decode_image, stamp_of
from basketball_vision.media.stamps import StampClock
from basketball_vision.msg import Playback, Progress
from basketball_vision.ros import transport
from basketball_vision.ros.image_input import ImageInput
from basketball_vision.ros.managed_node import POLL_PERIOD, ManagedNode


class ImageNode(ManagedNode):
    """Calls `process` for each usable image, and `stall` or `finish` when they stop."""

    def __init__(self) -> None:
        """Start before the first image."""
        super().__init__()
        self.header = Header()
        """The last usable image's."""
        self._stamps = StampClock()
        self._frames = 0
        self._unfinished = self._flowing = self._warned = False

    def process(self, frame: Frame) -> None:
        """Process a frame, whose header is `self.header`."""
        raise NotImplementedError

    def stall(self) -> None:
        """Send what need not wait, now that images have stopped. They may come again."""

    def finish(self) -> None:
        """Send whatever was waiting for more frames."""

    def activate(self, stack: ExitStack) -> None:
        """Subscribe, and tell a replay that this node is ready."""
        self._playback = Playback()
        self._progress = Progress(node=self.get_name())
        self._input = ImageInput(self, self.settings.input.queue, self._receive)
        stack.callback(self._input.close)
        self.subscribe(stack, Playback, "playback", transport.LATCHED, self._note_playback)
        self._progress_out = self.publisher(stack, Progress, "progress", transport.LATCHED)
        self._progress_out.publish(self._progress)
        stack.callback(self._finish_once)

    def work(self) -> float:
        """Watch for the images to stop."""
        self._input.poll()
        playback, progress = self._playback, self._progress
        if playback.finished and not progress.finished:
            self._finish_once()
            progress.finished = True
            self._progress_out.publish(progress)
        elif self._flowing and self._input.silence > MAX_GAP and not self._replaying_losslessly():
            self._flowing = False
            self.stall()
        problem = self.status()[1]
        if problem and not self._warned:
            self.get_logger().warning(problem)
        self._warned = bool(problem)
        return POLL_PERIOD

    def status(self) -> tuple[str, str]:
        """Return the image topic, and whether it is silent for no known reason."""
        return self._input.topic, "" if self._playback.finished else self._input.problem

    def _replaying_losslessly(self) -> bool:
        """Tell whether a pause is only the replay waiting, which must not change any result."""
        topic = self.resolve_topic_name("playback")
        return bool(self._playback.lossless and self.count_publishers(topic))

    def _note_playback(self, playback: Playback) -> None:
        self._playback, self._progress.finished = playback, False

    def _finish_once(self) -> None:
        if self._unfinished:
            self._unfinished = False
            self.finish()

    def _receive(self, message: Any, lost: int, age: float) -> None:
        began = time.monotonic()
        if lost:
            self.diagnostics.lost("dropped", lost, self._advice())
        try:
            image = decode_image(message)
        except InputError as error:
            reason = f"skipped an image on {self._input.topic}: {error}"
            self.get_logger().warning(reason, throttle_duration_sec=2.0)
            self.diagnostics.lost("rejected", 1, reason)
            self._progress.rejected += 1
        else:
            if self._progress.finished:
                self._note_playback(Playback())
            self.header = message.header
            self._unfinished = self._flowing = True
            moment = self._stamps.time(stamp_of(message), time.monotonic_ns())
            self.process(Frame(image, moment, self._frames))
            self._frames += 1
            spent = time.monotonic() - began
            self.diagnostics.processed(spent, age + spent)
        self._progress.header = message.header
        self._progress.received += 1
        self._progress_out.publish(self._progress)

    def _advice(self) -> str:
        if self._input.reliable:
            return "dropping images: they come faster than they are processed"
        return (
            "losing best-effort images; unless the CPU is full, start the camera with"
            f" FASTRTPS_DEFAULT_PROFILES_FILE={transport.profile()}"
        )
