"""Finding the people in one picture."""

from basketball_vision.inference.centre_map import Peak, Window, without_overlaps
from basketball_vision.inference.network import Network, peaks_in
from basketball_vision.pyramid import Pyramid

LEAST_HEAT = 0.1

_MOST = 60
_COARSE = 1 / 3
_LARGE = 80
"""Pixels across at the fine scale. Wider people are sought at the coarse one too."""
_SAME = 0.5


def detect_people(network: Network, picture: Pyramid, size: int) -> list[Peak]:
    """Return the people, best first, from a look at a long side of `size` and a coarser one."""
    fine = min(size / max(picture.width, picture.height), 1.0)
    large = [p for p in _look(network, picture, fine * _COARSE) if p.width * fine > _LARGE]
    return without_overlaps(sorted(_look(network, picture, fine) + large, reverse=True), _SAME)


def _look(network: Network, picture: Pyramid, scale: float) -> list[Peak]:
    window = Window.at_scale(picture, scale)
    return peaks_in(network, picture, window, _MOST, LEAST_HEAT)
