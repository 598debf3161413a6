"""What the nodes that consume images share: progress, diagnostics, and the end of a stream."""

import time
from contextlib import ExitStack

from std_msgs.msg import Header

from basketball_vision.errors import InputError
from basketball_vision.frame import Frame
from basketball_vision.frame_pair import MAX_GAP, FramePair
from basketball_vision.ros import transport
from basketball_vision.ros.attendance import Attendance
from basketball_vision.ros.feed import Delivery, Feed
from basketball_vision.ros.managed_node import POLL_PERIOD, ManagedNode


class ImageNode(ManagedNode):
    """Calls `process` for each usable image, and `stall` or `finish` when they stop."""

    def __init__(self, feed: Feed | None = None) -> None:
        """Start before the first image. Nodes that are given one `feed` share a subscription."""
        super().__init__()
        self.header = Header()
        """The last usable image's."""
        self._feed = feed or Feed()
        self._delivery: Delivery | None = None
        self._unfinished = self._flowing = False

    def process(self, frame: Frame) -> None:
        """Process a frame, whose header is `self.header`."""
        raise NotImplementedError

    @property
    def pair(self) -> FramePair:
        """The frame that is being processed, with the one before it."""
        assert self._delivery
        return self._delivery.pair

    def stall(self) -> None:
        """Send what need not wait, now that images have stopped. They may come again."""

    def finish(self) -> None:
        """Send whatever was waiting for more frames."""

    def activate(self, stack: ExitStack) -> None:
        """Subscribe, and tell a replay that this node is ready."""
        stack.enter_context(self._feed.listening(self, self.settings.input.queue, self._receive))
        self.attendance = Attendance(self, stack)
        stack.callback(self._finish_once)

    def work(self) -> float:
        """Watch for the images to stop."""
        self._feed.input.poll()
        self.attendance.finish_if_ended(self._finish_once)
        if self._flowing and self._feed.input.silence > MAX_GAP and not self.attendance.lossless:
            self._flowing = False
            self.stall()
        self.warn_once(self.status()[1])
        return POLL_PERIOD

    def status(self) -> tuple[str, str]:
        """Return the image topic, and whether it is silent for no known reason."""
        return self._feed.input.topic, "" if self.attendance.ended else self._feed.input.problem

    def _finish_once(self) -> None:
        if self._unfinished:
            self._unfinished = False
            self.finish()

    def _receive(self, delivery: Delivery) -> None:
        began = time.monotonic()
        if delivery.lost:
            self.diagnostics.lost("dropped", delivery.lost, self._advice())
        if isinstance(delivery.frame, InputError):
            reason = f"skipped an image on {self._feed.input.topic}: {delivery.frame}"
            self.get_logger().warning(reason, throttle_duration_sec=2.0)
            self.diagnostics.lost("rejected", 1, reason)
        else:
            self.header, self._delivery = delivery.header, delivery
            self._unfinished = self._flowing = True
            try:
                self.process(delivery.frame)
            except InputError as error:
                # Such as a GPU that fails. Unlike a refusal at start, a restart may mend it.
                raise RuntimeError(str(error)) from error
            self._delivery = None  # It holds the frame before, which is no longer needed.
            self.diagnostics.processed(time.monotonic() - began, time.monotonic() - delivery.sent)
        self.attendance.handled(delivery.header, isinstance(delivery.frame, InputError))

    def _advice(self) -> str:
        if self._feed.input.reliable:
            return "dropping images: they come faster than they are processed"
        return (
            "losing best-effort images; unless the CPU is full, start the camera with"
            f" {transport.variable()}={transport.profile()}"
        )
