"""Games on disk: a file for each, in which every line holds its whole standing."""

import dataclasses
import hashlib
import json
import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from basketball_vision.results import HoopScore
from basketball_vision.scoring.game import Standing

FORMAT = 1
LONGEST_BREAK = 600.0
"""Seconds for which a game with no name waits for its killed process to come back."""


def read_journal(path: Path) -> Standing | None:
    """Return the last standing in a journal that is whole and of a known format, if any is."""
    for line in reversed(path.read_bytes().splitlines()):
        with suppress(ValueError, TypeError, KeyError):
            return _standing(json.loads(line))
    return None


class Journal:
    """One camera's games. A disk that fails sets `problem`, and nothing here raises for it."""

    def __init__(self, folder: Path, camera: str, name: str = "") -> None:
        """Keep the games of this `camera` in `folder`, apart from those of any other `name`."""
        self._folder, self._named = folder, bool(name)
        self._key = hashlib.sha256(repr((camera, name)).encode()).hexdigest()[:8]
        # A file of its own, because it can be removed from a full disk too.
        self._in_play = folder / f".{self._key}.in-play"
        self._written: Standing | None = None
        self.path: Path | None = None
        self.problem = ""

    def resume(self) -> Standing | None:
        """Return the last game if it has a name or was cut off a moment ago, and go on with it."""
        with suppress(OSError):
            if self._named or abs(time.time() - self._in_play.stat().st_mtime) < LONGEST_BREAK:
                games = self._games()
                if games and (standing := read_journal(games[max(games)])):
                    self.path, self._written = games[max(games)], standing
                    return standing
        return None

    def begin(self) -> None:
        """Leave the game so far as it is, and keep the next one in a new file."""
        self.path = self._written = None

    def keep(self, standing: Standing) -> None:
        """Write a standing unless it is there already, and note that the game is still on."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            if self.path is None:
                serial = max(self._games(), default=0) + 1
                stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{self._key}-{serial}"
                self.path = self._folder / f"{stem}.jsonl"
            if standing != self._written or not self.path.exists():
                _append(self.path, json.dumps(_record(standing)))
                self._written = standing
            if not self._named:
                self._in_play.touch()
            self.problem = ""
        except OSError as error:
            self.problem = (
                f"the score would not survive a restart: cannot write to {self._folder}:"
                f" {error.strerror}"
            )

    def end(self) -> None:
        """Note that the game is over, so that the next process starts at zero."""
        with suppress(OSError):
            self._in_play.unlink()

    def _games(self) -> dict[int, Path]:
        """Return the files by serial number. A computer with no battery gets the dates wrong."""
        paths = self._folder.glob(f"*-{self._key}-*.jsonl")
        return {int(n): path for path in paths if (n := path.stem.rpartition("-")[2]).isdecimal()}


def _append(path: Path, line: str) -> None:
    with path.open("ab+") as file:
        size = file.tell()
        torn = size > 0 and os.pread(file.fileno(), 1, size - 1) != b"\n"
        file.write(b"\n" * torn + line.encode() + b"\n")
    # Against a power cut. On an SD card it can take seconds, which the frames must not wait for.
    threading.Thread(target=_flush_to_disk, args=(path,)).start()


def _flush_to_disk(path: Path) -> None:
    with suppress(OSError), path.open("rb") as file:
        os.fsync(file.fileno())


def _record(standing: Standing) -> dict[str, Any]:
    places = [{"hoop": hoop, "box": box} for hoop, box in standing.places]
    return {"format": FORMAT, **dataclasses.asdict(standing), "places": places}


def _standing(record: Any) -> Standing:
    if record["format"] != FORMAT:
        raise ValueError("another format")
    counts = [[_whole(c[key]) for key in ("hoop", "made", "attempts")] for c in record["counts"]]
    places = []
    for place in record["places"]:
        x0, y0, x1, y1 = map(float, place["box"])
        places.append((_whole(place["hoop"]), (x0, y0, x1, y1)))
    latest = 2**31 * 10**9
    return Standing(
        number=_whole(record["number"]),
        started=None if record["started"] is None else _whole(record["started"], -latest, latest),
        stamp=_whole(record["stamp"], -latest, latest),
        replay=str(record["replay"]),
        shots=_whole(record["shots"]),
        counts=tuple(HoopScore(*count) for count in counts),
        places=tuple(places),
    )


def _whole(value: Any, least: int = 0, beyond: int = 2**31) -> int:
    """Return a number that fits its field in a message."""
    if not isinstance(value, int) or not least <= value < beyond:
        raise ValueError("out of range")
    return value
