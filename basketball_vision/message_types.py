"""Our message types, read from their .msg files without ROS."""

import functools
from pathlib import Path
from typing import Any

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from basketball_vision.errors import InputError

_PACKAGE = Path(__file__).parent
_PLACES = (
    _PACKAGE / "definitions",  # In a wheel.
    _PACKAGE.parent / "msg",  # In a clone.
    *(prefix / "share/basketball_vision/msg" for prefix in _PACKAGE.parents),  # From colcon.
)


@functools.cache
def message_types() -> Typestore:
    """Return the standard messages and ours, as rosbags reads and writes them."""
    files = next(filter(None, (sorted(place.glob("*.msg")) for place in _PLACES)), None)
    if not files:
        raise InputError(f"the installation at {_PACKAGE} lacks its .msg files")
    store = get_typestore(Stores.ROS2_JAZZY)
    types: dict[str, Any] = {}
    for file in files:
        types |= get_types_from_msg(file.read_text("utf-8"), f"basketball_vision/msg/{file.stem}")
    store.register(types)
    return store
