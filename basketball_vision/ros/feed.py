"""A camera's frames: received, decoded and paired once for all the nodes of a process."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rclpy.node import Node

from basketball_vision.errors import InputError
from basketball_vision.frame import Frame
from basketball_vision.frame_pair import FramePair, FramePairer
from basketball_vision.media.images import decode_image, stamp_of
from basketball_vision.media.stamps import SECOND, StampClock
from basketball_vision.ros.image_input import ImageInput


@dataclass
class Delivery:
    """One image message."""

    header: Any
    frame: Frame | InputError
    """The frame, or why the message is unusable."""
    lost: int
    """How many messages went missing before it."""
    sent: float
    """When it was published, on the monotonic clock."""
    pairer: FramePairer

    @cached_property
    def pair(self) -> FramePair:
        """The frame with the one before it. A node that only draws never pays for this."""
        assert isinstance(self.frame, Frame)
        return self.pairer.pair(self.frame)


class Feed:
    """One subscription. It lives in the first node that is listening."""

    def __init__(self) -> None:
        """Start with no listener."""
        self._listeners: dict[Node, tuple[int, Callable[[Delivery], None]]] = {}
        self._stamps, self._pairer, self._frames = StampClock(), FramePairer(), 0
        self.input: ImageInput

    @contextmanager
    def listening(self, node: Node, queue: int, take: Callable[[Delivery], None]) -> Iterator[None]:
        """Hand each image to `take`, after the nodes that came earlier."""
        self._listeners[node] = queue, take
        if len(self._listeners) == 1:
            self._subscribe()
        try:
            yield
        finally:
            owner = next(iter(self._listeners))
            del self._listeners[node]
            if node is owner:
                self.input.close()
                if self._listeners:
                    self._subscribe()

    def _subscribe(self) -> None:
        node, (queue, _) = next(iter(self._listeners.items()))
        self.input = ImageInput(node, queue, self._receive)

    def _receive(self, message: Any, lost: int, age: float) -> None:
        sent = time.monotonic() - age
        frame: Frame | InputError
        try:
            image = decode_image(message)
        except InputError as error:
            frame = error
        else:
            moment = self._stamps.time(stamp_of(message), round(sent * SECOND))
            frame, self._frames = Frame(image, moment, self._frames), self._frames + 1
        delivery = Delivery(message.header, frame, lost, sent, self._pairer)
        for _, take in self._listeners.values():
            take(delivery)
