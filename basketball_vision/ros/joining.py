"""Bringing together the results of one image, which come on several topics in any order."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any, Generic, TypeVar

from basketball_vision.media.images import stamp_of
from basketball_vision.media.stamps import SECOND, nanoseconds
from basketball_vision.ros import transport
from basketball_vision.ros.managed_node import ManagedNode

_T = TypeVar("_T")
_MOST_WAITING = 128
_FEW = 8
_ROOM = 128 << 20
"""Bytes that may be held, once there are more than a few items."""


class ResultInput:
    """The recent messages of one topic."""

    def __init__(
        self, node: ManagedNode, stack: ExitStack, kind: type, topic: str, depth: int = 256
    ) -> None:
        """Subscribe for as long as `stack` lasts, and remember `depth` messages."""
        self._node, self._topic, self._depth = node, node.resolve_topic_name(topic), depth
        self._recent: dict[int, Any] = {}
        self._latest: Any = None
        self.silent = False
        """Set when it was waited for in vain. It is not waited for again until it speaks."""
        node.subscribe(stack, kind, topic, transport.RESULTS, self._note)

    def own(self, header: Any) -> Any:
        """Return the message about the image with this `header`, or None."""
        return self._recent.get(nanoseconds(header.stamp))

    def nearest(self, header: Any, within: float = 1.0) -> Any:
        """Return that one, or else the latest if it is `within` so many seconds, or None."""
        near = self._latest and abs(self._ahead_of(header)) <= within
        return self.own(header) or (self._latest if near else None)

    def is_coming(self, header: Any) -> bool:
        """Tell whether the message about that image is worth waiting for."""
        skipped = self._latest and 0 < self._ahead_of(header) < 1
        return not (self.silent or skipped or self.own(header)) and bool(
            self._node.count_publishers(self._topic)
        )

    def _ahead_of(self, header: Any) -> float:
        return (stamp_of(self._latest) - nanoseconds(header.stamp)) / SECOND

    def _note(self, message: Any) -> None:
        self._recent.pop(stamp_of(message), None)
        self._recent[stamp_of(message)] = self._latest = message
        if len(self._recent) > self._depth:
            del self._recent[next(iter(self._recent))]
        self.silent = False


class Join(Generic[_T]):
    """Holds each item until the `inputs` have their results for its image, or are overdue."""

    def __init__(self, *inputs: ResultInput) -> None:
        """Start with nothing waiting."""
        self.inputs = list(inputs)
        self.waiting: deque[tuple[Any, _T, float, int]] = deque()

    def add(self, header: Any, item: _T, size: int = 0) -> None:
        """Queue an item of `size` bytes that belongs to the image with this `header`."""
        self.waiting.append((header, item, time.monotonic(), size))

    def ready(self, patience: float) -> Iterator[tuple[Any, _T]]:
        """Yield, in order, the items that are complete or have waited `patience` seconds."""
        while self.waiting:
            header, item, since, size = self.waiting[0]
            late = [each for each in self.inputs if each.is_coming(header)]
            room = min(max(_ROOM // max(size, 1), _FEW), _MOST_WAITING)
            if late and len(self.waiting) <= room and time.monotonic() - since < patience:
                return
            for each in late:
                each.silent = True
            self.waiting.popleft()
            yield header, item
