"""Layers that the networks share."""

from typing import Any

import timm
import torch
from torch import Tensor, nn

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"


def convolution(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    """Return a 3x3 convolution with batch normalisation and ReLU."""
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def projection(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    """Return a 1x1 convolution with batch normalisation."""
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs))


def centre_head(inputs: int) -> nn.Conv2d:
    """Return the layer that gives each cell a heat logit, dx, dy, log width and log height."""
    head = nn.Conv2d(inputs, 5, 1)
    nn.init.normal_(head.weight, std=0.01)
    head.bias = nn.Parameter(torch.tensor([-4.5, 0.0, 0.0, 1.0, 1.0]))
    return head


def upsample(features: Tensor) -> Tensor:
    """Double the height and width."""
    return nn.functional.interpolate(features, scale_factor=2.0)


def planar(pixels: Tensor) -> Tensor:
    """Turn batch x planes x height x width x BGR into batch x channels x height x width floats."""
    return pixels.float().permute(0, 2, 3, 1, 4).flatten(3).permute(0, 3, 1, 2)


class PixelStem(nn.Module):
    """A first convolution on raw pixels: batch x planes x height x width x BGR, uint8.

    Exported, it reads each row's interleaved colours with a kernel three times as wide. That
    saves transposing and normalising the image, which would cost as much as the network.
    """

    def __init__(self, planes: int, outputs: int, kernel: int, stride: int, padding: int) -> None:
        """Take `planes` images: the frame, and perhaps its difference to the previous one."""
        super().__init__()
        self.stride, self.padding = stride, padding
        self.weight = nn.Parameter(torch.randn(outputs, planes, 3, kernel, kernel) * 0.05)

    def forward(self, pixels: Tensor) -> Tensor:
        """Return batch x outputs x height x width features."""
        weight, stride, padding = self.weight / 64, self.stride, self.padding
        if not torch.onnx.is_in_onnx_export():
            return nn.functional.conv2d(planar(pixels), weight.flatten(1, 2), None, stride, padding)
        wide = weight.permute(0, 1, 3, 4, 2).flatten(3)
        rows = pixels.float().flatten(3)  # TensorRT can do nothing with uint8 but cast it.
        return nn.functional.conv2d(rows, wide, None, (stride, 3 * stride), (padding, 3 * padding))


def backbone(planes: int, pretrained: bool) -> list[nn.Module]:
    """Return MobileNetV4's stages, which end at strides 4, 8, 16 and 32, reading raw pixels."""
    model: Any = timm.create_model(BACKBONE, pretrained=pretrained)
    stem = PixelStem(planes, 32, kernel=3, stride=2, padding=1)
    mean, spread = (
        255 * torch.tensor(model.pretrained_cfg[key]).view(1, 3, 1, 1) for key in ("mean", "std")
    )
    with torch.no_grad():
        weight = model.conv_stem.weight / spread
        stem.weight.zero_()
        stem.weight[:, 0] = 64 * weight.flip(1)
        model.bn1.running_mean += (weight * mean).sum((1, 2, 3))
    return [nn.Sequential(stem, model.bn1, model.blocks[0]), *model.blocks[1:4]]
