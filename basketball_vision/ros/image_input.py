"""Subscribing to a camera in whichever way it publishes."""

import statistics
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription, SubscriptionEventCallbacks
from sensor_msgs.msg import CompressedImage, Image

from basketball_vision.media.images import IMAGE_TYPES, stamp_of
from basketball_vision.media.stamps import SECOND

_SILENCE = 4.0
_LOOK_PERIOD = 0.2
_FLOWING_LOOK_PERIOD = 2.0
_OUR_OWN = ("/ball/heatmap", "/overlay/image", "/framing/image", "/players/heatmap")


class ImageInput:
    """Follows `image`, or else `image/compressed`, with the publisher's reliability."""

    def __init__(self, node: Node, queue: int, deliver: Callable[[Any, int, float], None]) -> None:
        """Call `deliver` with each message, the number lost before it, and its age in seconds."""
        self._node, self._queue, self._deliver = node, queue, deliver
        # Resolved first, so that a remapping of `image` carries over to the compressed topic.
        base: str = node.resolve_topic_name("image")
        self._topics = base, f"{base}/compressed"
        self._subscription: Any = None
        self._heard = self._looked = time.monotonic()
        self._publishers: set[tuple[str, bytes]] = set()
        self._when_heard = self._publishers
        self._number: int | None = None
        self._stamp: int | None = None
        self._periods: deque[int] = deque(maxlen=30)
        self.problem = ""
        self._subscribe(base, Image, reliable=True)

    @property
    def silence(self) -> float:
        """Seconds since the last image was dealt with."""
        return time.monotonic() - self._heard

    def close(self) -> None:
        """Unsubscribe."""
        self._node.destroy_subscription(self._subscription)

    def poll(self) -> None:
        """Look for a better way to get the images, and say so if none come."""
        flowing = self.silence < _LOOK_PERIOD
        if time.monotonic() - self._looked < (_FLOWING_LOOK_PERIOD if flowing else _LOOK_PERIOD):
            return
        self._looked = time.monotonic()
        self._follow()
        if self.silence > _SILENCE:
            others = [
                name
                for name, kinds in self._node.get_topic_names_and_types()
                if IMAGE_TYPES.intersection(kinds)
                and not name.endswith(_OUR_OWN)
                and self._node.count_publishers(name)
            ]
            self.problem = f"no images on {self.topic}; image topics: {', '.join(others) or 'none'}"

    def _follow(self) -> None:
        """Move to the topic whose turn it is, with the reliability of its publishers."""
        found = {topic: each for topic in self._topics if (each := self._publishers_of(topic))}
        known = self._publishers
        self._publishers = {(t, bytes(p.endpoint_gid)) for t, each in found.items() for p in each}
        topics = list(found)
        if any(topic == self._topics[0] for topic, _ in self._publishers - known):
            self._turn_began = self._looked  # A camera that has just come is tried raw first.
        else:
            # A publisher may be silent, or dead and not yet forgotten, so each topic gets its turn.
            paused = self._publishers <= self._when_heard
            in_vain = not paused and min(self.silence, self._looked - self._turn_began) > _SILENCE
            topics.sort(key=lambda topic: (topic == self.topic) == in_vain)
        if topics:
            chosen = found[topics[0]]
            kind = CompressedImage if "Compressed" in chosen[0].topic_type else Image
            reliable = all(p.qos_profile.reliability == ReliabilityPolicy.RELIABLE for p in chosen)
            if (topics[0], kind, reliable) != (self.topic, self._kind, self.reliable):
                self.close()
                self._subscribe(topics[0], kind, reliable)

    def _publishers_of(self, topic: str) -> list[Any]:
        everyone = self._node.get_publishers_info_by_topic(topic)
        return [each for each in everyone if each.topic_type in IMAGE_TYPES]

    def _subscribe(self, topic: str, kind: type, reliable: bool) -> None:
        self._turn_began = time.monotonic()
        self.topic, self._kind, self.reliable, self._number = topic, kind, reliable, None
        policy = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        # Humble does not pass a message's number and time of sending to the callback.
        informed = hasattr(Subscription, "CallbackType")
        callback = self._receive if informed else lambda message: self._receive(message, {})
        qos = QoSProfile(depth=self._queue, reliability=policy)
        # rclpy would warn that nothing will come from a best-effort camera, which `poll` mends.
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
        self._subscription = self._node.create_subscription(
            kind, topic, callback, qos, event_callbacks=quiet
        )

    def _receive(self, message: Any, info: dict[str, Any]) -> None:
        sent = info.get("source_timestamp")
        age = max(time.time() - sent / SECOND, 0.0) if sent else 0.0
        self._deliver(message, self._lost(message, info.get("publication_sequence_number")), age)
        self._heard, self.problem = time.monotonic(), ""
        self._when_heard = self._publishers

    def _lost(self, message: Any, number: int | None) -> int:
        """Count the images missing before this one: by number, or else by the gap in stamps."""
        last_number, self._number = self._number, number
        if number is not None:
            return 0 if last_number is None else max(number - last_number - 1, 0)
        last_stamp, self._stamp = self._stamp, stamp_of(message)
        if last_stamp is None or not 0 < self._stamp - last_stamp < SECOND:
            return 0
        self._periods.append(self._stamp - last_stamp)
        return max(round(self._periods[-1] / statistics.median(self._periods)) - 1, 0)
