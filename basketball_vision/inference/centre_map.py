"""The output that the ball and hoop networks share, and BallSeg's greedy top-k rule."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from basketball_vision.frame import Array

STRIDE = 8
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Peak(NamedTuple):
    """An object's score, centre and size in the frame's pixels."""

    score: float
    x: float
    y: float
    width: float
    height: float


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
    def whole(cls, width: int, height: int, scale: float, multiple: int) -> "Window":
        """Return the window that covers a frame, with sides that are a `multiple`."""
        across, down = (math.ceil(side * scale / multiple) * multiple for side in (width, height))
        return cls(0, 0, across, down, scale)

    def tiles(self, side: int, overlap: int, multiple: int) -> list["Window"]:
        """Return overlapping parts that cover this window and are about `side` at most."""

        def spans(length: int) -> Iterator[tuple[int, int]]:
            count = math.ceil(length / side)
            size = math.ceil((length + (count - 1) * overlap) / count / multiple) * multiple
            return ((int(start), size) for start in np.linspace(0, length - size, count))

        return [
            Window(self.left + left, self.top + top, width, height, self.scale)
            for top, height in spans(self.height)
            for left, width in spans(self.width)
        ]

    def view(self) -> tuple[float, float, float, tuple[int, int]]:
        """Return the centre, scale and size, as `crop` takes them."""
        x, y = self.left + self.width / 2, self.top + self.height / 2
        return x / self.scale, y / self.scale, self.scale, (self.width, self.height)


@dataclass(frozen=True, eq=False)
class CentreMap:
    """For each cell of a window: heat logit, dx, dy, log width and log height, in cells."""

    cells: Array
    window: Window

    def peaks(self, threshold: float, most: int) -> list[Peak]:
        """Return the `most` highest local maxima of the heat above `threshold`."""
        logits = self.cells[0]
        floor = math.log(threshold / (1 - threshold))
        found = np.flatnonzero((logits > floor) & (logits >= cv2.dilate(logits, _NEIGHBOURS)))
        found = found[np.argsort(-logits.ravel()[found], kind="stable")[:most]]
        left, top, _, _, scale = self.window
        peaks = []
        values = self.cells.reshape(5, -1)[:, found].T.tolist()
        for place, (logit, dx, dy, *log_sides) in zip(found.tolist(), values, strict=True):
            row, column = divmod(place, logits.shape[1])
            x, y = left + (column + 0.5 + dx) * STRIDE, top + (row + 0.5 + dy) * STRIDE
            width, height = (math.exp(min(side, 4)) * STRIDE / scale for side in log_sides)
            peaks.append(Peak(sigmoid(logit), x / scale, y / scale, width, height))
        return peaks

    def heat(self, width: int, height: int) -> Array:
        """Return the heat, 0 to 255, drawn on a frame of the given size."""
        left, top, _, _, scale = self.window
        cell = STRIDE / scale
        x, y = ((corner + STRIDE / 2) / scale - 0.5 for corner in (left, top))
        heat = (127.5 * (1 + np.tanh(self.cells[0] / 2))).round().astype(np.uint8)
        return cv2.warpAffine(heat, np.array([[cell, 0, x], [0, cell, y]]), (width, height))


def sigmoid(logit: float) -> float:
    """Return the probability for a logit of any size."""
    return (1 + math.tanh(logit / 2)) / 2


def top_k(peaks: Iterable[Peak], k: int, suppression: float) -> list[Peak]:
    """Take the best `k` peaks, skipping any within `suppression` widths of a better one."""
    kept: list[Peak] = []
    for peak in sorted(peaks, reverse=True):
        if len(kept) < k and all(
            math.hypot(peak.x - other.x, peak.y - other.y)
            > suppression * max(peak.width, other.width)
            for other in kept
        ):
            kept.append(peak)
    return kept
