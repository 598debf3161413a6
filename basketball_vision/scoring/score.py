"""The running score."""

from collections.abc import Iterable

from basketball_vision.errors import InputError
from basketball_vision.results import Hoop, HoopScore, Shot


class Scoreboard:
    """Baskets and attempts at each hoop."""

    def __init__(self) -> None:
        """Start game 0."""
        self.game = 0
        self._counts: dict[int, HoopScore] = {}

    @property
    def hoops(self) -> tuple[HoopScore, ...]:
        """The count at each hoop, by id."""
        return tuple(count for _, count in sorted(self._counts.items()))

    def update(self, hoops: Iterable[Hoop], shots: Iterable[Shot]) -> None:
        """List any new `hoops` with no baskets, and count the `shots`."""
        for hoop in hoops:
            self._counts.setdefault(hoop.id, HoopScore(hoop.id))
        for shot in shots:
            old = self._counts.get(shot.hoop, HoopScore(shot.hoop))
            made = old.made + (shot.outcome == "made")
            self._counts[shot.hoop] = HoopScore(shot.hoop, made, old.attempts + 1)

    def correct(self, count: HoopScore) -> None:
        """Replace the count at a hoop."""
        if count.hoop not in self._counts:
            raise InputError(f"there is no hoop {count.hoop}; the hoops are {sorted(self._counts)}")
        if not 0 <= count.made <= count.attempts < 2**31:
            raise InputError(f"{count.made} made of {count.attempts} attempts is not a score")
        self._counts[count.hoop] = count

    def reset(self) -> None:
        """Start the next game."""
        self.game += 1
        self._counts = {}
