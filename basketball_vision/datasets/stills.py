"""A labelled picture, and the split that it belongs to."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from basketball_vision.errors import InputError
from basketball_vision.frame import Image
from basketball_vision.media.images import read_image
from basketball_vision.results import Box

TRAIN, VALID, TEST = "train", "valid", "test"

_SPLITS = {
    **dict.fromkeys(("train", "training"), TRAIN),
    **dict.fromkeys(("val", "valid", "validation"), VALID),
    **dict.fromkeys(("test", "testing"), TEST),
}
_DECORATION = re.compile(r"^(instances|obj)_|(_data|\d{4})$")
"""As in instances_val2017 and obj_train_data."""


@dataclass(frozen=True)
class Still:
    """A picture and its boxes, for each class that its source marked."""

    path: Path
    boxes: dict[str, list[Box]]
    """In the pixels of the upright picture."""
    split: str = TRAIN
    source: str = ""
    labelled: Sequence[str] | None = None
    """The classes that were looked for in it, if its dataset says so."""
    venue: str = ""
    neighbour: Path | None = None
    """What the same camera saw one frame later."""

    def image(self) -> Image:
        """Return the picture, upright."""
        if not self.path.exists():
            raise InputError(f"{self.path}: is labelled but missing; export the pictures too")
        return read_image(self.path)


def split_named(names: Iterable[str]) -> str | None:
    """Return the split that the last fitting one of some folder or file names stands for."""
    splits = [_SPLITS.get(_DECORATION.sub("", name.lower())) for name in names]
    return next(filter(None, reversed(splits)), None)


def split_of(file: Path, dataset: Path) -> str | None:
    """Return the split that the folders of `file` name, from the folder `dataset` inwards."""
    return split_named([dataset.resolve().name, *file.relative_to(dataset).parent.parts])
