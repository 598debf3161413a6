"""The names that tie a picture to the video frame that it shows, through any labelling tool."""

import re
import unicodedata
from pathlib import Path

_NAME = re.compile(r"(.+)_frame_(\d{6,9})")


def frame_name(clip: str, index: int) -> str:
    """Return the file name for a frame of the clip with the stem `clip`."""
    return f"{clip}_frame_{index:06d}.jpg"


def frame_shown(picture: Path, clip: Path) -> int | None:
    """Return which frame of `clip` a picture is named after, if any."""
    name, stem = (unicodedata.normalize("NFC", path.stem) for path in (picture, clip))
    match = _NAME.fullmatch(name)
    return int(match[2]) if match and match[1] == stem else None
