"""Training BSD's hoop detector: k-means anchors and the four-part loss."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, one_hot

from basketball_vision.networks.anchors import ANCHORS_EACH, STRIDES, AnchorNetwork
from basketball_vision.training.camera_faults import as_pixels, degrade
from basketball_vision.training.dice import Dice, draw
from basketball_vision.training.loop import half_precision
from basketball_vision.training.views import NOTHING, OBJECT, Deck, Views, filled

SIDE = 544
_COORDINATE_WEIGHT = 5.0
_NO_HOOP_WEIGHT = 0.5


def cluster_anchors(deck: Deck) -> list[list[float]]:
    """Return the nine k-means centres of the boxes' sizes at 544 px, by IoU, smallest first."""
    pictures = deck.pictures[deck.object_places[:, 0].long()]
    sizes = deck.object_boxes[:, 2:] * SIDE / deck.atlas.sizes[pictures].amax(1, keepdim=True)
    count = ANCHORS_EACH * len(STRIDES)
    centres = sizes.quantile(torch.linspace(0.05, 0.95, count, device=deck.device), 0)
    for _ in range(50):
        members = one_hot(_shape_overlap(sizes[:, None], centres).argmax(1), count).float()
        centres = (members.T @ sizes + 1e-3 * centres) / (members.sum(0)[:, None] + 1e-3)
    return sorted(centres.tolist(), key=lambda size: size[0] * size[1])


class AnchorLesson:
    """Whole pictures, about 544 px on their long side."""

    def __init__(self, deck: Deck, batch: int) -> None:
        """Show `batch` pictures at a time."""
        self._deck, self._batch = deck, batch

    def example(self) -> Tensor:
        """Return a small batch of input."""
        return self._pictures(2)[0]

    def loss(self, network: AnchorNetwork) -> Tensor:
        """Return the network's loss on a new batch."""
        return anchor_objective(network, *self._pictures(self._batch))[0]

    def _pictures(self, count: int) -> tuple[Tensor, Views]:
        deck, dice = self._deck, Dice(count, self._deck.device)
        scenes = draw(deck.chances, count)
        sizes = deck.atlas.sizes[deck.pictures[scenes]]
        places = torch.cat([scenes[:, None], sizes / 2, sizes.amax(1, keepdim=True)], 1)
        widths, at = SIDE * dice.log_uniform(0.5, 1.4, ()), SIDE * dice.uniform(0.3, 0.7, (2,))
        views = filled(deck.look(places, widths, at, (SIDE, SIDE), tilt=0.03, motion=False))
        return as_pixels(degrade(views.now[:, None])), views


def anchor_objective(network: AnchorNetwork, pixels: Tensor, views: Views) -> tuple[Tensor, Tensor]:
    """Return the class, centre, size and confidence losses for each picture, and the false picks.

    As in YOLOv3, the anchor of the nearest shape answers for a hoop, and any other box that
    overlaps one by more than half is left alone.
    """
    with half_precision(pixels):
        grids = network.grids(pixels)
    marks, side = views.marks, pixels.shape[2]
    centres, sizes = marks[..., :2], marks[..., 2:4].clamp(min=1)
    counts = (marks[..., 4] == OBJECT) & ((centres >= 0) & (centres < side)).all(2)
    best = _shape_overlap(sizes[:, :, None], network.anchors).argmax(2)
    pictures = torch.arange(len(marks), device=marks.device)[:, None].expand_as(best)
    small_box_factor = 2 - (sizes.prod(2) / SIDE**2).clamp(max=1)
    total, wrong = marks.new_zeros(()), []
    for scale, (grid, stride) in enumerate(zip(grids, STRIDES, strict=True)):
        own = counts & (best // ANCHORS_EACH == scale)
        cells = (centres / stride).long().clamp(0, side // stride - 1)
        where = pictures, best % ANCHORS_EACH, cells[..., 1], cells[..., 0]
        chosen = grid.permute(0, 1, 3, 4, 2)[where]
        centre = (chosen[..., :2].sigmoid() - (centres / stride - cells)).square().sum(2)
        size = (chosen[..., 2:4] - (sizes / network.anchors[best]).log()).square().sum(2)
        confidence_and_class = nn.functional.softplus(-chosen[..., 4:]).sum(2)
        box = _COORDINATE_WEIGHT * (centre + small_box_factor * size)
        with torch.no_grad():
            boxes = network.decode(grid, scale)
            near = _overlaps_a_mark(boxes, marks).float()
            empty = (1 - near.index_put(where, own.float(), accumulate=True)).clamp(min=0)
            boxes[:, :, 0] *= empty * views.inside[..., ::stride, ::stride]
            wrong.append(boxes.transpose(1, 2).flatten(2))
        nothing = torch.zeros_like(empty)
        no_hoop = binary_cross_entropy_with_logits(grid[:, :, 4], nothing, empty, reduction="sum")
        total = total + ((box + confidence_and_class) * own).sum() + _NO_HOOP_WEIGHT * no_hoop
    every = torch.cat(wrong, 2).mT
    worst = every.take_along_dim(every[..., :1].argmax(1, keepdim=True), 1)
    return total / len(marks), worst[..., [1, 2, 3, 0]]


def _shape_overlap(one: Tensor, other: Tensor) -> Tensor:
    shared = one.minimum(other).prod(-1)
    return shared / (one.prod(-1) + other.prod(-1) - shared)


def _overlaps_a_mark(decoded: Tensor, marks: Tensor) -> Tensor:
    marks = marks[:, (marks[..., 4] > NOTHING).any(0)]
    found, marked = decoded.permute(0, 1, 3, 4, 2)[..., None, 1:], marks[:, None, None, None]
    reach = (found[..., 2:] + marked[..., 2:4]) / 2 - (found[..., :2] - marked[..., :2]).abs()
    shared = reach.minimum(found[..., 2:]).minimum(marked[..., 2:4]).clamp(min=0).prod(-1)
    union = found[..., 2:].prod(-1) + marked[..., 2:4].prod(-1) - shared
    return ((shared > union / 2) & (marked[..., 4] > NOTHING)).any(-1)
