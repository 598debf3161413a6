"""One hoop's frames in; the finished approaches of shots at it out."""

from basketball_vision.ball.detector import BallDetector, teacher_judge
from basketball_vision.ball.referee import Judge
from basketball_vision.frame_pair import FramePair
from basketball_vision.results import Box
from basketball_vision.scoring.approach import Approach, Approaches
from basketball_vision.scoring.posts import Posts
from basketball_vision.scoring.watch import Watch, in_pixels
from basketball_vision.settings import ModelSettings


class Lookout:
    """The `Post` that follows each ball past its hoop."""

    def __init__(self, detector: BallDetector, judge: Judge) -> None:
        """Start with no ball near."""
        self._watch, self._judge, self._approaches = Watch(detector), judge, Approaches()
        self.stall, self.finish = self._approaches.stall, self._approaches.finish

    def process(self, pair: FramePair, box: Box) -> list[Approach]:
        """Return each shot that has just ended."""
        ended = self._approaches.update(self._watch.observe(pair, box, self._approaches.busy))
        self._approaches.vet(lambda ball: self._judge(pair, in_pixels(ball, box)))
        return ended


def lookouts(models: ModelSettings) -> Posts[Approach]:
    """Load the ball models, for a lookout at each hoop."""
    detector, judge = BallDetector(models), teacher_judge(models)
    return Posts(lambda: Lookout(detector, judge))
