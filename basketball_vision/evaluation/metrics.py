"""The figures, as docs/evaluation.md defines them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from basketball_vision.datasets.clips import Ball
from basketball_vision.inference.centre_map import Peak
from basketball_vision.results import Box, Candidate, FrameResult, Hoop, Shot, Track, overlap

PAIRING_WINDOW = 1.5
LEAST_HOOP_WIDTH = 24


@dataclass(frozen=True)
class BallFrame:
    """One labelled frame, and what was picked in it."""

    live: Sequence[Ball]
    pick: Candidate | None
    """The best candidate that is not on a resting ball."""
    followed: bool
    place: tuple[str, int]
    """The clip and the frame."""
    top: Sequence[tuple[float, bool]]
    """The scores of the pick and of the others in the top k, and whether each hit."""

    @property
    def hit(self) -> bool:
        """Whether the pick is on a live ball."""
        return bool(self.top) and self.top[0][1]

    @property
    def hit_score(self) -> float:
        """The score of the best hit, or else minus infinity."""
        return max((score for score, hit in self.top if hit), default=-math.inf)


@dataclass
class BallTally:
    """BallSeg's top-k ROC, and how often the track is on the ball."""

    frames: list[BallFrame] = field(default_factory=list)
    k: int = 1

    def add(
        self,
        balls: Sequence[Ball],
        candidates: Iterable[Candidate],
        track: Track | None,
        place: tuple[str, int] = ("", 0),
    ) -> None:
        """Score one labelled frame."""
        live, picks = [ball for ball in balls if ball.live], []
        for candidate in candidates:
            under = [b for b in balls if _gap(candidate, b) <= max(b.diameter / 2, 4)]
            hit = any(ball.live for ball in under)
            if hit or not under:
                picks.append((candidate, hit))
        pick = picks[0][0] if picks else None
        top = [(each.score, right) for each, right in picks[: self.k]]
        followed = track is not None and any(_gap(track, b) <= b.diameter for b in live)
        self.frames.append(BallFrame(live, pick, followed, place, top))

    @property
    def live_frames(self) -> list[BallFrame]:
        """The frames with a live ball."""
        return [frame for frame in self.frames if frame.live]

    def picks(self) -> list[tuple[float, bool]]:
        """Return the score of every pick, and whether it hit."""
        return [pick for frame in self.frames for pick in frame.top]

    def threshold(self, false_positive_rate: float) -> float:
        """Return the lowest score that picks must exceed to keep within `false_positive_rate`."""
        allowed = math.floor(false_positive_rate * len(self.frames) + 1e-9)
        false = sorted((score for score, hit in self.picks() if not hit), reverse=True)
        return false[allowed] if allowed < len(false) else -math.inf

    def true_positive_rate(self, false_positive_rate: float) -> float | None:
        """Return the best rate of hits that any threshold reaches within `false_positive_rate`."""
        return found_share(self.live_frames, self.threshold(false_positive_rate))

    def roc(self) -> list[tuple[float, float]]:
        """Return the false and true positive rates, from 0 to 0.5 false picks a frame."""
        return [(n / 200, self.true_positive_rate(n / 200) or 0.0) for n in range(101)]


def found_share(frames: Sequence[BallFrame], threshold: float) -> float | None:
    """Return the share of `frames` with a hit above `threshold`."""
    return share(sum(frame.hit_score > threshold for frame in frames), len(frames))


def followed_share(frames: Sequence[BallFrame]) -> float | None:
    """Return the share of `frames` in which the track is on a live ball."""
    return share(sum(frame.followed for frame in frames), len(frames))


def precision_curve(scored: Iterable[tuple[float, bool]], total: int) -> list[tuple[float, float]]:
    """Return recall and precision after each result, best first. Of equals, the false go first."""
    ranked = sorted(scored, key=lambda result: (-result[0], result[1]))
    right = accumulate(hit for _, hit in ranked)
    return [(hits / max(total, 1), hits / count) for count, hits in enumerate(right, start=1)]


def reliability(scored: Sequence[tuple[float, bool]]) -> list[tuple[float, int, float, float]]:
    """Return, for each fifth of the scores: its start, count, mean score and share right."""
    fifths: dict[int, list[tuple[float, bool]]] = defaultdict(list)
    for score, right in scored:
        fifths[min(int(5 * score), 4)].append((score, right))
    return [(n / 5, len(fifths[n]), *np.mean(fifths[n], axis=0).tolist()) for n in sorted(fifths)]


@dataclass
class BoxTally:
    """Average precision at IoU 0.5."""

    least_width: float = LEAST_HOOP_WIDTH
    """Narrower boxes count neither way."""
    labelled: int = 0
    detections: list[tuple[float, bool]] = field(default_factory=list)

    def add(self, boxes: Sequence[Box], found: Iterable[Hoop | Peak]) -> bool:
        """Score one labelled picture, and tell whether all was right in it."""
        self.labelled += sum(map(self._counts, boxes))
        free, earlier = list(boxes), len(self.detections)
        for one in sorted(found, key=lambda one: -one.score):
            best = max(free, key=lambda box: overlap(box, one.box), default=None)
            if best is not None and overlap(best, one.box) >= 0.5:
                free.remove(best)
                if self._counts(best):
                    self.detections.append((one.score, True))
            elif self._counts(one.box):
                self.detections.append((one.score, False))
        return all(hit for _, hit in self.detections[earlier:]) and not any(map(self._counts, free))

    def average_precision(self) -> float | None:
        """Return the all-point average precision."""
        curve = [(0.0, 1.0), *precision_curve(self.detections, self.labelled)]
        recall, precision = np.array(curve).T
        envelope = np.maximum.accumulate(precision[::-1])[::-1]
        return float(np.diff(recall) @ envelope[1:]) if self.labelled else None

    def _counts(self, box: Box) -> bool:
        return box[2] - box[0] >= self.least_width


def hoops_in_force(results: Sequence[FrameResult], frame: int) -> tuple[Hoop, ...]:
    """Return the hoops to score for a label; in the first half second, the first there are."""
    early = (result.hoops for result in results[frame:] if result.time <= 0.5 and result.hoops)
    return next(early, results[frame].hoops)


@dataclass(frozen=True)
class ShotPair:
    """A labelled outcome and the shot reported for it. None stands for no partner."""

    label: str | None
    shot: Shot | None
    place: tuple[str, float]
    """The clip and the time."""

    @property
    def outcomes(self) -> tuple[str | None, str | None]:
        """What was labelled, and what was reported."""
        return self.label, self.shot.outcome if self.shot else None

    @property
    def right(self) -> bool:
        """Whether the two agree."""
        return self.outcomes[0] == self.outcomes[1]


@dataclass
class ShotTally:
    """Labelled and reported shots, side by side."""

    pairs: list[ShotPair] = field(default_factory=list)

    def add(
        self, labelled: Sequence[tuple[float, str]], reported: Sequence[Shot], clip: str = ""
    ) -> None:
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
            ShotPair(outcome, reported[partner[label]] if label in partner else None, (clip, time))
            for label, (time, outcome) in enumerate(labelled)
            if outcome != "unsure"
        ]
        self.pairs += [
            ShotPair(None, shot, (clip, shot.time))
            for report, shot in enumerate(reported)
            if report not in partner.values()
        ]

    def accuracy(self) -> float | None:
        """Return right outcomes over labelled shots plus reported shots with no partner."""
        return share(sum(pair.right for pair in self.pairs), len(self.pairs))

    def basket_f1(self) -> float | None:
        """Return the F1 of made shots."""
        outcomes = [pair.outcomes for pair in self.pairs]
        made = sum(both.count("made") for both in outcomes)
        return share(2 * outcomes.count(("made", "made")), made)


def share(part: float, whole: int) -> float | None:
    """Return the ratio, or None where there was nothing to measure."""
    return part / whole if whole else None


def _gap(point: Candidate | Track, ball: Ball) -> float:
    return math.hypot(point.x - ball.x, point.y - ball.y)
