"""Training the ball verifier on the proposal network's own picks."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from basketball_vision.ball.detector import (
    PATCH,
    PATCH_DIAMETERS,
)
from basketball_vision.frame import Image
from basketball_vision.training.augmentation import log_uniform, view_matrix
from basketball_vision.training.ball_synthesis import Paster, displacement, invent_previous
from basketball_vision.training.loop import Batches, stack
from basketball_vision.training.proposal import network_input, scene_chances
from basketball_vision.training.scenes import Scene
from basketball_vision.training.views import Places, View, look


def verifier_batches(stills: Sequence[Scene], frames: Sequence[Scene]) -> Batches:
    """Return a source of batches of balls, decoys and pasted balls."""
    scenes, chances = [*stills, *frames], scene_chances(stills, frames)
    picks = [scene.decoys for scene in scenes]
    balls = [
        np.column_stack([s.objects[:, :2], s.objects[:, 2:].mean(1), np.ones(len(s.objects))])
        for s in scenes
    ]
    hoops = [s.hoops * (1, 1, 0.5, 0) + (0, 0, 0, 1) for s in scenes]
    ball, pick, hoop = (Places(scenes, chances, rows) for rows in (balls, picks, hoops))
    paster = Paster(stills)

    def sample(random: Generator) -> tuple[list[Image], list[float]]:
        kind = random.random()
        places = ball if kind < 0.3 else hoop if kind > 0.93 else pick
        view = _patch(random, places, 0.5 if places is hoop else 0.12)
        side = len(view.image)
        centre, size = np.full(2, side / 2), side / PATCH_DIAMETERS
        if kind > 0.82 and _target(view)[0] == 0:
            size *= math.exp(random.normal(0, 0.18))
            centre += random.normal(0, 0.12 * size, 2)
            step = displacement(random, 1.5 * size)
            if kind < 0.835:
                paster.decoy(random, view, centre, size)
            elif kind < 0.85:
                # The place that a ball has just left shows in the difference too.
                step *= random.uniform(1, 2) * size / np.hypot(*step)
                paster.ball(random, view, centre + step, size, step)
            elif kind < 0.98:
                paster.ball(random, view, centre, size, step)
        planes = [cv2.resize(plane, (PATCH, PATCH)) for plane in network_input(random, view)]
        return planes, _target(view)

    def batch(random: Generator) -> tuple[Tensor, Tensor]:
        return stack(*zip(*(sample(random) for _ in range(96)), strict=True))

    return batch


def verifier_loss(output: Tensor, targets: Tensor) -> Tensor:
    """Return cross-entropy on ball or no ball, plus an L1 loss on each ball's centre and size."""
    is_ball, weight = targets[:, 0], targets[:, 4]
    decision = binary_cross_entropy_with_logits(output[:, 0], is_ball * 0.99 + 0.002, weight)
    return decision + ((output[:, 1:] - targets[:, 1:4]).abs().sum(1) * is_ball).mean()


def _patch(random: Generator, places: Places, scatter: float) -> View:
    """Return a patch whose middle misses a place by about `scatter` of its width."""
    scene, x, y, size = places(random)
    # Rendered small and enlarged later, a patch is as blurred as a distant ball's.
    side = PATCH if random.random() < 0.45 else 4 * round(log_uniform(random, 6, 15))
    scale = side / PATCH_DIAMETERS / size * math.exp(random.normal(0, 0.18))
    target = side * (0.5 + random.normal(0, scatter / PATCH_DIAMETERS, 2))
    view = look(scene, view_matrix(random, (x, y), list(target), scale, 0.2), side)
    if view.previous is None:
        near = (abs(view.objects[:, :2] - side / 2) < side).all(axis=1)
        view.objects = view.objects[near]
        decoys = [] if near.any() else [[*target, side / PATCH_DIAMETERS]]
        view.previous = invent_previous(random, view, decoys)
    return view


def _target(view: View) -> list[float]:
    """Return whether a ball is in the middle, its dx, dy and log size, and the sample's weight."""
    side = len(view.image)
    size, weight = side / PATCH_DIAMETERS, 1.0
    for rows in (view.objects, view.ignored):
        for x, y, width, height in rows.tolist():
            dx, dy, ratio = (
                (x - side / 2) / size,
                (y - side / 2) / size,
                (width + height) / 2 / size,
            )
            if rows is view.objects and math.hypot(dx, dy) < 0.55 and 0.5 < ratio < 2:
                return [1.0, dx, dy, math.log(ratio), 1.0]
            if math.hypot(dx, dy) < 0.75 * ratio:
                weight = 0.0
    return [0.0, 0.0, 0.0, 0.0, weight]
