"""The ball's heatmap over windows of a frame, and the proposals in it."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from basketball_vision.ball.spots import spots
from basketball_vision.frame import Array
from basketball_vision.frame_pair import FramePair
from basketball_vision.inference.centre_map import (
    STRIDE,
    Peak,
    Window,
    hottest_cells,
    peaks_of,
    top_k,
)
from basketball_vision.inference.network import Network

_LEAST_HEAT = 0.06
_CROP_SHIFTS = ((0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (0, 1), (-1, 0), (0, -1), (1, 0))
"""In cells. Every second crop is mirrored. From 160 px up, its IoU with the first is over 0.9."""


def propose(
    network: Network, pairs: Sequence[FramePair], windows: Iterable[Window], most: int
) -> list[Peak]:
    """Return the `most` hottest distinct places in `windows`, best first.

    The heat is the mean over similar crops, one from each of `pairs`.
    """
    peaks = (peak for window in windows for peak in _peaks(network, pairs, window, most))
    return best_inside(peaks, pairs[0], most)


def best_inside(peaks: Iterable[Peak], pair: FramePair, most: int) -> list[Peak]:
    """Return the best distinct `peaks` that are inside the picture."""
    return top_k((peak for peak in peaks if pair.picture.contains(peak.x, peak.y)), most, 0.5)


def crop_peaks(network: Network, pixels: Array, window: Window, most: int) -> list[Peak]:
    """Return the hottest places in a window whose `pixels` have been cut already."""
    return peaks_of(network.hottest(pixels, most), window, _LEAST_HEAT)


def draw_heat(network: Network, pairs: Sequence[FramePair], window: Window) -> Array:
    """Return the heat in `window`, 0 to 255, drawn at the frame's size."""
    heat = _mean_map(network, pairs, window)[0]
    stride = window.width / heat.shape[1]
    cell = stride / window.scale
    x, y = ((corner + stride / 2) / window.scale - 0.5 for corner in (window.left, window.top))
    matrix = np.array([[cell, 0, x], [0, cell, y]])
    size = pairs[0].picture.width, pairs[0].picture.height
    return cv2.warpAffine((255 * heat).round().astype(np.uint8), matrix, size)


def _peaks(network: Network, pairs: Sequence[FramePair], window: Window, most: int) -> list[Peak]:
    if network.segments:
        return spots(_mean_map(network, pairs, window)[0], window, most)
    if len(pairs) == 1:
        return crop_peaks(network, pairs[0].batch([window.view()]), window, most)
    cells = _mean_map(network, pairs, window)
    heat = cells[0].clip(1e-6, 1 - 1e-6)
    cells[0] = np.log(heat / (1 - heat))
    return peaks_of(hottest_cells(cells, most), window, _LEAST_HEAT)


def _mean_map(network: Network, pairs: Sequence[FramePair], window: Window) -> Array:
    """Return the mean output of the crops, with the heat from 0 to 1 in the first channel."""
    crops = [_crop_map(network, pair, window, number) for number, pair in enumerate(pairs)]
    mean: Array = np.mean(crops, axis=0)
    return mean


def _crop_map(network: Network, pair: FramePair, window: Window, number: int) -> Array:
    """Return the output for a shifted and perhaps mirrored crop, laid over that of `window`."""
    across, down = (STRIDE * cells for cells in _CROP_SHIFTS[number])
    pixels = pair.batch([window._replace(left=window.left + across, top=window.top + down).view()])
    order = slice(None, None, -1 if number % 2 else 1)
    cells = network(np.ascontiguousarray(pixels[:, :, :, order]))[0, :, :, order].copy()
    if not network.segments:
        cells[0] = (1 + np.tanh(cells[0] / 2)) / 2
        cells[1] *= order.step
    stride = window.width / cells.shape[2]
    size, matrix = cells.shape[:0:-1], np.array([[1, 0, across / stride], [0, 1, down / stride]])
    return np.array(
        [cv2.warpAffine(c, matrix, size, borderMode=cv2.BORDER_REPLICATE) for c in cells]
    )
