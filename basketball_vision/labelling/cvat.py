"""Frames and their model labels as an archive that CVAT imports as COCO 1.0."""

import json
import math
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import cv2

from basketball_vision.datasets.clips import ClipLabels
from basketball_vision.datasets.frames import frame_name
from basketball_vision.frame import Frame
from basketball_vision.paths import replacing

_CLASSES = "ball", "hoop"
_MOST_FRAMES = 200
"""About as many as a person will check."""


def write_for_cvat(frames: Iterable[Frame], labels: ClipLabels, clip: str, target: Path) -> int:
    """Write the frames of `clip` in which hoops were looked for, and return how many.

    They are evenly spaced, so those in which the ball was missed are among them.
    """
    labelled = sorted(labels.hoops or labels.balls)
    chosen = set(labelled[:: math.ceil(len(labelled) / _MOST_FRAMES) or 1])
    images: list[dict[str, Any]] = []
    with replacing(target) as partial, zipfile.ZipFile(partial, "w") as archive:
        for frame in (frame for frame in frames if frame.index in chosen):
            name = frame_name(clip, frame.index)
            picture = cv2.imencode(".jpg", frame.image)[1].tobytes()
            archive.writestr(f"images/default/{name}", picture)
            size = {"width": frame.width, "height": frame.height}
            images.append({"id": frame.index + 1, "file_name": name, **size})
        archive.writestr("annotations/instances_default.json", _document(images, labels))
    return len(images)


def _document(images: list[dict[str, Any]], labels: ClipLabels) -> str:
    boxes = (box for image in images for box in _annotations(image["id"], labels))
    return json.dumps(
        {
            "categories": [{"id": n, "name": name} for n, name in enumerate(_CLASSES, start=1)],
            "images": images,
            "annotations": [{"id": n, **box} for n, box in enumerate(boxes, start=1)],
        }
    )


def _annotations(image: int, labels: ClipLabels) -> Iterator[dict[str, Any]]:
    balls = [ball.box for ball in labels.balls.get(image - 1, ())]
    for category, boxes in enumerate((balls, labels.hoops.get(image - 1, [])), start=1):
        for x0, y0, x1, y1 in boxes:
            yield {
                "image_id": image,
                "category_id": category,
                "bbox": [x0, y0, x1 - x0, y1 - y0],
                "area": (x1 - x0) * (y1 - y0),
                "segmentation": [],  # With one, CVAT would show a polygon and not a box.
                "iscrowd": 0,
            }
