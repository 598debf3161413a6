"""Names for output that never replace earlier output."""

from itertools import count
from pathlib import Path


def free_path(folder: Path, stem: str, suffix: str = "") -> Path:
    """Return `stem` in `folder`, or `stem-2`, `stem-3` and so on if that is taken."""
    names = (f"{stem}{suffix}" if n == 1 else f"{stem}-{n}{suffix}" for n in count(1))
    return next(folder / name for name in names if not (folder / name).exists())
