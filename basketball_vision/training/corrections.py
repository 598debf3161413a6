"""A video's model labels, once some of its frames have been corrected in another tool."""

from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from basketball_vision.datasets.frames import frame_shown
from basketball_vision.datasets.stills import Still
from basketball_vision.frame import Array
from basketball_vision.training.clip_scenes import FrameMarks
from basketball_vision.training.scenes import boxes, from_corners


def corrected_marks(video: Path, stills: Iterable[Still], name: str) -> FrameMarks:
    """Return the objects of a class in those `stills` that are frames of `video`."""
    return {
        frame: (from_corners(still.boxes[name]), boxes())
        for still in stills
        if name in still.boxes and (frame := frame_shown(still.path, video)) is not None
    }


def still_trusted(modelled: FrameMarks, corrected: FrameMarks) -> FrameMarks:
    """Drop the model labels on either side of a frame that was wrong, up to the next checked one.

    They mostly have the same fault, and would outvote the correction.
    """
    checked = sorted(corrected)
    wrong = {f for f in checked if f in modelled and not _agree(modelled[f][0], corrected[f][0])}

    def trusted(frame: int) -> bool:
        after = bisect_left(checked, frame)
        return wrong.isdisjoint(checked[max(after - 1, 0) : after + 1])

    return {frame: marks for frame, marks in modelled.items() if trusted(frame)}


def _agree(modelled: Array, corrected: Array) -> bool:
    close = np.abs(modelled[:, None] - corrected).max(axis=2) < corrected[:, 2] / 3
    return len(modelled) == len(corrected) and bool(close.any(axis=0).all())
