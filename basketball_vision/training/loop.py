"""The training loop: seeded, and resumable after a kill."""

import csv
import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from tqdm import tqdm

from basketball_vision.paths import replacing

SAVE_EVERY = 250
_VALIDATION_BATCHES = 16


class Lesson(Protocol):
    """A source of batches, with the loss that goes with them."""

    def example(self) -> Tensor:
        """Return a small batch of input."""

    def loss(self, network: Any) -> Tensor:
        """Return the network's loss on a new batch."""


def adamw(weights: Iterable[nn.Parameter]) -> torch.optim.Optimizer:
    """Return the usual optimiser."""
    return torch.optim.AdamW(weights, weight_decay=0.04, fused=True)


def warm_cosine(progress: float) -> float:
    """Return the usual share of the learning rate, for `progress` from 0 to 1."""
    return min(1, 0.02 + progress / 0.03) * (1 + math.cos(math.pi * progress)) / 2


@dataclass(frozen=True)
class Schedule:
    """How long and how fast to learn."""

    steps: int
    rate: float
    minutes: float = math.inf
    """The schedule is hastened to end within this time."""
    shape: Callable[[float], float] = warm_cosine
    optimiser: Callable[[Iterable[nn.Parameter]], torch.optim.Optimizer] = adamw
    keep_best: bool = False
    """Whether to keep, as best.safetensors, the weights with the least validation loss."""
    keep_statistics: bool = False
    """Whether batch normalisation stays as it was. One venue's would not suit the old weights."""
    keep_start: float = 0.0
    """How far the weights go back, at the end, to those they began as. It limits forgetting."""
    seed: int = 0


def training_device() -> torch.device:
    """Return the GPU if there is one."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def half_precision(inputs: Tensor) -> torch.autocast:
    """Return a context in which networks run in bfloat16, if the device of `inputs` has it."""
    native = inputs.is_cuda or torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(inputs.device.type, torch.bfloat16, enabled=native)


def forward(network: Any, inputs: Tensor) -> Tensor:
    """Run a network, in half precision where that is faster."""
    with half_precision(inputs):
        output: Tensor = network(inputs)
    return output.float()


def fit(
    network: nn.Module,
    lesson: Lesson,
    schedule: Schedule,
    folder: Path,
    validation: Callable[[], Lesson] | None = None,
) -> None:
    """Train, going on from the checkpoint in `folder` if there is one. Losses go to curves.csv.

    `validation` makes a new lesson each time, because a lesson grows harder as it is used.
    """
    network.to(training_device())
    for module in network.modules():
        if isinstance(module, nn.Conv2d):
            module.weight.data = module.weight.data.contiguous(memory_format=torch.channels_last)
    optimiser = schedule.optimiser(network.parameters())
    checkpoint, best = folder / "checkpoint.safetensors", folder / "best.safetensors"
    folder.mkdir(parents=True, exist_ok=True)
    start = [weight.detach().clone() for weight in network.parameters()]
    step, spent, least = _resume(network, optimiser, checkpoint)
    curves, batches = folder / "curves.csv", min(_VALIDATION_BATCHES, schedule.steps)
    period = min(SAVE_EVERY, max(schedule.steps // 4, 50))
    if step == 0:
        curves.unlink(missing_ok=True)
        best.unlink(missing_ok=True)
        if validation:
            _note(curves, 0, math.nan, _validate(network, validation, batches))
    began, recent = time.monotonic() - spent, []

    def progress() -> float:
        return max(step / schedule.steps, (time.monotonic() - began) / 60 / schedule.minutes)

    with tqdm(desc=folder.name, total=schedule.steps, initial=step, mininterval=10) as bar:
        done = progress()
        network.train(not schedule.keep_statistics)
        while done < 1:
            torch.manual_seed(schedule.seed * 1_000_003 + step)
            optimiser.param_groups[0]["lr"] = schedule.rate * schedule.shape(done)
            loss = lesson.loss(network)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 10)
            optimiser.step()
            recent.append(loss.detach())
            step += 1
            bar.update()
            done = progress()
            if done >= 1:
                for weight, first in zip(network.parameters(), start, strict=True):
                    weight.data.lerp_(first, schedule.keep_start)
            if step % period == 0 or done >= 1:
                trained = torch.stack(recent).mean().item()
                held_out = _validate(network, validation, batches) if validation else math.nan
                recent.clear()
                bar.set_postfix(loss=f"{trained:.4f}", validation=f"{held_out:.4f}", refresh=False)
                _note(curves, step, trained, held_out)
                if schedule.keep_best and held_out < least:
                    least = held_out
                    _write(network.state_dict(), best)
                _save(network, optimiser, (step, time.monotonic() - began, least), checkpoint)


@torch.no_grad()
def _validate(network: nn.Module, new_lesson: Callable[[], Lesson], batches: int) -> float:
    mode = network.training
    network.eval()
    torch.manual_seed(0)
    lesson, losses = new_lesson(), []
    for batch in range(batches):
        torch.manual_seed(batch)
        losses.append(lesson.loss(network))
    network.train(mode)
    return torch.stack(losses).mean().item()


def _note(path: Path, step: int, trained: float, held_out: float) -> None:
    with path.open("a", newline="") as file:
        heading = [] if file.tell() else [("step", "training_loss", "validation_loss")]
        row = step, *("" if math.isnan(loss) else f"{loss:.5g}" for loss in (trained, held_out))
        csv.writer(file).writerows([*heading, row])


def validation_curve(folder: Path) -> list[float]:
    """Return the validation losses that a run has noted, from before its first step."""
    with (folder / "curves.csv").open(newline="") as file:
        return [float(loss) for row in csv.DictReader(file) if (loss := row["validation_loss"])]


def _write(tensors: dict[str, Tensor], path: Path) -> None:
    with replacing(path) as partial:
        save_file({name: value.contiguous() for name, value in tensors.items()}, partial)


def _save(
    network: nn.Module, optimiser: torch.optim.Optimizer, state: tuple[float, ...], path: Path
) -> None:
    numbers = torch.tensor(state, dtype=torch.float64)
    tensors = {**network.state_dict(), "progress": numbers[:2], "least_loss": numbers[2].clone()}
    for index, moments in optimiser.state_dict()["state"].items():
        tensors.update({f"optimiser/{index}/{name}": value for name, value in moments.items()})
    _write(tensors, path)


def _resume(
    network: nn.Module, optimiser: torch.optim.Optimizer, path: Path
) -> tuple[int, float, float]:
    """Load a checkpoint, and return its step, its seconds spent and its least validation loss."""
    if not path.exists():
        return 0, 0.0, math.inf
    stored, state = load_file(path), optimiser.state_dict()
    network.load_state_dict({name: stored[name] for name in network.state_dict()})
    weights = optimiser.param_groups[0]["params"]
    for key, value in stored.items():
        if key.startswith("optimiser/"):
            _, index, name = key.split("/")
            # A fused optimiser needs each moment laid out in memory as its weight is.
            laid_out = torch.empty_like(weights[int(index)]).copy_(value) if value.ndim else value
            state["state"].setdefault(int(index), {})[name] = laid_out
    optimiser.load_state_dict(state)
    step, spent = stored["progress"].tolist()
    least = float(stored.get("least_loss", math.inf))
    return int(step), spent, least
