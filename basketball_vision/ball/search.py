"""Where in each frame to look for the ball."""

import math

from basketball_vision.ball.sweep import TILE_SIDE, Sweep
from basketball_vision.frame_pair import FramePair
from basketball_vision.inference.centre_map import Peak, Window
from basketball_vision.settings import BallSettings

# Diameters in a window's pixels.
_CLOSE = 18
_SMALLEST = 10
_LARGEST = 60

_CLOSE_SIDE = 128
_FIRST_SIZE = 1280
_SIZE_MEMORY = 3.0
_IDLE_SWEEP = 0.45
"""Seconds between tiles while the ball is followed, or is known to be large."""

_STILL_PERIOD = 0.4
"""Seconds between searches of the part of the frame in which nothing moves."""

_MARGIN, _SIZE_STEP = 24, 64


def close_window(ball: Peak) -> Window:
    """Return a small window around where a ball is expected, at the size that suits it best."""
    # A power of two is cut from the pyramid without resampling.
    scale = 2.0 ** min(round(math.log2(_CLOSE / ball.width)), 1)
    return Window.around(ball.x, ball.y, _CLOSE_SIDE, scale)


class Search:
    """The wide search: what moves or all of the frame at a small size, and one tile in detail."""

    def __init__(self) -> None:
        """Start with nothing known."""
        self._sweeps: dict[Window, Sweep] = {}
        self._turn = 0
        self._searched = self._covered = self._swept = self._sized = -math.inf
        self._diameter = 0.0

    def is_due(self, pair: FramePair, period: float) -> bool:
        """Tell whether the last search is a `period` ago."""
        return pair.previous is None or pair.time - self._searched >= period

    def note_size(self, time: float, diameter: float) -> None:
        """Remember how large the ball is, to search at the scale that suits it."""
        self._sized, self._diameter = time, diameter

    def windows(self, pair: FramePair, found: bool, settings: BallSettings) -> list[Window]:
        """Return the windows for a frame in which the ball has been `found`, or not yet."""
        self._searched = pair.time
        whole = Window.whole(pair.picture, settings.search_size)
        finest = Window.whole(pair.picture, settings.detail_size).scale
        scales = [finest / 2**n for n in range(6) if finest / 2**n > 1.2 * whole.scale]
        if pair.previous is None:
            # A first frame shows no motion, so the next one is searched too.
            self._sweeps, self._swept = {}, pair.time
            self._sized = self._searched = self._covered = -math.inf
            first = Window.whole(pair.picture, min(settings.detail_size, _FIRST_SIZE))
            return [*_everything(pair, whole), *(first.tiles(TILE_SIDE + 96, 32) if scales else ())]
        diameter = self._diameter if pair.time - self._sized < _SIZE_MEMORY else 0.0
        wide = self._wide(pair, whole, found, settings)
        if scales and diameter * whole.scale > _LARGEST:
            return [*wide, Window.whole(pair.picture, settings.search_size / 2)]
        idle = found or diameter * whole.scale >= _SMALLEST
        if not scales or (idle and pair.time - self._swept < _IDLE_SWEEP):
            return wide
        self._turn, self._swept = self._turn + 1, pair.time
        scale = scales[self._turn // (3 if diameter else 1) % len(scales)]
        if diameter and self._turn % 3:
            scale = min((each for each in scales if diameter * each >= _SMALLEST), default=finest)
        detail = Window.at_scale(pair.picture, scale)
        if detail not in self._sweeps:
            self._sweeps[detail] = Sweep(detail)
        return [*wide, self._sweeps[detail].tile(pair)]

    def _wide(
        self, pair: FramePair, whole: Window, found: bool, settings: BallSettings
    ) -> list[Window]:
        """Return `whole` now and then, and else only its part in which something moves."""
        due = not 0 <= pair.time - self._covered < _STILL_PERIOD
        if due or not settings.search_period:
            self._covered = pair.time
            return [whole] if found else _everything(pair, whole)
        moving = pair.moving_part()
        return [whole.part(moving, _MARGIN, _SIZE_STEP)] if moving else []


def _everything(pair: FramePair, whole: Window) -> list[Window]:
    """Return `whole`, and a coarser window for a ball that is close to the camera."""
    return [whole, Window.at_scale(pair.picture, whole.scale / 4)]
