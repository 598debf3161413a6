"""Frames in; hoops, shots and the score out."""

from collections.abc import Callable
from functools import partial
from typing import Any

from basketball_vision.frame_pair import FramePair
from basketball_vision.hoop.stage import HoopStage
from basketball_vision.inference.model import load_network
from basketball_vision.results import Hoop, Shot
from basketball_vision.scoring.bsd import Passage
from basketball_vision.scoring.lookout import lookouts
from basketball_vision.scoring.outcome import made_probability
from basketball_vision.scoring.posts import Posts
from basketball_vision.scoring.score import Scoreboard
from basketball_vision.settings import Settings


class ScoringStage:
    """Finds hoops and judges shots. `settings` may be replaced between frames."""

    def __init__(self, settings: Settings) -> None:
        """Load the models."""
        self.settings = settings
        self.scoreboard = Scoreboard()
        self._hoops = HoopStage(settings)
        self._posts: Posts[Any]
        self._chance: Callable[[Any], float]
        if settings.methods.scoring == "bsd":
            self._posts = Posts(partial(Passage, settings.bsd))
            self._chance = lambda crossing: float(crossing.made)
        else:
            self._posts = lookouts(settings.models)
            self._chance = partial(made_probability, load_network("shot", settings.models))

    def process(self, pair: FramePair) -> tuple[tuple[Hoop, ...], tuple[Shot, ...]]:
        """Return the hoops in the next frame, and the shots that it decides."""
        hoops = self._hoops.process(pair, self.settings)
        self.scoreboard.show(hoops)
        return hoops, self._judge(self._posts.process(pair, hoops))

    def stall(self) -> tuple[Shot, ...]:
        """Decide the shots whose ball is past the rim, because frames have stopped for now."""
        return self._judge(self._posts.stall())

    def finish(self) -> tuple[Shot, ...]:
        """Decide the shots under way, because the stream has ended."""
        return self._judge(self._posts.finish())

    def detect_again(self) -> None:
        """Search all of the next frame for hoops."""
        self._hoops.detect_again()

    def _judge(self, ended: list[tuple[int, Any]]) -> tuple[Shot, ...]:
        shots = []
        for hoop, approach in ended:
            chance = self._chance(approach)
            made = chance >= self.settings.scoring.made_threshold
            at_rim, confidence = approach.moment(made), chance if made else 1 - chance
            shots.append(
                Shot(at_rim.frame, at_rim.time, hoop, "made" if made else "missed", confidence)
            )
        self.scoreboard.count(shots)
        return tuple(shots)
