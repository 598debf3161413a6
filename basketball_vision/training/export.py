"""Writing a trained network as a model folder."""

import json
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from basketball_vision.inference.model import FORMAT, load_network
from basketball_vision.settings import ModelSettings


def export(network: nn.Module, example: Tensor, kind: str, folder: Path) -> None:
    """Write `folder`, and check that ONNX Runtime gives what torch does on `example`."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "model.onnx"
    any_size = kind in ("ball_proposal", "hoop")
    axes = {0: "batch", 2: "height", 3: "width"} if any_size else {0: "batch"}
    torch.onnx.export(
        network.eval(),
        (example,),
        path,
        input_names=["input"],
        output_names=["output"],
        dynamic_axes={"input": axes},
        opset_version=13,  # Old enough for the ONNX Runtime that Humble's Python can install.
        dynamo=False,
    )
    onnx.checker.check_model(path)
    description = {"format": FORMAT, "kind": kind, "description": network.__doc__}
    (folder / "model.json").write_text(json.dumps(description, indent=2) + "\n")
    exported = load_network(kind, ModelSettings().updated({kind: str(folder)}))
    with torch.no_grad():
        np.testing.assert_allclose(exported(example.numpy()), network(example), 1e-3, 1e-2)
