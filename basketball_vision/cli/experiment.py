"""basketball-vision experiment."""

import argparse
import sys
from pathlib import Path
from typing import Any

from basketball_vision.cli.options import add_settings, settings_from
from basketball_vision.errors import InputError
from basketball_vision.evaluation.datasets import clips_at, last_split, progress
from basketball_vision.evaluation.experiments import ON_CLIPS, Findings, input_size, scenes_of
from basketball_vision.paths import write_page


def add_command(commands: Any) -> None:
    """Declare the command."""
    command = commands.add_parser("experiment", help="repeat an experiment of the two papers")
    add = command.add_argument
    add("name", choices=[*ON_CLIPS, "input-size"])
    add("data", type=Path, metavar="DATA", help="labelled clips; for input-size, labelled pictures")
    add("--out", type=Path, metavar="DIR", help="also write a page with the curves")
    add_settings(command)
    command.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    """Print each variant's figures."""
    found = _findings(arguments)
    if all(value is None for row in found.rows.values() for value in row.values()):
        raise InputError(f"{arguments.data}: has no labels that {arguments.name} can use")
    for name, row in found.rows.items():
        print(f"{name:22}" + "   ".join(f"{figure} {value:.3f}" for figure, value in row.items()))
    if arguments.out:
        from basketball_vision.pages import render

        html = render("experiment.html", name=arguments.name, found=found)
        page = write_page(arguments.out, arguments.name, html)
        print(f"page: {page}", file=sys.stderr)
    return 0


def _findings(arguments: argparse.Namespace) -> Findings:
    settings = settings_from(arguments)
    if arguments.name not in ON_CLIPS:
        stills = [still for still in last_split(arguments.data) if "hoop" in still.boxes]
        return input_size(progress(stills, "picture"), settings)
    if settings.methods.ball == "default":
        settings = settings.updated({"methods.ball": "ballseg"})
    clips = progress(clips_at(arguments.data), "clip")
    scenes = (scene for clip in clips for scene in scenes_of(clip, arguments.topic))
    return ON_CLIPS[arguments.name](scenes, settings)
