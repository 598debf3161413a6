"""basketball-vision evaluate."""

import json
from collections.abc import Sequence
from pathlib import Path

from basketball_vision.evaluation.datasets import measure
from basketball_vision.settings import Settings


def evaluate(datasets: Sequence[Path], as_json: bool, settings: Settings) -> int:
    """Print each dataset's figures with their sample sizes."""
    measured = {}
    for path in datasets:
        figures = measure(path, settings)
        measured[str(path)] = {figure.name: figure.record() for figure in figures}
        if not as_json:
            print(path)
            for figure in figures:
                value = "    -" if figure.value is None else f"{figure.value:.3f}"
                print(f"  {figure.name:22}{value}  ({figure.samples} {figure.unit})")
    if as_json:
        print(json.dumps(measured, indent=1))
    return 0
