"""Square training crops with objects at a chosen range of sizes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from basketball_vision.frame import Array, Image
from basketball_vision.training.augmentation import covered, log_uniform, move_boxes, view_matrix
from basketball_vision.training.scenes import Scene


@dataclass
class View:
    """A crop of a scene with its labels, in the crop's pixels."""

    image: Image
    previous: Image | None
    objects: Array
    ignored: Array
    hoops: Array


def look(scene: Scene, matrix: Array, size: int) -> View:
    """Return the view of `scene` through `matrix`."""
    previous = scene.previous.warp(matrix, (size, size)) if scene.previous else None
    labels = (move_boxes(rows, matrix) for rows in (scene.objects, scene.ignored, scene.hoops))
    return View(scene.picture.warp(matrix, (size, size)), previous, *labels)


class Chooser:
    """Draws indices with given chances, quickly."""

    def __init__(self, chances: Array) -> None:
        """Take one weight for each index."""
        self._limits = np.cumsum(chances / chances.sum())[:-1]

    def __call__(self, random: Generator) -> int:
        """Draw one index."""
        return int(self._limits.searchsorted(random.random()))


class Places:
    """Rows of x, y, width and weight in many scenes, to draw from."""

    def __init__(self, scenes: Sequence[Scene], chances: Array, rows: Sequence[Array]) -> None:
        """Take each scene's chance and its rows."""
        self._scenes, self._rows = scenes, np.vstack(rows)
        self._owners = np.repeat(np.arange(len(scenes)), [len(own) for own in rows])
        self._choose = Chooser(chances[self._owners] * self._rows[:, 3])

    def __len__(self) -> int:
        """Return the number of places."""
        return len(self._rows)

    def __call__(self, random: Generator) -> tuple[Scene, float, float, float]:
        """Draw a scene, and an x, y and width in it."""
        index = self._choose(random)
        x, y, width, _ = self._rows[index].tolist()
        return self._scenes[int(self._owners[index])], x, y, width


class ViewSampler:
    """Draws crops around an object, or anywhere."""

    def __init__(
        self, scenes: Sequence[Scene], chances: Array, widths: tuple[float, float], tilt: float
    ) -> None:
        """Show objects between `widths` pixels wide, turned by about `tilt` radians."""
        self._scenes, self._widths, self._tilt = scenes, widths, tilt
        self._with_object = Chooser(chances * [len(scene.objects) > 0 for scene in scenes])
        sides = [min(scene.picture.width, scene.picture.height, 640) for scene in scenes]
        self._any = Chooser(chances * np.square(sides))
        self._decoys = Places(scenes, chances, [scene.decoys for scene in scenes])

    def background(self, random: Generator, size: int) -> View:
        """Return a crop of a decoy, if any are known, or of a random place."""
        if not len(self._decoys) or random.random() < 0.4:
            return self.anywhere(random, size)
        scene, x, y, width = self._decoys(random)
        return self._around(random, size, scene, x, y, width)

    def anywhere(self, random: Generator, size: int) -> View:
        """Return a crop of a random place."""
        scene = self._scenes[self._any(random)]
        sides = np.array([scene.picture.width, scene.picture.height])
        scale = max(log_uniform(random, 0.4, 1.4), 0.9 * size / sides.min())
        margin = np.minimum(0.4 * size / scale, sides / 2)
        centre = random.uniform(margin, sides - margin)
        matrix = view_matrix(random, list(centre), (size / 2, size / 2), scale, self._tilt)
        return look(scene, matrix, size)

    def around_object(self, random: Generator, size: int) -> View:
        """Return a crop that shows an object."""
        scene = self._scenes[self._with_object(random)]
        x, y, width, _ = scene.objects[random.integers(len(scene.objects))]
        return self._around(random, size, scene, x, y, width)

    def _around(
        self, random: Generator, size: int, scene: Scene, x: float, y: float, width: float
    ) -> View:
        low, high = self._widths
        high = max(min(high, 2.5 * width), low)
        scale = log_uniform(random, min(max(low, width / 10), high), high) / width
        place = random.uniform(0.1 * size, 0.9 * size, 2)
        matrix = view_matrix(random, (x, y), list(place), scale, self._tilt)
        view = look(scene, matrix, size)
        x0, y0, x1, y1 = covered(scene, matrix, size)
        if scene.previous is None and (x1 - x0) * (y1 - y0) < 0.6 * size * size:
            return _inset(view, (x0, y0, x1, y1), self.anywhere(random, size))
        return view


def _inset(view: View, corners: tuple[int, int, int, int], backdrop: View) -> View:
    """Lay a small still over another crop, so that no pixel of the batch is wasted."""
    x0, y0, x1, y1 = corners
    backdrop.image[y0:y1, x0:x1] = view.image[y0:y1, x0:x1]
    centres, halves = backdrop.objects[:, :2], backdrop.objects[:, 2:] / 2
    touched = ((centres + halves > (x0, y0)) & (centres - halves < (x1, y1))).all(axis=1)
    objects = np.vstack([view.objects, backdrop.objects[~touched]])
    ignored = np.vstack([view.ignored, backdrop.ignored, backdrop.objects[touched]])
    return View(backdrop.image, None, objects, ignored, view.hoops)
