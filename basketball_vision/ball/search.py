"""Where in each frame to look for the ball."""

from collections.abc import Sequence

from basketball_vision.ball.detector import WINDOW_MULTIPLE
from basketball_vision.frame_pair import FramePair
from basketball_vision.inference.centre_map import Window
from basketball_vision.results import Candidate
from basketball_vision.settings import BallSettings

_SMALL = 14
"""A ball with fewer pixels than this in the whole view is followed in a detailed window."""

_LARGE = 45
"""A ball with more pixels than this in the whole view is also sought at half that size."""

_FOCUS_SIDE = 160
_TILE_SIDE = 400
_SWEEP_PERIOD = 0.15
_FOCUS_TIME = 0.3


class Search:
    """All of the frame at a small size, and a little of it in detail.

    The detail goes around the small balls last seen, and to one tile after another: on every
    frame while no ball is tracked, and now and then while one is.
    """

    def __init__(self) -> None:
        """Start with nothing seen."""
        self._turn = 0
        self._swept = self._seen = 0.0
        self._focus: list[Candidate] = []

    def windows(self, pair: FramePair, tracking: bool, settings: BallSettings) -> list[Window]:
        """Return the windows for this frame; the first covers all of it."""
        width, height = pair.picture.width, pair.picture.height
        coarse, fine = (
            min(1.0, side / max(width, height))
            for side in (settings.search_size, settings.detail_size)
        )
        windows = [Window.whole(width, height, coarse, WINDOW_MULTIPLE)]
        recent = pair.previous is not None and pair.time - self._seen < _FOCUS_TIME
        focus = self._focus if recent else []
        if any(ball.diameter * coarse > _LARGE for ball in focus):
            windows.append(Window.whole(width, height, coarse / 2, WINDOW_MULTIPLE))
        if fine < 1.2 * coarse:
            return windows
        detail = Window.whole(width, height, fine, WINDOW_MULTIPLE)
        tiles = detail.tiles(_TILE_SIDE, 32, WINDOW_MULTIPLE)
        if pair.previous is None:
            self._focus, self._swept = [], pair.time
            return windows + tiles
        small = (ball for ball in focus if ball.diameter * coarse < _SMALL)
        windows += [Window.around(ball.x, ball.y, _FOCUS_SIDE, fine) for ball in small]
        if not tracking or pair.time - self._swept >= _SWEEP_PERIOD:
            self._turn, self._swept = self._turn + 1, pair.time
            windows.append(tiles[self._turn % len(tiles)])
        return windows

    def remember(self, time: float, candidates: Sequence[Candidate]) -> None:
        """Note what was found, best first, to look there again."""
        if likely := [candidate for candidate in candidates[:2] if candidate.score > 0.1]:
            self._focus, self._seen = likely, time
