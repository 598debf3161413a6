"""DeepSport's basketball instants: pairs of pictures, with the ball's centre in the world."""

from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from basketball_vision.datasets.reading import box_at, files_like, numbers, reading_json
from basketball_vision.datasets.stills import Still
from basketball_vision.errors import InputError
from basketball_vision.results import Box

INDEX = "basketball-instants-dataset.json"
_BALL_DIAMETER = 24.0
"""In centimetres, as the world's coordinates are."""


def read_deepsport(path: Path) -> list[Still]:
    """Read the index file, or those in a folder."""
    indexes = [path] if path.name == INDEX else files_like(path, INDEX)
    return [still for index in indexes for still in _read_index(index)]


def _read_index(index: Path) -> list[Still]:
    """Return the view of each camera in which a visible ball was marked.

    Another camera's view is left out, because nothing says whether it shows the ball.
    """
    stills = []
    with reading_json(index) as instants:
        for instant in instants:
            arena, centres = instant["arena_label"], defaultdict(list)
            for label in instant.get("annotations") or ():
                if label["type"] == "ball" and label.get("visible", True):
                    x, y, z = numbers(label["center"])
                    centres[int(label["image"])].append((x, y, z))
            folder = index.parent / arena / str(instant["game_id"])
            for camera, own in centres.items():
                name = f"camcourt{camera + 1}_{instant['timestamp']}"
                balls = {"ball": [_seen(centre, folder / f"{name}.json") for centre in own]}
                first, later = folder / f"{name}_0.png", _second_picture(folder, name)
                stills.append(Still(first, balls, source=arena, venue=arena, neighbour=later))
    return stills


def _second_picture(folder: Path, name: str) -> Path:
    """Find the picture whose name ends in its delay, which is 33 or 40 ms."""
    if not (later := sorted(folder.glob(f"{name}_[1-9]*.png"))):
        raise InputError(f"{folder / name}_0.png: the second picture of its pair is missing")
    return later[0]


def _seen(centre: tuple[float, float, float], calibration: Path) -> Box:
    """Return the box in which a camera sees a ball."""
    with reading_json(calibration) as document:
        matrix, rotation, shift, distortion = (
            np.reshape(numbers(np.ravel(document["calibration"][key])), shape)
            for key, shape in (("KK", (3, 3)), ("R", (3, 3)), ("T", 3), ("kc", 5))
        )
        middle = rotation @ centre + shift
        if middle[2] < _BALL_DIAMETER:
            raise ValueError(f"the ball at {centre} is not in front of this camera")
        rim = _BALL_DIAMETER / 2 * np.array([[0, 0, 0], [1, 0, 0], [-1, 0, 0]])
        points = cv2.projectPoints(middle + rim, np.zeros(3), np.zeros(3), matrix, distortion)[0]
        seen, right, left = points[:, 0]
        diameter = float(np.linalg.norm(right - left))
        # A calibration puts pixel centres on whole numbers.
        return box_at(seen[0] + 0.5, seen[1] + 0.5, diameter, diameter)
