"""Subscribing to the calibration of a node's camera."""

import time
from contextlib import ExitStack
from functools import partial
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo

from basketball_vision.lens import Calibration
from basketball_vision.ros.managed_node import ManagedNode

_LOOK_PERIOD = 0.2


class CameraInfoInput:
    """Keeps a calibration up to date, from the topic beside the image or else `camera_info`."""

    def __init__(self, node: ManagedNode, stack: ExitStack, calibration: Calibration) -> None:
        """Subscribe for as long as `stack` lasts."""
        self._node, self._calibration = node, calibration
        self._stack = stack.enter_context(ExitStack())
        own = node.resolve_topic_name("camera_info")
        image = node.resolve_topic_name("image").removesuffix("/compressed")
        beside = image.rpartition("/")[0] + "/camera_info"
        remapped = own != node.resolve_topic_name("camera_info", only_expand=True)
        self._topics = [own] if remapped or own == beside else [beside, own]
        self._latest: dict[str, Any] = {}
        self._latched: set[str] = set()
        self._looked = 0.0
        for topic in self._topics:
            # Best effort and volatile, because that hears every kind of publisher.
            self._subscribe(topic, qos_profile_sensor_data)

    def poll(self) -> None:
        """Ask a latched publisher for what it has sent already. Any other would log a mismatch."""
        if time.monotonic() - self._looked < _LOOK_PERIOD:
            return
        self._looked = time.monotonic()
        for topic in set(self._topics) - self._latched:
            offers = (each.qos_profile for each in self._node.get_publishers_info_by_topic(topic))
            latching = DurabilityPolicy.TRANSIENT_LOCAL
            if offer := next((qos for qos in offers if qos.durability == latching), None):
                self._latched.add(topic)
                qos = QoSProfile(depth=1, durability=latching, reliability=offer.reliability)
                self._subscribe(topic, qos)

    def _subscribe(self, topic: str, qos: QoSProfile) -> None:
        self._node.subscribe(self._stack, CameraInfo, topic, qos, partial(self._note, topic))

    def _note(self, topic: str, info: Any) -> None:
        self._latest[topic] = info
        self._calibration.info = self._latest.get(self._topics[0], info)
