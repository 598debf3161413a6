"""BallSeg's detection rule: the k highest spots of a segmentation's heat, taken greedily."""

import math

import cv2
import numpy as np

from basketball_vision.frame import Array
from basketball_vision.inference.centre_map import Peak, Window

_LEAST_HEAT = 0.001
_LEAST_DIAMETER = 12.0
"""In a window's pixels. A faint spot is smaller than its ball."""


def spots(heat: Array, window: Window, most: int) -> list[Peak]:
    """Return the highest spots, best first. A spot is what stays above half of its summit."""
    cell, heat, found = window.width / heat.shape[1], heat.copy(), list[Peak]()
    while len(found) < most:
        _, summit, _, place = cv2.minMaxLoc(heat)
        if summit < _LEAST_HEAT:
            break
        mask = np.zeros((heat.shape[0] + 2, heat.shape[1] + 2), np.uint8)
        flags = 8 | cv2.FLOODFILL_FIXED_RANGE | cv2.FLOODFILL_MASK_ONLY
        cv2.floodFill(heat, mask, place, (0,), (summit / 2,), (0,), flags)
        rows, columns = mask[1:-1, 1:-1].nonzero()
        diameter = max(2 * math.sqrt(len(rows) / math.pi) * cell, _LEAST_DIAMETER)
        column, row = float(columns.mean()), float(rows.mean())
        heat[rows, columns] = 0
        cv2.circle(heat, (round(column), round(row)), math.ceil(diameter / cell), (0,), cv2.FILLED)
        x, y = window.left + (column + 0.5) * cell, window.top + (row + 0.5) * cell
        found.append(Peak(summit, *(each / window.scale for each in (x, y, diameter, diameter))))
    return found
