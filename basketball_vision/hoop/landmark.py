"""Keeping a box on its hoop between detections, by how the surroundings look."""

import cv2

from basketball_vision.frame import Array
from basketball_vision.inference.centre_map import Peak
from basketball_vision.pyramid import Pyramid

_HOOP_PIXELS = 20
_SIDE = 48
_REACH = 6


class Landmark:
    """A small grey picture of a hoop and its backboard."""

    def __init__(self, picture: Pyramid, place: Peak) -> None:
        """Remember what is at `place`."""
        self._template = _patch(picture, place, _SIDE)

    def locate(self, picture: Pyramid, place: Peak) -> tuple[Peak, float]:
        """Return where the landmark is, near `place`, and how well it matches, up to 1."""
        patch = _patch(picture, place, _SIDE + 2 * _REACH)
        match = cv2.matchTemplate(patch, self._template, cv2.TM_CCOEFF_NORMED)
        _, likeness, _, (column, row) = cv2.minMaxLoc(match)
        pixel = place.width / _HOOP_PIXELS
        dx, dy = _summit(match[row], column), _summit(match[:, column], row)
        # A ball passing by tugs at the match a little; a fixed camera's box should stay put.
        if max(abs(dx), abs(dy)) < 0.3:
            return place, likeness
        return place._replace(x=place.x + dx * pixel, y=place.y + dy * pixel), likeness


def _patch(picture: Pyramid, place: Peak, side: int) -> Array:
    above = place.y - 0.4 * place.width
    colour = picture.crop(place.x, above, _HOOP_PIXELS / place.width, (side, side))
    return cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)


def _summit(values: Array, best: int) -> float:
    """Return the offset of the maximum from the middle, to a fraction of a pixel."""
    if not 0 < best < len(values) - 1:
        return best - _REACH
    before, top, after = values[best - 1 : best + 2].tolist()
    return best - _REACH + (after - before) / max(2 * (2 * top - before - after), 1e-6)
