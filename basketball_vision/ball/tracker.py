"""Choosing the ball in play among the things being followed."""

import dataclasses
import math
from collections.abc import Sequence

from basketball_vision.ball.belief import Belief
from basketball_vision.ball.hypotheses import Hypotheses, Hypothesis
from basketball_vision.ball.referee import Judge, Referee
from basketball_vision.frame_pair import FramePair
from basketball_vision.inference.centre_map import Peak
from basketball_vision.results import Candidate, Track
from basketball_vision.settings import BallSettings

_SURE, _STILL_SURE = 0.85, 0.7
_SURE_AT_ONCE = 0.98
_SURE_IF_FAST = 0.5
_FAST = 10.0
"""Diameters a second. Heads and lamps are slower."""

_LIKELY = 0.07
_TRUST_GAIN = 6.0
_BRIEF_TRUST, _LEAST_TRUST, _MOST_TRUST = 0.1, 0.3, 6.0
"""Each moment with a sure, moving ball earns seconds in which a likely one will do: a game is on.
The next scene after a cut may be no game, so it starts again.
"""

_LOYALTY = 1.25
_PRESENT = 0.5
_IDLE = 0.03
_MOVING, _IN_PLAY = 0.45, 0.6
_MOST_EXPECTED = 3


class Tracker:
    """Follows the ball in play, using no later frame."""

    def __init__(self, judge: Judge | None) -> None:
        """Start by searching. A `judge` is asked about things that are in doubt."""
        self._hypotheses, self._referee = Hypotheses(), Referee(judge) if judge else None
        self._beliefs: dict[Hypothesis, Belief] = {}
        self._chosen: Belief | None = None
        self._trust = self._time = 0.0

    def expected(self, pair: FramePair) -> list[Peak]:
        """Return where the balls in play should be in this frame, the chosen one first."""
        if pair.previous is None:
            return []
        likely = [
            each
            for each in self._beliefs.values()
            if each is self._chosen or (each.lately > 0.3 and each.activity > _MOVING)
        ]
        likely.sort(key=lambda each: (each is not self._chosen, -self._claim(each)))
        return [
            each.thing.expected(pair.interval, pair.shift)._replace(score=each.lately)
            for each in likely[:_MOST_EXPECTED]
        ]

    def update(
        self, pair: FramePair, candidates: Sequence[Candidate], settings: BallSettings
    ) -> Track | None:
        """Return the track after this frame, or None while searching."""
        # A cut or a pause has no interval, but time passes.
        elapsed, self._time = max(pair.time - self._time, 0.0), pair.time
        if pair.previous is None:
            self._hypotheses.alive.clear()
            self._trust = min(self._trust, _LEAST_TRUST)
        for belief in self._beliefs.values():
            belief.settle()
        self._hypotheses.update(candidates, pair.interval, settings.coast_time, pair.shift)
        self._beliefs = {t: self._beliefs.get(t) or Belief(t) for t in self._hypotheses.alive}
        for belief in self._beliefs.values():
            belief.advance(pair)
        in_play = [each for each in self._beliefs.values() if each.activity > _IDLE]
        approved = in_play
        if self._referee and settings.second_opinions:
            self._referee.consult(pair, elapsed, in_play, settings.second_opinions)
            approved = [each for each in in_play if each.approved]
        self._trust -= elapsed
        sure = [b for b in approved if _is_sure(b) or (self._trust > 0 and b.lately > _STILL_SURE)]
        if any(each.activity > _IN_PLAY for each in sure):
            earned = self._trust + _TRUST_GAIN * pair.interval
            self._trust = min(max(earned, _LEAST_TRUST), _MOST_TRUST)
        elif sure:
            self._trust = max(self._trust + elapsed, _BRIEF_TRUST)
        contenders = [each for each in in_play if each.lately > _LIKELY or each is self._chosen]
        self._chosen = max(contenders, key=self._claim) if contenders and self._trust > 0 else None
        return _track(self._chosen) if self._chosen else None

    def rescored(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Return this frame's candidates, best first, scored as chances of being a live ball."""
        chances = {t.seen: b.in_play(b is self._chosen) for t, b in self._beliefs.items() if t.seen}
        scored = (dataclasses.replace(c, score=chances.get(c, 0.1 * c.score)) for c in candidates)
        return sorted(scored, key=lambda candidate: -candidate.score)

    def _claim(self, belief: Belief) -> float:
        loyalty = _LOYALTY if belief is self._chosen else 1.0
        return (belief.lately + _PRESENT * belief.now) * (0.1 + belief.activity) * loyalty


def _is_sure(belief: Belief) -> bool:
    thing = belief.thing
    fast = belief.activity > 0.9 and math.hypot(thing.vx, thing.vy) > _FAST * thing.diameter
    return belief.lately > (_SURE_IF_FAST if fast else _SURE) or belief.now > _SURE_AT_ONCE


def _track(belief: Belief) -> Track:
    ball = belief.thing
    position, cross, velocity = (
        ball.diameter**2 * variance
        for variance in (ball.position_variance, ball.cross_variance, ball.velocity_variance)
    )
    return Track(
        x=ball.x,
        y=ball.y,
        state="tracking" if ball.seen else "coasting",
        id=ball.id,
        vx=ball.vx,
        vy=ball.vy,
        diameter=ball.diameter,
        score=belief.lately,
        covariance=(
            *(position, 0.0, cross, 0.0),
            *(0.0, position, 0.0, cross),
            *(cross, 0.0, velocity, 0.0),
            *(0.0, cross, 0.0, velocity),
        ),
    )
