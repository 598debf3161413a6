"""basketball-vision evaluate."""

import argparse
import json
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from basketball_vision.cli.options import add_settings, settings_from
from basketball_vision.datasets.folds import read_fold
from basketball_vision.errors import InputError
from basketball_vision.evaluation.conditions import CONDITIONS
from basketball_vision.evaluation.datasets import (
    FIGURES,
    Measurement,
    measure,
    measure_empty,
    measure_venues,
)
from basketball_vision.evaluation.runs import Trial
from basketball_vision.paths import write_page

BELOW_FLOOR = 3
"""The exit status when a figure is under its floor."""

_USING = {
    "ballseg": {"methods.ball": "ballseg"},
    "ballseg_rgb": {"methods.ball": "ballseg_rgb"},
    "bsd_hoop": {"methods.hoop": "bsd"},
}
"""The settings without which a model would not be run."""


def add_command(commands: Any) -> None:
    """Declare the command."""
    command = commands.add_parser("evaluate", help="measure accuracy on labelled data")
    add = command.add_argument
    add(
        "datasets",
        nargs="*",
        type=Path,
        metavar="DATA",
        help="labelled clips or pictures, or a folder with made/ and missed/",
    )
    add("--empty", nargs="+", type=Path, default=[], metavar="DATA", help="footage of other things")
    add("--labels", type=Path, metavar="DIR", help="the clips' labels, if they are not beside them")
    add("--fold", type=Path, metavar="RUN", help="test a `train --fold` run's model on its fold")
    add("--condition", choices=CONDITIONS, default="original", help="measure on a harder copy")
    add("--out", type=Path, metavar="DIR", help="also write a page with curves and the worst cases")
    add(
        "--floor",
        action="append",
        type=_floor,
        default=[],
        metavar="FIGURE=VALUE",
        help=f"exit with {BELOW_FLOOR} if it is lower, as in 'basket F1=0.9'; may be repeated",
    )
    add("--direct", action="store_true", help="also measure the director's view on clips")
    add("--json", action="store_true", help="print the figures as JSON")
    add_settings(command)
    command.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    """Print each dataset's figures with their sample sizes."""
    if not arguments.datasets + arguments.empty:
        raise InputError("name the data to evaluate on")
    settings, venues = settings_from(arguments), None
    if arguments.fold:
        recipe, venues = read_fold(arguments.fold)
        role = recipe.removesuffix("_published")
        settings = settings.updated({f"models.{role}": str(arguments.fold), **_USING.get(role, {})})
    trial, measured = Trial(settings, arguments.condition, arguments.topic, arguments.direct), {}
    for path, found in _measurements(arguments, trial, venues):
        measured[str(path)] = found
        if not arguments.json:
            print(path)
            for figure in found.figures:
                value = "    -" if figure.value is None else f"{figure.value:.3f}"
                print(f"  {figure.name:22}{value}  ({figure.samples} {figure.unit})")
    if arguments.json:
        records = {p: {f.name: f.record() for f in found.figures} for p, found in measured.items()}
        print(json.dumps(records, indent=1))
    if arguments.out:
        from basketball_vision.evaluation.page import evaluation_page

        page = write_page(arguments.out, "evaluation", evaluation_page(measured, trial))
        print(f"page: {page}", file=sys.stderr)
    failures = [text for floor in arguments.floor for text in _shortfalls(measured, *floor)]
    for failure in failures:
        print(f"below floor: {failure}", file=sys.stderr)
    return BELOW_FLOOR if failures else 0


def _measurements(
    arguments: argparse.Namespace, trial: Trial, venues: list[str] | None
) -> Iterator[tuple[Path, Measurement]]:
    paths = [path for path in arguments.datasets if path not in arguments.empty]
    if venues is None:
        yield from ((path, measure(path, trial, arguments.labels)) for path in paths)
    elif found := [(path, own) for path in paths if (own := measure_venues(path, trial, venues))]:
        yield from found
    else:
        raise InputError(f"the data has no labels from the fold's venues: {', '.join(venues)}")
    yield from ((path, measure_empty(path, trial)) for path in arguments.empty)


def _floor(text: str) -> tuple[str, float]:
    name, _, value = text.rpartition("=")
    known = {figure.lower(): figure for figure in FIGURES}
    if name.strip().lower() not in known:
        raise argparse.ArgumentTypeError(f"{name or text!r} is none of: {', '.join(FIGURES)}")
    if not 0 <= float(value) <= 1:
        raise argparse.ArgumentTypeError(f"a floor is from 0 to 1, not {value}")
    return known[name.strip().lower()], float(value)


def _shortfalls(measured: Mapping[str, Measurement], name: str, floor: float) -> list[str]:
    values = {
        path: figure.value
        for path, found in measured.items()
        for figure in found.figures
        if figure.name == name and figure.value is not None
    }
    if not values:
        return [f"{name} was not measured: the data has no labels for it"]
    return [f"{path}: {name} is {v:.3f}, under {floor}" for path, v in values.items() if v < floor]
