"""A game: its score and its numbered shots, in a form that outlives the process."""

import dataclasses
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from basketball_vision.results import Box, Hoop, HoopScore, Shot
from basketball_vision.scoring.score import Scoreboard

_REACH = 2.0
"""Hoop widths within which a hoop is taken for the one that was there before a restart."""
_MOVED = 0.25
_MOST_PLACES = 64
_OPENING = 2_000_000_000
"""Nanoseconds after a game's first image in which a recording counts as played from the top."""


@dataclass(frozen=True)
class Standing:
    """All that is needed to go on with a game. Stamps are the images' own, in nanoseconds."""

    number: int = 0
    started: int | None = None
    stamp: int = field(default=0, compare=False)
    replay: str = ""
    """What tells the replay that was being scored from any other, if there was one."""
    shots: int = 0
    counts: tuple[HoopScore, ...] = ()
    places: tuple[tuple[int, Box], ...] = ()
    """Where each hoop was last seen, in fractions of the image's width."""

    def is_replaced_by(self, stamp: int, replay: str) -> bool:
        """Tell whether an image belongs to a new replay, and not to what was being scored."""
        if self.started is None:
            return False
        another = bool(replay and self.replay) and replay != self.replay
        return another or stamp < min(self.started + _OPENING, self.stamp)


class Game:
    """Counts shots. Hoops keep their ids, in whichever order a new process detects them."""

    def __init__(self, standing: Standing | None = None) -> None:
        """Start at zero, or go on from a `standing`."""
        standing = standing or Standing()
        self.number, self.started, self.replay = standing.number, standing.started, standing.replay
        self.scoreboard = Scoreboard(standing.counts)
        self._stamp, self._shots = standing.stamp, standing.shots
        self._places = dict(standing.places)
        self._unclaimed = set(self._places)
        self._ids: dict[int, int] = {}

    @property
    def standing(self) -> Standing:
        """The game as it is now."""
        return Standing(
            *(self.number, self.started, self._stamp, self.replay, self._shots),
            self.scoreboard.counts,
            tuple(self._places.items()),
        )

    def see(self, hoops: Sequence[Hoop], width: int, stamp: int) -> list[Hoop]:
        """Take the hoops detected in an image of this `width`, and give them the game's ids."""
        self._stamp = stamp
        self.started = stamp if self.started is None else self.started
        boxes = {hoop.id: _scaled(hoop.box, 1 / width) for hoop in hoops}
        self._recognise({found: box for found, box in boxes.items() if found not in self._ids})
        for found, box in boxes.items():
            known = self._ids[found]
            if known not in self._places or _distance(box, self._places[known]) > _MOVED:
                self._places.pop(known, None)
                self._places[known] = box
        for known in list(self._places)[:-_MOST_PLACES]:
            del self._places[known]
            self._unclaimed.discard(known)
        named = [dataclasses.replace(hoop, id=self._ids[hoop.id]) for hoop in hoops]
        self.scoreboard.show(named)
        return named

    def count(self, shots: Iterable[Shot]) -> list[tuple[int, Shot]]:
        """Add shots at detected hoops, and return each with its number and the game's hoop id."""
        named = [dataclasses.replace(shot, hoop=self._ids[shot.hoop]) for shot in shots]
        self.scoreboard.count(named)
        self._shots += len(named)
        return list(enumerate(named, self._shots - len(named)))

    def reset(self) -> None:
        """Start the next game, at the same hoops."""
        self.number, self.started, self._shots = self.number + 1, None, 0
        self.scoreboard.reset()

    def _recognise(self, new: dict[int, Box]) -> None:
        pairs = [
            (_distance(box, self._places[known]), found, known)
            for found, box in new.items()
            for known in self._unclaimed
        ]
        for distance, found, known in sorted(pairs):
            if distance < _REACH and found not in self._ids and known in self._unclaimed:
                self._ids[found] = known
                self._unclaimed.remove(known)
        for found in sorted(new.keys() - self._ids.keys()):
            taken = {*self._ids.values(), *self._places, *(c.hoop for c in self.scoreboard.counts)}
            self._ids[found] = max(taken) + 1 if found in taken else found


def _scaled(box: Box, factor: float) -> Box:
    x0, y0, x1, y1 = (round(float(side) * factor, 5) for side in box)
    return x0, y0, x1, y1


def _distance(one: Box, other: Box) -> float:
    """Return how far apart two boxes are, in widths of the wider."""
    x, y = (one[n] + one[n + 2] - other[n] - other[n + 2] for n in (0, 1))
    return math.hypot(x, y) / 2 / max(one[2] - one[0], other[2] - other[0], 1e-6)
