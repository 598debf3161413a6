"""The two ball networks. Both read BallSeg's input: a frame and its difference to the last."""

from torch import Tensor, nn

from basketball_vision.networks.layers import (
    PixelStem,
    backbone,
    centre_head,
    convolution,
    projection,
    upsample,
)


class ProposalNetwork(nn.Module):
    """A small fully convolutional network that gives the ball heatmap at stride 8."""

    def __init__(self) -> None:
        """Start from random weights."""
        super().__init__()
        self.fine = nn.Sequential(
            PixelStem(2, 16, kernel=4, stride=4, padding=0),
            nn.BatchNorm2d(16),
            nn.ReLU(inplace=True),
            convolution(16, 32, stride=2),
        )
        self.context = nn.Sequential(
            convolution(32, 48, stride=2),
            convolution(48, 48),
            convolution(48, 48, dilation=2),
            projection(48, 32),
        )
        self.merge = convolution(32, 32)
        self.head = centre_head(32)

    def forward(self, pixels: Tensor) -> Tensor:
        """Map two planes, whose sides are multiples of 16, to a centre map."""
        fine = self.fine(pixels)
        return self.head(self.merge(fine + upsample(self.context(fine))))


class VerifierNetwork(nn.Module):
    """A pretrained backbone that takes a close look at one proposal."""

    def __init__(self, pretrained: bool = False) -> None:
        """Start from ImageNet weights if `pretrained`."""
        super().__init__()
        self.features = nn.Sequential(*backbone(2, pretrained)[:3])
        self.head = nn.Sequential(
            nn.Flatten(), nn.Linear(96 * 4 * 4, 96), nn.ReLU(inplace=True), nn.Linear(96, 4)
        )

    def forward(self, pixels: Tensor) -> Tensor:
        """Map 64x64 patches to a logit, dx and dy in diameters, and the log of the size ratio."""
        return self.head(self.features(pixels))
