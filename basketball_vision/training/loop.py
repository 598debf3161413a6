"""The training loop: seeded, and resumable after a kill."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from tqdm import tqdm

SAVE_EVERY = 250

Batches = Callable[[Generator], tuple[Tensor, Tensor]]
Loss = Callable[[Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class Run:
    """One stage of training."""

    checkpoint: Path
    steps: int
    rate: float
    start: Path | None = None
    """The checkpoint of an earlier stage whose weights this one starts from."""


def stack(pixels: Sequence[object], targets: Sequence[object]) -> tuple[Tensor, Tensor]:
    """Return samples as one batch."""
    return torch.from_numpy(np.array(pixels)), torch.from_numpy(np.array(targets, np.float32))


def load_weights(network: nn.Module, checkpoint: Path) -> None:
    """Fill `network` from a checkpoint."""
    stored = load_file(checkpoint)
    network.load_state_dict({name: stored[name] for name in network.state_dict()})


def fit(network: nn.Module, batches: Batches, loss: Loss, run: Run) -> None:
    """Train with AdamW on a cosine schedule, going on from `run.checkpoint` if it exists."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network.to(device).train()
    for module in network.modules():
        if isinstance(module, nn.Conv2d):
            module.weight.data = module.weight.data.contiguous(memory_format=torch.channels_last)
    learned = [weight for weight in network.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(learned, weight_decay=0.03)
    done = 0
    if run.checkpoint.exists():
        done = _resume(network, optimiser, run.checkpoint)
    elif run.start:
        load_weights(network, run.start)
    progress = tqdm(
        range(done, run.steps), run.checkpoint.stem, run.steps, initial=done, mininterval=10
    )
    recent = []
    for step in progress:
        warm_up = min(1, (step + 1) / 150)
        cosine = (1 + math.cos(math.pi * step / run.steps)) / 2
        optimiser.param_groups[0]["lr"] = run.rate * warm_up * cosine
        inputs, targets = batches(np.random.default_rng([run.steps, step]))
        value = loss(network(inputs.to(device)), targets.to(device))
        optimiser.zero_grad()
        value.backward()
        nn.utils.clip_grad_norm_(learned, 10)
        optimiser.step()
        recent.append(value.item())
        if (step + 1) % SAVE_EVERY == 0 or step + 1 == run.steps:
            progress.set_postfix(loss=f"{np.mean(recent):.4f}")
            recent.clear()
            _save(network, optimiser, step + 1, run.checkpoint)
    network.cpu().eval()


def _save(network: nn.Module, optimiser: torch.optim.Optimizer, done: int, path: Path) -> None:
    tensors = {**network.state_dict(), "steps_done": torch.tensor(done)}
    for index, state in optimiser.state_dict()["state"].items():
        tensors.update({f"optimiser/{index}/{name}": value for name, value in state.items()})
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    save_file({name: value.contiguous() for name, value in tensors.items()}, partial)
    partial.replace(path)


def _resume(network: nn.Module, optimiser: torch.optim.Optimizer, path: Path) -> int:
    load_weights(network, path)
    stored, state = load_file(path), optimiser.state_dict()
    for key, value in stored.items():
        if key.startswith("optimiser/"):
            _, index, name = key.split("/")
            state["state"].setdefault(int(index), {})[name] = value
    optimiser.load_state_dict(state)
    return int(stored["steps_done"])
