"""Our own format: a JSON file for each video or bag."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from basketball_vision.datasets.reading import box_at, corners, numbers, reading_json
from basketball_vision.results import Box

FORMAT = 1
"""That of a file which states none, too."""

STATES = ("flight", "held", "dribble", "live", "rest")
"""`live` is any of the three before it."""

_OUTCOMES = ("made", "missed", "unsure")


@dataclass(frozen=True)
class Ball:
    """A labelled ball."""

    x: float
    y: float
    diameter: float
    state: str

    @classmethod
    def inside(cls, box: Box) -> "Ball":
        """Return the live ball that fills `box`."""
        x0, y0, x1, y1 = box
        return cls((x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0 + y1 - y0) / 2, "live")

    @property
    def live(self) -> bool:
        """Whether it is in play."""
        return self.state != "rest"

    @property
    def box(self) -> Box:
        """The square around it."""
        return box_at(self.x, self.y, self.diameter, self.diameter)


@dataclass(frozen=True)
class ClipLabels:
    """What is known of a clip, by frame index. A kind that was not labelled is empty, or None."""

    balls: dict[int, list[Ball]]
    hoops: dict[int, list[Box]]
    shots: list[tuple[int, str]] | None
    fixed_camera: bool
    unsure_balls: dict[int, list[Box]]
    """Places that may or may not hold a ball. Training takes them for neither."""
    unsure_hoops: dict[int, list[Box]]


def _one_of(value: str, allowed: tuple[str, ...]) -> str:
    if (word := value.strip().lower()) not in allowed:
        raise ValueError(f"{value!r} is none of {', '.join(allowed)}")
    return word


def _ball(entry: Any) -> Ball:
    state = _one_of(entry["state"], STATES)
    x, y, diameter = numbers(entry[key] for key in ("x", "y", "diameter"))
    if diameter <= 0:
        raise ValueError(f"the ball at {x:g}, {y:g} has the diameter {diameter:g}")
    return Ball(x, y, diameter, state)


def venue(clip: Path) -> str:
    """Return the name that the clips of one court share."""
    return clip.stem.rstrip("0123456789").rstrip("-_ ") or "unnamed"


def label_file(clip: Path, folder: Path | None = None) -> Path:
    """Return where the labels of a video or a bag are: beside it, or in `folder`."""
    return (folder or clip.parent) / f"{clip.name if clip.is_dir() else clip.stem}.json"


def read_clip_labels(path: Path) -> ClipLabels:
    """Read the JSON file that goes with a clip."""
    with reading_json(path) as document:
        if (version := document.get("format", FORMAT)) != FORMAT:
            raise ValueError(f"it has format {version}, and this release reads {FORMAT}")
        balls = {
            int(entry["frame"]): list(map(_ball, entry["balls"]))
            for entry in document.get("balls", [])
            if entry["balls"] is not None
        }
        hoops = {int(e["frame"]): list(map(corners, e["boxes"])) for e in document.get("hoops", [])}
        shots = [
            (int(s["frame"]), _one_of(s["outcome"], _OUTCOMES)) for s in document.get("shots", [])
        ]
        fixed = str(document.get("camera")).strip().lower() == "fixed"
        unsure = (
            {
                int(e["frame"]): list(map(corners, e.get("unsure", [])))
                for e in document.get(key, [])
            }
            for key in ("balls", "hoops")
        )
        return ClipLabels(balls, hoops, shots if "shots" in document else None, fixed, *unsure)
