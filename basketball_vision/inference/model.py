"""A model is a folder: `model.onnx`, and `model.json`, which says what it is."""

import functools
import json
from pathlib import Path

from basketball_vision.errors import InputError
from basketball_vision.inference.backends import open_network
from basketball_vision.inference.network import Network
from basketball_vision.settings import ModelSettings

FORMAT = 1
SHIPPED = Path(__file__).parent.parent / "models"

_KINDS = {
    "ball_teacher": "ball_verifier",
    "ballseg": "ball_segmentation",
    "ballseg_rgb": "ball_segmentation",
    "bsd_hoop": "hoop_anchors",
}
"""The kind of model that fills a role, where that is not the role's own name."""


def load_network(role: str, settings: ModelSettings) -> Network:
    """Load the model that `settings` names for `role`. Those who ask for the same one share it."""
    folder = Path(getattr(settings, role) or SHIPPED / role).expanduser()
    wanted = _KINDS.get(role, role)
    try:
        description = json.loads((folder / "model.json").read_bytes())
        kind, version = description["kind"], description["format"]
        integers = description.get("storage") == "int8"
        changed = (folder / "model.onnx").stat().st_mtime_ns
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"models.{role}: {folder} is not a model folder: {error}") from error
    if (kind, version) != (wanted, FORMAT):
        raise InputError(
            f"models.{role}: {folder} holds a {kind} model of format {version},"
            f" not a {wanted} model of format {FORMAT}"
        )
    try:
        network = _shared(folder.absolute(), changed, settings.backend, settings.threads, integers)
    except InputError as error:
        raise InputError(f"models.{role}: {error}") from error
    network.segments = kind == "ball_segmentation"
    return network


@functools.lru_cache(maxsize=8)
def _shared(folder: Path, _changed: int, backend: str, threads: int, integers: bool) -> Network:
    return open_network(folder, backend, threads, integers)
