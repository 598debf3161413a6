"""Following each ball past a hoop, from its arrival until it has left."""

import dataclasses
import math
import statistics
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate, dropwhile

from basketball_vision.ball.hypotheses import Hypotheses, Hypothesis
from basketball_vision.results import Candidate
from basketball_vision.scoring.watch import SIDE, Observation, in_net

# Lengths are in hoop widths and times in seconds.
_NEAR = 1.65
_GRAVITY = 21.0

_SURE = 0.45
_PATIENCE = 0.4
_PATIENCE_IN_NET = 0.7
_PATIENCE_ABOVE = 1.3
_STUCK = 1.5
_PATIENCE_SPENT = 3.0
_LEAP = 0.4
"""What moves so far at once may be the ball itself, whose path a false sighting has taken."""

MOST_STEPS = 1200

_WORTH_ASKING = 0.3
_MOST_OPINIONS = 4
_OPINION_PERIOD = 0.15
_REJECTION, _APPROVAL = 1.5, 3.5
"""Logits of the teacher. It knows a head from a ball far better than the light verifier."""


@dataclass(eq=False)
class Approach:
    """One ball's time near a hoop: every observation, and the ball in it if it was seen."""

    steps: deque[tuple[Observation, Candidate | None]] = field(
        default_factory=lambda: deque(maxlen=MOST_STEPS)
    )
    last: tuple[Observation, Candidate] | None = None
    """The latest sighting."""
    was_high: bool = False
    came_from_above: bool = False
    """Whether it was surely seen clear of the rim, and so is no fragment of another path."""
    resting: tuple[float, Candidate] | None = None
    """Since when the ball has hardly moved, and where."""
    spent: bool = False
    """Its shot has been decided, with the ball still at the hoop."""

    opinions: list[tuple[float, float]] = field(default_factory=list)
    """When the teacher was asked whether this is a ball, and its logit."""
    may_ask: int = _MOST_OPINIONS

    @property
    def is_approved(self) -> bool:
        """Whether the teacher has been sure that it is a ball."""
        return any(logit > _APPROVAL for _, logit in self.opinions)

    @property
    def is_rejected(self) -> bool:
        """Whether the teacher, on the whole, sees no ball."""
        logits = [logit for _, logit in self.opinions]
        # One good opinion is enough for what came from above, but not for what was only in the net.
        excused = self.is_approved and self.came_from_above
        return bool(logits) and not excused and statistics.mean(logits) < _REJECTION

    def unvetted(self) -> Candidate | None:
        """Return this frame's ball if it may become a shot, and the teacher should look at it."""
        (seen, ball), asked = self.steps[-1], self.opinions
        if ball is None or not self.was_high or self.spent or len(self.steps) < 2:
            return None
        settled = not self.may_ask or self.is_approved
        resting = asked and seen.time - asked[-1][0] < _OPINION_PERIOD
        return None if settled or resting or ball.score < _WORTH_ASKING else ball

    def add(self, observation: Observation, ball: Candidate | None) -> None:
        """Take the next frame."""
        self.steps.append((observation, ball))
        if ball is not None:
            # This may be a ball that takes over from a head or a net, so it earns a new opinion.
            if self.last and _distance(ball, self.last[1]) > 0.7:
                self.may_ask = max(self.may_ask, 1)
            self.last = observation, ball
            self.was_high |= _is_high(ball)
            self.came_from_above |= ball.y < -0.4 and ball.score > _SURE
            self.spent &= ball.y > -0.5
            if self.resting is None or _distance(ball, self.resting[1]) > 0.2:
                self.resting = observation.time, ball

    def remainder(self) -> "Approach":
        """Return what follows once this shot is decided: the same ball, and no second shot."""
        return dataclasses.replace(self, steps=deque(maxlen=MOST_STEPS), spent=True)

    def sightings(self) -> list[tuple[Observation, Candidate]]:
        """Return the steps in which the ball was seen."""
        return [(observation, ball) for observation, ball in self.steps if ball is not None]

    def is_over(self) -> bool:
        """Tell whether the ball has dropped clear, stayed out of sight, or come to rest."""
        assert self.last is not None
        assert self.resting is not None
        (seen, ball), now = self.last, self.steps[-1][0].time
        if self.was_high and ball.y > max(seen.net_length, 0.8) + 1.0:
            return True
        if self.spent:
            return now - seen.time > _PATIENCE_SPENT
        patience = _PATIENCE_IN_NET if in_net(ball, seen.net_length) else _PATIENCE
        if ball.y < 1 - SIDE / 2 and abs(self._landing()) < _NEAR:
            patience = _PATIENCE_ABOVE
        return now - seen.time > patience or now - self.resting[0] > _STUCK

    def _landing(self) -> float:
        """Return the x at which a ball that has bounced up out of sight comes back to the rim."""
        sightings = self.sightings()
        (before, start), (seen, ball) = sightings[max(len(sightings) - 3, 0)], sightings[-1]
        interval = max(seen.time - before.time, 1e-3)
        across, up = (ball.x - start.x) / interval, (start.y - ball.y) / interval
        return ball.x + across * (up + math.sqrt(up**2 - 2 * _GRAVITY * ball.y)) / _GRAVITY

    def is_shot(self) -> bool:
        """Tell whether a ball of the right size came down near the rim."""
        balls = [ball for _, ball in self.sightings()]
        if self.spent or len(balls) < 3 or self.is_rejected:
            return False
        trusted = self.came_from_above or self.is_approved
        if statistics.median(ball.score for ball in balls) < (0.3 if trusted else 0.5):
            return False
        # What comes up from below and never clears the rim is a head or a hand at the net.
        top = min(range(len(balls)), key=lambda index: balls[index].y)
        if balls[top].y > -0.15 and max(ball.y for ball in balls[: top + 1]) > balls[top].y + 0.6:
            return False
        after = list(dropwhile(lambda ball: not _is_high(ball), balls))
        near = [ball.diameter for ball in after if math.hypot(ball.x, ball.y) < _NEAR]
        tops = accumulate((ball.y for ball in after), min)
        fell = any(ball.y - top > 0.3 for ball, top in zip(after, tops, strict=True))
        travelled = max(_distance(ball, balls[0]) for ball in balls)
        return fell and travelled > 0.7 and bool(near) and 0.28 < statistics.median(near) < 0.95

    def moment(self, made: bool) -> Observation:
        """Return when the ball dropped past the rim, or, if missed, when it first came near."""
        sightings = self.sightings()
        if made:
            above = [index for index, (_, ball) in enumerate(sightings) if _is_high(ball)]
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
        for hypothesis in list(self._hypotheses.alive):
            own = self._open.get(hypothesis)
            if hypothesis.seen and not (own and own.came_from_above):
                self._open[hypothesis] = self._resumed(hypothesis) or own or Approach()
        ended = []
        for hypothesis, approach in list(self._open.items()):
            approach.add(observation, hypothesis.seen)
            if approach.is_over() or hypothesis not in self._hypotheses.alive:
                ended.append(approach)
                self._end(hypothesis, approach)
        return [approach for approach in ended if approach.is_shot()]

    def vet(self, judge: Callable[[Candidate], float]) -> None:
        """Ask `judge` about at most one of the balls in the latest observation."""
        for approach in self._open.values():
            if approach.steps and (ball := approach.unvetted()):
                approach.may_ask -= 1
                approach.opinions.append((approach.steps[-1][0].time, judge(ball)))
                return

    def stall(self) -> list[Approach]:
        """Return the shots whose ball is already past the rim. The others wait for more frames."""
        ended = []
        for hypothesis, approach in self._open.items():
            if approach.last and approach.last[1].y > 0.15 and approach.is_shot():
                ended.append(approach)
                self._open[hypothesis] = approach.remainder()
        return ended

    def finish(self) -> list[Approach]:
        """Return the shots still under way, because nothing more will be seen of them."""
        ended = [self._close(hypothesis) for hypothesis in list(self._open)]
        return [approach for approach in ended if approach.is_shot()]

    def _end(self, hypothesis: Hypothesis, approach: Approach) -> None:
        """Stop following a ball, unless it is in the net: its drop must not be a second shot."""
        assert approach.last is not None
        seen, ball = approach.last
        if approach.is_shot() and in_net(ball, seen.net_length):
            self._open[hypothesis] = approach.remainder()
        else:
            self._close(hypothesis)

    def _resumed(self, new: Hypothesis) -> Approach | None:
        """Return the approach of a lost ball, if `new` is that ball back from net or bounce."""
        assert new.seen is not None
        before = self._open[new].last if new in self._open else None
        settled = before is not None and _distance(new.seen, before[1]) < _LEAP
        lost = {
            # A ball that arrived has a better claim than something that was only ever in the net.
            hypothesis: (not approach.came_from_above, gap)
            for hypothesis, approach in self._open.items()
            if hypothesis.seen is None
            and approach.last
            and approach.was_high
            # Something that has been around for a while only takes over a ball that arrived.
            and (new not in self._open or (approach.came_from_above and new.seen.score > _SURE))
            and (gap := _distance(new.seen, approach.last[1]))
            < (1.0 if settled else min(1 + 6 * hypothesis.unseen, 2.5))
        }
        return self._close(min(lost, key=lost.__getitem__)) if lost else None

    def _close(self, hypothesis: Hypothesis) -> Approach:
        if hypothesis in self._hypotheses.alive:
            self._hypotheses.alive.remove(hypothesis)
        return self._open.pop(hypothesis)


def _is_high(ball: Candidate) -> bool:
    """Tell whether a ball may be above the rim. Seen from below, it is then inside the ring."""
    return ball.y < (0.45 if abs(ball.x) < 0.6 else 0.15)


def _distance(one: Candidate, other: Candidate) -> float:
    return math.hypot(one.x - other.x, one.y - other.y)
