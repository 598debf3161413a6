"""basketball-vision analyze."""

import argparse
import sys
from pathlib import Path
from typing import Any

from basketball_vision.analysis import Analysis
from basketball_vision.cli.options import add_settings, settings_from
from basketball_vision.errors import InputError
from basketball_vision.media.inputs import open_source
from basketball_vision.media.locations import input_stem, redacted, without_secrets


def add_command(commands: Any) -> None:
    """Declare the command."""
    command = commands.add_parser("analyze", help="find ball, hoops and shots")
    add = command.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="a video or a rosbag2")
    add("--out", required=True, type=Path, metavar="DIR", help="results go in DIR/<stem>/")
    add("--direct", action="store_true", help="also find the players, and choose the framing")
    add("--report", action="store_true", help="--direct, and write videos, highlights and a page")
    add("--bag", action="store_true", help="also write the results as a rosbag2 of our messages")
    add_settings(command)
    command.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    """Analyse each input into a new folder. A bad one does not stop the others."""
    settings, status = settings_from(arguments), 0
    for location in arguments.inputs:
        analysis = Analysis(settings, arguments.direct, arguments.report, arguments.bag)
        try:
            _analyse(analysis, location, arguments)
        except InputError as error:
            print(f"error: {error}", file=sys.stderr)
            status = 1
    return status


def _analyse(analysis: Analysis, location: str, arguments: argparse.Namespace) -> None:
    name = without_secrets(location)
    try:
        source = open_source(location, arguments.topic)
        summary = analysis.run(source, arguments.out, input_stem(location))
    except KeyboardInterrupt:
        if analysis.folder:
            print(f"{name}: partial results in {analysis.folder}", file=sys.stderr)
        raise
    except Exception as error:  # Not even a fault of ours may cost the rest of a night's batch.
        known = isinstance(error, InputError | OSError)
        cause = " ".join(redacted(str(error) if known else repr(error), [location]).split())
        if analysis.folder:
            raise InputError(f"{name}: {cause}; partial results in {analysis.folder}") from None
        if isinstance(error, InputError):
            raise
        raise InputError(f"{name}: {cause}") from None
    print(summary)
    for warning in analysis.warnings:
        print(f"warning: {name}: {warning}", file=sys.stderr)
    if analysis.report_error:
        raise analysis.report_error
