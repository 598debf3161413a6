"""BSD's hoop detector: YOLOv3's three scales of anchors, on a light pretrained backbone."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from basketball_vision.networks.layers import backbone, convolution, upsample

STRIDES = (8, 16, 32)
ANCHORS_EACH = 3
_VALUES = 6


class AnchorNetwork(nn.Module):
    """Gives a box and a score for each of nine anchors in each cell of three grids."""

    anchors: Tensor

    def __init__(self, anchors: Sequence[Sequence[float]] = ()) -> None:
        """Take nine widths and heights in pixels, smallest first, unless weights will be loaded."""
        super().__init__()
        self.register_buffer("anchors", torch.tensor(anchors) if anchors else torch.ones(9, 2))
        self.stem, self.fine, self.middle, self.coarse = backbone(1, pretrained=False)
        self.necks = nn.ModuleList(convolution(inputs, 64) for inputs in (128, 160, 128))
        self.heads = nn.ModuleList(_head() for _ in STRIDES)

    def grids(self, pixels: Tensor) -> list[Tensor]:
        """Return each grid: batch x anchors x (x, y, w, h, confidence, class) x rows x columns."""
        fine = self.fine(self.stem(pixels))
        middle = self.middle(fine)
        coarse = self.necks[2](self.coarse(middle))
        middle = self.necks[1](torch.cat([middle, upsample(coarse)], 1))
        fine = self.necks[0](torch.cat([fine, upsample(middle)], 1))
        raw = (head(each) for head, each in zip(self.heads, (fine, middle, coarse), strict=True))
        return [torch.stack(each.split(_VALUES, 1), 1).float() for each in raw]

    def decode(self, grid: Tensor, scale: int) -> Tensor:
        """Return a grid's boxes as batch x anchors x (score, x, y, w, h) x rows x columns."""
        ones = torch.ones_like(grid[:, :, :1])
        corners = torch.cat([ones.cumsum(4), ones.cumsum(3)], 2) - 1
        centres = (grid[:, :, :2].sigmoid() + corners) * STRIDES[scale]
        anchors = self.anchors[ANCHORS_EACH * scale : ANCHORS_EACH * (scale + 1), :, None, None]
        score = grid[:, :, 4:5].sigmoid() * grid[:, :, 5:].sigmoid()
        return torch.cat([score, centres, grid[:, :, 2:4].clamp(max=4).exp() * anchors], 2)

    def forward(self, pixels: Tensor) -> Tensor:
        """Map a plane whose sides are multiples of 32 to batch x (score, x, y, w, h) x boxes."""
        decoded = (self.decode(grid, scale) for scale, grid in enumerate(self.grids(pixels)))
        return torch.cat([each.transpose(1, 2).flatten(2) for each in decoded], 2)


def _head() -> nn.Sequential:
    last = nn.Conv2d(64, ANCHORS_EACH * _VALUES, 1)
    last.bias = nn.Parameter(torch.tensor([0, 0, 0, 0, -7.0, 0] * ANCHORS_EACH))
    return nn.Sequential(convolution(64, 64), last)
