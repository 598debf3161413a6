"""Pictures of the worst mistakes: labels in green, results in red."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from basketball_vision.datasets.clips import Ball
from basketball_vision.evaluation.datasets import Measurement
from basketball_vision.evaluation.metrics import BallFrame
from basketball_vision.frame import Frame, Image
from basketball_vision.media.folders import is_recording
from basketball_vision.media.images import read_image
from basketball_vision.media.inputs import open_source
from basketball_vision.pyramid import Pyramid
from basketball_vision.results import Box, Candidate

_MOST_OF_A_KIND = 24
_APART = 8
"""Mistakes in one clip that are fewer frames apart than this are mostly the same one."""

_SIZE = 320, 240
_LABEL, _RESULT = (60, 220, 60), (50, 50, 255)


@dataclass(frozen=True)
class _Mistake:
    kind: str
    file: str
    is_at: Callable[[Frame], bool]
    caption: str
    labels: Sequence[Box] = ()
    results: Sequence[Box] = ()


def failure_pictures(found: Measurement, topic: str) -> dict[str, list[tuple[str, Image]]]:
    """Return, for each kind of mistake, captions and pictures, worst first."""
    mistakes = [*_ball_mistakes(found), *_hoop_mistakes(found), *_shot_mistakes(found)]
    pictures: dict[int, tuple[str, Image]] = {}
    for file in {mistake.file for mistake in mistakes}:
        path = Path(file)
        own = {n: mistake for n, mistake in enumerate(mistakes) if mistake.file == file}
        for frame in (
            open_source(path, topic) if is_recording(path) else [Frame(read_image(path), 0)]
        ):
            for number in [n for n, mistake in own.items() if mistake.is_at(frame)]:
                mistake = own.pop(number)
                caption = f"{path.name}, frame {frame.index}: {mistake.caption}"
                pictures[number] = caption, _picture(frame, mistake)
            if not own:
                break
    by_kind = defaultdict(list)
    for number in sorted(pictures):
        by_kind[mistakes[number].kind].append(pictures[number])
    return by_kind


def _at(index: int) -> Callable[[Frame], bool]:
    return lambda frame: frame.index == index


def _square(ball: Ball | Candidate) -> Box:
    reach = 0.65 * ball.diameter
    return ball.x - reach, ball.y - reach, ball.x + reach, ball.y + reach


def _spread(frames: Sequence[BallFrame]) -> list[BallFrame]:
    kept: list[BallFrame] = []
    for frame in frames:
        clip, index = frame.place
        if all(each.place[0] != clip or abs(each.place[1] - index) >= _APART for each in kept):
            kept.append(frame)
        if len(kept) == _MOST_OF_A_KIND:
            break
    return kept


def _ball_mistakes(found: Measurement) -> Iterator[_Mistake]:
    false = {f.place: f.pick for f in found.balls.frames if f.pick and not f.hit}
    frames = (frame for frame in found.balls.frames if frame.place in false)
    for frame in _spread(sorted(frames, key=lambda each: -false[each.place].score)):
        (file, index), pick = frame.place, false[frame.place]
        caption = f"score {pick.score:.2f}"
        yield _Mistake("False picks", file, _at(index), caption, results=[_square(pick)])
    threshold = found.balls.threshold(0.05)
    missed = [frame for frame in found.balls.live_frames if frame.hit_score <= threshold]
    for frame in _spread(sorted(missed, key=lambda each: each.hit_score)):
        (file, index), ball = frame.place, frame.live[0]
        result = f"score {frame.hit_score:.2f}" if frame.hit_score > 0 else "not picked"
        caption = f"{ball.state}, {ball.diameter:.0f} px, {result}"
        yield _Mistake("Missed balls", file, _at(index), caption, [_square(ball)])


def _hoop_mistakes(found: Measurement) -> Iterator[_Mistake]:
    for file, index, boxes, hoops in found.wrong_hoops[:_MOST_OF_A_KIND]:
        caption = ", ".join(f"score {hoop.score:.2f}" for hoop in hoops) or "none found"
        yield _Mistake("Hoops", file, _at(index), caption, boxes, [hoop.box for hoop in hoops])


def _shot_mistakes(found: Measurement) -> Iterator[_Mistake]:
    def from_time(time: float) -> Callable[[Frame], bool]:
        return lambda frame: frame.time >= time - 1e-6

    for pair in [pair for pair in found.shots.pairs if not pair.right][:_MOST_OF_A_KIND]:
        caption = "{}, reported as {}".format(*(each or "no shot" for each in pair.outcomes))
        yield _Mistake("Shots", pair.place[0], from_time(pair.place[1]), caption)


def _picture(frame: Frame, mistake: _Mistake) -> Image:
    """Return a view of the mistake's boxes with their surroundings, or else of the whole frame."""
    boxes = np.array([*mistake.labels, *mistake.results] or [(0, 0, frame.width, frame.height)])
    low, high = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    margin = 3 * (boxes[:, 2] - boxes[:, 0]).max() if mistake.labels or mistake.results else 0
    scale, (x, y) = min(np.divide(_SIZE, high - low + margin + 1)), (low + high) / 2
    image = Pyramid(frame.image).crop(x, y, scale, _SIZE)
    for group, colour in ((mistake.labels, _LABEL), (mistake.results, _RESULT)):
        for box in group:
            corners = (np.reshape(box, (2, 2)) - (x, y)) * scale + np.divide(_SIZE, 2)
            start, end = corners.round().astype(int).tolist()
            cv2.rectangle(image, start, end, colour)
    return image
