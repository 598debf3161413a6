"""When and where to search for hoops that are not known yet."""

import math

from basketball_vision.frame_pair import FramePair
from basketball_vision.hoop.detector import search_windows, tiles
from basketball_vision.inference.centre_map import Window
from basketball_vision.settings import HoopSettings

_QUICK_SEARCH = 0.5
"""Seconds between searches at half size, while no hoop is known."""

_THOROUGH_SEARCH = 3.0
"""Seconds between full searches, then and after a pan."""

_NEW_STRIP = 0.025
"""A pan of this share of the long side may have brought a hoop into view."""

_STRIP = 128
_STRIP_PERIOD = 0.06


class Schedule:
    """Gives one window a frame, so that no frame is late for a search."""

    def __init__(self) -> None:
        """Start with a search due."""
        self._pending: list[Window] = []
        self._searched = self._glanced = self._stripped = -math.inf
        self._pan, self._changed = 0j, False

    def due(
        self, pair: FramePair, settings: HoopSettings, afresh: bool, any_known: bool
    ) -> list[Window]:
        """Return the windows to search in this frame. If `afresh`, they cover all of it at once."""
        half = Window.whole(pair.picture, settings.search_size / 2)
        self._pan += complex(*pair.shift)
        panned = abs(self._pan) > _NEW_STRIP * max(pair.picture.width, pair.picture.height)
        self._changed |= panned or not any_known
        period = min(settings.search_period, _THOROUGH_SEARCH if self._changed else math.inf)
        if afresh or (not self._pending and pair.time - self._searched >= period):
            self._pending = search_windows(pair.picture, settings.search_size)
            self._searched = self._glanced = pair.time
            self._changed = False
        elif not (any_known or self._pending) and pair.time - self._glanced >= _QUICK_SEARCH:
            self._pending, self._glanced = tiles(half), pair.time
        if afresh:
            # The smallest hoops can wait for their tiles, but the frames behind this one cannot.
            coarse = [window for window in self._pending if window.scale < half.scale]
            self._pending = [window for window in self._pending if window.scale > half.scale]
            self._pan = 0j
            return [*coarse, *tiles(half)]
        if panned and not 0 <= pair.time - self._stripped < _STRIP_PERIOD:
            strip, self._pan, self._stripped = _entering(half, self._pan), 0j, pair.time
            return [strip]
        return [self._pending.pop(0)] if self._pending else []


def _entering(whole: Window, pan: complex) -> Window:
    """Return the strip along the edge at which the picture is coming in."""
    if abs(pan.real) >= abs(pan.imag):
        return whole._replace(left=0 if pan.real > 0 else whole.width - _STRIP, width=_STRIP)
    return whole._replace(top=0 if pan.imag > 0 else whole.height - _STRIP, height=_STRIP)
