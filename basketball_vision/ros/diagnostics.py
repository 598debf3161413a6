"""A node's rate, latency and losses, once a second (REP 107) and when a problem begins."""

import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

_PERIOD = 1.0


class Diagnostics:
    """Counts frames and publishes /diagnostics."""

    def __init__(self, node: Node) -> None:
        """Start counting for `node`."""
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._since = time.monotonic()
        self._timings: list[tuple[float, float]] = []
        self._totals = {"frames": 0, "dropped": 0, "rejected": 0}
        self._trouble = self._problem = ""

    def processed(self, processing: float, latency: float) -> None:
        """Count a frame that took `processing` seconds, and was done `latency` after sending."""
        self._totals["frames"] += 1
        self._timings.append((processing, latency))

    def lost(self, how: str, count: int, reason: str) -> None:
        """Count frames that were "dropped" or "rejected"."""
        self._totals[how] += count
        self._trouble = reason

    def publish_if_due(self, subject: str, idle: str, problem: str) -> None:
        """Report on `subject`. `idle` says why the node rests, and `problem` what is wrong."""
        now = time.monotonic()
        begins, self._problem = problem and not self._problem, problem
        if now - self._since < _PERIOD and not begins:
            return
        processing, latency = zip(*self._timings or [(0.0, 0.0)], strict=True)
        figures = {
            "rate_hz": len(self._timings) / (now - self._since),
            "processing_ms": 1000 * sum(processing) / len(processing),
            "latency_ms": 1000 * sum(latency) / len(latency),
            "latency_max_ms": 1000 * max(latency),
            **self._totals,
        }
        warning = "" if idle else "; ".join(filter(None, (problem, self._trouble)))
        status = DiagnosticStatus(
            level=DiagnosticStatus.WARN if warning else DiagnosticStatus.OK,
            name=f"{self._node.get_namespace().rstrip('/')}/{self._node.get_name()}",
            message=idle or warning or "ok",
            hardware_id=subject,
            values=[
                KeyValue(key=key, value=str(round(value, 2))) for key, value in figures.items()
            ],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)
        self._since, self._timings, self._trouble = now, [], ""
