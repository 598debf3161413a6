"""Views of one image at any scale, without aliasing and without resizing all of it."""

import cv2
import numpy as np

from basketball_vision.frame import Array, Image
from basketball_vision.results import Box

LEAST_SCALE = 0.55
"""A view at this scale or less is cut from a halving."""

_SMALL_PART = 0.12
"""For a view of less than this share of the image, only its own part is halved."""


class Pyramid:
    """An image and its halvings, each made on first use.

    Coordinates are the full image's, with (0, 0) at the outer corner of the top-left pixel.
    """

    def __init__(self, image: Image) -> None:
        """Wrap `image` without copying it."""
        self.image = image
        self.height, self.width = image.shape[:2]
        self._levels = [image]

    def contains(self, x: float, y: float) -> bool:
        """Tell whether a point is inside the image."""
        return 0 <= x < self.width and 0 <= y < self.height

    def clipped(self, box: Box) -> Box:
        """Return the part of a box that is inside the image."""
        x0, y0, x1, y1 = box
        return max(x0, 0.0), max(y0, 0.0), float(min(x1, self.width)), float(min(y1, self.height))

    def halving(self, times: int) -> Image:
        """Return the image halved so many `times`."""
        while len(self._levels) <= times:
            last = self._levels[-1]
            height, width = last.shape[0] // 2, last.shape[1] // 2
            self._levels.append(cv2.resize(last[: 2 * height, : 2 * width], (width, height)))
        return self._levels[times]

    def reduction(self, scale: float) -> int:
        """Return how many times smaller the halving is from which a view at `scale` is cut."""
        factor = 1
        while scale * factor <= LEAST_SCALE and min(self.width, self.height) >= 4 * factor:
            factor *= 2
        return factor

    def level(self, scale: float) -> tuple[Image, int]:
        """Return that halving, and how many times smaller it is."""
        factor = self.reduction(scale)
        return self.halving(factor.bit_length() - 1), factor

    def warp(self, matrix: Array, size: tuple[int, int]) -> Image:
        """Return the view that a 2x3 `matrix` maps the image to; edge pixels fill the outside."""
        (a, b, x), (c, d, y) = matrix.tolist()
        factor = self.reduction(abs(a * d - b * c) ** 0.5)
        if b == c == 0 and factor.bit_length() > len(self._levels):
            left, right = self._span(-x / a, (size[0] - x) / a, self.width, factor)
            top, bottom = self._span(-y / d, (size[1] - y) / d, self.height, factor)
            if (right - left) * (bottom - top) < _SMALL_PART * self.width * self.height:
                part = Pyramid(self.image[top:bottom, left:right])
                level, x, y = part.halving(factor.bit_length() - 1), x + a * left, y + d * top
                return _sample(level, (a * factor, 0, x, 0, d * factor, y), size)
        level = self.halving(factor.bit_length() - 1)
        return _sample(level, (a * factor, b * factor, x, c * factor, d * factor, y), size)

    def crop(self, x: float, y: float, scale: float, size: tuple[int, int]) -> Image:
        """Return a view of `size` (width, height) at `scale`, centred on (x, y)."""
        left, top = size[0] / 2 - x * scale, size[1] / 2 - y * scale
        return self.warp(np.array([[scale, 0, left], [0, scale, top]]), size)

    @staticmethod
    def _span(one: float, other: float, length: int, factor: int) -> tuple[int, int]:
        """Return the whole cells of a halving that sampling between two places can touch."""
        cells = length // factor
        first = min(max(int(min(one, other) // factor) - 1, 0), cells - 1)
        last = min(max(int(max(one, other) // factor) + 2, first + 1), cells)
        return first * factor, last * factor


def _sample(level: Image, matrix: tuple[float, ...], size: tuple[int, int]) -> Image:
    a, b, x, c, d, y = matrix
    if (a, b, c, d) == (1, 0, 0, 1) and x % 1 == 0 and y % 1 == 0:
        left, top = -int(x), -int(y)
        inside = level[max(top, 0) : max(top + size[1], 0), max(left, 0) : max(left + size[0], 0)]
        if inside.size:
            above, before = max(-top, 0), max(-left, 0)
            below, after = size[1] - above - len(inside), size[0] - before - inside.shape[1]
            return cv2.copyMakeBorder(inside, above, below, before, after, cv2.BORDER_REPLICATE)
    # OpenCV puts pixel centres on whole numbers.
    centred = np.array([[a, b, x + (a + b - 1) / 2], [c, d, y + (c + d - 1) / 2]])
    return cv2.warpAffine(level, centred, size, borderMode=cv2.BORDER_REPLICATE)
