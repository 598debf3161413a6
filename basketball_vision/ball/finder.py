"""A frame's candidates, for as little work as the situation allows."""

import math
from collections.abc import Sequence

from basketball_vision.ball.detector import BallDetector, distinct
from basketball_vision.ball.memory import Memory
from basketball_vision.ball.search import Search, close_window
from basketball_vision.frame_pair import FramePair
from basketball_vision.inference.centre_map import Peak, Window
from basketball_vision.pyramid import Pyramid
from basketball_vision.results import Candidate
from basketball_vision.settings import BallSettings, Settings

_SURE = 0.6
_AGAIN = 0.4
"""The score that will do for a ball that was sure until now."""

_LEAST_PERIOD, _EMPTY_PERIOD = 0.025, 0.055
"""Seconds between searches with no ball to follow, and after one that found nothing like one."""

_NOTHING = 0.2

_HEATMAP_SIZE = 1280
_MOST_PROPOSED = 24
_MOST_VERIFIED = 5
_NO_HEAT = 0.05
"""The heat of a place that is verified only because a ball is expected there."""

_RIVAL_HEAT = 0.2
"""Once the ball is found, fainter proposals are not verified."""


class Finder:
    """Looks where balls are expected, and searches widely when that fails, or now and then."""

    def __init__(self, settings: Settings) -> None:
        """Load the light ball models."""
        self._detector = BallDetector(settings.models)
        self._search, self._memory, self._pause = Search(), Memory(), 0.0
        self.network = self._detector.proposal

    def whole(self, picture: Pyramid, settings: Settings) -> Window:
        """Return the window in which the whole frame's heat is drawn."""
        ball = settings.ball
        return Window.whole(picture, max(ball.search_size, min(ball.detail_size, _HEATMAP_SIZE)))

    def find(self, pair: FramePair, expected: Sequence[Peak], every: Settings) -> list[Candidate]:
        """Return the candidates, best first. The first of the `expected` is the ball in play."""
        settings = every.ball
        self._memory.advance(pair)
        close = [self._look_closely(pair, ball, settings) for ball in expected]
        bar = _AGAIN if expected and expected[0].score > _SURE else _SURE
        sure = [ball for ball in (close[0] if close else ()) if ball.score > bar]
        found = [ball for balls in close for ball in balls]
        if sure:
            self._search.note_size(pair.time, sure[0].diameter)
        period = settings.search_period if sure else min(settings.search_period, self._pause)
        if (expected and not sure) or self._search.is_due(pair, period):
            found += self._search_widely(pair, found, bool(sure), settings)
        else:
            found += _others(self._memory.still(), found, pair)
        return distinct(found, settings.suppression)

    def _look_closely(self, pair: FramePair, ball: Peak, settings: BallSettings) -> list[Candidate]:
        peaks = self._detector.propose(pair, [close_window(ball)], 3, settings.crops)
        found = self._detector.verify(pair, peaks[:1])
        if found and found[0].score > _SURE:
            return found + self._detector.verify(pair, [p for p in peaks[1:] if p.score > 0.3])
        # A ball in someone's hands may have no heat at all.
        if pair.picture.contains(ball.x, ball.y) and not _is_among(ball, peaks):
            peaks = [*peaks, ball._replace(score=_NO_HEAT)]
        return found + self._detector.verify(pair, peaks[len(found) :])

    def _search_widely(
        self, pair: FramePair, known: Sequence[Candidate], sure: bool, settings: BallSettings
    ) -> list[Candidate]:
        windows = self._search.windows(pair, sure, settings)
        most = max(_MOST_PROPOSED, settings.top_k)
        recalled, new = _others(self._memory.doubt(windows), known, pair), []
        for peak in self._detector.propose(pair, windows, most, settings.crops):
            if _is_among(peak, known):
                continue
            if remembered := self._memory.recall(peak):
                recalled.append(remembered)
            elif not sure or peak.score > _RIVAL_HEAT:
                new.append(peak)
        new.sort(key=lambda peak: pair.is_still(peak.x, peak.y, 0.4 * peak.width, peak.width))
        new = new[: most if pair.previous is None else max(_MOST_VERIFIED, settings.top_k)]
        verified = self._detector.verify(pair, new)
        if pair.previous is not None:
            self._memory.store(new, verified)
        promising = any(ball.score > _NOTHING for ball in verified) or pair.previous is None
        self._pause = _LEAST_PERIOD if promising else _EMPTY_PERIOD
        return recalled + verified


def _others(
    balls: Sequence[Candidate], known: Sequence[Candidate], pair: FramePair
) -> list[Candidate]:
    return [b for b in balls if pair.picture.contains(b.x, b.y) and not _is_among(b, known)]


def _is_among(place: Peak | Candidate, others: Sequence[Peak] | Sequence[Candidate]) -> bool:
    def size(each: Peak | Candidate) -> float:
        return each.width if isinstance(each, Peak) else each.diameter

    return any(
        math.hypot(place.x - other.x, place.y - other.y) < 0.4 * size(place)
        and 0.6 < size(other) / size(place) < 1.6
        for other in others
    )
