"""Training the ball proposal network."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor

from basketball_vision.frame import Array, Image
from basketball_vision.training.augmentation import degrade, log_uniform
from basketball_vision.training.ball_synthesis import Paster, displacement, invent_previous
from basketball_vision.training.centre_loss import centre_targets
from basketball_vision.training.loop import Batches, stack
from basketball_vision.training.scenes import Scene, group_weights
from basketball_vision.training.views import View, ViewSampler

SIZE = 112
DIAMETERS = (5.5, 60.0)


def scene_chances(stills: Sequence[Scene], frames: Sequence[Scene]) -> Array:
    """Return the chance of each still and frame. Video's share grows with how much there is."""
    share = min(0.45, 0.12 + len(frames) / 5000)
    return np.hstack([(1 - share) * group_weights(stills, 0.3), share * group_weights(frames, 0.6)])


def network_input(random: Generator, view: View) -> list[Image]:
    """Return the frame and its difference, as a flawed camera would give them."""
    assert view.previous is not None
    now, before = degrade(random, [view.image, view.previous])
    # A first frame, or a repeated one, has no difference.
    return [now, cv2.absdiff(now, now if random.random() < 0.06 else before)]


def proposal_batches(stills: Sequence[Scene], frames: Sequence[Scene]) -> Batches:
    """Return a source of batches of real and pasted balls."""
    sampler = ViewSampler([*stills, *frames], scene_chances(stills, frames), DIAMETERS, tilt=0.15)
    paster = Paster(stills)

    def sample(random: Generator) -> View:
        real = random.random() < 0.55
        view = (sampler.around_object if real else sampler.background)(random, SIZE)
        if view.previous is None:
            decoys = [[*random.uniform(0, SIZE, 2), log_uniform(random, 6, 40)] for _ in range(3)]
            view.previous = invent_previous(random, view, decoys)
        if not real and not len(view.objects[(abs(view.objects[:, :2] - 56) < 80).all(axis=1)]):
            size = log_uniform(random, DIAMETERS[0], 40)
            if random.random() < 0.15:
                paster.decoy(random, view, random.uniform(0, SIZE, 2), size)
            if random.random() < 0.6:
                step = displacement(random, 1.5 * size)
                paster.ball(random, view, random.uniform(4, SIZE - 4, 2), size, step)
        return view

    def batch(random: Generator) -> tuple[Tensor, Tensor]:
        views = [sample(random) for _ in range(48)]
        pixels = [network_input(random, view) for view in views]
        return stack(pixels, [centre_targets(view, (4, 90)) for view in views])

    return batch
