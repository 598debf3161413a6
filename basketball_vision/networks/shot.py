"""The shot outcome network."""

import torch
from torch import Tensor, nn

from basketball_vision.scoring.outcome import CHANNELS

_WIDTH = 48


class ShotNetwork(nn.Module):
    """Reads a ball's path past a hoop and the net's motion, and says made or missed."""

    def __init__(self) -> None:
        """Start from random weights."""
        super().__init__()
        layers: list[nn.Module] = []
        for inputs, stride, dilation in ((CHANNELS, 1, 1), (_WIDTH, 2, 1), (_WIDTH, 1, 2)):
            convolution = nn.Conv1d(inputs, _WIDTH, 5, stride, 2 * dilation, dilation, bias=False)
            layers += [convolution, nn.BatchNorm1d(_WIDTH), nn.ReLU(inplace=True)]
        self.features = nn.Sequential(*layers)
        self.head = nn.Sequential(
            nn.Dropout(0.2),
            nn.Linear(2 * _WIDTH, _WIDTH),
            nn.ReLU(inplace=True),
            nn.Linear(_WIDTH, 1),
        )

    def forward(self, steps: Tensor) -> Tensor:
        """Map batch x channels x steps to the logit of a made shot."""
        features = self.features(steps)
        return self.head(torch.cat([features.amax(2), features.mean(2)], 1))
