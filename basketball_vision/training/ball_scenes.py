"""Pairs of video frames with their balls."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from basketball_vision.evaluation.labels import read_clip_labels
from basketball_vision.frame import Array
from basketball_vision.frame_pair import FramePairer
from basketball_vision.media.video import Video
from basketball_vision.pyramid import Pyramid
from basketball_vision.training.scenes import Scene, boxes, venue

_LONG_SIDE = 960
"""Frames are kept no larger than this, so that all of them fit in memory."""

FrameLabels = Mapping[int, tuple[Array, Array]]
"""For each frame index, its balls and the places to ignore."""


def given_labels(video: Path) -> FrameLabels:
    """Return the ball labels that come with a clip, if any."""
    path = video.with_suffix(".json")
    labelled = read_clip_labels(path).balls if path.exists() else {}
    return {
        frame: (boxes([[b.x, b.y, b.diameter, b.diameter] for b in balls]), boxes())
        for frame, balls in labelled.items()
    }


def video_scenes(video: Path, labels: FrameLabels) -> Iterator[Scene]:
    """Yield the labelled frames, each with its previous frame aligned as at run time."""
    pairer = FramePairer()
    for frame in Video(video):
        if frame.index in labels or frame.index + 1 in labels:
            pair = pairer.pair(frame)
        if frame.index in labels:
            scale = min(1.0, _LONG_SIDE / max(frame.width, frame.height))
            size = int(frame.width * scale), int(frame.height * scale)
            now, before = pair.crop(size[0] / scale / 2, size[1] / scale / 2, scale, size)
            balls, ignored = (np.multiply(rows, scale) for rows in labels[frame.index])
            yield Scene(Pyramid(now), balls, venue(video), Pyramid(before), ignored)
