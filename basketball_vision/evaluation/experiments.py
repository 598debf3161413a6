"""The papers' experiments, run on labelled frames alone."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from basketball_vision.ball.ballseg import BallSeg, candidates_in
from basketball_vision.datasets.clips import Ball, label_file, read_clip_labels
from basketball_vision.datasets.stills import Still
from basketball_vision.evaluation.metrics import BallTally, BoxTally, precision_curve
from basketball_vision.frame import Frame
from basketball_vision.frame_pair import FramePair, FramePairer
from basketball_vision.hoop.bsd import FirstFrameHoops
from basketball_vision.inference.centre_map import Window
from basketball_vision.inference.model import load_network
from basketball_vision.media.inputs import open_source
from basketball_vision.pyramid import Pyramid
from basketball_vision.settings import Settings

_RATES = 0.02, 0.05, 0.1, 0.33
_CROP, _DIAMETERS = (1024, 512), (15, 45)
_RANDOM_CROPS = 20
_SIZES = 320, 416, 544, 608, 800, 1024

Scene = tuple[FramePair, Sequence[Ball]]


@dataclass(frozen=True)
class Findings:
    """Figures for each variant, and a curve for each, whose x runs from 0 to `reach`."""

    rows: Mapping[str, Mapping[str, float | None]]
    curves: Mapping[str, Sequence[tuple[float, float]]]
    axes: tuple[str, str]
    reach: float


def scenes_of(clip: Path, topic: str = "") -> Iterator[Scene]:
    """Yield each frame of a clip whose balls are labelled, with the frame before it."""
    balls, pairer = read_clip_labels(label_file(clip)).balls, FramePairer()
    for frame in open_source(clip, topic):
        if frame.index in balls or frame.index + 1 in balls:
            pair = pairer.pair(frame)
            if frame.index in balls:
                yield pair, balls[frame.index]


def difference(scenes: Iterable[Scene], settings: Settings) -> Findings:
    """BallSeg's figure 4, left: the ROC with the difference to the previous frame, and without."""
    variants = {"image and difference": "ballseg", "image alone": "ballseg_rgb"}
    return _rocs(scenes, {n: settings.updated({"methods.ball": m}) for n, m in variants.items()})


def top_k(scenes: Iterable[Scene], settings: Settings) -> Findings:
    """Its figure 4, right: the ROC of the top-1, top-2 and top-3 rules."""
    return _rocs(scenes, {"": _plenty(settings)}, ks=(1, 2, 3))


def crops(scenes: Iterable[Scene], settings: Settings) -> Findings:
    """Its figure 10: the ROC of the mean heatmap of 1, 2 and 5 similar crops."""
    variants = {f"mean of {n}": settings.updated({"ball.crops": n}) for n in (1, 2, 5)}
    return _rocs(scenes, variants)


def _plenty(settings: Settings) -> Settings:
    """Return settings that leave three candidates, beside those on resting balls."""
    return settings.updated({"ball.top_k": max(settings.ball.top_k, 5)})


def _rocs(
    scenes: Iterable[Scene], variants: Mapping[str, Settings], ks: Sequence[int] = (1,)
) -> Findings:
    tallies: dict[str, BallTally] = {}
    finders = {name: BallSeg(settings) for name, settings in variants.items()}
    for pair, balls in scenes:
        for name, settings in variants.items():
            found = finders[name].find(pair, (), settings)
            for k in ks:
                tallies.setdefault(name or f"top-{k}", BallTally(k=k)).add(balls, found, None)
    rows = {
        name: {f"TPR at FPR {rate}": tally.true_positive_rate(rate) for rate in _RATES}
        for name, tally in tallies.items()
    }
    curves = {name: tally.roc() for name, tally in tallies.items()}
    return Findings(rows, curves, ("false picks a frame", "TPR"), 0.5)


def random_crops(scenes: Iterable[Scene], settings: Settings) -> Findings:
    """Its figures 7 and 8: in what share of random crops like those of training a ball is found."""
    random, network, settings = Random(0), BallSeg(settings).network, _plenty(settings)
    hits: dict[str, list[list[bool]]] = defaultdict(list)
    for scene in (each for each in scenes if any(ball.live for ball in each[1])):
        views, tallies = (scene, _mirrored(*scene)), [BallTally(k=k) for k in (1, 2, 3)]
        for _ in range(_RANDOM_CROPS):
            pair, balls = random.choice(views)
            ball = random.choice([each for each in balls if each.live])
            window = _random_crop(random, pair.picture, ball)
            found = candidates_in(network, pair, window, settings.ball)
            for tally in tallies:
                tally.add(balls, found, None)
        for tally in tallies:
            hits[f"top-{tally.k}"].append([frame.hit_score >= 0 for frame in tally.frames])
    rows, curves = {}, {}
    for name, table in hits.items():
        shares = np.mean(table, axis=1)
        kinds = {"in all": shares == 1, "in half or more": shares >= 0.5, "in any": shares > 0}
        rows[name] = {"mean share": shares.mean(), **{k: v.mean() for k, v in kinds.items()}}
        curves[name] = list(enumerate(np.maximum.accumulate(table, axis=1).mean(axis=0), start=1))
    return Findings(rows, curves, ("random crops", "found in at least one"), _RANDOM_CROPS)


def _mirrored(pair: FramePair, balls: Sequence[Ball]) -> Scene:
    def flipped(picture: Pyramid) -> Pyramid:
        return Pyramid(picture.image[:, ::-1].copy())

    previous, shift = pair.previous and flipped(pair.previous), (-pair.shift[0], pair.shift[1])
    mirrored = FramePair(pair.time, pair.index, flipped(pair.picture), previous, shift)
    return mirrored, [dataclasses.replace(ball, x=pair.picture.width - ball.x) for ball in balls]


def _random_crop(random: Random, picture: Pyramid, ball: Ball) -> Window:
    whole = Window.at_scale(picture, random.uniform(*_DIAMETERS) / max(ball.diameter, 1))

    def span(middle: float, side: int, length: int) -> tuple[int, int]:
        side = min(side, length)
        start = round(middle * whole.scale - side * random.uniform(0.05, 0.95))
        return min(max(start, 0), length - side), side

    left, width = span(ball.x, _CROP[0], whole.width)
    top, height = span(ball.y, _CROP[1], whole.height)
    return Window(left, top, width, height, whole.scale)


def input_size(stills: Iterable[Still], settings: Settings) -> Findings:
    """BSD's table 3: the hoop detector's AP50 at each input size."""
    network, tallies = load_network("bsd_hoop", settings.models), {n: BoxTally() for n in _SIZES}
    for still in stills:
        pair = FramePairer().pair(Frame(still.image(), 0.0))
        for size, tally in tallies.items():
            # Average precision takes in the faint finds too.
            bsd = dataclasses.replace(settings.bsd, size=size, threshold=0.01)
            tally.add(
                still.boxes["hoop"], FirstFrameHoops(network, bsd).update(pair, settings.hoop)
            )
    rows = {f"{size} px": {"AP50": tally.average_precision()} for size, tally in tallies.items()}
    curves = {f"{n} px": precision_curve(t.detections, t.labelled) for n, t in tallies.items()}
    return Findings(rows, curves, ("recall", "precision"), 1)


ON_CLIPS: dict[str, Callable[[Iterable[Scene], Settings], Findings]] = {
    "difference": difference,
    "top-k": top_k,
    "crops": crops,
    "random-crops": random_crops,
}
