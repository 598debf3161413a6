"""Training a detector on crops, with the places that have fooled it shown again."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from basketball_vision.training.crops import Cropper, Subject
from basketball_vision.training.decoys import Decoys
from basketball_vision.training.views import Deck, Views

Objective = Callable[[Any, Tensor, Views], tuple[Tensor, Tensor]]
"""Gives a network's loss on some crops, and batch x 1 x (x, y, width, heat) of its false picks."""

SMALL = (128, 160, 160, 256)
"""Sides of crops. Small ones show more objects for their cost."""

LARGE = (160, 256, 384, 384, 512)
"""A network that sees far learns from small crops to need an edge nearby, which a frame lacks."""


class MiningLesson:
    """Half of a batch shows objects, a quarter recent false picks, and a quarter anything."""

    def __init__(
        self,
        deck: Deck,
        subject: Subject,
        batch: int,
        objective: Objective,
        sides: tuple[int, ...] = SMALL,
    ) -> None:
        """Show as many pixels at a time as `batch` crops of 160 px have."""
        self._deck, self._subject, self._batch, self._objective = deck, subject, batch, objective
        self._crop, self._sides = Cropper(deck, subject), sides
        self._decoys = Decoys(deck, 400 * batch, subject.usual_width)

    def example(self) -> Tensor:
        """Return a small batch of input."""
        return self._crop(self._deck.objects(2), (160, 160))[0]

    def loss(self, network: nn.Module) -> Tensor:
        """Return the network's loss on a new batch, and note what fooled it."""
        deck = self._deck
        side = self._sides[int(torch.randint(len(self._sides), ()))]
        quarter = max(1, round(self._batch / 4 * (160 / side) ** 2))
        anything = deck.anywhere(quarter, self._subject.usual_width)
        places = torch.cat([self._decoys.draw(quarter), deck.objects(2 * quarter), anything])
        pixels, views = self._crop(places, (side, side), pasted=quarter)
        loss, picks = self._objective(network, pixels, views)
        # A decoy that were noted again each time it is shown would crowd out the rest.
        picks = picks[quarter:]
        self._decoys.add(views[quarter:].places(picks)[:, 0], picks[:, 0, 3].clamp(max=0.35) ** 2)
        return loss
