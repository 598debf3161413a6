"""The stages that make the shipped models, in order. Each keeps its work in the runs folder."""

import json
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import nn
from tqdm import tqdm

from basketball_vision.frame import Array
from basketball_vision.inference.model import load_network
from basketball_vision.networks.ball import ProposalNetwork, VerifierNetwork
from basketball_vision.networks.hoop import HoopNetwork
from basketball_vision.networks.shot import ShotNetwork
from basketball_vision.settings import ModelSettings
from basketball_vision.training import hoop, mining, shots, teacher
from basketball_vision.training.ball_scenes import FrameLabels, given_labels, video_scenes
from basketball_vision.training.centre_loss import centre_loss
from basketball_vision.training.export import export
from basketball_vision.training.loop import Batches, Loss, Run, fit
from basketball_vision.training.proposal import proposal_batches
from basketball_vision.training.scenes import Scene, boxes, load_stills, training_videos, venue
from basketball_vision.training.verifier import verifier_batches, verifier_loss

VALIDATION_VENUES = ("blue-floor", "concrete-gym", "garden", "machine", "palm-court", "pink-hall")
"""Kept from each first round, so that choices can be checked on courts it has not seen."""

SCHEDULE = {
    # Steps and learning rate. Each stage builds on the latest models of the stages before it.
    "hoop-1": (11000, 1.5e-3),
    "ball_proposal-1": (9000, 5e-3),
    "ball_verifier-1": (5000, 1.5e-3),
    "ball_verifier-2": (8000, 1.2e-3),
    "hoop-2": (9000, 8e-4),
    "ball_proposal-2": (26000, 4e-3),
    "ball_verifier-3": (12000, 1e-3),
    "hoop-3": (6000, 5e-4),
    "shot-1": (5000, 3e-3),
}

_T = TypeVar("_T")
_UNLABELLED = ("clips/unlabelled", "rim/train")
_BALL_MODELS = ("ball_proposal", "ball_verifier")


class Stage:
    """One entry of the `SCHEDULE`, on data as docs/training.md describes. It never reads `test`."""

    def __init__(self, name: str, data: Path, runs: Path, negatives: Sequence[Path]) -> None:
        """Keep checkpoints, model labels and model folders in `runs`.

        `negatives` are videos with no ball and no hoop in them, for the third rounds.
        """
        self._name, self._data, self._runs = name, data, runs
        self._kind = name.partition("-")[0]
        earlier = takewhile(lambda stage: stage != name, SCHEDULE)
        self._latest = {stage.partition("-")[0]: runs / stage for stage in earlier}
        self._models = ModelSettings().updated({k: str(path) for k, path in self._latest.items()})
        self._negatives = negatives if name.endswith("-3") else ()
        self._first = self._kind not in self._latest

    def run(self) -> None:
        """Train, or go on training, and export the model."""
        torch.manual_seed(0)
        network, batches, loss = getattr(self, f"_{self._kind}")()
        start = None if self._first else self._latest[self._kind].with_suffix(".safetensors")
        checkpoint = self._runs / f"{self._name}.safetensors"
        fit(network, batches, loss, Run(checkpoint, *SCHEDULE[self._name], start))
        example = batches(np.random.default_rng(0))[0][:2]
        export(network, example, self._kind, self._runs / self._name)

    def _hoop(self) -> tuple[nn.Module, Batches, Loss]:
        stills = load_stills(self._data, "hoop")
        frames = [s for video in self._labelled_videos() for s in hoop.labelled_hoop_frames(video)]
        if not self._first:
            earlier = load_network("hoop", self._models)
            for video in training_videos(self._data, *_UNLABELLED):
                frames += hoop.model_labelled_hoop_frames(video, earlier)
            frames += self._empty_scenes()
            _mine(stills + frames, lambda scene: mining.hoop_decoys(scene, earlier))
        return HoopNetwork(pretrained=self._first), hoop.hoop_batches(stills, frames), centre_loss

    def _ball_proposal(self) -> tuple[nn.Module, Batches, Loss]:
        return ProposalNetwork(), proposal_batches(*self._ball_scenes()), centre_loss

    def _ball_verifier(self) -> tuple[nn.Module, Batches, Loss]:
        batches = verifier_batches(*self._ball_scenes())
        return VerifierNetwork(pretrained=self._first), batches, verifier_loss

    def _shot(self) -> tuple[nn.Module, Batches, Loss]:
        videos = _progress(training_videos(self._data, "clips/train", "rim/train"), "videos")
        real = [example for video in videos for example in shots.real_examples(video, self._models)]
        simulated = list(shots.simulated_examples(np.random.default_rng(0), 8000))
        return ShotNetwork(), shots.shot_batches(simulated, real), shots.shot_loss

    def _labelled_videos(self) -> list[Path]:
        videos = training_videos(self._data, "clips/train")
        return [
            video for video in videos if not (self._first and venue(video) in VALIDATION_VENUES)
        ]

    def _ball_scenes(self) -> tuple[list[Scene], list[Scene]]:
        stills, frames = load_stills(self._data, "ball"), list[Scene]()
        unlabelled = [] if self._first else training_videos(self._data, *_UNLABELLED)
        for video in _progress(self._labelled_videos() + unlabelled, "videos"):
            labels = {} if self._first else self._model_labels(video)
            frames += video_scenes(video, {**labels, **given_labels(video)})
        frames += self._empty_scenes()
        if "ball_proposal" in self._latest:
            proposal = load_network("ball_proposal", self._models)
            again = self._kind == "ball_verifier" and not self._first
            verifier = load_network("ball_verifier", self._models) if again else None
            _mine(stills + frames, lambda scene: mining.ball_decoys(scene, proposal, verifier))
        return stills, frames

    def _empty_scenes(self) -> list[Scene]:
        nothing = dict.fromkeys(range(1, 1000, 8), (boxes(), boxes()))
        return [scene for video in self._negatives for scene in video_scenes(video, nothing)]

    def _model_labels(self, video: Path) -> FrameLabels:
        folder = self._runs / f"labels-{self._name}"
        path = folder / video.relative_to(self._data).with_suffix(".json")
        if not path.exists():
            networks = (load_network(kind, self._models) for kind in _BALL_MODELS)
            found = teacher.label_frames(teacher.find_paths(video, *networks))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".partial").write_text(json.dumps(found))
            path.with_suffix(".partial").replace(path)
        stored = list(json.loads(path.read_bytes()).items())
        # Neighbouring frames teach little, and all of them would not fit in memory.
        kept = stored[:: max(5, len(stored) // 100)]
        return {int(frame): (boxes(balls), boxes(unsure)) for frame, (balls, unsure) in kept}


def _progress(items: list[_T], what: str) -> Iterable[_T]:
    return tqdm(items, what, mininterval=10)


def _mine(scenes: list[Scene], decoys: Callable[[Scene], Array]) -> None:
    for scene in _progress(scenes, "mining"):
        scene.decoys = decoys(scene)
