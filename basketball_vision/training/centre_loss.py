"""Targets and loss for a centre map: heat, offset and size in each 8x8 cell."""

import numpy as np
from torch import Tensor
from torch.nn.functional import logsigmoid

from basketball_vision.frame import Array
from basketball_vision.inference.centre_map import STRIDE
from basketball_vision.training.views import View


def centre_targets(view: View, widths: tuple[float, float]) -> Array:
    """Return heat, dx, dy, log width, log height, box weight and background weight per cell.

    An object whose width is outside `widths`, or whose centre is outside the view, counts
    neither as an object nor as background.
    """
    cells = view.image.shape[0] // STRIDE
    targets = np.zeros((7, cells, cells), np.float32)
    targets[6] = 1
    centres = np.arange(cells, dtype=np.float32) + 0.5
    unsure = (view.ignored / STRIDE).tolist()
    for x, y, width, height in (view.objects / STRIDE).tolist():
        if not (0 <= x < cells and 0 <= y < cells and widths[0] <= width * STRIDE <= widths[1]):
            unsure.append([x, y, width, height])
            continue
        dx, dy = x - centres[None, :], y - centres[:, None]
        spread_x, spread_y = max(width / 6, 0.55), max(height / 6, 0.55)
        heat = np.exp(-0.5 * ((dx / spread_x) ** 2 + (dy / spread_y) ** 2))
        heat[int(y), int(x)] = 1
        own = (heat > 0.25) & (heat > targets[0])
        for channel, value in enumerate((dx, dy, np.log(width), np.log(height)), start=1):
            np.copyto(targets[channel], value, where=own)
        np.copyto(targets[5], heat / heat[heat > 0.25].sum(), where=own)
        np.maximum(targets[0], heat, out=targets[0])
    for x, y, width, height in unsure:
        rows, columns = abs(centres - y) < height / 2 + 0.5, abs(centres - x) < width / 2 + 0.5
        targets[6][np.ix_(rows, columns)] = 0
    return targets


def centre_loss(output: Tensor, targets: Tensor) -> Tensor:
    """Return CenterNet's focal loss on the heat plus an L1 loss on the boxes, per object."""
    logit, heat = output[:, 0], targets[:, 0]
    chance, peak = logit.sigmoid(), heat == 1
    found = -logsigmoid(logit) * (1 - chance) ** 2 * peak
    empty = -logsigmoid(-logit) * chance**2 * (1 - heat) ** 4 * targets[:, 6]
    error = (output[:, 1:] - targets[:, 1:5]).abs()
    offset = (error[:, :2] / targets[:, 3:5].exp().clamp(min=2)).sum(1)
    box = (2 * offset + error[:, 2:].sum(1)) * targets[:, 5]
    return (found.sum() + empty.sum() + box.sum()) / peak.sum().clamp(min=1)
