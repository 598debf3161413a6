"""Model labels for the balls in video: slow detection, kept where it forms a moving path."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from basketball_vision.ball.detector import WINDOW_MULTIPLE, heatmap, propose, verify
from basketball_vision.ball.hypotheses import Hypotheses
from basketball_vision.frame_pair import FramePairer
from basketball_vision.inference.centre_map import Window
from basketball_vision.inference.model import Network
from basketball_vision.media.video import Video
from basketball_vision.results import Candidate

_LONGEST_GAP = 3
_REACH = 8


class Sighting(NamedTuple):
    """A candidate in a frame, and how far the camera has panned by then."""

    frame: int
    time: float
    ball: Candidate
    pan: tuple[float, float]


def find_paths(video: Path, proposal: Network, verifier: Network) -> list[list[Sighting]]:
    """Return everything ball-like in a video, linked from frame to frame."""
    pairer, hypotheses, paths = FramePairer(), Hypotheses(), defaultdict(list)
    pan = 0.0, 0.0
    for frame in Video(video):
        pair = pairer.pair(frame)
        pan = pan[0] + pair.shift[0], pan[1] + pair.shift[1]
        longest = max(frame.width, frame.height)
        windows = [
            Window.whole(frame.width, frame.height, scale, WINDOW_MULTIPLE)
            for scale in (min(1.0, 1000 / longest), 0.5)
        ]
        proposals = propose([heatmap(proposal, pair, window) for window in windows], pair, 8)
        found = [ball for ball in verify(verifier, pair, proposals, 0.6) if ball.score > 0.02]
        if pair.previous is None:
            hypotheses.alive.clear()
        hypotheses.update(found, pair.interval, 0.15, pair.shift)
        for hypothesis in hypotheses.alive:
            if hypothesis.seen:
                paths[hypothesis.id].append(Sighting(frame.index, frame.time, hypothesis.seen, pan))
    return list(paths.values())


def label_frames(paths: Sequence[Sequence[Sighting]]) -> dict[int, list[list[list[float]]]]:
    """Return, for each frame that shows a ball in play, its balls and the places to ignore.

    All else in such a frame is background, and that is where heads and hands are unlearned.
    """
    balls, unsure = defaultdict(list), defaultdict(list)
    for path in (path for path in paths if len(path) >= 6):
        score = np.percentile([each.ball.score for each in path], 70)
        extent, speed = _motion(path)
        # A head can score nearly as a ball does, but it is slower.
        in_play = extent > 2 and (score > 0.82 or (score > 0.72 and speed > 9))
        doubtful = score > 0.7 or (extent <= 2 and score > 0.55)
        sure = np.array([each.frame for each in path if each.ball.score > 0.65])
        for index, box, gap in _filled(path):
            near = sure[abs(sure - index) <= _REACH]
            # A weak sighting between two sure ones is the lesson that the detector needs.
            if in_play and gap <= _LONGEST_GAP and len(near) and near[0] <= index <= near[-1]:
                balls[index].append(box)
            elif doubtful:
                unsure[index].append([*box[:2], 1.5 * box[2], 1.5 * box[3]])
    return {index: [boxes, unsure[index]] for index, boxes in sorted(balls.items())}


def _motion(path: Sequence[Sighting]) -> tuple[float, float]:
    """Return a path's extent against the background in diameters, and its brisk speed."""
    places = np.array([np.subtract((each.ball.x, each.ball.y), each.pan) for each in path])
    places = places / np.median([each.ball.diameter for each in path])
    times = np.array([each.time for each in path])
    speeds = np.hypot(*(places[3:] - places[:-3]).T) / (times[3:] - times[:-3])
    return float(np.hypot(*np.ptp(places, axis=0))), float(np.percentile(speeds, 80))


def _filled(path: Sequence[Sighting]) -> Iterator[tuple[int, list[float], int]]:
    """Yield a box for every frame of a path, with the length of the gap that it bridges."""
    frames, x, y, sizes = np.array([(index, b.x, b.y, b.diameter) for index, _, b, _ in path]).T
    for index in range(int(frames[0]), int(frames[-1]) + 1):
        after = int(frames.searchsorted(index))
        gap = 0 if frames[after] == index else int(frames[after] - frames[after - 1])
        size = float(np.median(sizes[max(after - 3, 0) : after + 4]))
        yield index, [float(np.interp(index, frames, v)) for v in (x, y)] + [size, size], gap
