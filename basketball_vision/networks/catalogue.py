"""Rebuilding a network in torch from its model folder."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import nn

from basketball_vision.errors import InputError
from basketball_vision.networks.anchors import AnchorNetwork
from basketball_vision.networks.ball import ProposalNetwork, TeacherNetwork, VerifierNetwork
from basketball_vision.networks.boxes import BoxNetwork
from basketball_vision.networks.icnet import SegmentationNetwork
from basketball_vision.networks.packing import unpack
from basketball_vision.networks.shot import ShotNetwork

ARCHITECTURES: dict[str, Any] = {
    "proposal": ProposalNetwork,
    "verifier": VerifierNetwork,
    "teacher": TeacherNetwork,
    "boxes": BoxNetwork,
    "shot": ShotNetwork,
    "icnet": SegmentationNetwork,
    "anchors": AnchorNetwork,
}
"""Model folders store these names. A network whose layers change needs a new one."""


def read_description(folder: Path) -> dict[str, Any]:
    """Return the model.json of a folder whose network torch can rebuild."""
    try:
        description: dict[str, Any] = json.loads((folder / "model.json").read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{folder} is not a model folder: {error}") from error
    if description.get("architecture") not in ARCHITECTURES:
        raise InputError(f"{folder}: its model.json names no architecture that torch can rebuild")
    return description


def input_shape(folder: Path) -> tuple[int, ...]:
    """Return the shape that a model takes, with 0 for each side that may vary."""
    taken = onnx.load(folder / "model.onnx").graph.input[0]
    return tuple(side.dim_value for side in taken.type.tensor_type.shape.dim)


def new_module(description: Mapping[str, Any]) -> nn.Module:
    """Return the untrained network that a model.json describes."""
    network: nn.Module = ARCHITECTURES[description["architecture"]](
        **description.get("options", {})
    )
    return network


def load_module(folder: Path) -> nn.Module:
    """Return the network of a model folder, ready to run."""
    network = new_module(read_description(folder))
    stored = unpack(onnx.load(folder / "model.onnx").graph)
    for name, weight in network.state_dict().items():
        if weight.is_floating_point():
            weight.copy_(torch.tensor(stored[name]))
    return network.eval()
