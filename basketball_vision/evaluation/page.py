"""The page that `evaluate` writes: curves, figures by group, and the worst cases."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from basketball_vision.evaluation.datasets import Measurement
from basketball_vision.evaluation.failures import failure_pictures
from basketball_vision.evaluation.metrics import (
    BallFrame,
    followed_share,
    found_share,
    precision_curve,
    reliability,
)
from basketball_vision.evaluation.runs import Trial
from basketball_vision.pages import render

_SIZES = (12, 20, 32, 64)
_GROUPINGS: dict[str, Callable[[BallFrame], Any]] = {
    "clip": lambda frame: Path(frame.place[0]).name,
    "state": lambda frame: frame.live[0].state,
    "diameter from": lambda frame: max(n for n in (0, *_SIZES) if n <= frame.live[0].diameter),
}


def evaluation_page(measured: Mapping[str, Measurement], trial: Trial) -> str:
    """Return one HTML page, which needs no other file, for the datasets in `measured`."""
    sections = [_section(name, found, trial.topic) for name, found in measured.items()]
    return render("evaluation.html", sections=sections, condition=trial.condition)


def _section(name: str, found: Measurement, topic: str) -> dict[str, Any]:
    balls, hoops = found.balls, found.hoops
    shots = [(pair.shot.confidence, pair.right) for pair in found.shots.pairs if pair.shot]
    scored = {"ball picks": balls.picks(), "hoops": hoops.detections, "shots": shots}
    recall = "recall", "precision", 1
    curves = [
        ("Ball ROC", "false picks a frame", "TPR", 0.5, balls.roc() if balls.frames else []),
        ("Ball precision", *recall, precision_curve(balls.picks(), len(balls.live_frames))),
        ("Hoop precision", *recall, precision_curve(hoops.detections, hoops.labelled)),
    ]
    shots_by_clip = defaultdict(list)
    for pair in found.shots.pairs:
        shots_by_clip[Path(pair.place[0]).name].append(pair.right)
    # A set of pictures has no clips, no states and no track.
    on_clips = balls.live_frames and "followed" in (figure.name for figure in found.figures)
    return {
        "name": name,
        "figures": found.figures,
        "curves": [curve for curve in curves if curve[-1]],
        "groups": {by: _groups(found, key) for by, key in _GROUPINGS.items() if on_clips},
        "shots_by_clip": shots_by_clip if balls.frames or hoops.labelled else {},
        "reliability": {what: reliability(each) for what, each in scored.items() if each},
        "failures": failure_pictures(found, topic),
    }


def _groups(found: Measurement, key: Callable[[BallFrame], Any]) -> list[tuple[Any, ...]]:
    """Return each group's name, frames, TPR at the whole set's two thresholds, and followed."""
    groups = defaultdict(list)
    for frame in found.balls.live_frames:
        groups[key(frame)].append(frame)
    thresholds = [found.balls.threshold(rate) for rate in (0.05, 0.33)]
    return [
        (name, len(frames), *(found_share(frames, t) for t in thresholds), followed_share(frames))
        for name, frames in sorted(groups.items())
    ]
