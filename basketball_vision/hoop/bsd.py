"""BSD's hoop detector as published: anchor boxes in the first frame, kept from then on."""

from basketball_vision.frame_pair import FramePair
from basketball_vision.inference.centre_map import Peak, Window, without_overlaps
from basketball_vision.inference.network import Network
from basketball_vision.pyramid import Pyramid
from basketball_vision.results import Hoop
from basketball_vision.settings import BsdSettings, HoopSettings

_SAME = 0.45
"""The IoU above which NMS drops the weaker box, as in YOLOv3."""


def anchor_boxes(network: Network, picture: Pyramid, size: int, threshold: float) -> list[Peak]:
    """Return the hoops in a picture that is scaled to a long side of `size`, best first."""
    window = Window.fitted(picture, size)
    rows = network(picture.crop(*window.view())[None, None])[0].T
    rows = rows[rows[:, 0] >= threshold] / (1, *[window.scale] * 4)
    peaks = [Peak(*row) for row in rows.tolist() if picture.contains(*row[1:3])]
    return without_overlaps(sorted(peaks, key=lambda peak: -peak.score), _SAME)


class FirstFrameHoops:
    """Stands in for a `HoopCache`. It looks again only when the stream starts afresh."""

    def __init__(self, network: Network, settings: BsdSettings) -> None:
        """Start with no hoop."""
        self._network, self._settings = network, settings
        self._hoops: tuple[Hoop, ...] | None = None

    def detect_again(self) -> None:
        """Take the next frame for a first one."""
        self._hoops = None

    def update(self, pair: FramePair, _settings: HoopSettings) -> tuple[Hoop, ...]:
        """Return the hoops, numbered from the left."""
        if self._hoops is None or pair.previous is None:
            bsd = self._settings
            peaks = anchor_boxes(self._network, pair.picture, bsd.size, bsd.threshold)
            peaks.sort(key=lambda peak: peak.x)
            self._hoops = tuple(
                Hoop(number, pair.picture.clipped(peak.box), peak.score)
                for number, peak in enumerate(peaks)
            )
        return self._hoops
