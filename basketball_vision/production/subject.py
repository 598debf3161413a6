"""Choosing what the view must hold. All lengths are on the director's plane."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from basketball_vision.results import Box, Subject

_GRAVITY = 41.0
"""In ball diameters a second squared."""
_RISING = 9.0
"""Diameters a second upwards, from which a ball may be a shot."""
_FORESIGHT = [step / 10 for step in range(17)]
_AT_HOOP = 1.5
"""Hoop widths."""
_SHOT_HOLD = 0.4
_MEMORY = 0.5
"""Seconds of the ball's past that stay in view, so that a dribble does not rock it."""
_VELOCITY_TIME = 0.06
_SURE = 0.5
_GRACE = 0.3


class Ball(NamedTuple):
    """The tracked ball."""

    x: float
    y: float
    vx: float
    vy: float
    diameter: float
    score: float


class Choice(NamedTuple):
    """What to show."""

    subject: Subject
    doubt: float = 1.0
    """From 0, when the ball is surely known, to 1, when it is lost. Doubt widens the view."""
    essential: Box | None = None
    """The view widens as far as it must to hold this. None asks for the widest view."""
    wanted: Box | None = None
    """It widens a little to hold this too."""
    welcome: Box | None = None
    """It leans towards this where there is room, because the ball will go there next."""
    ahead: Box | None = None
    """The part of what is wanted that counts most: the ball's way from here."""


class SubjectChooser:
    """Prefers the ball and its hoop, then the ball, then the players, and then everything."""

    def __init__(self) -> None:
        """Start with nothing seen."""
        self._past: deque[tuple[float, Ball]] = deque(maxlen=240)
        self._shot: tuple[float, Box] | None = None

    def choose(
        self,
        time: float,
        ball: Ball | None,
        players: Sequence[Box],
        hoops: Sequence[Box],
        lead: float,
        patience: float,
    ) -> Choice:
        """Look `lead` seconds ahead, and wait `patience` seconds for a lost ball."""
        if ball:
            self._note(time, ball, hoops)
        seen, last = self._past[-1] if self._past else (-math.inf, None)
        lost = time - seen
        if last is None or lost > patience:
            if not players:
                return Choice("wide")
            return Choice("players", 1.0, _middle_half(players), around(players))
        subject: Subject = "ball"
        essential = [_disc(last.x, last.y, last.diameter)]
        lead *= max(1 - lost / _GRACE, 0)  # A lost ball's last velocity is soon worthless.
        shot = self._shot[1] if self._shot and time - self._shot[0] <= _SHOT_HOLD else None
        fall = _GRAVITY * last.diameter * lead / 2 if shot else 0
        x, y = last.x + lead * last.vx, last.y + lead * (last.vy + fall)
        ahead = [*essential, _disc(x, y, last.diameter)]
        wanted = [_disc(each.x, each.y, each.diameter) for _, each in self._past] + ahead
        hoop, holder = (
            sorted(boxes, key=lambda box: _distance(last.x, last.y, box))[:1]
            for boxes in (hoops, players)
        )
        if lost and self._shot and seen - self._shot[0] <= _SHOT_HOLD and last.y < self._shot[1][1]:
            # A high shot leaves the picture, and comes back at its hoop.
            return Choice("shot", 1.0, self._shot[1], around([*essential, self._shot[1]]))
        if shot:
            subject, essential = "shot", [*essential, shot]
        elif lost > _GRACE and holder:
            subject, wanted = "players", wanted + holder
        wanted += essential
        doubt = min(max(1 - last.score / _SURE, 0) + lost / _GRACE, 1)
        return Choice(
            subject, doubt, *map(around, (essential, wanted, wanted + hoop + holder, ahead))
        )

    def _note(self, time: float, ball: Ball, hoops: Sequence[Box]) -> None:
        if near := {box: miss for box in hoops if (miss := _miss(ball, box)) < _AT_HOOP}:
            self._shot = time, min(near, key=near.__getitem__)
        while self._past and time - self._past[0][0] > _MEMORY:
            self._past.popleft()
        before, last = self._past[-1] if self._past else (time, ball._replace(vx=0, vy=0))
        rate = 1 - math.exp((before - time) / _VELOCITY_TIME)
        vx, vy = last.vx + rate * (ball.vx - last.vx), last.vy + rate * (ball.vy - last.vy)
        self._past.append((time, ball._replace(vx=vx, vy=vy)))


def around(boxes: Iterable[Box]) -> Box:
    """Return the box that holds all the `boxes`."""
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def _middle_half(players: Sequence[Box]) -> Box:
    """Return the box around the players' centres, less the stragglers."""
    x, y = (sorted((box[axis] + box[axis + 2]) / 2 for box in players) for axis in (0, 1))
    skip = len(players) // 4
    return x[skip], y[skip], x[-1 - skip], y[-1 - skip]


def _disc(x: float, y: float, diameter: float) -> Box:
    return x - diameter / 2, y - diameter / 2, x + diameter / 2, y + diameter / 2


def _distance(x: float, y: float, box: Box) -> float:
    return math.hypot(max(box[0] - x, 0, x - box[2]), max(box[1] - y, 0, y - box[3]))


def _miss(ball: Ball, hoop: Box) -> float:
    """Return by how many hoop widths a ball's flight misses a hoop, if it is in flight."""
    flying = ball.vy < -_RISING * ball.diameter or ball.y < hoop[3]
    if not (flying and hoop[2] > hoop[0]):
        return math.inf
    fall = _GRAVITY * ball.diameter / 2
    path = ((ball.x + ball.vx * t, ball.y + (ball.vy + fall * t) * t) for t in _FORESIGHT)
    return min(_distance(x, y, hoop) for x, y in path) / (hoop[2] - hoop[0])
