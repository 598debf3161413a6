"""One run of a recipe, from data to a checkpoint."""

import dataclasses
import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import nn

from basketball_vision.datasets.folds import note_fold
from basketball_vision.errors import InputError
from basketball_vision.inference.model import SHIPPED
from basketball_vision.networks.catalogue import ARCHITECTURES, load_module, read_description
from basketball_vision.training.anchor_boxes import cluster_anchors
from basketball_vision.training.corpus import Corpus
from basketball_vision.training.loop import Lesson, Schedule, fit, training_device
from basketball_vision.training.recipes import RECIPES, Recipe
from basketball_vision.training.shots import shot_lesson
from basketball_vision.training.views import Deck

_CPU_MEMORY = 3e9
_FINE_TUNING = {"steps": 200, "batch": 32, "rate": 1e-4}
_KEPT_OF_START = 0.5
"""With more steps, or less kept, a verifier gains little at its venue and errs more elsewhere."""


@dataclass(frozen=True)
class Job:
    """What to train, and where. None means the recipe's own value."""

    model: str
    corpus: Corpus
    folder: Path
    fine_tune: bool = False
    """Whether to change a trained model gently, for data from one venue."""
    start: Path | None = None
    """A model folder whose weights to start from."""
    proposal: Path = SHIPPED / "ball_proposal"
    """The model whose false picks a verifier learns from."""
    steps: int | None = None
    minutes: float = math.inf
    batch: int | None = None
    rate: float | None = None
    seed: int = 0

    def run(self) -> None:
        """Train, or go on training. The folder is then ready for `export_run`."""
        if self.model not in RECIPES:
            raise InputError(f"{self.model} is none of the recipes: {', '.join(RECIPES)}")
        recipe, start = RECIPES[self.model], self.start
        start = start or (SHIPPED / self.model if self.fine_tune else None)
        if start:
            earlier = read_description(start)
            if earlier["architecture"] != recipe.architecture:
                raise InputError(f"{start}: is not a model that the recipe {self.model} makes")
            recipe = dataclasses.replace(recipe, options=earlier.get("options", {}))
        self._refuse_other_run()
        torch.manual_seed(self.seed)
        batch = int(self._chosen("batch") or recipe.batch)
        lesson, check, deck = self._lessons(recipe, batch)
        network = load_module(start) if start else _new_network(recipe, deck)
        self.folder.mkdir(parents=True, exist_ok=True)
        notes = {"about": json.dumps(recipe.about), "job": self._identity()}
        save_file({"example": lesson.example().contiguous()}, self._run_file, notes)
        note_fold(self.folder, self.model, self.corpus.tested)
        epoch = math.ceil(len(deck.marks) / batch) if deck else 0
        fit(network, lesson, self._schedule(recipe, epoch), self.folder, check)

    @property
    def _run_file(self) -> Path:
        return self.folder / "run.safetensors"

    def _identity(self) -> str:
        return f"{dataclasses.replace(self, folder=Path())!r}{self.corpus.fold or ''}"

    def _refuse_other_run(self) -> None:
        # Going on from another job's checkpoint would give a wrong model, and lose that one.
        if (self.folder / "model.onnx").exists():
            raise InputError(f"{self.folder}: already holds a model; name a new folder")
        if (self.folder / "checkpoint.safetensors").exists():
            with safe_open(self._run_file, "pt") as file:
                if file.metadata()["job"] != self._identity():
                    raise InputError(f"{self.folder}: holds a run with other options")

    def _chosen(self, option: str) -> Any:
        return getattr(self, option) or (_FINE_TUNING[option] if self.fine_tune else None)

    def _lessons(
        self, recipe: Recipe, batch: int
    ) -> tuple[Lesson, Callable[[], Lesson] | None, Deck | None]:
        """Return the lessons for training and for validation, and the first one's scenes."""
        if recipe.lesson is None:
            flights = 2 * (self._chosen("steps") or recipe.schedule.steps)
            return shot_lesson(self.corpus.training_videos(), batch, min(flights, 8000)), None, None
        device = training_device()
        memory = torch.cuda.mem_get_info()[1] / 5 if device.type == "cuda" else _CPU_MEMORY
        validates = self.fine_tune or recipe.schedule.keep_best or self.corpus.fold
        training, validation = self.corpus.scenes(
            recipe.subject, memory, self.seed if validates else None
        )
        deck, check = Deck(training, device), None
        if validation:
            check = partial(recipe.lesson, Deck(validation, device), batch, self._proposal)
        return recipe.lesson(deck, batch, self._proposal), check, deck

    def _proposal(self) -> nn.Module:
        return load_module(self.proposal)

    def _schedule(self, recipe: Recipe, steps_in_epoch: int) -> Schedule:
        return dataclasses.replace(
            recipe.schedule,
            steps=self._chosen("steps") or recipe.schedule.steps or recipe.epochs * steps_in_epoch,
            rate=self._chosen("rate") or recipe.schedule.rate,
            minutes=self.minutes,
            seed=self.seed,
            keep_statistics=self.fine_tune,
            keep_start=_KEPT_OF_START * self.fine_tune,
        )


def _new_network(recipe: Recipe, deck: Deck | None) -> nn.Module:
    options = {**recipe.options, **({"pretrained": True} if recipe.pretrained else {})}
    if recipe.architecture == "anchors" and deck:
        options["anchors"] = cluster_anchors(deck)
    network: nn.Module = ARCHITECTURES[recipe.architecture](**options)
    if recipe.backbone_of:
        network.load_state_dict(
            load_module(SHIPPED / recipe.backbone_of).state_dict(), strict=False
        )
    return network
