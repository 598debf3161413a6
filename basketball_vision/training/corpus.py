"""Gathering the scenes of one class from the data that a user names."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from basketball_vision.datasets.clips import label_file, read_clip_labels, venue
from basketball_vision.datasets.folds import Fold
from basketball_vision.datasets.formats import FORMATS, read_stills
from basketball_vision.datasets.frames import frame_shown
from basketball_vision.datasets.stills import TEST, VALID, Still
from basketball_vision.errors import InputError
from basketball_vision.media.folders import pictures_in, videos_in
from basketball_vision.media.images import read_image
from basketball_vision.media.video import Video
from basketball_vision.training.atlas import BYTES_PER_PIXEL
from basketball_vision.training.clip_scenes import (
    LONG_SIDE,
    Clip,
    FrameMarks,
    ball_marks,
    hoop_marks,
)
from basketball_vision.training.corrections import corrected_marks, still_trusted
from basketball_vision.training.scenes import Scene, boxes, tenth_apart
from basketball_vision.training.still_scenes import still_scene

_MOST_OF_A_CLIP = 1500
_MOST_OF_A_NEGATIVE = 45
_MOST_VOUCHED = 30
"""A clip's own labels are all kept if there are no more than this."""


@dataclass(frozen=True)
class Corpus:
    """Where the training data is."""

    data: Sequence[Path]
    """Sets of labelled pictures, videos, and folders of videos."""
    labels: Path | None = None
    """A folder of model labels for the videos. Labels that lie beside a video overrule them."""
    negatives: Sequence[Path] = ()
    """Videos, pictures and folders of them, with no ball and no hoop."""
    held_out: Sequence[str] = ()
    """The venues that are kept for validation."""
    fold: Fold | None = field(default=None, repr=False)
    """The share of the venues that is kept for testing."""

    def __post_init__(self) -> None:
        """Refuse a path or a venue that is not there."""
        for path in (*self.data, *self.negatives, self.labels):
            if path and not path.exists():
                raise InputError(f"{path}: no such file or folder")
        venues = {*map(venue, self.videos()), *(still.venue for still in self._stills)}
        if unknown := set(self.held_out) - venues:
            raise InputError(f"no video is from the held-out venue {', '.join(sorted(unknown))}")

    @cached_property
    def _stills(self) -> list[Still]:
        found = {path: read_stills(path) for path in self.data if videos_in(path) != [path]}
        for path, stills in found.items():
            if not stills and not videos_in(path):
                hint = "; unpack it first" * (path.suffix == ".zip")
                raise InputError(f"{path}: holds no video, and no {FORMATS} labels{hint}")
        return [still for stills in found.values() for still in stills]

    @cached_property
    def tested(self) -> list[str]:
        """The venues of the fold. Only those with labels of their own are dealt into folds."""
        if self.fold is None:
            return []
        clips = [venue(video) for video in self.videos() if label_file(video).exists()]
        return self.fold.venues(clips + [still.venue for still in self._stills if still.venue])

    def videos(self) -> list[Path]:
        """Return the videos among the data."""
        return [video for path in self.data for video in videos_in(path)]

    def training_videos(self) -> list[Path]:
        """Return the videos that are kept neither for validation nor for testing."""
        return [v for v in self.videos() if venue(v) not in (*self.held_out, *self.tested)]

    def scenes(
        self, name: str, memory: float, shuffle: int | None = None
    ) -> tuple[list[Scene], list[Scene]]:
        """Return training and validation scenes of a class. Video fills about `memory` bytes.

        If the data has no validation scenes, a tenth are set apart, given a seed to `shuffle` by.
        """
        motion, videos = name == "ball", self.videos()
        clips = [self._clip(video, name) for video in videos if venue(video) not in self.tested]
        clips = [clip for clip in clips if clip.marks]
        most = _frames_each(clips, memory)
        clips = [clip.thinned(most // 4 if self._held(clip) else most, motion) for clip in clips]
        stills = [
            still
            for still in self._stills
            if name in still.boxes and still.split != TEST and still.venue not in self.tested
            if all(frame_shown(still.path, video) is None for video in videos)
        ]
        training: list[Scene] = []
        validation: list[Scene] = []
        with ThreadPoolExecutor() as pool:
            scenes = pool.map(lambda still: still_scene(still, name), stills)
            for still, scene in zip(stills, scenes, strict=True):
                held = still.split == VALID or still.venue in self.held_out
                (validation if held else training).append(scene)
            for clip, found in zip(clips, pool.map(lambda c: c.scenes(motion), clips), strict=True):
                (validation if self._held(clip) else training).extend(found)
        if not _has_objects(training):
            kept = validation or self.tested or any(name in s.boxes for s in self._stills)
            raise InputError(
                f"no {name} is labelled in {', '.join(map(str, self.data))}"
                + ", but for what is kept for validation or testing" * bool(kept)
            )
        if not _has_objects(validation):
            training, validation = (
                (training, []) if shuffle is None else tenth_apart(training, shuffle)
            )
        return training + (self._negatives(motion) if name != "person" else []), validation

    def _held(self, clip: Clip) -> bool:
        return venue(clip.video) in self.held_out

    def _clip(self, video: Path, name: str) -> Clip:
        given = _marks(label_file(video), name)
        modelled = _marks(label_file(video, self.labels), name) if self.labels else {}
        corrected = corrected_marks(video, (s for s in self._stills if s.split != TEST), name)
        marks = {**still_trusted(modelled, corrected), **given, **corrected}
        vouched = frozenset(given if len(given) <= _MOST_VOUCHED else ())
        return Clip(video, marks, vouched, frozenset(corrected))

    def _negatives(self, motion: bool) -> list[Scene]:
        pictures = (read_image(each) for path in self.negatives for each in pictures_in(path))
        clips = (_empty(video, motion) for path in self.negatives for video in videos_in(path))
        scenes = [Scene(image, boxes(), "", is_still=False) for image in pictures]
        return scenes + [scene for clip in clips for scene in clip.scenes(motion)]


def _has_objects(scenes: Sequence[Scene]) -> bool:
    return any(len(scene.objects) for scene in scenes)


def _marks(path: Path, name: str) -> FrameMarks:
    read = {"ball": ball_marks, "hoop": hoop_marks}.get(name)
    return read(read_clip_labels(path)) if read and path.exists() else {}


def _empty(video: Path, motion: bool) -> Clip:
    marks = dict.fromkeys(range(Video(video).length or _MOST_OF_A_CLIP), (boxes(), boxes()))
    return Clip(video, marks).thinned(_MOST_OF_A_NEGATIVE, motion)


def _frames_each(clips: Sequence[Clip], memory: float) -> int:
    """Return how many frames each clip may keep, for all to fit in `memory`."""
    sizes = []
    for clip in clips:
        frame = next(iter(Video(clip.video)))
        scale = min(1, LONG_SIDE / max(frame.width, frame.height))
        sizes.append((len(clip.marks), frame.width * frame.height * scale**2 * BYTES_PER_PIXEL))
    fitting = (
        most
        for most in range(_MOST_OF_A_CLIP, 3, -3)
        if sum(min(count, most) * size for count, size in sizes) <= memory
    )
    return next(fitting, 3)
