"""Training BallSeg's network: the mean cross-entropy of each pixel against the ball's mask."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, interpolate

from basketball_vision.networks.icnet import SegmentationNetwork
from basketball_vision.training.crops import Cropper, Subject
from basketball_vision.training.loop import half_precision
from basketball_vision.training.views import NOTHING, OBJECT, Deck, Views, pixel_centres

CROP = (1024, 512)
PUBLISHED_BALL = Subject((15, 45), tilt=0.0, moves=True)
ANY_BALL = Subject((10, 56), tilt=0.15, moves=True)
"""Wider than the paper's range, because our courts are not all filmed from one distance."""


class SegmentationLesson:
    """The paper's crops: large, mirrored, and each holding a ball of 15 to 45 px."""

    def __init__(self, deck: Deck, batch: int) -> None:
        """Show `batch` crops at a time."""
        self._deck, self._batch = deck, batch
        self._crop = Cropper(deck, PUBLISHED_BALL)

    def example(self) -> Tensor:
        """Return a small batch of input."""
        return self._crop(self._deck.objects(2), (160, 160))[0]

    def loss(self, network: SegmentationNetwork) -> Tensor:
        """Return the network's loss on a new batch."""
        return mask_objective(network, *self._crop(self._deck.objects(self._batch), CROP))[0]


def mask_objective(
    network: SegmentationNetwork, pixels: Tensor, views: Views
) -> tuple[Tensor, Tensor]:
    """Return the loss and the false picks. A ball's mask is the ellipse in its box."""
    with half_precision(pixels):
        logits = network.logits(pixels)
    odds = (logits[:, 1:] - logits[:, :1]).float()
    odds = interpolate(odds, views.now.shape[2:], mode="bilinear")
    centres = pixel_centres(odds)
    ball, near = torch.zeros(2, *odds.shape, dtype=torch.bool, device=odds.device)
    for marks in views.marks[:, (views.marks[..., 4] > NOTHING).any(0)].unbind(1):
        x, y, width, height, kind = marks[..., None, None, None].unbind(1)
        across = ((centres[:, :1, :1] - x) / width.clamp(min=1)) ** 2
        reach = across + ((centres[:, 1:, :, :1] - y) / height.clamp(min=1)) ** 2
        ball |= (reach < 0.25) & (kind == OBJECT)
        near |= (reach < 0.25 + 0.25 * (kind != OBJECT)) & (kind > NOTHING)
    loss = binary_cross_entropy_with_logits(odds, ball.float(), (ball | ~near).float())
    with torch.no_grad():
        gap = torch.nn.functional.max_pool2d(near[..., ::4, ::4].float(), 7, 1, 3)
        clear = (1 - gap) * views.inside[..., ::4, ::4]
        heat, cell = (odds[..., ::4, ::4].sigmoid() * clear).flatten(1).max(1)
        points = centres[0, :, ::4, ::4].flatten(1).T[cell]
        widths = torch.full_like(heat, ANY_BALL.usual_width)
    return loss, torch.cat([points, widths[:, None], heat[:, None]], 1)[:, None]
