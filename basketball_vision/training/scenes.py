"""Labelled pictures held in memory, from stills and from clips."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from basketball_vision.evaluation.labels import read_coco
from basketball_vision.frame import Array
from basketball_vision.media.images import read_image
from basketball_vision.pyramid import Pyramid


def boxes(rows: object = ()) -> Array:
    """Return `rows` as an n x 4 array of centre x, centre y, width and height."""
    return np.array(rows, np.float64).reshape(-1, 4)


def from_corners(rows: object) -> Array:
    """Turn rows of x0, y0, x1, y1 into centres and sizes."""
    corners = boxes(rows)
    return np.hstack([(corners[:, :2] + corners[:, 2:]) / 2, corners[:, 2:] - corners[:, :2]])


@dataclass
class Scene:
    """A picture with every object of one class marked."""

    picture: Pyramid
    objects: Array
    group: str
    """Scenes of one group look alike, so each counts for less."""
    previous: Pyramid | None = None
    """The frame before, aligned to this one. A still has none."""
    ignored: Array = field(default_factory=boxes)
    """Places that may or may not hold an object."""
    hoops: Array = field(default_factory=boxes)
    """Where a pasted ball would be behind a net."""
    decoys: Array = field(default_factory=boxes)
    """What an earlier model took for an object: x, y, width, and how much to show it."""

    def is_background(self, x: float, y: float) -> bool:
        """Tell whether a point is clear of every object and every ignored place."""
        marked = np.vstack([self.objects, self.ignored])
        return bool((np.hypot(*(marked[:, :2] - (x, y)).T) > 0.6 * marked[:, 2:].max(axis=1)).all())


def group_weights(scenes: Sequence[Scene], power: float) -> Array:
    """Return the chance of drawing each scene; `power` 1 makes all groups equally likely."""
    sizes = Counter(scene.group for scene in scenes)
    weights = np.array([sizes[scene.group] ** -power for scene in scenes])
    return weights / weights.sum()


def load_stills(data: Path, name: str) -> list[Scene]:
    """Load the training stills whose source marked the class `name`."""
    scenes = []
    for still in read_coco(data / "stills/train.json"):
        if name in still.boxes:
            picture = Pyramid(read_image(still.path))
            objects, hoops = (from_corners(still.boxes.get(key, ())) for key in (name, "hoop"))
            objects, hoops = (rows[rows[:, 2:].min(axis=1) >= 2] for rows in (objects, hoops))
            # Stills of one source and size are mostly frames of one video.
            group = f"{still.source} {picture.width}x{picture.height}"
            scenes.append(Scene(picture, objects, group, hoops=hoops))
    return scenes


def venue(video: Path) -> str:
    """Return the name that the clips of one court share."""
    return video.stem.rstrip("0123456789").rstrip("-") or "rim"


def training_videos(data: Path, *folders: str) -> list[Path]:
    """Return the videos under `folders` of the data."""
    return [video for folder in folders for video in sorted((data / folder).rglob("*.mp4"))]
