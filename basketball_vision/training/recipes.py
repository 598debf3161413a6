"""What each model is made of, and how it is trained."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
from torch import nn

from basketball_vision.training.anchor_boxes import AnchorLesson, anchor_objective
from basketball_vision.training.centre_loss import centre_objective
from basketball_vision.training.crops import BALL, HOOP, PERSON, Subject
from basketball_vision.training.loop import Lesson, Schedule
from basketball_vision.training.mining import LARGE, SMALL, MiningLesson
from basketball_vision.training.segmentation import ANY_BALL, SegmentationLesson, mask_objective
from basketball_vision.training.verifier import VerifierLesson
from basketball_vision.training.views import Deck

Proposal = Callable[[], nn.Module]
"""Loads the network whose false picks a verifier learns from."""


@dataclass(frozen=True)
class Recipe:
    """One trainable model."""

    kind: str
    architecture: str
    subject: str
    """The class whose labels it learns from."""
    lesson: Callable[[Deck, int, Proposal], Lesson] | None
    """None for the shot model, which learns from paths and not from pictures."""
    batch: int
    schedule: Schedule
    pretrained: bool = False
    """Whether its backbone starts from ImageNet weights."""
    storage: str = "float16"
    backbone_of: str = ""
    """The shipped model whose backbone it starts from."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Arguments of the architecture."""
    epochs: int = 0
    """For a schedule of 0 steps: how often to show each scene."""

    @property
    def about(self) -> dict[str, Any]:
        """What its model folder says of it."""
        return {key: getattr(self, key) for key in ("kind", "architecture", "options", "storage")}


def _centres(subject: Subject, sides: tuple[int, ...]) -> Callable[[Deck, int, Proposal], Lesson]:
    objective = partial(centre_objective, subject.counted_widths)
    return lambda deck, batch, _: MiningLesson(deck, subject, batch, objective, sides)


_BALLSEG = Recipe(
    "ball_segmentation",
    "icnet",
    "ball",
    lambda deck, batch, _: MiningLesson(deck, ANY_BALL, batch, mask_objective),
    batch=16,
    schedule=Schedule(9000, 3e-3),
    storage="bytes",
    options={"width": 16},
)
_BSD_HOOP = Recipe(
    "hoop_anchors",
    "anchors",
    "hoop",
    lambda deck, batch, _: MiningLesson(deck, HOOP, batch, anchor_objective),
    batch=24,
    schedule=Schedule(3500, 1e-3),
    backbone_of="hoop",
)


RECIPES = {
    "ball_proposal": Recipe(
        "ball_proposal",
        "proposal",
        "ball",
        _centres(BALL, SMALL),
        batch=256,
        schedule=Schedule(20000, 6e-3),
    ),
    "ball_teacher": Recipe(
        "ball_verifier",
        "teacher",
        "ball",
        lambda deck, batch, proposal: VerifierLesson(deck, proposal(), batch, 72),
        batch=384,
        schedule=Schedule(4000, 3e-4),
        pretrained=True,
        storage="int8",
    ),
    "ball_verifier": Recipe(
        "ball_verifier",
        "verifier",
        "ball",
        lambda deck, batch, proposal: VerifierLesson(deck, proposal(), batch, 64),
        batch=256,
        schedule=Schedule(15000, 1.5e-3),
        pretrained=True,
    ),
    "hoop": Recipe(
        "hoop",
        "boxes",
        "hoop",
        _centres(HOOP, LARGE),
        batch=256,
        schedule=Schedule(10000, 2e-3),
        pretrained=True,
    ),
    "player": Recipe(
        "player",
        "boxes",
        "person",
        _centres(PERSON, LARGE),
        batch=256,
        schedule=Schedule(4000, 2e-3),
        pretrained=True,
    ),
    "shot": Recipe("shot", "shot", "", None, 128, Schedule(5000, 3e-3)),
    "ballseg": _BALLSEG,
    "ballseg_rgb": dataclasses.replace(_BALLSEG, options={"width": 16, "difference": False}),
    "ballseg_published": dataclasses.replace(
        _BALLSEG,
        lesson=lambda deck, batch, _: SegmentationLesson(deck, batch),
        batch=4,
        schedule=Schedule(
            steps=0,
            rate=1e-3,
            shape=lambda done: 0.5 ** (done * 150 // 40),
            optimiser=partial(torch.optim.SGD, momentum=0.9),
            keep_best=True,
        ),
        options={"width": 32},
        epochs=150,
    ),
    "bsd_hoop": _BSD_HOOP,
    "bsd_hoop_published": dataclasses.replace(
        _BSD_HOOP,
        lesson=lambda deck, batch, _: AnchorLesson(deck, batch),
        batch=6,
        schedule=Schedule(
            steps=0,
            rate=1e-4,
            shape=lambda done: 1 if done < 20 / 50 else 0.01,
            optimiser=torch.optim.Adam,
        ),
        epochs=50,
    ),
}
