"""Parsing the command line."""

import argparse
import io
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from basketball_vision.cli import analyze, benchmark, evaluate, experiment, label, train
from basketball_vision.errors import InputError
from basketball_vision.interruption import Interrupted, interruptible
from basketball_vision.media.locations import redacted
from basketball_vision.process import log_to, tune_process


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return the exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    values = [word.partition("=")[2] if word.startswith("--") else word for word in words]

    def tell(message: str) -> None:
        print(redacted(message, values), file=sys.stderr)

    class Parser(argparse.ArgumentParser):
        def error(self, message: str) -> NoReturn:
            super().error(redacted(message, values))

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A file's name need not be text.
    tune_process()
    log_to(tell)
    try:
        with interruptible():
            arguments = _with_commands(Parser).parse_args(words)
            return int(arguments.run(arguments))
    except (InputError, OSError) as error:
        tell(f"error: {error}")
        return 1
    except KeyboardInterrupt as stop:
        tell("interrupted")
        return 128 + int(stop.args[0] if isinstance(stop, Interrupted) else signal.SIGINT)


def _with_commands(kind: type[argparse.ArgumentParser]) -> argparse.ArgumentParser:
    parser = kind(
        prog="basketball-vision", description="Ball, hoops and baskets from one ordinary camera."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for module in (analyze, evaluate, benchmark, experiment, label, train):
        module.add_command(commands)
    return parser
