"""video_node: a file, a stream or a bag, published as a camera would."""

import math
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from multiprocessing.pool import ThreadPool

from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from basketball_vision.errors import InputError
from basketball_vision.frame import Frame
from basketball_vision.frame_pair import MAX_GAP
from basketball_vision.media.inputs import open_source
from basketball_vision.media.locations import is_url
from basketball_vision.media.stamps import SECOND
from basketball_vision.media.video import NoAnswerError
from basketball_vision.msg import Playback, Progress
from basketball_vision.restarts import is_restarted
from basketball_vision.ros import conversion, transport
from basketball_vision.ros.audience import Audience
from basketball_vision.ros.managed_node import POLL_PERIOD, ManagedNode
from basketball_vision.ros.running import run
from basketball_vision.simulation.scene import RenderedScene

_PATIENCE = 5.0
_RETRY = 1.0
_CATCHING_UP = 1.5
"""A live stream is sent up to this much faster, so that what was buffered does not stay a lag."""
_SEAM = 1.1 * MAX_GAP
"""Seconds between the end and the next start, so that no node follows a ball across them."""
_MOST_LATE = 0.1
"""Seconds of delay that are caught up. More would reach the nodes as a burst, and be dropped."""


class VideoNode(ManagedNode):
    """Plays a source. Deactivating pauses it."""

    kind = "video_node"

    def configure(self, stack: ExitStack) -> None:
        """Open the source."""
        video = self.settings.video
        self._source = (
            open_source(video.source, video.topic, lazy=True) if video.source else RenderedScene()
        )
        # Its threads, unlike an executor's, do not hold up the exit while a camera is silent.
        self._reader = stack.enter_context(ThreadPool(1)) if is_url(video.source) else None
        self._images = self.publisher(stack, Image, "image", transport.IMAGES)
        self._info = self.publisher(stack, CameraInfo, "camera_info", transport.IMAGES)
        self._clock_out = self.publisher(stack, Clock, "/clock", 10) if video.clock else None
        self._playback_out = self.publisher(stack, Playback, "playback", transport.LATCHED)
        self._playback = Playback(lossless=video.lossless)
        self._playback_out.publish(self._playback)
        self._audience = Audience(self, self._images, video.wait_for.split())
        self.subscribe(
            stack, Progress, "progress", transport.LATCHED_FROM_MANY, self._audience.note
        )
        self._problem = ""
        self._player = stack.enter_context(closing(self._play()))

    def activate(self, stack: ExitStack) -> None:
        """Go on playing."""
        self.get_logger().info(f"playing {self._source.name}")

    def work(self) -> float:
        """Play until there is something to wait for."""
        wait = next(self._player, POLL_PERIOD)
        self.warn_once(self._problem)
        return wait

    def status(self) -> tuple[str, str]:
        """Return the source, and who holds it up."""
        return self._source.name, self._problem

    def _play(self) -> Generator[float, None, None]:
        """Send every frame, yielding the seconds to wait in between."""
        video = self.settings.video
        origin, due, previous = 0, 0.0, None
        for frame in self._frames():
            if isinstance(frame, float):
                yield frame
                continue
            if previous is None:
                if is_restarted() and not self._source.live:
                    why = "is not played again after a crash, which would count its baskets twice"
                    raise InputError(f"{self._source.name} {why}")
                yield from self._wait_for(self._audience.absent)
                # Stamps from the wall clock would make two lossless replays differ.
                on_wall_clock = self._source.origin is None and not (video.lossless or video.clock)
                origin = self._now() if on_wall_clock else self._source.origin or 0
                due = time.monotonic()
            elif video.lossless:
                yield from self._wait_for(self._audience.behind)
            else:
                rate = _CATCHING_UP if self._source.live else video.rate
                due += min(frame.time - previous, 2 * MAX_GAP) / rate
                due = max(due, time.monotonic() - _MOST_LATE)
                while (early := due - time.monotonic()) > 0:
                    yield early
                if self._source.live and on_wall_clock:
                    origin = min(origin, self._now() - round(frame.time * SECOND))
            self._send(frame, origin, 0.0 if video.lossless else time.monotonic() - due)
            previous = frame.time
            yield 0.0
        patience = math.inf if video.lossless else 2 * MAX_GAP
        yield from self._wait_for(self._audience.behind, patience)
        self._playback.finished = True
        self._playback_out.publish(self._playback)
        yield from self._wait_for(self._audience.unfinished, patience)
        self.get_logger().info(f"finished after {self._playback.frames} frames")
        self.done = video.exit_at_end

    def _now(self) -> int:
        return int(self.get_clock().now().nanoseconds)

    def _frames(self) -> Iterator[Frame | float]:
        """Yield the frames of each pass through the source, and else the seconds to wait."""
        start, last, lost = 0.0, None, f"lost {self._source.name}"
        # When a live stream's time was 0, by the frame that came soonest: the last may be stale.
        zero = math.inf
        while True:
            try:
                frames = iter(self._source)
                while frame := (yield from self._next_of(frames)):
                    if last is not None and frame.index == 0:
                        start = max(last + _SEAM, (time.monotonic() - zero) * self._source.live)
                    last, self._problem = start + frame.time, ""
                    zero = min(zero, time.monotonic() - last)
                    yield Frame(frame.image, last)
                    self._report_damage()
                away = lost if self._source.live and self._source.may_return else ""
            except InputError as error:
                # A rig's camera may take longer to start than its computer.
                late = isinstance(error, NoAnswerError) and not self.settings.video.lossless
                if not self._source.live or (last is None and not late):
                    raise
                away = str(error) if last is None else lost
            self._report_damage()
            if away:
                self._problem = f"{away}; trying to connect again"
                retry = time.monotonic() + _RETRY
                while time.monotonic() < retry:
                    yield POLL_PERIOD
            elif not self.settings.video.loop:
                return

    def _next_of(self, frames: Iterator[Frame]) -> Generator[float, None, Frame | None]:
        """Return the next frame. While the network keeps it, the node goes on answering."""
        if self._reader is None:
            return next(frames, None)
        reading = self._reader.apply_async(next, (frames, None))
        while True:
            reading.wait(POLL_PERIOD)
            if reading.ready():
                return reading.get()
            yield 0.0

    def _report_damage(self) -> None:
        for reason, count in self._source.damage.items():
            self.get_logger().warning(f"{self._source.name}: {reason}", throttle_duration_sec=2.0)
            self.diagnostics.lost("rejected", count, reason)
        self._source.damage.clear()

    def _wait_for(self, whom: Callable[[], str], patience: float = math.inf) -> Iterator[float]:
        since = time.monotonic()
        while (names := whom()) and time.monotonic() - since < patience:
            if time.monotonic() - since > _PATIENCE and not self._problem:
                self._problem = f"waiting for {names}"
            yield POLL_PERIOD
        self._problem = ""

    def _send(self, frame: Frame, origin: int, late: float) -> None:
        began = time.monotonic()
        stamp = conversion.time_message(origin + round(frame.time * SECOND))
        header = Header(stamp=stamp, frame_id=self._source.frame_id or self.settings.video.frame_id)
        if self._clock_out:
            self._clock_out.publish(Clock(clock=stamp))
        if self._source.camera_info is not None:
            self._info.publish(conversion.camera_info_message(header, self._source.camera_info))
        self._images.publish(conversion.image_message(header, frame.image))
        self._audience.expect(stamp)
        self._playback.header = header
        self._playback.frames += 1
        spent = time.monotonic() - began
        self.diagnostics.processed(spent, late + spent)


def main() -> int:
    """Run the node."""
    return run(VideoNode, sends_video=True)
