"""detections_node: ball, hoops and players again, as vision_msgs for tools that expect those."""

import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import Any

from basketball_vision import msg
from basketball_vision.errors import InputError
from basketball_vision.results import Box
from basketball_vision.ros import conversion, transport
from basketball_vision.ros.managed_node import POLL_PERIOD, ManagedNode
from basketball_vision.ros.running import run

_Found = Iterable[tuple[int, Box, float]]
"""Id, box and score."""


def _ball(message: Any) -> _Found:
    if ball := conversion.track_from(message):
        half = ball.diameter / 2
        yield ball.id, (ball.x - half, ball.y - half, ball.x + half, ball.y + half), ball.score


def _hoops(message: Any) -> _Found:
    return ((each.id, each.box, each.score) for each in conversion.hoops_from(message))


def _players(message: Any) -> _Found:
    return ((each.id, each.box, each.score) for each in conversion.players_from(message))


class DetectionsNode(ManagedNode):
    """Publishes one Detection2DArray for each result."""

    kind = "detections_node"

    def configure(self, stack: ExitStack) -> None:
        """Find vision_msgs, which nothing else in the package needs."""
        try:
            import vision_msgs.msg
        except ImportError:
            raise InputError(
                "vision_msgs is missing; install ros-$ROS_DISTRO-vision-msgs"
            ) from None
        self._types = vision_msgs.msg

    def activate(self, stack: ExitStack) -> None:
        """Start converting."""
        self._relay(stack, msg.BallTrack, "ball/track", "ball/detections", "ball", _ball)
        self._relay(stack, msg.Hoops, "hoops", "hoops/detections", "hoop", _hoops)
        self._relay(stack, msg.Players, "players", "players/detections", "person", _players)

    def work(self) -> float:
        """Do nothing; the subscriptions do it all."""
        return POLL_PERIOD

    def status(self) -> tuple[str, str]:
        """Return the namespace. A silent input is for its own node to report."""
        return self.get_namespace(), ""

    def _relay(
        self,
        stack: ExitStack,
        kind: type,
        source: str,
        target: str,
        label: str,
        read: Callable[[Any], _Found],
    ) -> None:
        output = self.publisher(stack, self._types.Detection2DArray, target, transport.RESULTS)

        def convert(message: Any) -> None:
            began = time.monotonic()
            items = [self._detection(message, label, *each) for each in read(message)]
            output.publish(self._types.Detection2DArray(header=message.header, detections=items))
            self.diagnostics.processed(*[time.monotonic() - began] * 2)

        self.subscribe(stack, kind, source, transport.RESULTS, convert)

    def _detection(self, message: Any, label: str, number: int, box: Box, score: float) -> Any:
        result = self._types.ObjectHypothesisWithPose()
        result.hypothesis.class_id, result.hypothesis.score = label, score
        if label == "ball" and (pose := conversion.pose_message(message)):
            result.pose = pose.pose
        detection = self._types.Detection2D(header=message.header, id=str(number), results=[result])
        bounds, (x0, y0, x1, y1) = detection.bbox, box
        bounds.center.position.x, bounds.center.position.y = (x0 + x1) / 2, (y0 + y1) / 2
        bounds.size_x, bounds.size_y = x1 - x0, y1 - y0
        return detection


def main() -> int:
    """Run the node."""
    return run(DetectionsNode)
