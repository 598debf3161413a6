"""The running score."""

from collections.abc import Iterable

from basketball_vision.errors import InputError
from basketball_vision.results import Hoop, HoopScore, Shot


class Scoreboard:
    """Baskets and attempts at each hoop."""

    def __init__(self, counts: Iterable[HoopScore] = ()) -> None:
        """Start at zero, or from earlier `counts`."""
        self._counts = {count.hoop: count for count in counts}
        self._in_view: set[int] = set()

    @property
    def counts(self) -> tuple[HoopScore, ...]:
        """The count at each hoop that has been shot at or corrected."""
        return tuple(self._counts.values())

    @property
    def hoops(self) -> tuple[HoopScore, ...]:
        """The count at each hoop that is in view or has been shot at, by id."""
        listed = sorted(self._in_view | self._counts.keys())
        return tuple(self._counts.get(hoop, HoopScore(hoop)) for hoop in listed)

    def show(self, hoops: Iterable[Hoop]) -> None:
        """Note which hoops are in view."""
        self._in_view = {hoop.id for hoop in hoops}

    def count(self, shots: Iterable[Shot]) -> None:
        """Add shots to their hoops."""
        for shot in shots:
            old = self._counts.get(shot.hoop, HoopScore(shot.hoop))
            made = old.made + (shot.outcome == "made")
            self._counts[shot.hoop] = HoopScore(shot.hoop, made, old.attempts + 1)

    def correct(self, count: HoopScore) -> None:
        """Replace the count at a hoop."""
        listed = [each.hoop for each in self.hoops]
        if count.hoop not in listed:
            raise InputError(f"there is no hoop {count.hoop}; the hoops are {listed}")
        if not 0 <= count.made <= count.attempts < 2**31:
            raise InputError(f"{count.made} made of {count.attempts} attempts is not a score")
        self._counts[count.hoop] = count

    def reset(self) -> None:
        """Start the next game."""
        self._counts = {}
