"""Training the shot network on simulated and real approaches."""

import dataclasses
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm

from basketball_vision.datasets.clips import label_file, read_clip_labels
from basketball_vision.evaluation.metrics import PAIRING_WINDOW
from basketball_vision.frame import Frame
from basketball_vision.frame_pair import FramePairer
from basketball_vision.hoop.stage import HoopStage
from basketball_vision.media.video import Video
from basketball_vision.results import Candidate
from basketball_vision.scoring.approach import Approach, Approaches
from basketball_vision.scoring.lookout import lookouts
from basketball_vision.scoring.outcome import describe
from basketball_vision.settings import ModelSettings, Settings
from basketball_vision.training.loop import training_device
from basketball_vision.training.simulated_shots import log_uniform, observe, random_flight

Example = tuple[Approach, bool]
"""An approach, and whether it was made."""


def simulated_examples(random: Generator, flights: int) -> Iterator[Example]:
    """Yield the shots that four cameras make out in each of some random flights."""
    for _ in range(flights):
        flight, rigging = random_flight(random)
        for _ in range(4):
            approaches = Approaches()
            seen = observe(random, flight, rigging)
            shots = [
                shot for each in seen for shot in approaches.update(each)
            ] + approaches.finish()
            if len(shots) == 1:
                yield shots[0], flight.made


def real_examples(video: Path, models: ModelSettings) -> Iterator[Example]:
    """Yield the shots seen in a labelled video, and in a smaller, mirrored, slower-rate copy."""
    frames = list(Video(video))
    scale = max(0.6, 240 / min(frames[0].width, frames[0].height))
    poorer = (
        Frame(cv2.resize(frame.image[:, ::-1], None, fx=scale, fy=scale), frame.time, frame.index)
        for frame in frames[::2]
    )
    if video.parent.name in ("made", "missed"):
        labelled = [(frames[len(frames) // 2].time, video.parent.name)]
    else:
        shots = read_clip_labels(label_file(video)).shots or ()
        labelled = [(frames[frame].time, outcome) for frame, outcome in shots]
    for copy in (frames, poorer):
        found = [(approach.moment(True).time, approach) for approach in _approaches(copy, models)]
        for time, approach in found:
            near = [outcome for at, outcome in labelled if abs(at - time) < PAIRING_WINDOW]
            rivals = sum(abs(other - time) < PAIRING_WINDOW for other, _ in found) - 1
            # Where two balls arrive together, nothing says which of them went in.
            if near == ["made"] and not rivals:
                yield approach, True
            elif set(near) <= {"missed"}:
                yield approach, False


def _approaches(frames: Iterable[Frame], models: ModelSettings) -> list[Approach]:
    settings = Settings(models)
    hoops, posts, pairs = HoopStage(settings), lookouts(models), map(FramePairer().pair, frames)
    ended = [shot for pair in pairs for shot in posts.process(pair, hoops.process(pair, settings))]
    return [approach for _, approach in ended + posts.finish()]


def varied(random: Generator, approach: Approach) -> Approach:
    """Return an approach as another box, frame rate and detector might have given it."""
    scale, size, length = np.exp(random.normal(0, 0.07, 3)).tolist()
    dx, dy, roll = random.normal(0, 0.05, 3).tolist()
    side, pace = random.choice([-1, 1]), math.exp(random.normal(0, 0.15))
    motion, blind = log_uniform(random, 0.5, 1.6), log_uniform(random, 0.01, 0.3)
    steps = list(approach.steps)
    if random.random() < 0.25:
        # A stream may end as soon as the ball is in the net.
        past = sum(seen.time > approach.moment(True).time + 0.1 for seen, _ in steps)
        steps = steps[: len(steps) - random.integers(past + 1)]
    result = Approach()
    for seen, ball in steps:
        if ball is not None and (result.last is None or random.random() > blind):
            x, y = ball.x + roll * ball.y + dx, ball.y - roll * ball.x + dy
            ball = Candidate(side * scale * x, scale * y, size * ball.diameter, ball.score)
        else:
            ball = None
        changed = dataclasses.replace(
            seen,
            time=pace * seen.time,
            net_length=length * seen.net_length,
            net_motion=motion * seen.net_motion,
        )
        result.add(changed, ball)
    return result


class ShotLesson:
    """Batches in which a quarter of the shots are real, and the rest simulated."""

    def __init__(self, simulated: Sequence[Example], real: Sequence[Example], batch: int) -> None:
        """Show `batch` shots at a time."""
        random, self._part = np.random.default_rng(0), max(batch // 4, 1)
        self._pools = []
        for examples in (simulated, list(real) * 30 or simulated):
            inputs = np.array([describe(varied(random, approach)) for approach, _ in examples])
            made = torch.tensor([float(made) for _, made in examples])
            self._pools.append(
                [each.to(training_device()) for each in (torch.tensor(inputs), made)]
            )

    def example(self) -> Tensor:
        """Return a small batch of input."""
        return self._pools[0][0][:2]

    def loss(self, network: nn.Module) -> Tensor:
        """Return the cross-entropy of made against missed on a new batch."""
        picks = [
            [each[chosen] for each in pool]
            for pool, parts in zip(self._pools, (3, 1), strict=True)
            for chosen in [torch.randint(len(pool[0]), (parts * self._part,))]
        ]
        inputs, made = map(torch.cat, zip(*picks, strict=True))
        return binary_cross_entropy_with_logits(network(inputs)[:, 0], made * 0.98 + 0.01)


def shot_lesson(videos: Sequence[Path], batch: int, flights: int) -> ShotLesson:
    """Return a lesson from simulated `flights`, and the shots that the shipped models see."""
    labelled = [v for v in videos if v.parent.name in ("made", "missed") or label_file(v).exists()]
    progress = tqdm(labelled, "real shots", mininterval=10)
    real = [example for video in progress for example in real_examples(video, ModelSettings())]
    return ShotLesson(list(simulated_examples(np.random.default_rng(0), flights)), real, batch)
