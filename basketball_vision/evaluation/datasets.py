"""Measuring the pipeline on each kind of labelled data."""

import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from tqdm import tqdm

from basketball_vision.ball.stage import BallStage
from basketball_vision.datasets.clips import Ball, ClipLabels, label_file, read_clip_labels, venue
from basketball_vision.datasets.formats import FORMATS, read_stills
from basketball_vision.datasets.stills import TEST, TRAIN, VALID, Still
from basketball_vision.errors import InputError
from basketball_vision.evaluation.conditions import CONDITIONS
from basketball_vision.evaluation.framing import WITH_FLOORS, FramingTally
from basketball_vision.evaluation.metrics import (
    BallTally,
    BoxTally,
    ShotPair,
    ShotTally,
    followed_share,
    hoops_in_force,
    share,
)
from basketball_vision.evaluation.people import person_precision
from basketball_vision.evaluation.runs import Trial
from basketball_vision.frame import Frame
from basketball_vision.frame_pair import FramePairer
from basketball_vision.hoop.stage import HoopStage
from basketball_vision.media.folders import is_recording, recordings_in, videos_in
from basketball_vision.media.images import read_image
from basketball_vision.media.inputs import open_source
from basketball_vision.results import Box, Candidate, FrameResult, Hoop
from basketball_vision.settings import Settings

_T = TypeVar("_T")
_OF_CLIPS = (
    *("ball TPR at FPR 0.05", "ball TPR at FPR 0.33", "followed"),
    *("hoop AP50", "basket F1", "shot accuracy"),
)
_OF_EMPTY = "searching", "no hoop", "no shot"
_OF_STILLS = "still TPR at FPR 0.05", "still TPR at FPR 0.33"
FIGURES = *_OF_CLIPS, *_OF_STILLS, *WITH_FLOORS, "rim accuracy", "person AP50", *_OF_EMPTY
_PAIR_INTERVAL = 0.04


@dataclass(frozen=True)
class Figure:
    """A measured value, or None if there was nothing to measure, and what it rests on."""

    name: str
    value: float | None
    samples: int
    unit: str

    def record(self) -> dict[str, Any]:
        """Return the figure for JSON."""
        return {"value": self.value, "samples": self.samples, "unit": self.unit}


@dataclass
class Measurement:
    """A dataset's figures, and the tallies behind them."""

    figures: list[Figure] = field(default_factory=list)
    balls: BallTally = field(default_factory=BallTally)
    hoops: BoxTally = field(default_factory=BoxTally)
    shots: ShotTally = field(default_factory=ShotTally)
    wrong_hoops: list[tuple[str, int, Sequence[Box], Sequence[Hoop]]] = field(default_factory=list)
    """Each picture with a missed or false hoop: file, frame, labels and results."""

    def add_hoops(
        self, file: Path, frame: int, boxes: Sequence[Box], found: Sequence[Hoop]
    ) -> None:
        """Score the hoops of one picture."""
        if not self.hoops.add(boxes, found):
            self.wrong_hoops.append((str(file), frame, boxes, found))


def measure(path: Path, trial: Trial, labels: Path | None = None) -> Measurement:
    """Measure what the labels at `path` allow. Those of clips may be in a folder of `labels`."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if (path / "made").is_dir() or (path / "missed").is_dir():
        return _measure_rim(path, trial)
    if is_recording(path) or recordings_in(path):
        return measure_clips(clips_at(path), trial, labels)
    return _measure_stills(path, last_split(path), trial)


def measure_venues(path: Path, trial: Trial, venues: Collection[str]) -> Measurement | None:
    """Measure on those clips or pictures at `path` that are labelled and from `venues`, if any."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if clips := [c for c in videos_in(path) if venue(c) in venues and label_file(c).exists()]:
        return measure_clips(clips, trial)
    stills = [still for still in read_stills(path) if still.venue in venues]
    return _measure_stills(path, stills, trial) if stills else None


def measure_clips(clips: Sequence[Path], trial: Trial, folder: Path | None = None) -> Measurement:
    """Measure ball, hoops and shots on labelled clips."""
    found, framing = Measurement(), FramingTally()
    labelled = [(clip, read_clip_labels(label_file(clip, folder))) for clip in clips]
    for clip, labels in progress(labelled, "clip"):
        results = trial.run(clip)
        _add_clip(found, clip, labels, results, CONDITIONS[trial.condition].step)
        if trial.direct:
            first = next(iter(open_source(clip, trial.topic)))
            framing.add(results, (first.width, first.height), labels.balls)
    balls, shots = found.balls, found.shots
    live = len(balls.live_frames), "frames with a live ball"
    outcomes = [pair.label for pair in shots.pairs if pair.label]
    values = (
        (balls.true_positive_rate(0.05), *live),
        (balls.true_positive_rate(0.33), *live),
        (followed_share(balls.live_frames), *live),
        (found.hoops.average_precision(), found.hoops.labelled, "hoops"),
        (shots.basket_f1(), outcomes.count("made"), "baskets"),
        (shots.accuracy(), len(outcomes), "shots"),
    )
    found.figures = [Figure(name, *rest) for name, rest in zip(_OF_CLIPS, values, strict=True)]
    found.figures += [Figure(*each) for each in framing.figures() if trial.direct]
    return found


def measure_empty(path: Path, trial: Trial) -> Measurement:
    """Measure how quiet the pipeline stays on footage that has no basketball in it."""
    runs = [trial.run(clip) for clip in progress(clips_at(path), "clip")]
    results = [result for run in runs for result in run]
    quiet = (
        ([result.ball is None for result in results], "frames"),
        ([not result.hoops for result in results], "frames"),
        ([not any(result.shots for result in run) for run in runs], "clips"),
    )
    named = zip(_OF_EMPTY, quiet, strict=True)
    return Measurement(
        [Figure(n, share(sum(ok), len(ok)), len(ok), unit) for n, (ok, unit) in named]
    )


def clips_at(path: Path) -> list[Path]:
    """Return `path` if it is a video or a bag, or else those that are directly in it."""
    clips = [path] if is_recording(path) else recordings_in(path)
    if not clips:
        raise InputError(f"{path}: holds no video or bag")
    return clips


def progress(items: Sequence[_T], unit: str) -> Iterable[_T]:
    """Show a bar on a terminal while `items` are gone through."""
    return tqdm(items, unit=unit, leave=False, disable=None)


def _add_clip(
    found: Measurement, clip: Path, labels: ClipLabels, results: list[FrameResult], step: int
) -> None:
    """Score a clip of which every `step`th frame was processed."""
    length = len(results) * step
    for frame in (*labels.balls, *labels.hoops, *(frame for frame, _ in labels.shots or ())):
        if not 0 <= frame < length:
            raise InputError(f"{clip}: frame {frame} is labelled, but it has {length}")
    for frame, marked in labels.balls.items():
        if frame % step == 0:
            result = results[frame // step]
            found.balls.add(marked, result.candidates, result.ball, (str(clip), frame))
    for frame, boxes in labels.hoops.items():
        found.add_hoops(clip, frame, boxes, hoops_in_force(results, frame // step))
    if labels.shots is not None:
        labelled = [(results[frame // step].time, outcome) for frame, outcome in labels.shots]
        found.shots.add(labelled, [shot for each in results for shot in each.shots], str(clip))


def _measure_rim(folder: Path, trial: Trial) -> Measurement:
    found, right = Measurement(), 0
    clips = recordings_in(folder / "made") + recordings_in(folder / "missed")
    for clip in progress(clips, "clip"):
        results = trial.run(clip)
        shots = [shot for result in results for shot in result.shots]
        shot = min(shots, key=lambda each: each.outcome != "made", default=None)
        pair = ShotPair(clip.parent.name, shot, (str(clip), (shot or results[-1]).time))
        right += (pair.outcomes[1] == "made") == (pair.label == "made")
        found.shots.pairs += [pair] * (shot is not None or pair.label == "made")
    found.figures = [Figure("rim accuracy", share(right, len(clips)), len(clips), "clips")]
    return found


def last_split(path: Path) -> list[Still]:
    """Return the pictures of the test split, or else of the validation split, or else all."""
    stills = read_stills(path)
    splits = [name for name in (TRAIN, VALID, TEST) if any(s.split == name for s in stills)]
    if not splits:
        raise InputError(
            f"{path}: holds no video or bag, no made/ or missed/ folder, and no {FORMATS} labels"
        )
    if len(splits) > 1:
        logging.getLogger(__name__).info(f"{path}: measuring its {splits[-1]} split")
    return [still for still in stills if still.split == splits[-1]]


def _measure_stills(path: Path, stills: Sequence[Still], trial: Trial) -> Measurement:
    if trial.condition != "original":
        raise InputError(f"{path}: conditions are for clips, not for stills")
    found, settings = Measurement(), trial.settings
    with_balls, with_hoops, with_people = (
        [s for s in stills if name in s.boxes] for name in ("ball", "hoop", "person")
    )
    if not with_balls + with_hoops + with_people:
        raise InputError(f"{path}: no picture is labelled with a ball, a hoop or a person")
    if with_balls:
        for still in progress(with_balls, "picture"):
            balls = [Ball.inside(box) for box in still.boxes["ball"]]
            found.balls.add(balls, _candidates(still, settings), None, (str(still.path), 0))
        live = len(found.balls.live_frames), "pictures with a ball"
        rates = map(found.balls.true_positive_rate, (0.05, 0.33))
        found.figures += [Figure(n, r, *live) for n, r in zip(_OF_STILLS, rates, strict=True)]
    if with_hoops:
        for still in progress(with_hoops, "picture"):
            pair = FramePairer().pair(Frame(still.image(), 0.0))
            hoops = HoopStage(settings).process(pair, settings)
            found.add_hoops(still.path, 0, still.boxes["hoop"], hoops)
        precision = found.hoops.average_precision()
        found.figures.append(Figure("hoop AP50", precision, found.hoops.labelled, "hoops"))
    if with_people:
        measured = person_precision(progress(with_people, "picture"), settings)
        found.figures.append(Figure("person AP50", *measured, "people"))
    return found


def _candidates(still: Still, settings: Settings) -> tuple[Candidate, ...]:
    """Return what is found in a picture. Its second one is shown first, to give the difference."""
    stage, pairer = BallStage(settings), FramePairer()
    if still.neighbour:
        stage.process(pairer.pair(Frame(read_image(still.neighbour), 0.0)))
    return stage.process(pairer.pair(Frame(still.image(), _PAIR_INTERVAL))).candidates
