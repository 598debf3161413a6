"""Targets and loss for a centre map: heat, offset and size in each 8x8 cell."""

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, max_pool2d

from basketball_vision.inference.centre_map import STRIDE
from basketball_vision.training.loop import forward
from basketball_vision.training.views import NOTHING, OBJECT, Views, pixel_centres


def centre_objective(
    widths: tuple[float, float], network: nn.Module, pixels: Tensor, views: Views
) -> tuple[Tensor, Tensor]:
    """Return the loss and the false picks of a network that must find objects of `widths`."""
    output = forward(network, pixels)
    with torch.no_grad():
        targets = centre_targets(views.marks, output, widths)
        # A sure pick in a still is mostly an object that nobody marked.
        targets[:, 6] *= ~(views.is_still.view(-1, 1, 1) & (output[:, 0] > 0.6))
        picks = false_peaks(output, targets, views.inside, 1)
    return centre_loss(output, targets), picks


def centre_targets(marks: Tensor, output: Tensor, widths: tuple[float, float]) -> Tensor:
    """Return heat, dx, dy, log width, log height, box weight and background weight per cell.

    An object whose width is outside `widths`, or whose centre is outside the view, counts
    neither as an object nor as background.
    """
    rows, columns = output.shape[-2:]
    centres = pixel_centres(output)
    x, y, width, height = (marks[..., :4, None, None] / STRIDE).unbind(2)
    kind = marks[..., 4, None, None]
    fits = (width * STRIDE >= widths[0]) & (width * STRIDE <= widths[1])
    counts = (kind == OBJECT) & fits & (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
    dx, dy = x - centres[:, :1, :1], y - centres[:, 1:, :, :1]
    across, down = (
        (-0.5 * (offset / (side / 6).clamp(min=0.55)) ** 2).exp()
        for offset, side in ((dx, width), (dy, height))
    )
    middle = (dx >= -0.5) & (dx < 0.5) & (dy >= -0.5) & (dy < 0.5)
    each = torch.where(middle, 1, across * down * 0.999) * counts
    heat, owner = each.max(1, keepdim=True)
    total = (each * (each > 0.25)).sum((2, 3), keepdim=True).clamp(min=1)
    *box, total = (
        values.expand_as(each).gather(1, owner)
        for values in (dx, dy, width.clamp(min=0.1).log(), height.clamp(min=0.1).log(), total)
    )
    covered = (dx.abs() < width / 2 + 0.5) & (dy.abs() < height / 2 + 0.5)
    background = ~(covered & ~counts & (kind > NOTHING)).any(1, keepdim=True)
    return torch.cat([heat, *box, heat * (heat > 0.25) / total, background], 1)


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


def false_peaks(output: Tensor, targets: Tensor, inside: Tensor, count: int) -> Tensor:
    """Return batch x `count` x (x, y, width, heat): the hottest places that hold no object."""
    heat = output[:, :1].sigmoid()
    middles = inside[..., STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE]
    clear = (targets[:, :1] < 0.02) * targets[:, 6:] * middles
    best, cells = (heat * clear * (heat == max_pool2d(heat, 3, 1, 1))).flatten(1).topk(count)
    found = torch.cat(
        [output[:, 1:3] + pixel_centres(output), output[:, 3:4].clamp(-1, 4).exp()], 1
    )
    places = found.flatten(2).gather(2, cells[:, None].expand(-1, 3, -1)) * STRIDE
    return torch.cat([places.mT, best[..., None]], 2)
