"""The figures, as docs/evaluation.md defines them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from basketball_vision.evaluation.labels import Ball
from basketball_vision.results import Box, Candidate, FrameResult, Hoop, Shot, Track

PAIRING_WINDOW = 1.5
LEAST_HOOP_WIDTH = 24


@dataclass
class BallTally:
    """BallSeg's top-1 ROC, and how often the track is on the ball."""

    frames: int = 0
    live_frames: int = 0
    followed: int = 0
    picks: list[tuple[float, bool]] = field(default_factory=list)

    def add(
        self, balls: Sequence[Ball], candidates: Iterable[Candidate], track: Track | None
    ) -> None:
        """Score one labelled frame."""
        live = [ball for ball in balls if ball.live]
        self.frames += 1
        self.live_frames += bool(live)
        self.followed += track is not None and any(_gap(track, b) <= b.diameter for b in live)
        for candidate in candidates:
            under = [b for b in balls if _gap(candidate, b) <= max(b.diameter / 2, 4)]
            hit = any(ball.live for ball in under)
            if hit or not under:
                self.picks.append((candidate.score, hit))
                break

    def true_positive_rate(self, false_positive_rate: float) -> float | None:
        """Return the best rate of hits that any threshold reaches within `false_positive_rate`."""
        allowed = math.floor(false_positive_rate * self.frames + 1e-9)
        false = sorted((score for score, hit in self.picks if not hit), reverse=True)
        floor = false[allowed] if allowed < len(false) else -math.inf
        return share(sum(hit and score > floor for score, hit in self.picks), self.live_frames)


@dataclass
class HoopTally:
    """Average precision at IoU 0.5."""

    hoops: int = 0
    detections: list[tuple[float, bool]] = field(default_factory=list)

    def add(self, boxes: Sequence[Box], hoops: Iterable[Hoop]) -> None:
        """Score one labelled picture."""
        self.hoops += sum(map(_counts, boxes))
        free = list(boxes)
        for hoop in sorted(hoops, key=lambda hoop: -hoop.score):
            best = max(free, key=lambda box: overlap(box, hoop.box), default=None)
            if best is not None and overlap(best, hoop.box) >= 0.5:
                free.remove(best)
                if _counts(best):
                    self.detections.append((hoop.score, True))
            elif _counts(hoop.box):
                self.detections.append((hoop.score, False))

    def average_precision(self) -> float | None:
        """Return the all-point average precision."""
        ranked = sorted(self.detections, key=lambda detection: (-detection[0], detection[1]))
        right = np.array([hit for _, hit in ranked], bool)
        precision = np.cumsum(right) / np.arange(1, len(right) + 1)
        envelope = np.maximum.accumulate(precision[::-1])[::-1]
        return share(float(envelope[right].sum()), self.hoops)


def hoops_in_force(results: Sequence[FrameResult], frame: int) -> tuple[Hoop, ...]:
    """Return the hoops to score for a label; in the first half second, the first there are."""
    early = (result.hoops for result in results[frame:] if result.time <= 0.5 and result.hoops)
    return next(early, results[frame].hoops)


@dataclass
class ShotTally:
    """Labelled and reported outcomes, side by side. None stands for no partner."""

    pairs: list[tuple[str | None, str | None]] = field(default_factory=list)

    def add(self, labelled: Sequence[tuple[float, str]], reported: Sequence[Shot]) -> None:
        """Pair one clip's labelled times and outcomes with its shots, nearest first."""
        gaps = sorted(
            (abs(shot.time - time), label, report)
            for label, (time, _) in enumerate(labelled)
            for report, shot in enumerate(reported)
            if abs(shot.time - time) <= PAIRING_WINDOW
        )
        partner: dict[int, int] = {}
        for _, label, report in gaps:
            if label not in partner and report not in partner.values():
                partner[label] = report
        self.pairs += [
            (outcome, reported[partner[label]].outcome if label in partner else None)
            for label, (_, outcome) in enumerate(labelled)
            if outcome != "unsure"
        ]
        self.pairs += [
            (None, s.outcome) for i, s in enumerate(reported) if i not in partner.values()
        ]

    def accuracy(self) -> float | None:
        """Return right outcomes over labelled shots plus reported shots with no partner."""
        return share(sum(label == report for label, report in self.pairs), len(self.pairs))

    def basket_f1(self) -> float | None:
        """Return the F1 of made shots."""
        made = sum(pair.count("made") for pair in self.pairs)
        return share(2 * self.pairs.count(("made", "made")), made)


def overlap(one: Box, other: Box) -> float:
    """Return the intersection over union of two boxes."""
    width = max(0.0, min(one[2], other[2]) - max(one[0], other[0]))
    height = max(0.0, min(one[3], other[3]) - max(one[1], other[1]))
    areas = sum((box[2] - box[0]) * (box[3] - box[1]) for box in (one, other))
    return width * height / max(areas - width * height, 1e-9)


def share(part: float, whole: int) -> float | None:
    """Return the ratio, or None where there was nothing to measure."""
    return part / whole if whole else None


def _counts(box: Box) -> bool:
    return box[2] - box[0] >= LEAST_HOOP_WIDTH


def _gap(point: Candidate | Track, ball: Ball) -> float:
    return math.hypot(point.x - ball.x, point.y - ball.y)
