"""Random views of a scene, and the faults of real cameras."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from basketball_vision.frame import Array, Image
from basketball_vision.training.scenes import Scene

_NOISE = np.random.default_rng(0).normal(0, 16, (768, 768, 3)).astype(np.int8)


def log_uniform(random: Generator, low: float, high: float) -> float:
    """Draw a size so that each doubling is equally likely."""
    return math.exp(random.uniform(math.log(low), math.log(high)))


def view_matrix(
    random: Generator, source: Sequence[float], target: Sequence[float], scale: float, tilt: float
) -> Array:
    """Return a map of `source` onto `target`, mirrored, stretched and turned by about `tilt`."""
    angle, stretch = random.normal(0, tilt), math.exp(random.normal(0, 0.06))
    across = scale * stretch * (1 if random.random() < 0.5 else -1)
    down = scale / stretch
    cos, sin = math.cos(angle), math.sin(angle)
    linear = np.array([[across * cos, -down * sin], [across * sin, down * cos]])
    return np.column_stack([linear, np.asarray(target) - linear @ source])


def move_boxes(objects: Array, matrix: Array) -> Array:
    """Return centres and sizes as they appear in the view."""
    centres = objects[:, :2] @ matrix[:, :2].T + matrix[:, 2]
    return np.hstack([centres, objects[:, 2:] * np.hypot(matrix[0, :2], matrix[1, :2])])


def covered(scene: Scene, matrix: Array, size: int) -> tuple[int, int, int, int]:
    """Return the corners of the part of a square view that shows the scene."""
    width, height = scene.picture.width, scene.picture.height
    x, y, across, down = move_boxes(np.array([[width / 2, height / 2, width, height]]), matrix)[0]
    corners = x - across / 2, y - down / 2, x + across / 2, y + down / 2
    x0, y0, x1, y1 = (min(max(round(value), 0), size) for value in corners)
    return x0, y0, x1, y1


def degrade(random: Generator, images: Sequence[Image]) -> list[Image]:
    """Give frames of one camera the same colour cast, exposure and blur, and their own noise."""
    saturation = random.uniform(0.45, 1.35) if random.random() < 0.96 else 0.0
    colour = saturation * np.eye(3) + (1 - saturation) / 3 + random.normal(0, 0.025, (3, 3))
    cast = 0.2 if random.random() < 0.15 else 0.06
    gain = log_uniform(random, 0.3, 0.7) if random.random() < 0.15 else random.uniform(0.7, 1.3)
    colour *= gain * np.exp(random.normal(0, cast, (3, 1)))
    lift = random.uniform(-25, 25) * gain + (random.uniform(0, 50) if random.random() < 0.15 else 0)
    matrix = np.column_stack([colour, np.full(3, lift)]).astype(np.float32)
    blur = random.uniform(0.4, 1.1) if random.random() < 0.25 else 0.0
    noise = random.uniform(0.05, 0.4) if random.random() < 0.3 else 0.0
    quality = int(random.integers(25, 85)) if random.random() < 0.15 else 0
    results = []
    for image in images:
        result = cv2.transform(image, matrix)
        if blur:
            result = cv2.GaussianBlur(result, (5, 5), blur)
        if noise:
            y, x = random.integers(0, 256, 2)
            grain = _NOISE[y : y + image.shape[0], x : x + image.shape[1]]
            result = cv2.addWeighted(result, 1, grain, noise, 0, dtype=cv2.CV_8U)
        if quality:
            packed = cv2.imencode(".jpg", result, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
            result = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
        results.append(result)
    return results
