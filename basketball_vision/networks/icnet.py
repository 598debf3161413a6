"""BallSeg's network: ICNet with its branches at 1, 1 and 1/2 of the input's size."""

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, interpolate

from basketball_vision.networks.layers import convolution, planar, projection


class _Bottleneck(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> None:
        super().__init__()
        narrow = outputs // 4
        self.path = nn.Sequential(
            projection(inputs, narrow),
            nn.ReLU(inplace=True),
            convolution(narrow, narrow, stride, dilation),
            projection(narrow, outputs),
        )
        changes = inputs != outputs or stride > 1
        self.shortcut = projection(inputs, outputs, stride) if changes else nn.Identity()

    def forward(self, features: Tensor) -> Tensor:
        return (self.path(features) + self.shortcut(features)).relu()


def _stage(inputs: int, outputs: int, blocks: int, dilation: int = 1) -> list[nn.Module]:
    return [
        _Bottleneck(outputs if block else inputs, outputs, 1, dilation) for block in range(blocks)
    ]


class _Fusion(nn.Module):
    """ICNet's cascade feature fusion: a dilated view of the coarser branch, added to the finer."""

    def __init__(self, coarser: int, finer: int, outputs: int) -> None:
        super().__init__()
        self.coarser = convolution(coarser, outputs, dilation=2)[:2]
        self.finer = projection(finer, outputs)

    def forward(self, coarser: Tensor, finer: Tensor) -> Tensor:
        return (self.coarser(coarser) + self.finer(finer)).relu()


def _scaled(features: Tensor, factor: float) -> Tensor:
    return interpolate(features, scale_factor=factor, mode="bilinear")


class SegmentationNetwork(nn.Module):
    """BallSeg's ICNet, which marks the ball's pixels."""

    def __init__(self, width: int = 32, difference: bool = True) -> None:
        """ICNet's first layer is 32 wide, and the rest follow. No `difference` means 3 channels."""
        super().__init__()
        self._channels = channels = 6 if difference else 3
        self.fine = nn.Sequential(
            convolution(channels, width, 2),
            convolution(width, width, 2),
            convolution(width, 2 * width, 2),
        )
        self.middle = nn.Sequential(
            convolution(channels, width, 2),
            convolution(width, width),
            convolution(width, 2 * width),
            nn.MaxPool2d(3, 2, 1),
            *_stage(2 * width, 4 * width, 3),
            _Bottleneck(4 * width, 8 * width, stride=2),
        )
        self.coarse = nn.Sequential(
            *_stage(8 * width, 8 * width, 3),
            *_stage(8 * width, 16 * width, 6, dilation=2),
            *_stage(16 * width, 32 * width, 3, dilation=4),
        )
        self.reduce = nn.Sequential(projection(32 * width, 8 * width), nn.ReLU(inplace=True))
        self.fuse_middle = _Fusion(8 * width, 8 * width, 4 * width)
        self.fuse_fine = _Fusion(4 * width, 2 * width, 4 * width)
        self.classify = nn.Conv2d(4 * width, 2, 1)
        self.classify.bias = nn.Parameter(torch.tensor([3.0, -3.0]))

    def logits(self, pixels: Tensor) -> Tensor:
        """Return background and ball logits at a quarter of the input's size."""
        image = (planar(pixels)[:, : self._channels] - 114) / 58
        middle = self.middle(image)
        coarse = self.coarse(_scaled(middle, 0.5))
        # Windows of a fixed size, where ICNet has a fixed number of bins, suit any input size.
        pyramid = [_window_means(coarse, side) for side in (5, 11, 17)]
        pooled = sum(pyramid, coarse + coarse.mean((2, 3), keepdim=True))
        fused = self.fuse_middle(_scaled(self.reduce(pooled), 2.0), middle)
        return _scaled(self.classify(self.fuse_fine(fused, self.fine(image))), 2.0)

    def forward(self, pixels: Tensor) -> Tensor:
        """Map two planes, whose sides are multiples of 16, to the softmax heat of the ball."""
        return self.logits(pixels).softmax(1)[:, 1:]


def _window_means(features: Tensor, side: int) -> Tensor:
    across = avg_pool2d(features, (1, side), 1, (0, side // 2), count_include_pad=False)
    return avg_pool2d(across, (side, 1), 1, (side // 2, 0), count_include_pad=False)
