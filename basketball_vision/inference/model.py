"""A model is a folder: `model.onnx`, and `model.json`, which says what it is."""

import json
from collections.abc import Callable
from pathlib import Path

import onnxruntime

from basketball_vision.errors import InputError
from basketball_vision.frame import Array
from basketball_vision.settings import ModelSettings

FORMAT = 1
SHIPPED = Path(__file__).parent.parent / "models"

Network = Callable[[Array], Array]
"""A batch in, a batch out: all that the library asks of a back end."""


def load_network(kind: str, settings: ModelSettings) -> Network:
    """Load the model that `settings` names for `kind`, to run on ONNX Runtime."""
    folder = Path(getattr(settings, kind) or SHIPPED / kind).expanduser()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = settings.threads
    # Spinning threads would take the cores that the other nodes need.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 4
    try:
        description = json.loads((folder / "model.json").read_bytes())
        found = description["kind"], description["format"]
        session = onnxruntime.InferenceSession(
            (folder / "model.onnx").read_bytes(), options, providers=["CPUExecutionProvider"]
        )
    except Exception as error:  # ONNX Runtime's errors share no narrower base class.
        raise InputError(f"models.{kind}: {folder} is not a model folder: {error}") from error
    if found != (kind, FORMAT):
        raise InputError(
            f"models.{kind}: {folder} holds a {found[0]} model of format {found[1]},"
            f" not a {kind} model of format {FORMAT}"
        )
    name = session.get_inputs()[0].name

    def network(batch: Array) -> Array:
        output: Array = session.run(None, {name: batch})[0]
        return output

    return network
