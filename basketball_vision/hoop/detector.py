"""Finding hoops in one picture: a wide search, then a close look at each find."""

import math
from collections.abc import Sequence

import numpy as np

from basketball_vision.inference.centre_map import Peak, Window, top_k
from basketball_vision.inference.network import Network, peaks_in
from basketball_vision.pyramid import Pyramid

_TILE_SIDE = 320
"""The network has learned from small crops, and loses a hoop that is far from every edge."""

_CLOSE_SIDE = 160
_LEAST_HEAT = 0.12
_MOST_IN_WINDOW = 6


def search_windows(picture: Pyramid, size: int) -> list[Window]:
    """Return windows that together show small and large hoops at sizes the network knows."""
    fine = Window.whole(picture, size)
    coarse = Window.at_scale(picture, fine.scale / 3)
    return [coarse, *tiles(fine)]


def tiles(window: Window) -> list[Window]:
    """Return parts of a window that each take a few milliseconds."""
    return window.tiles(_TILE_SIDE, 32)


def glance(network: Network, picture: Pyramid, window: Window) -> list[Peak]:
    """Return what may be hoops in one window."""
    inside = peaks_in(network, picture, window, _MOST_IN_WINDOW, _LEAST_HEAT)
    return top_k(inside, _MOST_IN_WINDOW, 0.6)


def inspect(
    network: Network, picture: Pyramid, guess: Peak, looks: int, reach: float = 0.8
) -> Peak:
    """Return the mean of up to three close `looks` at `guess`.

    The score is 0 if there is no hoop within `reach` widths of it.
    """
    seen: list[Peak] = []
    for width in (44, 30, 60)[:looks]:
        near = seen[0] if seen else guess
        scale = min(width / near.width, width / 18)
        for peak in glance(network, picture, Window.around(near.x, near.y, _CLOSE_SIDE, scale)):
            if max(abs(peak.x - near.x), abs(peak.y - near.y)) < reach * max(
                near.width, peak.width
            ):
                seen.append(peak)
                break
        if not seen:
            return guess._replace(score=0.0)
    scores = [peak.score for peak in seen]
    return Peak(sum(scores) / looks, *np.average(seen, axis=0, weights=scores)[1:].tolist())


def detect(
    network: Network, picture: Pyramid, windows: list[Window], known: Sequence[Peak] = ()
) -> list[Peak]:
    """Return the hoops in `windows`, best first, other than those that are `known`."""
    guesses = top_k((p for window in windows for p in glance(network, picture, window)), 8, 0.6)
    new = (g for g in guesses if all(math.hypot(g.x - k.x, g.y - k.y) > k.width / 2 for k in known))
    found = (inspect(network, picture, guess, 3) for guess in new)
    return top_k((peak for peak in found if peak.score > 0), len(guesses), 0.6)
