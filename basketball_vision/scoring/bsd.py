"""BSD's scorer as published: the largest blob of the difference to a base frame, in the box."""

from typing import NamedTuple

import cv2
import numpy as np

from basketball_vision.frame import Array
from basketball_vision.frame_pair import FramePair
from basketball_vision.results import Box
from basketball_vision.settings import BsdSettings

# Lengths are in hoop widths, from the middle of the box's top edge.
_PIXELS = 32
_ABOVE, _BESIDE = 1.0, 0.5
"""How far the watched area reaches beyond the box."""

_LEAST_AREA = 0.08
"""A whole ball covers 0.2."""

_ENTRY, _EXIT = 0.0, 0.6
"""A passage is from above the first to below the second, in box heights."""

_PATIENCE = 0.8
"""Seconds after the blob was last above the rim, at which a shot is missed."""


class Crossing(NamedTuple):
    """When a blob was last above the rim, and whether it then went through the box."""

    frame: int
    time: float
    made: bool

    def moment(self, made: bool) -> "Crossing":
        """Return the moment at the rim, as an `Approach` does."""
        return self


class Passage:
    """The `Post` that applies BSD's rule."""

    def __init__(self, settings: BsdSettings) -> None:
        """Take the next frame for the base frame."""
        self._settings = settings
        self._base: tuple[Box, Array] | None = None
        self._entered: tuple[int, float] | None = None
        self._made = -np.inf

    def process(self, pair: FramePair, box: Box) -> list[Crossing]:
        """Return the shot that the next frame decides, if any."""
        grey = _smooth_grey(pair, box, self._settings.blur)
        if self._base is None or self._base[0] != box:
            self._base = box, grey
        blob = _largest_blob(cv2.absdiff(grey, self._base[1]) > self._settings.change)
        if blob and pair.time - self._made > _PATIENCE:
            x, depth = blob[0], blob[1] * (box[2] - box[0]) / (box[3] - box[1])
            if depth < _ENTRY:
                self._entered = pair.index, pair.time
            elif self._entered and depth > _EXIT and abs(x) < 0.5:
                self._made = pair.time
                return self._decide(made=True)
        return self.finish() if self._entered and pair.time - self._entered[1] > _PATIENCE else []

    def stall(self) -> list[Crossing]:
        """Decide nothing: a basket is reported in the frame that shows it."""
        return []

    def finish(self) -> list[Crossing]:
        """Return as missed a shot that has not gone through."""
        return self._decide(made=False)

    def _decide(self, made: bool) -> list[Crossing]:
        entered, self._entered = self._entered, None
        return [Crossing(*entered, made)] if entered else []


def _smooth_grey(pair: FramePair, box: Box, blur: float) -> Array:
    x0, y0, x1, y1 = box
    width = x1 - x0
    size = 1 + 2 * _BESIDE, _ABOVE + (y1 - y0) / width
    middle = (x0 + x1) / 2, y0 + (size[1] / 2 - _ABOVE) * width
    area = pair.picture.crop(
        *middle, _PIXELS / width, (round(size[0] * _PIXELS), round(size[1] * _PIXELS))
    )
    return cv2.GaussianBlur(cv2.cvtColor(area, cv2.COLOR_BGR2GRAY), (0, 0), blur * _PIXELS)


def _largest_blob(changed: Array) -> tuple[float, float] | None:
    """Return the centre of the largest connected component, if it could be a ball."""
    _, _, statistics, centres = cv2.connectedComponentsWithStats(changed.view(np.uint8))
    areas = statistics[1:, cv2.CC_STAT_AREA]
    if areas.max(initial=0) < _LEAST_AREA * _PIXELS**2:
        return None
    x, y = (centres[1 + areas.argmax()] + 0.5) / _PIXELS
    return x - 0.5 - _BESIDE, y - _ABOVE
