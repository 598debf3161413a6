"""basketball-vision train, and export."""

import argparse
import math
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from basketball_vision.cli.options import positive
from basketball_vision.datasets.folds import Fold
from basketball_vision.errors import InputError
from basketball_vision.inference.model import SHIPPED


def add_command(commands: Any) -> None:
    """Declare both commands."""
    command = commands.add_parser("train", help="train or fine-tune a model")
    add = command.add_argument
    add("model", metavar="MODEL", help="a recipe, such as ball_verifier; see docs/training.md")
    add("data", nargs="+", type=Path, metavar="DATA", help="labelled pictures, videos, or folders")
    add("--out", required=True, type=Path, metavar="DIR", help="the run, and then the model folder")
    add("--labels", type=Path, metavar="DIR", help="what `label` wrote for the videos")
    add("--negatives", nargs="+", type=Path, default=[], help="videos and pictures of other things")
    add("--hold-out", nargs="+", default=[], metavar="VENUE", help="keep these for validation")
    add("--fold", type=_fold, metavar="I/K", help="keep fold I of K, by venue, for testing")
    add(
        "--fine-tune",
        action="store_true",
        help="start from the shipped model, and change it gently",
    )
    add("--start", type=Path, metavar="FOLDER", help="start from this model")
    add("--proposal", type=Path, default=SHIPPED / "ball_proposal", help="for a verifier")
    add("--steps", type=positive(int), help="default: the recipe's")
    add("--minutes", type=positive(float), default=math.inf, help="hasten it to end in this time")
    add("--batch", type=positive(int), help="default: the recipe's")
    add("--rate", type=positive(float), help="the learning rate; default: the recipe's")
    add("--seed", type=int, default=0)
    add("--threads", type=positive(int), metavar="N", help="default: all cores")
    command.set_defaults(run=train)
    command = commands.add_parser("export", help="write a training run's weights as a model folder")
    command.add_argument("source", type=Path, metavar="RUN", help="the --out of a training run")
    command.add_argument("--out", required=True, type=Path, metavar="DIR", help="a new folder")
    command.set_defaults(run=export)


def train(arguments: argparse.Namespace) -> int:
    """Train, or go on after a kill, and make the run's folder a model folder."""
    _need_extra()
    import torch

    from basketball_vision.training.corpus import Corpus
    from basketball_vision.training.job import Job
    from basketball_vision.training.loop import validation_curve

    torch.set_num_threads(arguments.threads or torch.get_num_threads())
    corpus = Corpus(
        arguments.data, arguments.labels, arguments.negatives, arguments.hold_out, arguments.fold
    )
    if corpus.tested:
        print(f"kept for testing: {', '.join(corpus.tested)}")
    names = "fine_tune", "start", "proposal", "steps", "minutes", "batch", "rate", "seed"
    options = {name: getattr(arguments, name) for name in names}
    Job(arguments.model, corpus, arguments.out, **options).run()
    if losses := validation_curve(arguments.out):
        print(f"validation loss: {losses[0]:.4g} at first, {losses[-1]:.4g} at the end")
    return _export(arguments.out, arguments.out)


def export(arguments: argparse.Namespace) -> int:
    """Write the weights that a run has reached, finished or not."""
    _need_extra()
    if (arguments.out / "model.onnx").exists():
        raise InputError(f"{arguments.out}: already holds a model")
    return _export(arguments.source, arguments.out)


def _fold(text: str) -> Fold:
    number, _, count = text.partition("/")
    if not (number.isdecimal() and count.isdecimal() and 1 <= int(number) <= int(count) > 1):
        raise argparse.ArgumentTypeError(
            f"must be like 3/7, from 1/K to K/K with K above 1: {text}"
        )
    return Fold(int(number), int(count))


def _export(run: Path, folder: Path) -> int:
    from basketball_vision.training.export import export_run

    change = export_run(run, folder)
    print(
        f"model in {folder}; it agrees with torch, and packing changed its output by {change:.2%}"
    )
    return 0


def _need_extra() -> None:
    if missing := [
        name for name in ("torch", "timm", "onnx", "safetensors") if not find_spec(name)
    ]:
        raise InputError(f"training needs more packages: pip install {' '.join(missing)}")
