"""BallSeg as published: one heatmap of the whole frame, and its top-k spots."""

from collections.abc import Sequence

from basketball_vision.ball.heatmap import propose
from basketball_vision.frame_pair import FramePair
from basketball_vision.inference.centre_map import Peak, Window
from basketball_vision.inference.model import load_network
from basketball_vision.inference.network import Network
from basketball_vision.pyramid import Pyramid
from basketball_vision.results import Candidate
from basketball_vision.settings import BallSettings, Settings


class BallSeg:
    """Finds candidates as a `Finder` does, but with no verifier and no memory."""

    def __init__(self, settings: Settings) -> None:
        """Load the model that `methods.ball` names."""
        self.network = load_network(settings.methods.ball, settings.models)

    def whole(self, picture: Pyramid, settings: Settings) -> Window:
        """Return the window in which the whole frame's heat is taken."""
        return Window.fitted(picture, settings.ballseg.size)

    def find(
        self, pair: FramePair, expected: Sequence[Peak], settings: Settings
    ) -> list[Candidate]:
        """Return the candidates, best first, whatever is `expected`."""
        return candidates_in(self.network, pair, self.whole(pair.picture, settings), settings.ball)


def candidates_in(
    network: Network, pair: FramePair, window: Window, settings: BallSettings
) -> list[Candidate]:
    """Return the top-k spots of a window's heat."""
    peaks = propose(network, [pair] * settings.crops, [window], settings.top_k)
    return [Candidate(peak.x, peak.y, peak.width, peak.score) for peak in peaks]
