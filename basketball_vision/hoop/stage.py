"""Frames in; hoops out."""

from basketball_vision.frame_pair import FramePair
from basketball_vision.hoop.bsd import FirstFrameHoops
from basketball_vision.hoop.cache import HoopCache
from basketball_vision.inference.model import load_network
from basketball_vision.results import Hoop
from basketball_vision.settings import Settings


class HoopStage:
    """Gives the hoops that the user has named, or else those that `methods.hoop` finds."""

    def __init__(self, settings: Settings) -> None:
        """Load the model."""
        self._method = (
            FirstFrameHoops(load_network("bsd_hoop", settings.models), settings.bsd)
            if settings.methods.hoop == "bsd"
            else HoopCache(load_network("hoop", settings.models))
        )

    def detect_again(self) -> None:
        """Search all of the next frame."""
        self._method.detect_again()

    def process(self, pair: FramePair, settings: Settings) -> tuple[Hoop, ...]:
        """Return the hoops in the next frame."""
        if not (boxes := settings.hoop.boxes):
            return self._method.update(pair, settings.hoop)
        self.detect_again()
        corners = zip(*(boxes[start::4] for start in range(4)), strict=True)
        return tuple(Hoop(i, (x0, y0, x1, y1), 1.0) for i, (x0, y0, x1, y1) in enumerate(corners))
