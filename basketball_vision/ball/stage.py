"""Frames in; candidates, track and heatmap out."""

from dataclasses import dataclass

from basketball_vision.ball.ballseg import BallSeg
from basketball_vision.ball.detector import teacher_judge
from basketball_vision.ball.finder import Finder
from basketball_vision.ball.heatmap import draw_heat
from basketball_vision.ball.position import located
from basketball_vision.ball.tracker import Tracker
from basketball_vision.court import Airspace
from basketball_vision.frame import Array
from basketball_vision.frame_pair import FramePair
from basketball_vision.lens import Calibration
from basketball_vision.results import Candidate, Track
from basketball_vision.settings import Settings


@dataclass(frozen=True)
class BallResult:
    """What one frame shows of the ball."""

    candidates: tuple[Candidate, ...]
    track: Track | None


def new_finder(settings: Settings) -> Finder | BallSeg:
    """Return what `methods.ball` names."""
    return Finder(settings) if settings.methods.ball == "default" else BallSeg(settings)


class BallStage:
    """Proposes, verifies and tracks. `settings` may be replaced between frames."""

    def __init__(self, settings: Settings) -> None:
        """Load the ball models."""
        self.settings = settings
        self._ours = settings.methods.ball == "default"
        self._finder = new_finder(settings)
        self._tracker = Tracker(teacher_judge(settings.models) if self._ours else None)
        self._airspace = Airspace()
        self.calibration = Calibration()
        """With its `info` set, the track has a bearing and a position."""

    def process(self, pair: FramePair) -> BallResult:
        """Return the result for the next frame."""
        settings, court, geometry = self.settings.ball, self.settings.court, self.settings.geometry
        expected = self._tracker.expected(pair)
        found = self._finder.find(pair, expected, self.settings)
        found = self._airspace.admit(pair.time, found, expected, court)
        track = self._tracker.update(pair, found, settings)
        self._airspace.note(pair.time, track, court)
        lens = self.calibration.lens((pair.picture.width, pair.picture.height), geometry.rectified)
        if track and lens:
            track = located(track, lens, geometry.ball_diameter)
        scored = self._tracker.rescored(found) if self._ours else found
        kept = [candidate for candidate in scored if candidate.score >= settings.threshold]
        return BallResult(tuple(kept[: settings.top_k]), track)

    def heatmap(self, pair: FramePair) -> Array:
        """Draw the proposal heat of a whole frame, 0 to 255. It has no effect on the results."""
        window = self._finder.whole(pair.picture, self.settings)
        return draw_heat(self._finder.network, [pair] * self.settings.ball.crops, window)
