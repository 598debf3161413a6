"""Turning the stamps that cameras really send into times that only go forward."""

from basketball_vision.frame_pair import MAX_GAP

SECOND = 1_000_000_000


class StampClock:
    """Gives seconds since the first frame.

    A stamp that does not advance is replaced by the time since the last arrival. One that jumps
    back becomes a gap, so that what follows is treated as a new scene.
    """

    def __init__(self) -> None:
        """Start before the first frame."""
        self._last: tuple[int, int, int] | None = None
        self._offset = 0

    def time(self, stamp: int, arrival: int) -> float:
        """Return the time of a frame with this `stamp` and `arrival`, both in nanoseconds."""
        now = 0
        if self._last is not None:
            last_stamp, last_arrival, before = self._last
            now = stamp + self._offset
            if stamp < last_stamp - SECOND // 4:
                now = before + int(2 * MAX_GAP * SECOND)
            elif now <= before:
                now = before + max(arrival - last_arrival, 1000)
        self._offset, self._last = now - stamp, (stamp, arrival, now)
        return now / SECOND
