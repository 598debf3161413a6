"""The output that the ball and hoop networks share, and BallSeg's greedy top-k rule."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from basketball_vision.frame import Array
from basketball_vision.pyramid import Pyramid
from basketball_vision.results import Box, overlap

STRIDE = 8
MULTIPLE = 32
"""A window's sides are multiples of this."""

_LEAST_LOGIT = -3.0
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Peak(NamedTuple):
    """An object's score, centre and size in the frame's pixels."""

    score: float
    x: float
    y: float
    width: float
    height: float

    @property
    def box(self) -> Box:
        """Its left, top, right and bottom."""
        across, down = self.width / 2, self.height / 2
        return self.x - across, self.y - down, self.x + across, self.y + down


class Window(NamedTuple):
    """A part of the frame as a network sees it: a corner and a size in pixels at `scale`."""

    left: int
    top: int
    width: int
    height: int
    scale: float

    @classmethod
    def around(cls, x: float, y: float, size: int, scale: float) -> "Window":
        """Return a square centred on a point of the frame."""
        return cls(round(x * scale - size / 2), round(y * scale - size / 2), size, size, scale)

    @classmethod
    def at_scale(cls, picture: Pyramid, scale: float) -> "Window":
        """Return the window that covers a picture at `scale`."""
        sides = picture.width, picture.height
        across, down = (math.ceil(side * scale / MULTIPLE - 1e-6) * MULTIPLE for side in sides)
        return cls(0, 0, across, down, scale)

    @classmethod
    def fitted(cls, picture: Pyramid, long_side: float) -> "Window":
        """Return the window that covers a picture, shrunk or enlarged to `long_side`."""
        return cls.at_scale(picture, long_side / max(picture.width, picture.height))

    @classmethod
    def whole(cls, picture: Pyramid, long_side: float) -> "Window":
        """Return the window that covers a picture, shrunk if it is over `long_side`."""
        return cls.fitted(picture, min(long_side, max(picture.width, picture.height)))

    def tiles(self, side: int, overlap: int) -> list["Window"]:
        """Return overlapping parts that cover this window and are about `side` at most."""

        def spans(length: int) -> Iterator[tuple[int, int]]:
            count = math.ceil(length / side)
            size = math.ceil((length + (count - 1) * overlap) / count / MULTIPLE) * MULTIPLE
            return ((int(start), size) for start in np.linspace(0, length - size, count))

        return [
            Window(self.left + left, self.top + top, width, height, self.scale)
            for top, height in spans(self.height)
            for left, width in spans(self.width)
        ]

    def part(self, box: Box, margin: int, step: int) -> "Window":
        """Return the part that holds a box of the frame, with sides in multiples of `step`."""

        def span(low: float, high: float, start: int, length: int) -> tuple[int, int]:
            size = min(math.ceil(((high - low) * self.scale + 2 * margin) / step) * step, length)
            # On the whole window's grid of cells, so that a thing's heat is the same in both.
            first = round(((low + high) * self.scale - size) / 2 / STRIDE) * STRIDE
            return min(max(first, start), start + length - size), size

        left, width = span(box[0], box[2], self.left, self.width)
        top, height = span(box[1], box[3], self.top, self.height)
        return Window(left, top, width, height, self.scale)

    def shows(self, x: float, y: float) -> bool:
        """Tell whether a point of the frame is inside."""
        across, down = x * self.scale - self.left, y * self.scale - self.top
        return 0 <= across < self.width and 0 <= down < self.height

    def view(self) -> tuple[float, float, float, tuple[int, int]]:
        """Return the centre, scale and size, as `crop` takes them."""
        x, y = self.left + self.width / 2, self.top + self.height / 2
        return x / self.scale, y / self.scale, self.scale, (self.width, self.height)


def hottest_cells(cells: Array, most: int) -> Array:
    """Return column, row and the five values of a centre map's highest local maxima, best first.

    A centre map has, for each cell: heat logit, dx, dy, log width and log height, in cells.
    """
    logits = cells[0]
    found = (
        (logits >= np.maximum(cv2.dilate(logits, _NEIGHBOURS), _LEAST_LOGIT)).ravel().nonzero()[0]
    )
    found = found[(-logits.take(found)).argsort(kind="stable")[:most]]
    hottest = np.empty((7, len(found)))
    hottest[1], hottest[0] = np.divmod(found, logits.shape[1])
    hottest[2:] = cells.reshape(5, -1).take(found, axis=1)
    return hottest.T


def peaks_of(hottest: Array, window: Window, threshold: float) -> list[Peak]:
    """Return those of a window's `hottest_cells` whose heat is above `threshold`."""
    left, top, _, _, scale = window
    peaks = []
    for column, row, logit, dx, dy, log_width, log_height in hottest.tolist():
        if (heat := sigmoid(logit)) <= threshold:
            break
        x, y = left + (column + 0.5 + dx) * STRIDE, top + (row + 0.5 + dy) * STRIDE
        width, height = math.exp(min(log_width, 4)) * STRIDE, math.exp(min(log_height, 4)) * STRIDE
        peaks.append(Peak(heat, x / scale, y / scale, width / scale, height / scale))
    return peaks


def sigmoid(logit: float) -> float:
    """Return the probability for a logit of any size."""
    return (1 + math.tanh(logit / 2)) / 2


def logit_of(probability: float) -> float:
    """Undo `sigmoid`, to within a thousandth of 0 and 1."""
    inside = min(max(probability, 0.001), 0.999)
    return math.log(inside / (1 - inside))


def top_k(peaks: Iterable[Peak], k: int, suppression: float) -> list[Peak]:
    """Take the best `k` peaks, skipping any within `suppression` widths of a better one."""
    kept: list[Peak] = []
    for peak in sorted(peaks, reverse=True):
        if len(kept) == k:
            break
        _, x, y, width, _ = peak
        for _, other_x, other_y, other_width, _ in kept:
            if math.hypot(x - other_x, y - other_y) <= suppression * max(width, other_width):
                break
        else:
            kept.append(peak)
    return kept


def without_overlaps(best_first: Iterable[Peak], same: float) -> list[Peak]:
    """Drop each peak whose box has an IoU of `same` or more with a better one that is kept."""
    kept: list[Peak] = []
    for peak in best_first:
        if all(overlap(peak.box, other.box) < same for other in kept):
            kept.append(peak)
    return kept
