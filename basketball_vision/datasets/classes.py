"""Which of our classes a dataset's own class names stand for."""

import dataclasses
import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from basketball_vision.datasets.stills import Still
from basketball_vision.errors import InputError
from basketball_vision.results import Box

_SPELLINGS = {
    "ball": ("ball", "basketball", "basketballball", "bball", "sportsball"),
    "hoop": (
        *("hoop", "rim", "ring", "basket"),
        *("basketballhoop", "basketballrim", "basketballring", "basketballbasket"),
    ),
    "person": ("person", "people", "human", "player", "basketballplayer", "referee", "ref"),
}
_CLASSES = {
    word + s: name for name, words in _SPELLINGS.items() for word in words for s in ("", "s")
}


def class_of(name: str) -> str | None:
    """Return ball, hoop or person for a name, of which only the letters count."""
    return _CLASSES.get("".join(filter(str.isalpha, name)).lower())


def with_our_classes(stills: Sequence[Still], dataset: Path) -> list[Still]:
    """Rename the boxes of a dataset, and report those that fit no class.

    A class that has no box anywhere was not marked, though the dataset may list it. Roboflow
    lists the project's name as a class, and that is often "basketball".
    """
    counts = Counter(name for s in stills for name, boxes in s.boxes.items() for _ in boxes)
    used = {ours for name in counts if (ours := class_of(name))}
    unknown = ", ".join(f"{name!r} ({n})" for name, n in counts.items() if not class_of(name))
    if unknown and not used:
        raise InputError(f"{dataset}: none of its classes is ball, hoop or person: {unknown}")
    if unknown:
        logging.getLogger(__name__).warning(f"{dataset}: left out unknown classes: {unknown}")
    renamed = []
    for still in stills:
        marked = used if still.labelled is None else set(map(class_of, still.labelled))
        boxes: dict[str, list[Box]] = {name: [] for name in _SPELLINGS if name in marked}
        for name, own in still.boxes.items():
            boxes.get(class_of(name) or "", []).extend(own)
        renamed.append(dataclasses.replace(still, boxes=boxes))
    return renamed
