"""A node's part in a replay: it reports its progress, and learns when the stream has ended."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from basketball_vision.msg import Playback, Progress
from basketball_vision.ros import transport
from basketball_vision.ros.managed_node import ManagedNode


class Attendance:
    """The other end of video_node's `Audience`."""

    def __init__(self, node: ManagedNode, stack: ExitStack) -> None:
        """Tell a replay that `node` is ready. It is waited for as long as `stack` lasts."""
        self._node, self._playback = node, Playback()
        self._progress = Progress(node=node.get_name())
        node.subscribe(stack, Playback, "playback", transport.LATCHED, self._note)
        self._output = node.publisher(stack, Progress, "progress", transport.LATCHED)
        self._output.publish(self._progress)

    @property
    def ended(self) -> bool:
        """Whether no more images will come."""
        return bool(self._playback.finished)

    @property
    def lossless(self) -> bool:
        """Whether a pause is only the replay waiting, which must not change any result."""
        topic = self._node.resolve_topic_name("playback")
        return bool(self._playback.lossless and self._node.count_publishers(topic))

    @property
    def replay(self) -> str:
        """What tells the replay that is on from any other; empty if there is none, or several."""
        found = self._node.get_publishers_info_by_topic(self._node.resolve_topic_name("playback"))
        return bytes(found[0].endpoint_gid).hex() if len(found) == 1 else ""

    def handled(self, header: Any, rejected: bool = False) -> None:
        """Report an image."""
        if self._progress.finished and not rejected:
            self._note(Playback())
        self._progress.header = header
        self._progress.received += 1
        self._progress.rejected += rejected
        self._output.publish(self._progress)

    def finish_if_ended(self, finish: Callable[[], None]) -> None:
        """Call `finish` once at the end of a stream, and then report that too."""
        if self.ended and not self._progress.finished:
            finish()
            self._progress.finished = True
            self._output.publish(self._progress)

    def _note(self, playback: Playback) -> None:
        self._playback, self._progress.finished = playback, False
