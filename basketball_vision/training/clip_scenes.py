"""Scenes from the labelled frames of videos."""

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from basketball_vision.datasets.clips import ClipLabels, venue
from basketball_vision.errors import InputError
from basketball_vision.frame import Array, Image
from basketball_vision.frame_pair import FramePairer
from basketball_vision.media.video import Video
from basketball_vision.training.scenes import Scene, boxes, from_corners

LONG_SIDE = 1280
"""Larger frames are shrunk to this."""

_BURST = 3
_MOMENT = 10
"""So many frames in a row count as one moment."""
_IN_NET = 4
"""Frames after a shot's own, at which the ball is in the net."""

FrameMarks = Mapping[int, tuple[Array, Array]]
"""For each frame index, its objects and the places that are unsure."""


def ball_marks(labels: ClipLabels) -> FrameMarks:
    """Return the balls of each labelled frame."""
    return {
        frame: (
            boxes([[ball.x, ball.y, ball.diameter, ball.diameter] for ball in balls]),
            from_corners(labels.unsure_balls[frame]),
        )
        for frame, balls in labels.balls.items()
    }


def hoop_marks(labels: ClipLabels) -> FrameMarks:
    """Return the hoops of each labelled frame, and with a fixed camera, of each shot's too."""
    marks = {
        frame: (from_corners(hoops), from_corners(labels.unsure_hoops[frame]))
        for frame, hoops in labels.hoops.items()
    }
    if labels.fixed_camera and marks:
        in_net = [frame + later for frame, _ in labels.shots or () for later in (0, _IN_NET)]
        return {**dict.fromkeys(in_net, marks[min(marks)]), **marks}
    return marks


@dataclass(frozen=True)
class Clip:
    """A video and what is marked in it."""

    video: Path
    marks: FrameMarks
    vouched: frozenset[int] = frozenset()
    """The frames whose labels came with the data. They are never thinned out."""
    corrected: frozenset[int] = frozenset()
    """The frames that someone has checked. Few as they are, they count as a venue of their own."""

    def thinned(self, most: int, motion: bool) -> "Clip":
        """Keep about `most` frames. With `motion`, they are in runs, and share their neighbours."""
        frames, run = sorted(self.marks), _BURST if motion else 1
        starts = np.linspace(0, len(frames) - run, max(most // run, 1)).round().astype(int)
        kept = {frame for start in starts.clip(0) for frame in frames[start : start + run]}
        marks = {frame: self.marks[frame] for frame in kept | self.vouched | self.corrected}
        return dataclasses.replace(self, marks=marks)

    def scenes(self, motion: bool) -> list[Scene]:
        """Return the marked frames. With `motion`, each has its neighbours, aligned to it."""
        wanted = set(self.marks)
        if motion:
            lonely = (f for f in self.marks if f - 1 not in self.marks and f + 1 not in self.marks)
            wanted |= {frame - 1 if frame else 1 for frame in lonely}
        frames = dict(_frames(self.video, wanted))
        if (last := max(self.vouched | self.corrected, default=0)) > max(
            frames, default=0
        ) + _IN_NET:
            raise InputError(f"{self.video}: frame {last} is labelled, but the video ends before")
        scenes = []
        for index in sorted(frames.keys() & self.marks.keys()):
            image, scale, take, pan = frames[index]
            near = (frames.get(index + step) for step in (-1, 1, -2, 2) if motion)
            others = [(o[0], tuple(pan - o[3])) for o in near if o is not None and o[2] == take]
            objects, unsure = (np.multiply(rows, scale) for rows in self.marks[index])
            group = venue(self.video) + " corrected" * (index in self.corrected)
            moment = f"{self.video} {index // _MOMENT}"
            scenes.append(Scene(image, objects, group, unsure, others, False, moment))
        return scenes


def _frames(video: Path, wanted: set[int]) -> Iterator[tuple[int, tuple[Image, float, int, Array]]]:
    """Yield each wanted frame with its scale, its unbroken run's first index, and the pan since."""
    pairer, take, pan = FramePairer(), 0, np.zeros(2)
    for frame in Video(video):
        if frame.index not in wanted:
            pairer.reset()
            continue
        pair, scale = pairer.pair(frame), min(1.0, LONG_SIDE / max(frame.width, frame.height))
        take = frame.index if pair.previous is None else take
        pan = pan + np.multiply(pair.shift, scale)
        size = int(frame.width * scale), int(frame.height * scale)
        image = pair.picture.warp(np.array([[scale, 0, 0], [0, scale, 0]]), size)
        yield frame.index, (image, scale, take, pan)
