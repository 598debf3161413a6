"""Finding the picture that a label means, and fitting its boxes to the upright picture."""

import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

import PIL.Image

from basketball_vision.errors import InputError
from basketball_vision.frame import check_size
from basketball_vision.results import Box

_ORIENTATION = 0x0112
_TURNS = {5: (False, False), 6: (True, False), 7: (True, True), 8: (False, True)}
"""The EXIF orientations that swap the axes, and whether each then mirrors x and y."""


def locate(names: Sequence[str], folders: Sequence[Path]) -> Path:
    """Return the first of `names` that is in one of `folders`, or else where it should be."""
    # macOS stores an accent apart from its letter, and Windows has its own separator.
    places = [
        folder / spelling.replace("\\", "/")
        for name in names
        for folder in folders
        for spelling in (unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name))
    ]
    return next((place for place in places if place.exists()), places[0])


def upright_size(picture: Path) -> tuple[int, int]:
    """Return the width and height of a picture as it is shown."""
    return _header(picture)[0]


def fitted(
    boxes: Mapping[str, list[Box]], declared: tuple[float, float], picture: Path
) -> dict[str, list[Box]]:
    """Return boxes in the upright picture, given the size that their label file `declared`.

    Some tools draw on the stored pixels of a phone's picture, and ignore its orientation.
    """
    if not (all(declared) and picture.is_file()):
        return dict(boxes)
    (width, height), orientation = _header(picture)
    if declared == (width, height):
        return dict(boxes)
    if declared != (height, width) or orientation not in _TURNS:
        raise ValueError(
            f"{picture.name} is {width}x{height},"
            f" but was labelled at {declared[0]:g}x{declared[1]:g}"
        )
    mirror_x, mirror_y = _TURNS[orientation]

    def turned(box: Box) -> Box:
        y0, x0, y1, x1 = box
        x0, x1 = (width - x1, width - x0) if mirror_x else (x0, x1)
        y0, y1 = (height - y1, height - y0) if mirror_y else (y0, y1)
        return x0, y0, x1, y1

    return {name: list(map(turned, own)) for name, own in boxes.items()}


def _header(picture: Path) -> tuple[tuple[int, int], int]:
    """Return the upright size and the EXIF orientation, without decoding."""
    try:
        with PIL.Image.open(picture) as header:
            orientation = header.getexif().get(_ORIENTATION, 1) if "exif" in header.info else 1
            width, height = header.size[:: -1 if orientation in _TURNS else 1]
        check_size(width, height)
    except (OSError, PIL.Image.DecompressionBombError) as error:
        raise InputError(f"{picture}: not a readable picture") from error
    except InputError as error:
        raise InputError(f"{picture}: {error}") from error
    return (width, height), orientation
