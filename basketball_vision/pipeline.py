"""Frames in, results out."""

import dataclasses
from collections.abc import Iterable, Iterator

from basketball_vision.ball.stage import BallStage
from basketball_vision.frame import Frame, Image
from basketball_vision.frame_pair import FramePairer
from basketball_vision.results import FrameResult, HoopScore, Shot
from basketball_vision.scoring.stage import ScoringStage
from basketball_vision.settings import Settings


class Pipeline:
    """The ball, the hoops and the shots of one camera.

    >>> pipeline = Pipeline()
    >>> for result in pipeline.run(open_source("game.mp4")):  # doctest: +SKIP
    ...     print(result.ball, result.shots)
    """

    def __init__(self, settings: Settings | None = None) -> None:
        """Load the models."""
        settings = settings or Settings()
        self._pairer = FramePairer()
        self._ball = BallStage(settings)
        self._scoring = ScoringStage(settings)
        self._count = 0

    @property
    def score(self) -> tuple[HoopScore, ...]:
        """Baskets and attempts so far, at each hoop."""
        return self._scoring.scoreboard.hoops

    def process(self, image: Image, time: float) -> FrameResult:
        """Return the result for the next BGR `image`, taken at `time` seconds."""
        frame = Frame(image, time, self._count)
        # The image is next frame's reference, and a capture loop may reuse its buffer.
        return self._process(dataclasses.replace(frame, image=image.copy()))

    def finish(self) -> tuple[Shot, ...]:
        """Return the shots that were under way when the frames ended."""
        self._pairer.reset()
        return self._scoring.finish()

    def run(self, frames: Iterable[Frame]) -> Iterator[FrameResult]:
        """Yield a result for each frame of a recording; the last has the shots of `finish` too."""
        result = None
        for frame in frames:
            if result is not None:
                yield result
            result = self._process(frame)
        if result is not None:
            yield dataclasses.replace(result, shots=result.shots + self.finish())

    def _process(self, frame: Frame) -> FrameResult:
        self._count = frame.index + 1
        pair = self._pairer.pair(frame)
        ball = self._ball.process(pair)
        hoops, shots = self._scoring.process(pair)
        return FrameResult(frame.index, frame.time, ball.candidates, ball.track, hoops, shots)
