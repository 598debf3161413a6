"""The files that `analyze` writes. docs/command-line.md describes them."""

import json
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from basketball_vision.paths import write_whole
from basketball_vision.results import FrameResult, Shot
from basketball_vision.scoring.score import Scoreboard

FORMAT = 1

_GROWTH = 8192
"""Bytes by which the last summary may be longer than the one before."""


class ResultFiles:
    """frames.jsonl and summary.json, which stay readable however the run ends."""

    def __init__(self, folder: Path, source: str, damage: Mapping[str, int]) -> None:
        """Begin the files. `damage` is the source's own count, which goes on changing."""
        self._folder, self._source, self._damage = folder, source, damage
        self._reserve = folder / ".reserve"
        self._shots: list[Shot] = []
        self._size = 0
        self.frames = 0
        self.scoreboard = Scoreboard()
        self._checkpoint()
        self._lines = (folder / "frames.jsonl").open("xb", buffering=0)

    def add(self, result: FrameResult) -> None:
        """Write the next frame's result."""
        line = rest = _frame_line(result).encode()
        while rest:
            rest = rest[self._lines.write(rest) :]
        self._size, self.frames = self._size + len(line), self.frames + 1
        self._shots += result.shots
        self.scoreboard.show(result.hoops)
        self.scoreboard.count(result.shots)
        if result.shots:
            self._checkpoint()

    def close(self, complete: bool) -> None:
        """Drop a line that a full disk cut short, and write the last summary."""
        self._reserve.unlink(missing_ok=True)
        with self._lines:
            self._lines.truncate(self._size)
        self._summarise(complete)

    def _checkpoint(self) -> None:
        """Write the summary so far, and keep room on the disk for the last one."""
        size = self._summarise(complete=False) + _GROWTH
        with self._reserve.open("ab") as reserve:
            # Zeros would take no room on a file system that compresses.
            reserve.write(os.urandom(max(size - reserve.tell(), 0)))

    def _summarise(self, complete: bool) -> int:
        summary = {
            "format": FORMAT,
            "source": self._source,
            "complete": complete,
            "frames": self.frames,
            "shots": sorted(self._shots, key=lambda shot: shot.time),
            "score": self.scoreboard.hoops,
            "damage": dict(self._damage),
        }
        text = json.dumps(_plain(summary), indent=1) + "\n"
        write_whole(self._folder / "summary.json", text)
        return len(text)


def _frame_line(result: FrameResult) -> str:
    record: dict[str, Any] = {
        "frame": result.frame,
        "time": result.time,
        "candidates": result.candidates,
        "ball": result.ball,
        "hoops": result.hoops,
    }
    if result.framing:
        view = {name: value for name, value in vars(result.framing).items() if name != "crop"}
        record |= {"players": result.players, "framing": result.framing.crop, "view": view}
    return json.dumps(_plain(record)) + "\n"


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return round(value, 5) if math.isfinite(value) else None  # JSON has no NaN.
    if isinstance(value, int | str | None):
        return value
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    fields = value if isinstance(value, dict) else vars(value)
    return {name: _plain(item) for name, item in fields.items()}
