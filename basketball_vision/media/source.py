"""What every source of frames offers."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from basketball_vision.frame import Frame


class Recorded(NamedTuple):
    """An image's header, and when it reached the recorder. Times are nanoseconds."""

    stamp: int
    frame_id: str
    arrival: int


class Source(ABC):
    """Frames whose times count from the first. Each iteration starts from the beginning."""

    def __init__(self, name: str, length: int | None) -> None:
        """Take a `name` that is safe to show, and the number of frames if it is known."""
        self.name = name
        self.length = length
        self.live = False
        """Whether the frames are being filmed as they are read."""
        self.may_return = False
        """Whether the last iteration ended in a way that leaves a live camera to come back."""
        self.damage: Counter[str] = Counter()
        """What was skipped so far, and how often."""
        self.origin: int | None = None
        """The first frame's stamp in nanoseconds, if the source has stamps of its own."""
        self.latest: Recorded | None = None
        """How the latest frame was recorded, if the source has stamps of its own."""
        self.frame_id = ""
        self.camera_info: Any = None
        """The latest sensor_msgs/CameraInfo, as rosbags reads it."""

    @abstractmethod
    def __iter__(self) -> Iterator[Frame]:
        """Yield every frame that can be decoded."""
