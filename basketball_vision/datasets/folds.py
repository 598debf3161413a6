"""BallSeg's K-fold testing: no venue is in two folds."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from basketball_vision.datasets.reading import reading_json
from basketball_vision.errors import InputError
from basketball_vision.paths import write_whole

_FILE = "fold.json"


@dataclass(frozen=True)
class Fold:
    """Fold `number` of `count`, from 1."""

    number: int
    count: int

    def venues(self, samples: Iterable[str]) -> list[str]:
        """Return its venues, given the venue of each sample. Folds get about as many samples."""
        sizes = Counter(samples)
        if len(sizes) < self.count:
            raise InputError(
                f"{self.count} folds need as many venues with labels of their own,"
                f" and the data has {len(sizes)}"
            )
        folds: list[list[str]] = [[] for _ in range(self.count)]
        for name in sorted(sizes, key=lambda name: (-sizes[name], name)):
            min(folds, key=lambda fold: sum(sizes[each] for each in fold)).append(name)
        return sorted(folds[self.number - 1])


def note_fold(run: Path, recipe: str, venues: list[str]) -> None:
    """Note which venues a run has not seen. Other data would be dealt into other folds."""
    if venues:
        write_whole(run / _FILE, json.dumps({"recipe": recipe, "venues": venues}) + "\n")
    else:
        # A run that was killed before its first checkpoint may have left its own.
        (run / _FILE).unlink(missing_ok=True)


def read_fold(run: Path) -> tuple[str, list[str]]:
    """Return the recipe of a run, and the venues that it kept for testing."""
    if not (run / _FILE).is_file():
        raise InputError(f"{run}: has no {_FILE}, so it is not the --out of `train --fold`")
    with reading_json(run / _FILE) as document:
        return str(document["recipe"]), list(map(str, document["venues"]))
