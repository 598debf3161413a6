"""Naming an input without giving away what its URL holds."""

import re
from pathlib import Path


def without_secrets(location: str) -> str:
    """Return a path as it is, and of a URL only the scheme and host."""
    scheme, separator, rest = location.partition("://")
    if not separator:
        return location
    authority = re.split("[/?#]", rest)[0]
    # With an @ further on, what looks like the host may be the start of a password.
    host = "..." if "@" in rest[len(authority) :] else authority.rpartition("@")[2]
    return f"{scheme}://{host}"


def input_stem(location: str) -> str:
    """Return a short name for an input's results."""
    path = Path(location).resolve()
    if path.name == "metadata.yaml":
        path = path.parent
    return "stream" if "://" in location else path.name if path.is_dir() else path.stem
