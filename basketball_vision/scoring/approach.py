"""Following each ball past a hoop, from its arrival until it has left."""

import math
from collections import deque
from dataclasses import dataclass, field

from basketball_vision.ball.hypotheses import Hypotheses, Hypothesis
from basketball_vision.results import Candidate
from basketball_vision.scoring.watch import SIDE, Observation

# Lengths are in hoop widths and times in seconds.
_NEAR = 1.45
_PATIENCE = 0.4
_PATIENCE_IN_NET = 0.7
_PATIENCE_ABOVE = 1.3
_STUCK = 2.5
MOST_STEPS = 1200


@dataclass(eq=False)
class Approach:
    """One ball's time near a hoop: every observation, and the ball in it if it was seen."""

    steps: deque[tuple[Observation, Candidate | None]] = field(
        default_factory=lambda: deque(maxlen=MOST_STEPS)
    )
    last: tuple[Observation, Candidate] | None = None
    """The latest sighting."""
    was_above: bool = False
    """Whether the ball has been over rim level; before that, it cannot be a shot."""
    resting: tuple[float, Candidate] | None = None
    """Since when the ball has hardly moved, and where."""

    def add(self, observation: Observation, ball: Candidate | None) -> None:
        """Take the next frame."""
        self.steps.append((observation, ball))
        if ball is not None:
            self.last = observation, ball
            self.was_above |= ball.y < 0.15
            if self.resting is None or _distance(ball, self.resting[1]) > 0.25:
                self.resting = observation.time, ball

    def sightings(self) -> list[tuple[Observation, Candidate]]:
        """Return the steps in which the ball was seen."""
        return [(observation, ball) for observation, ball in self.steps if ball is not None]

    def is_over(self) -> bool:
        """Tell whether the ball has dropped clear, stayed out of sight, or come to rest."""
        assert self.last is not None
        assert self.resting is not None
        (seen, ball), now = self.last, self.steps[-1][0].time
        if self.was_above and ball.y > max(seen.net_length, 0.8) + 1.0:
            return True
        return now - seen.time > self.patience() or now - self.resting[0] > _STUCK

    def patience(self) -> float:
        """Return how long to wait for the ball where it was last seen."""
        assert self.last is not None
        seen, ball = self.last
        if abs(ball.x) < 1.3 and ball.y < 1 - SIDE / 2:
            return _PATIENCE_ABOVE
        if abs(ball.x) < 0.7 and -0.7 < ball.y < seen.net_length:
            return _PATIENCE_IN_NET
        return _PATIENCE

    def is_shot(self) -> bool:
        """Tell whether a ball of the right size came down near the rim."""
        balls = [ball for _, ball in self.sightings()]
        scores = sorted(ball.score for ball in balls)
        if len(balls) < 3 or scores[-2] < 0.3:
            return False
        highest, fell, near = math.inf, False, []
        for ball in balls:
            highest = min(highest, ball.y)
            fell |= highest < 0.15 and ball.y - highest > 0.3
            if highest < 0.15 and math.hypot(ball.x, ball.y) < _NEAR:
                near.append(ball.diameter)
        travelled = max(_distance(ball, balls[0]) for ball in balls)
        return (
            fell and travelled > 0.8 and bool(near) and 0.28 < sorted(near)[len(near) // 2] < 0.95
        )

    def moment(self, made: bool) -> Observation:
        """Return when the ball dropped past the rim, or, if missed, when it first came near."""
        sightings = self.sightings()
        if made:
            above = [index for index, (_, ball) in enumerate(sightings) if ball.y < 0.15]
            return sightings[min(above[-1] + 1, len(sightings) - 1)][0]
        gaps = [math.hypot(ball.x, ball.y) for _, ball in sightings]
        close = max(min(gaps) + 0.1, 0.7)
        return next(seen for (seen, _), gap in zip(sightings, gaps, strict=True) if gap <= close)


class Approaches:
    """Sorts the observations of one hoop by ball, and hands over each finished shot."""

    def __init__(self) -> None:
        """Start with no ball near."""
        self._hypotheses = Hypotheses()
        self._open: dict[Hypothesis, Approach] = {}
        self._time: float | None = None

    @property
    def busy(self) -> bool:
        """Whether a ball is being followed."""
        return bool(self._open)

    def update(self, observation: Observation) -> list[Approach]:
        """Take the next observation, and return the shots that it ends."""
        interval = 0.0 if self._time is None else observation.time - self._time
        self._time = observation.time
        self._hypotheses.update(observation.balls, interval, math.inf)
        for hypothesis in sorted(self._hypotheses.alive, key=lambda each: each.id):
            if hypothesis not in self._open and hypothesis in self._hypotheses.alive:
                self._open[hypothesis] = self._resumed(hypothesis) or Approach()
        ended = []
        for hypothesis, approach in list(self._open.items()):
            approach.add(observation, hypothesis.seen)
            if approach.is_over() or hypothesis not in self._hypotheses.alive:
                ended.append(self._close(hypothesis))
        return [approach for approach in ended if approach.is_shot()]

    def finish(self) -> list[Approach]:
        """Return the shots still under way, because nothing more will be seen of them."""
        ended = [self._close(hypothesis) for hypothesis in list(self._open)]
        self._time = None
        return [approach for approach in ended if approach.is_shot()]

    def _resumed(self, new: Hypothesis) -> Approach | None:
        """Return the approach of a lost ball, if `new` is that ball back from net or bounce."""
        assert new.seen is not None
        lost = [
            (_distance(new.seen, approach.last[1]), hypothesis)
            for hypothesis, approach in self._open.items()
            if hypothesis.seen is None and approach.last and approach.was_above
        ]
        gap, hypothesis = min(lost, key=lambda entry: entry[0], default=(math.inf, new))
        return self._close(hypothesis) if gap < min(1 + 6 * hypothesis.unseen, 2.5) else None

    def _close(self, hypothesis: Hypothesis) -> Approach:
        if hypothesis in self._hypotheses.alive:
            self._hypotheses.alive.remove(hypothesis)
        return self._open.pop(hypothesis)


def _distance(one: Candidate, other: Candidate) -> float:
    return math.hypot(one.x - other.x, one.y - other.y)
