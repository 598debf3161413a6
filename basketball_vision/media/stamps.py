"""Turning the stamps that cameras really send into times that only go forward."""

from typing import Any

from basketball_vision.frame_pair import MAX_GAP

SECOND = 1_000_000_000
_DISORDER = SECOND // 4
"""A stamp less late than this is out of order, and no jump."""
_TICK = SECOND // 1000


def nanoseconds(stamp: Any) -> int:
    """Return a builtin_interfaces/Time, from rclpy or from a bag, as one number."""
    return int(stamp.sec) * SECOND + int(stamp.nanosec)


class StampClock:
    """Gives seconds since the first frame.

    A stamp that does not advance is stood in for by arrival times. One that jumps
    back becomes a gap, so that what follows is treated as a new scene.
    """

    def __init__(self) -> None:
        """Start before the first frame."""
        self._last: tuple[int, int, int] | None = None
        self._offset = 0

    def time(self, stamp: int, arrival: int) -> float:
        """Return the time of a frame with this `stamp` and `arrival`, both in nanoseconds."""
        if self._last is None:
            self._offset, now = -stamp, 0
        else:
            last_stamp, last_arrival, before = self._last
            now = stamp + self._offset
            if stamp == last_stamp:
                now = before + arrival - last_arrival
            elif now < before - _DISORDER:
                now = before + (
                    int(2 * MAX_GAP * SECOND) if stamp < last_stamp else stamp - last_stamp
                )
                self._offset = now - stamp
            now = max(now, before + _TICK)
        self._last = stamp, arrival, now
        return now / SECOND
