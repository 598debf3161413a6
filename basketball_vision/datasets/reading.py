"""What all readers share: errors that name the file, and numbers that can be trusted."""

import json
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from basketball_vision.errors import InputError
from basketball_vision.results import Box

_MALFORMED = (
    *(ArithmeticError, AttributeError, LookupError, RecursionError),
    *(SyntaxError, TypeError, ValueError, yaml.YAMLError),
)
_LARGEST = 1e9


@contextmanager
def reading(place: Path | str) -> Iterator[None]:
    """Turn whatever goes wrong with a file, or with a line of it, into one line that names it."""
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{place}: {error.strerror or error}") from error
    except KeyError as error:
        raise InputError(f"{place}: an entry has no {error}") from error
    except _MALFORMED as error:
        raise InputError(f"{place}: unusable labels: {' '.join(str(error).split())}") from error


@contextmanager
def reading_json(path: Path) -> Iterator[Any]:
    """Give the content of a JSON file, and blame that file for what is wrong with it."""
    with reading(path):
        yield json.loads(path.read_bytes())


def lines_of(path: Path) -> list[str]:
    """Return the lines of a text file, stripped."""
    with reading(path):
        return [line.strip() for line in path.read_text("utf-8-sig").splitlines()]


def files_like(folder: Path, *patterns: str) -> list[Path]:
    """Return the files anywhere under `folder` that match a pattern and are not hidden."""
    found = {path for pattern in patterns for path in folder.rglob(pattern)}
    # Jupyter keeps copies of the files that it has opened in a hidden folder.
    shown = (p for p in found if not any(n.startswith(".") for n in p.relative_to(folder).parts))
    return sorted(filter(Path.is_file, shown))


def numbers(values: Iterable[Any]) -> list[float]:
    """Return `values` as floats, and refuse what no picture could hold."""
    result = [float(value) for value in values]
    if wrong := [value for value in result if math.isnan(value) or abs(value) > _LARGEST]:
        raise ValueError(f"{wrong[0]} is no coordinate")
    return result


def corners(values: Iterable[Any]) -> Box:
    """Return left, top, right and bottom as a box."""
    box = numbers(values)
    if len(box) != 4:
        raise ValueError(f"a box has 4 numbers, not {box}")
    if box[2] < box[0] or box[3] < box[1]:
        raise ValueError(f"the box with the corners {box} has a negative size")
    return box[0], box[1], box[2], box[3]


def box_at(x: float, y: float, width: float, height: float) -> Box:
    """Return the box with that centre and size."""
    return corners((x - width / 2, y - height / 2, x + width / 2, y + height / 2))
