"""Labelled pictures held in memory."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from basketball_vision.frame import Array, Image


def boxes(rows: object = ()) -> Array:
    """Return `rows` as an n x 4 array of centre x, centre y, width and height."""
    return np.array(rows, np.float64).reshape(-1, 4)


def from_corners(rows: object) -> Array:
    """Turn rows of x0, y0, x1, y1 into centres and sizes."""
    corners = boxes(rows)
    return np.hstack([(corners[:, :2] + corners[:, 2:]) / 2, corners[:, 2:] - corners[:, :2]])


@dataclass(eq=False)
class Scene:
    """A picture with every object of one class marked."""

    image: Image
    objects: Array
    group: str
    """Scenes of one group look alike, so each counts for less."""
    unsure: Array = field(default_factory=boxes)
    """Places that may or may not hold an object."""
    neighbours: Sequence[tuple[Image, tuple[float, float]]] = ()
    """Frames just before or after, each with how far the background moved from there to here."""
    is_still: bool = True
    """Whether it is from a set of labelled pictures. Their labels often miss an object."""
    moment: str = ""
    """Scenes of one moment are near copies, so one cannot validate what another taught."""


def tenth_apart(scenes: Sequence[Scene], seed: int) -> tuple[list[Scene], list[Scene]]:
    """Shuffle the moments, and split them 90/10. Each side gets objects, if two have any."""
    with_objects = {scene.moment for scene in scenes if len(scene.objects)}
    empty = {scene.moment for scene in scenes} - with_objects
    apart: set[str] = set()
    for moments, least in ((with_objects, 1), (empty, 0)) if len(with_objects) > 1 else ():
        count = max(round(len(moments) / 10), least)
        apart.update(random.Random(seed).sample(sorted(moments), count))
    return [s for s in scenes if s.moment not in apart], [s for s in scenes if s.moment in apart]


def chances(scenes: Sequence[Scene]) -> Array:
    """Return the chance of drawing each scene. Video's share grows with how much there is."""
    sizes = Counter(scene.group for scene in scenes)
    still = np.array([scene.is_still for scene in scenes])
    weights = np.array([sizes[scene.group] for scene in scenes]) ** np.where(still, -0.35, -0.7)
    share = min(0.45, 0.12 + np.count_nonzero(~still) / 5000)
    for kind, total in ((still, 1 - share), (~still, share)):
        weights[kind] *= total / max(weights[kind].sum(), 1e-9)
    normalised: Array = weights / weights.sum()
    return normalised
