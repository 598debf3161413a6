"""Naming an input without giving away what its URL holds."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

# Also a URL that has lost a slash, as it does in a Path, or that was typed without its scheme.
_URL = re.compile(r"(.*?://|\w{2,}:/|(?=[^/:]+:.*@))(.*)", re.DOTALL)


def is_url(location: str | Path) -> bool:
    """Tell whether the user gave a URL. Nothing else may make us contact the network."""
    return "://" in os.fspath(location)


def without_secrets(location: str) -> str:
    """Return a path as it is, and of a URL only the scheme and host."""
    url = _URL.fullmatch(location)
    if not url or os.path.lexists(location):
        return location
    scheme, rest = url.groups()
    authority = re.split("[/?#]", rest)[0]
    # With an @ further on, what looks like the host may be the start of a password.
    host = "..." if "@" in rest[len(authority) :] else authority.rpartition("@")[2]
    return scheme + re.split("[;&]", host)[0]


def redacted(text: str, locations: Iterable[str]) -> str:
    """Return a message in which these locations, however it quotes them, are without secrets."""
    for location in sorted(locations, key=len, reverse=True):
        if (safe := without_secrets(location)) != location:
            for form in (location, str(Path(location))):
                text = text.replace(form, safe).replace(repr(form)[1:-1], safe)
    return text


def input_stem(location: str) -> str:
    """Return a short name for an input's results."""
    if is_url(location):
        return "stream"
    path = Path(os.path.normpath(Path(location).absolute()))  # A link keeps its own name.
    if path.name == "metadata.yaml":
        path = path.parent
    return path.name if path.is_dir() else path.stem
