"""Second opinions from the teacher, which costs as much as thirty light verdicts."""

import math
from collections.abc import Callable, Iterable

from basketball_vision.ball.belief import Belief
from basketball_vision.frame_pair import FramePair
from basketball_vision.results import Candidate

Judge = Callable[[FramePair, Candidate], float]
"""Gives the logit that a candidate is a ball."""

_BURST = 6.0
_LEAST_DOUBT = 0.12
_SETTLED = 0.75
"""An approved thing that goes on scoring this well by itself is not asked about again."""

_THRIFT = 0.25
"""How much more doubt it takes to spend the last opinion than the first."""


class Referee:
    """Spends an allowance on the things that are most in doubt. It counts the stream's time."""

    def __init__(self, judge: Judge) -> None:
        """Start with a full allowance."""
        self._judge, self._allowance = judge, _BURST

    def consult(
        self, pair: FramePair, elapsed: float, beliefs: Iterable[Belief], rate: float
    ) -> None:
        """Get an opinion on at most one thing, and on `rate` a second in the long run."""
        self._allowance = min(self._allowance + rate * elapsed, _BURST)
        belief = max(beliefs, key=_doubt, default=None)
        if belief is None or belief.thing.seen is None or self._allowance < 1:
            return
        if _doubt(belief) > _LEAST_DOUBT + _THRIFT * (1 - self._allowance / _BURST):
            belief.opinion, belief.opinion_age = self._judge(pair, belief.thing.seen), 0.0
            self._allowance -= 1


def _doubt(belief: Belief) -> float:
    """Return how much an opinion could change, from 0 to 1."""
    chance = belief.now
    # Until the teacher has seen a thing, and approved of it, even a high score is in doubt.
    least = 1.0 if belief.opinion_age == math.inf else 0.0 if belief.approved else 0.25
    spread = math.sqrt(chance * max(1 - chance, least))
    if belief.approved and chance > _SETTLED and belief.lately > _SETTLED:
        return 0.0
    return spread * (1 - belief.freshness) * min(1.0, 0.2 + 2 * belief.activity)
