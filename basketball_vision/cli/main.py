"""Parsing the command line."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from basketball_vision.cli.analyze import analyze
from basketball_vision.cli.evaluate import evaluate
from basketball_vision.errors import InputError
from basketball_vision.parameter_file import load_settings
from basketball_vision.process import tune_process
from basketball_vision.settings import Settings


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--config", metavar="FILE", help="the nodes' parameter file")
    shared.add_argument("--threads", type=int, metavar="N", help="threads for each network")
    parser = argparse.ArgumentParser(
        prog="basketball-vision", description="Ball, hoops and baskets from one ordinary camera."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    command = commands.add_parser("analyze", parents=[shared], help="find ball, hoops and shots")
    command.add_argument("inputs", nargs="+", metavar="INPUT", help="a video or a rosbag2")
    command.add_argument(
        "--out", required=True, type=Path, metavar="DIR", help="results go in DIR/<stem>/"
    )
    command.add_argument("--topic", default="", help="the image topic of a bag that has several")
    command = commands.add_parser(
        "evaluate", parents=[shared], help="measure accuracy on labelled data"
    )
    command.add_argument(
        "datasets",
        nargs="+",
        type=Path,
        metavar="DATA",
        help="a labelled clip or a folder of them, a folder with made/ and missed/, or a COCO file",
    )
    command.add_argument("--json", action="store_true", help="print the figures as JSON")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return the exit status."""
    arguments = _parser().parse_args(argv)
    tune_process()
    try:
        settings = load_settings(arguments.config) if arguments.config else Settings()
        if arguments.threads is not None:
            settings = settings.updated({"models.threads": arguments.threads})
        if arguments.command == "analyze":
            return analyze(arguments.inputs, arguments.out, arguments.topic, settings)
        return evaluate(arguments.datasets, arguments.json, settings)
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
