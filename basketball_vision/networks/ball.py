"""The ball networks. All read BallSeg's input: a frame and its difference to the last."""

from typing import Any

import timm
import torch
from torch import Tensor, nn

from basketball_vision.networks.layers import (
    PixelStem,
    backbone,
    centre_head,
    convolution,
    planar,
    projection,
    upsample,
)

TEACHER_BACKBONE = "convnext_tiny.fb_in22k"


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
        self.to_middle = convolution(32, 48, stride=2)
        self.middle = convolution(48, 48)
        self.coarse = nn.Sequential(
            convolution(48, 96, stride=2), convolution(96, 96), projection(96, 48)
        )
        self.merge_middle = nn.Sequential(convolution(48, 48), projection(48, 32))
        self.merge_fine = convolution(32, 32)
        self.head = centre_head(32)

    def forward(self, pixels: Tensor) -> Tensor:
        """Map two planes, whose sides are multiples of 32, to a centre map."""
        fine = self.fine(pixels)
        middle = self.middle(self.to_middle(fine))
        merged = self.merge_middle(middle + upsample(self.coarse(middle)))
        return self.head(self.merge_fine(fine + upsample(merged)))


class VerifierNetwork(nn.Module):
    """A light pretrained backbone that takes a close look at one proposal."""

    def __init__(self, pretrained: bool = False) -> None:
        """Start from ImageNet weights if `pretrained`."""
        super().__init__()
        self.features = nn.Sequential(*backbone(2, pretrained)[:3])
        self.head = nn.Sequential(
            nn.Flatten(), nn.Linear(96 * 4 * 4, 96), nn.ReLU(inplace=True), nn.Linear(96, 4)
        )

    def forward(self, pixels: Tensor) -> Tensor:
        """Map 64 px patches to a logit, dx and dy in diameters, and the log of the size ratio."""
        return self.head(self.features(pixels))


class TeacherNetwork(nn.Module):
    """A large, slow verifier. It labels video, and gives second opinions at run time."""

    def __init__(self, pretrained: bool = False) -> None:
        """Start from ImageNet-22k weights if `pretrained`."""
        super().__init__()
        model: Any = timm.create_model(TEACHER_BACKBONE, pretrained=pretrained, drop_path_rate=0.15)
        stem = nn.Conv2d(6, 96, 4, 4)
        with torch.no_grad():
            stem.weight.zero_()
            stem.weight[:, :3] = model.stem[0].weight.flip(1)
        stem.bias = model.stem[0].bias
        self.features = nn.Sequential(stem, model.stem[1], *model.stages[:3])
        self.norm = nn.LayerNorm(384)
        self.summary = nn.Linear(4 * 384, 256)
        self.head = nn.Sequential(nn.ReLU(), nn.Linear(256, 4))

    def forward(self, pixels: Tensor) -> Tensor:
        """Map patches whose side is a multiple of 24 px to what a `VerifierNetwork` gives."""
        cells = int(pixels.shape[2]) // 12
        enlarged = nn.functional.interpolate(planar(pixels), 16 * cells, mode="bilinear")
        central = slice(cells // 2 - 1, cells // 2 + 1)
        middle = self.features((enlarged - 114) / 58)[:, :, central, central]
        return self.head(self.summary(self.norm(middle.permute(0, 2, 3, 1)).flatten(1)))
