"""Writing a trained network as a model folder."""

import io
import json
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor, nn

from basketball_vision.errors import InputError
from basketball_vision.inference.model import FORMAT
from basketball_vision.inference.onnx_runtime import Session
from basketball_vision.networks.catalogue import load_module, new_module
from basketball_vision.networks.packing import pack


def export_run(run: Path, folder: Path) -> float:
    """Export the weights that a training `run` has reached; see `export`."""
    best = run / "best.safetensors"
    weights = best if best.exists() else run / "checkpoint.safetensors"
    if not weights.exists():
        raise InputError(f"{run}: holds no checkpoint, so it is not a training run")
    with safe_open(run / "run.safetensors", "pt") as file:
        example, about = file.get_tensor("example"), json.loads(file.metadata()["about"])
    network, stored = new_module(about), load_file(weights)
    network.load_state_dict({name: stored[name] for name in network.state_dict()})
    return export(network, example, about, folder)


def export(network: nn.Module, example: Tensor, about: Mapping[str, Any], folder: Path) -> float:
    """Write `folder`, check it against torch on `example`, and return what packing changed.

    `about` has the model's `kind`, `architecture`, `options` and `storage` type.
    """
    any_size = example.ndim == 5 and about["kind"] != "ball_verifier"
    axes = {0: "batch", 2: "height", 3: "width"} if any_size else {0: "batch"}
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            (example,),
            buffer,  # type: ignore[arg-type,unused-ignore]
            input_names=["input"],
            output_names=["output"],
            dynamic_axes={"input": axes},
            opset_version=17,  # Old enough for the ONNX Runtime that Humble's Python can install.
            # The weights keep their names, so that torch can load them again. Back ends fold them.
            do_constant_folding=False,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    pack(model.graph, about["storage"])
    onnx.checker.check_model(model)
    description = {"format": FORMAT, "description": network.__doc__, **about}
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        draft = Path(name)
        onnx.save(model, draft / "model.onnx")
        (draft / "model.json").write_text(json.dumps(description, indent=2) + "\n")
        change = _check(network, example, draft, 0.1 if about["storage"] == "int8" else 0.002)
        for file in ("model.json", "model.onnx"):
            (draft / file).replace(folder / file)
    return change


def _check(network: nn.Module, example: Tensor, folder: Path, tolerance: float) -> float:
    exported = Session(folder / "model.onnx", 1).run(example.numpy())
    with torch.no_grad():
        rebuilt, trained = (each(example).numpy() for each in (load_module(folder), network))
    # By channel, so that an error in a score is not lost beside sizes in pixels.
    others = 0, *range(2, rebuilt.ndim)
    gap = (abs(exported - rebuilt).max(others) / abs(rebuilt).max(others).clip(1)).max()
    if not gap <= tolerance:
        raise InputError(f"no model was written: ONNX Runtime and torch differ by {gap:.1%}")
    return float(np.linalg.norm(exported - trained) / np.linalg.norm(trained))
