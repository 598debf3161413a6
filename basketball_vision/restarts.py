"""Whether a node's process is started again when it has ended."""

import os
import time

REFUSED = 1
"""The exit status after a bad parameter, model or source, which a restart would not mend."""
CRASHED = 70
"""The exit status after an unexpected error."""
RESTARTED = {"BASKETBALL_VISION_RESTARTED": "1"}
"""What is added to the environment of a process that is started again."""

_DELAYS = 0.2, 1.0, 2.0, 4.0, 8.0
_STEADY = 60.0
"""Seconds of running after which earlier crashes are forgiven."""


def is_restarted() -> bool:
    """Tell whether this process takes the place of one that crashed."""
    return RESTARTED.items() <= os.environ.items()


class Restarts:
    """The crashes of one process."""

    def __init__(self) -> None:
        """Note that the process has just been started."""
        self._since, self._in_a_row = time.monotonic(), 0

    @property
    def crashed(self) -> bool:
        """Whether it has ever crashed."""
        return self._in_a_row > 0

    def delay(self, status: int) -> float | None:
        """Take an exit status, and return the seconds until the next start, or None for never."""
        if status in (0, REFUSED):
            return None
        now = time.monotonic()
        self._in_a_row = 1 if now - self._since > _STEADY else self._in_a_row + 1
        self._since = now
        return _DELAYS[self._in_a_row - 1] if self._in_a_row <= len(_DELAYS) else None
