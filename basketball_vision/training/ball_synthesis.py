"""Motion for stills, and real balls pasted into other pictures."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from basketball_vision.frame import Array, Image
from basketball_vision.training.augmentation import log_uniform
from basketball_vision.training.scenes import Scene
from basketball_vision.training.views import View

_SPRITE = 48


def displacement(random: Generator, size: float) -> Array:
    """Draw how far something of `size` moves in one frame."""
    angle = random.uniform(0, 2 * math.pi)
    return size * log_uniform(random, 0.04, 1.5) * np.array([math.cos(angle), math.sin(angle)])


def invent_previous(random: Generator, view: View, decoys: Sequence[Sequence[float]]) -> Image:
    """Return a plausible earlier frame, in which the balls and the `decoys` were elsewhere."""
    size = view.image.shape[0]
    cells = (np.arange(size // 4, dtype=np.float32) + 0.5) * (size / (size // 4))
    flow = np.zeros((len(cells), len(cells), 2), np.float32)
    for x, y, width in [*view.objects[:4, :3].tolist(), *decoys]:
        if random.random() < 0.8:
            step = displacement(random, width * 0.6)
            reach = width * log_uniform(random, 0.6, 2.0) + math.hypot(*step) / 2
            across, down = cells[None, :] - x + step[0] / 2, cells[:, None] - y + step[1] / 2
            weight = np.exp(-(((across**2 + down**2) / reach**2) ** 2))[..., None]
            flow += (step - flow) * weight
    if random.random() < 0.3:
        flow += random.normal(0, log_uniform(random, 0.15, 1.5), 2)
    places = cv2.resize(flow, (size, size))
    pixels = np.arange(size, dtype=np.float32)
    across, down = places[..., 0] + pixels, places[..., 1] + pixels[:, None]
    return cv2.remap(view.image, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


class Paster:
    """Pastes moving balls, cut from the stills, and moving things that are no balls."""

    def __init__(self, stills: Sequence[Scene]) -> None:
        """Cut out every large ball that is whole."""
        self._sprites = [
            scene.picture.crop(x, y, _SPRITE / (0.9 * min(width, height)), (_SPRITE, _SPRITE))
            for scene in stills
            for x, y, width, height in scene.objects.tolist()
            if width >= 26 and 0.9 < width / height < 1.1
        ]

    def ball(
        self, random: Generator, view: View, centre: Array, diameter: float, step: Array
    ) -> None:
        """Add a ball that has just moved by `step`, perhaps behind a limb or a net."""
        sprite = self._sprites[random.integers(len(self._sprites))]
        light = float(view.image[::8, ::8].mean()) / 255
        gain = log_uniform(random, 0.4, 1.25) * (0.65 + 0.6 * light)
        shade = gain * (1 + random.uniform(0, 0.45) * np.linspace(1, -1, _SPRITE))
        shaded = (np.rot90(sprite, int(random.integers(4))) * shade[:, None, None]).astype(
            np.float32
        )
        cover = _cover(random, view.image.shape[0], centre, diameter)
        _paste(random, view, shaded, centre, (diameter, diameter), step, cover)
        if random.random() < 0.15:
            _draw_net(random, view, centre, diameter)
        view.objects = np.vstack([view.objects, [*centre, diameter, diameter]])

    def decoy(self, random: Generator, view: View, centre: Array, size: float) -> None:
        """Add an oblong piece of the picture, so that a pasted edge is no sign of a ball."""
        side = view.image.shape[0] // 3
        x, y = random.integers(0, 2 * side, 2)
        piece = cv2.resize(view.image[y : y + side, x : x + side], (_SPRITE, _SPRITE))
        sides = size * random.uniform(0.4, 0.9), size * random.uniform(1.5, 3)
        step = displacement(random, size)
        _paste(random, view, piece.astype(np.float32), centre, sides, step, None)


def _cover(random: Generator, size: int, centre: Array, diameter: float) -> Array | None:
    """Return a mask that is 0 where something hides a part of the ball, or None."""
    if random.random() > 0.25:
        return None
    mask = np.full((size, size), 255, np.uint8)
    angle = random.uniform(0, 2 * math.pi)
    out, along = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    middle = centre + out * diameter * random.uniform(0.25, 0.5)
    start, end = ((middle + side * along * diameter).astype(int).tolist() for side in (-1, 1))
    cv2.line(mask, start, end, (0,), max(1, int(diameter * random.uniform(0.2, 0.5))), cv2.LINE_AA)
    return mask.astype(np.float32) / 255


def _paste(
    random: Generator,
    view: View,
    sprite: Array,
    centre: Array,
    sides: tuple[float, float],
    step: Array,
    cover: Array | None,
) -> None:
    """Blend an elliptical `sprite` into both frames, smeared along its `step`."""
    assert view.previous is not None
    smear = step * (random.uniform(0.1, 0.6) if random.random() < 0.6 else 0.0)
    half = int(max(sides) / 2 + abs(smear).max() / 2) + 2
    small = cv2.resize(sprite, (max(2, round(min(sides))),) * 2, interpolation=cv2.INTER_AREA)
    colour = cv2.resize(small, (max(2, round(max(sides))),) * 2)
    before = (2 * half - len(colour)) // 2
    after = 2 * half - len(colour) - before
    colour = cv2.copyMakeBorder(colour, before, after, before, after, cv2.BORDER_REPLICATE)
    offsets = np.arange(2 * half, dtype=np.float32) + 0.5 - half
    turn = random.uniform(0, math.pi)
    across = offsets * math.cos(turn) + offsets[:, None] * math.sin(turn)
    down = offsets[:, None] * math.cos(turn) - offsets * math.sin(turn)
    radius = np.hypot(across / sides[0], down / sides[1])
    alpha = np.clip((0.5 - radius) * min(sides) / 1.2 + 0.5, 0, 1)[..., None]
    layer: Array = np.dstack([colour * alpha, alpha]).astype(np.float32)
    if (reach := int(abs(smear).max() / 2 + 0.5)) >= 1:
        kernel = np.zeros((2 * reach + 1,) * 2, np.float32)
        start, end = ((reach + side * smear / 2).round().astype(int).tolist() for side in (-1, 1))
        cv2.line(kernel, start, end, (1,))
        layer = cv2.filter2D(layer, -1, kernel / kernel.sum(), borderType=cv2.BORDER_CONSTANT)
    for image, place in ((view.image, centre), (view.previous, centre - step)):
        x0, y0 = (min(max(int(value) - half, 0), len(image)) for value in place)
        x1, y1 = (min(max(int(value) + half + 1, 0), len(image)) for value in place)
        if x0 < x1 and y0 < y1:
            matrix = np.array([[1, 0, place[0] - half - x0], [0, 1, place[1] - half - y0]])
            placed = cv2.warpAffine(layer, matrix, (x1 - x0, y1 - y0))
            if cover is not None:
                placed *= cover[y0:y1, x0:x1, None]
            blend = image[y0:y1, x0:x1] * (1 - placed[..., 3:]) + placed[..., :3]
            image[y0:y1, x0:x1] = np.minimum(blend, 255)


def _draw_net(random: Generator, view: View, centre: Array, diameter: float) -> None:
    """Draw cords, and perhaps a rim, in front of a ball."""
    assert view.previous is not None
    pitch, tone = random.uniform(0.22, 0.45), random.uniform(130, 255)
    feet = np.arange(-1, 1, pitch) + random.uniform(0, pitch)
    top = random.uniform(-1.2, 0.1)
    cords = np.array(
        [[[x, top], [0.7 * x + lean, top + 1.8]] for x in feet for lean in (-0.6, 0.6)]
    )
    rim = np.array([[[-1, top - 0.1], [-0.5, top], [0.5, top], [1, top - 0.1]]])
    strength = min(1.0, diameter / 30) * random.uniform(0.4, 1)
    for image in (view.image, view.previous):
        drawn = image.copy()
        lines = ((centre + cords * diameter + random.normal(0, 0.02 * diameter)) * 16).astype("i4")
        cv2.polylines(drawn, list(lines), False, (tone,) * 3, 1, cv2.LINE_AA, 4)
        cv2.addWeighted(drawn, strength, image, 1 - strength, 0, dst=image)
        ring = ((centre + rim * diameter) * 16).astype("i4")
        thickness = max(1, int(diameter / 10))
        cv2.polylines(image, list(ring), False, (40, 60, 0.8 * tone), thickness, cv2.LINE_AA, 4)
