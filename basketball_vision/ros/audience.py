"""Which nodes a replay is waiting for."""

import time
from collections.abc import Iterable
from typing import Any

from rclpy.node import Node

from basketball_vision.msg import Progress

_DISCOVERY_TIME = 1.0


class Audience:
    """The nodes that report their progress through the images."""

    def __init__(self, node: Node, images: Any, required: Iterable[str]) -> None:
        """Follow those who take the publisher `images`; the `required` names must be among them."""
        self._node, self._images, self._required = node, images, set(required)
        self._topic = node.resolve_topic_name("progress")
        self._latest: dict[str, Progress] = {}
        self._stamp: Any = None
        self._answered: set[str] = set()
        self._listening_since: float | None = None
        self._settled = 0.0

    def note(self, progress: Progress) -> None:
        """Take a node's report."""
        if self._stamp is not None and not progress.received:
            # It must not miss the next image too, while its topics are being discovered.
            self._settled = time.monotonic() + _DISCOVERY_TIME
            if progress.node in self._latest:
                # It has been restarted, and others may wait in vain for its last result.
                self._answered.update(self._latest)
        self._latest[progress.node] = progress
        # A node that has only just come never got the image, and must not be waited for.
        if progress.header.stamp == self._stamp or not progress.received:
            self._answered.add(progress.node)

    def absent(self) -> str:
        """Return who must still come before the first image, or nothing."""
        if missing := self._required - self._latest.keys():
            return ", ".join(sorted(missing))
        subscribers = self._images.get_subscription_count()
        if not subscribers:
            return f"a subscriber to {self._node.resolve_topic_name('image')}"
        # Nodes may be unnamed, or share a subscription. Give them the time to be discovered.
        self._listening_since = self._listening_since or time.monotonic()
        waited = time.monotonic() - self._listening_since > _DISCOVERY_TIME
        return "" if waited or 0 < len(self._required) <= subscribers else "discovery"

    def expect(self, stamp: Any) -> None:
        """Note that the image with this `stamp` has been sent."""
        self._stamp, self._answered = stamp, set()

    def behind(self) -> str:
        """Return who has yet to handle that image, or nothing."""
        return self._others(self._answered) or "discovery" * (time.monotonic() < self._settled)

    def unfinished(self) -> str:
        """Return who has yet to send its last results, or nothing."""
        return self._others(name for name, progress in self._latest.items() if progress.finished)

    def _others(self, names: Iterable[str]) -> str:
        done = set(names)
        if self._required <= done and len(done) >= self._node.count_publishers(self._topic):
            return ""
        return ", ".join(sorted(self._latest.keys() - done))
