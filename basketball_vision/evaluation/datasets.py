"""Running the pipeline over labelled data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from tqdm import tqdm

from basketball_vision.errors import InputError
from basketball_vision.evaluation.labels import read_clip_labels, read_coco
from basketball_vision.evaluation.metrics import (
    BallTally,
    HoopTally,
    ShotTally,
    hoops_in_force,
    share,
)
from basketball_vision.frame import Frame
from basketball_vision.frame_pair import FramePairer
from basketball_vision.hoop.cache import HoopCache
from basketball_vision.inference.model import load_network
from basketball_vision.media.images import read_image
from basketball_vision.media.inputs import open_source
from basketball_vision.media.read_ahead import read_ahead
from basketball_vision.pipeline import Pipeline
from basketball_vision.results import FrameResult
from basketball_vision.settings import Settings

_T = TypeVar("_T")
_RECORDINGS = (".mp4", ".mov", ".mkv", ".avi", ".webm", ".m4v", ".mcap", ".db3")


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


def measure(path: Path, settings: Settings) -> list[Figure]:
    """Return the figures that the labels at `path` allow."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if (path / "made").is_dir() or (path / "missed").is_dir():
        return _measure_rim(path, settings)
    if path.suffix == ".json":
        return _measure_stills(path, settings)
    clips = [path] if _is_recording(path) else _recordings(path)
    if not clips:
        raise InputError(f"{path}: holds no video or bag, and no made/ or missed/ folder")
    return _measure_clips(clips, settings)


def _is_recording(path: Path) -> bool:
    return path.suffix.lower() in _RECORDINGS or (path / "metadata.yaml").is_file()


def _recordings(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if _is_recording(path))


def _progress(items: Sequence[_T], unit: str) -> Iterable[_T]:
    return tqdm(items, unit=unit, leave=False, disable=None)


def _run(clip: Path, settings: Settings) -> list[FrameResult]:
    source = open_source(clip)
    results = list(Pipeline(settings).run(read_ahead(source)))
    if source.damage:
        raise InputError(f"{clip}: damaged, so labels may not fit: {'; '.join(source.damage)}")
    return results


def _label_file(clip: Path) -> Path:
    return clip.with_name(f"{clip.name if clip.is_dir() else clip.stem}.json")


def _measure_clips(clips: Sequence[Path], settings: Settings) -> list[Figure]:
    balls, hoops, shots = BallTally(), HoopTally(), ShotTally()
    labelled = [(clip, read_clip_labels(_label_file(clip))) for clip in clips]
    for clip, labels in _progress(labelled, "clip"):
        results = _run(clip, settings)
        for frame in (*labels.balls, *labels.hoops, *(frame for frame, _ in labels.shots or ())):
            if not 0 <= frame < len(results):
                raise InputError(f"{clip}: frame {frame} is labelled, but it has {len(results)}")
        for frame, marked in labels.balls.items():
            balls.add(marked, results[frame].candidates, results[frame].ball)
        for frame, boxes in labels.hoops.items():
            hoops.add(boxes, hoops_in_force(results, frame))
        if labels.shots is not None:
            reported = [shot for result in results for shot in result.shots]
            shots.add([(results[frame].time, outcome) for frame, outcome in labels.shots], reported)
    live = balls.live_frames, "frames with a live ball"
    outcomes = [label for label, _ in shots.pairs if label]
    return [
        Figure("ball TPR at FPR 0.05", balls.true_positive_rate(0.05), *live),
        Figure("ball TPR at FPR 0.33", balls.true_positive_rate(0.33), *live),
        Figure("followed", share(balls.followed, balls.live_frames), *live),
        Figure("hoop AP50", hoops.average_precision(), hoops.hoops, "hoops"),
        Figure("basket F1", shots.basket_f1(), outcomes.count("made"), "baskets"),
        Figure("shot accuracy", shots.accuracy(), len(outcomes), "shots"),
    ]


def _measure_rim(folder: Path, settings: Settings) -> list[Figure]:
    clips = _recordings(folder / "made") + _recordings(folder / "missed")
    right = sum(
        any(shot.outcome == "made" for result in _run(clip, settings) for shot in result.shots)
        == (clip.parent.name == "made")
        for clip in _progress(clips, "clip")
    )
    return [Figure("rim accuracy", share(right, len(clips)), len(clips), "clips")]


def _measure_stills(path: Path, settings: Settings) -> list[Figure]:
    stills = [still for still in read_coco(path) if "hoop" in still.boxes]
    if not stills:
        raise InputError(f"{path}: no picture is labelled with the class 'hoop'")
    network, hoops = load_network("hoop", settings.models), HoopTally()
    for still in _progress(stills, "picture"):
        pair = FramePairer().pair(Frame(read_image(still.path), 0.0))
        hoops.add(still.boxes["hoop"], HoopCache(network).update(pair, settings.hoop))
    return [Figure("hoop AP50", hoops.average_precision(), hoops.hoops, "hoops")]
