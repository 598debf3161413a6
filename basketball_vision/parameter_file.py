"""Reading the nodes' parameter file without ROS."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import yaml

from basketball_vision.errors import InputError
from basketball_vision.media.locations import is_url, without_secrets
from basketball_vision.node_settings import NODES, NodeSettings, belongs_to, is_built_in
from basketball_vision.settings import Settings

_MARKER = ".ros__parameters."
_ANALYSING = "ball_node", "scoring_node", "player_node", "director_node", "highlight_node"


class _Loader(yaml.SafeLoader):
    """Reads 1e-2 as a number, as ROS does and YAML 1.1 does not."""


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), "-+.0123456789"
)


def load_settings(path: str | Path) -> Settings:
    """Return the settings that the nodes would take from a parameter file."""
    try:
        return _settings(_document(Path(path).read_bytes()) or {})
    except OSError as error:
        cause = str(error.strerror)
    except (InputError, OverflowError) as error:
        cause = " ".join(str(error).split())
    raise InputError(f"{path}: {without_secrets(cause) if is_url(cause) else cause}")


def _document(text: bytes) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        # Its own text quotes the line, which may hold a stream's password.
        line = f" in line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(", ".join(filter(None, [error.context, error.problem])) + line) from None
    except Exception as error:  # PyYAML passes on whatever a value's constructor raises.
        raise InputError(f"not valid YAML: {error}") from None


def _settings(document: Any) -> Settings:
    by_node: dict[str, dict[str, Any]] = {node: {} for node in _ANALYSING}
    owners: dict[str, str] = {}
    library = Settings().names()
    for key, value in _flattened(document, ""):
        where, marker, name = key.partition(_MARKER)
        if not marker:
            raise InputError(
                f"{key.strip('.') or 'its text'} is not under a node's ros__parameters"
            )
        pattern = re.split("[./]", where)[-1]
        owner = next((node for node in by_node if belongs_to(node, name)), None)
        if (
            owner
            and name in library
            and not any(fnmatchcase(n, pattern) and belongs_to(n, name) for n in NODES)
        ):
            raise InputError(f"{name} would be ignored, because {pattern} is not {owner}")
        for node, values in by_node.items():
            if fnmatchcase(node, pattern) and not is_built_in(name):
                if "*" not in where and owners.setdefault(node, where) != where:
                    raise InputError(f"it sets up more than one {node}; keep one camera's")
                values[name] = value
    merged: dict[str, Any] = {}
    setters: dict[str, str] = {}
    for node, values in by_node.items():
        NodeSettings().updated(values)
        for name, value in values.items():
            wanted = belongs_to(node, name) and name in library
            if wanted:
                first = setters.setdefault(name, node)
                if merged.setdefault(name, value) != value and name != "models.threads":
                    raise InputError(f"{first} and {node} have different values for {name}")
    return Settings().updated(merged)


def _flattened(tree: Any, path: str) -> Iterator[tuple[str, Any]]:
    if path.count(".") > 16:
        raise InputError("it is nested too deeply")
    if isinstance(tree, dict):
        for key, value in tree.items():
            yield from _flattened(value, f"{path}.{key}")
    elif tree is not None:
        yield path, tree
