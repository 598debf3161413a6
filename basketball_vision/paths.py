"""Output that never replaces earlier output, and is never left half written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path


def free_path(folder: Path, stem: str, suffix: str = "") -> Path:
    """Return `stem` in `folder`, or `stem-2`, `stem-3` and so on if that is taken."""
    names = (f"{stem}{suffix}" if n == 1 else f"{stem}-{n}{suffix}" for n in count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))


def new_folder(parent: Path, stem: str) -> Path:
    """Create a folder with a free name, even while another run does the same."""
    parent.mkdir(parents=True, exist_ok=True)
    while True:
        with suppress(FileExistsError):
            (folder := free_path(parent, stem)).mkdir()
            return folder


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a file to write, which becomes `path` in one step or not at all."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, text: str) -> None:
    """Write a file in one step, so that a kill or a full disk leaves what was there before."""
    with replacing(path) as partial:
        # A file name that is no valid UTF-8 may be part of the text.
        partial.write_text(text, "utf-8", "replace")


def write_page(folder: Path, stem: str, html: str) -> Path:
    """Write a page under a free name in `folder`, and return its path."""
    folder.mkdir(parents=True, exist_ok=True)
    page = free_path(folder, stem, ".html")
    write_whole(page, html)
    return page
