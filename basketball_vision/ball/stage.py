"""Frames in; heatmap, candidates and track out."""

from dataclasses import dataclass

import numpy as np

from basketball_vision.ball.detector import heatmap, propose, verify
from basketball_vision.ball.search import Search
from basketball_vision.ball.tracker import Tracker
from basketball_vision.frame import Array
from basketball_vision.frame_pair import FramePair
from basketball_vision.inference.centre_map import CentreMap
from basketball_vision.inference.model import load_network
from basketball_vision.results import Candidate, Track
from basketball_vision.settings import Settings

_LEAST_VERIFIED = 6
"""The verifier and the tracker get this many proposals even when `top_k` is smaller."""


@dataclass(frozen=True)
class BallResult:
    """What one frame shows of the ball."""

    candidates: tuple[Candidate, ...]
    track: Track | None
    maps: tuple[CentreMap, ...]

    def heatmap(self, width: int, height: int) -> Array:
        """Draw the proposal heat, 0 to 255, at the frame's size."""
        heat: Array = np.maximum.reduce([found.heat(width, height) for found in self.maps])
        return heat


class BallStage:
    """Proposes, verifies and tracks. `settings` may be replaced between frames."""

    def __init__(self, settings: Settings) -> None:
        """Load the ball models."""
        self.settings = settings
        self._proposal = load_network("ball_proposal", settings.models)
        self._verifier = load_network("ball_verifier", settings.models)
        self._search = Search()
        self._tracker = Tracker()
        self._track: Track | None = None

    def process(self, pair: FramePair) -> BallResult:
        """Return the result for the next frame."""
        settings = self.settings.ball
        tracking = self._track is not None and self._track.state == "tracking"
        windows = self._search.windows(pair, tracking, settings)
        maps = tuple(heatmap(self._proposal, pair, window) for window in windows)
        proposals = propose(maps, pair, max(settings.top_k, _LEAST_VERIFIED))
        verified = verify(self._verifier, pair, proposals, settings.suppression)
        self._search.remember(pair.time, verified)
        self._track = self._tracker.update(pair, verified, settings.coast_time)
        found = [c for c in self._tracker.rescored(verified) if c.score >= settings.threshold]
        return BallResult(tuple(found[: settings.top_k]), self._track, maps)
