"""A camera topic in a rosbag2, read without ROS."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from rosbags.rosbag2 import Reader
from rosbags.typesys import Stores, get_typestore

from basketball_vision.errors import InputError
from basketball_vision.frame import Frame
from basketball_vision.media.images import decode_image, stamp_of
from basketball_vision.media.source import Source
from basketball_vision.media.stamps import StampClock

_IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_INFO_TYPE = "sensor_msgs/msg/CameraInfo"
_TYPES = get_typestore(Stores.ROS2_JAZZY)  # These three are the same in every distribution.


class Bag(Source):
    """The images of one topic, raw or compressed, with the camera_info beside it."""

    def __init__(self, path: Path, topic: str = "") -> None:
        """Open a bag's folder or one of its files. `topic` is needed if it has several cameras."""
        super().__init__(str(path), None)
        self._path = path.parent if path.name == "metadata.yaml" else path
        with closing(self._open()) as reader:
            found = {n: t.msgcount for n, t in reader.topics.items() if t.msgtype in _IMAGE_TYPES}
            images = {name: count for name, count in found.items() if count}
            everything = ", ".join(reader.topics) or "none"
        # image_transport publishes one camera both ways.
        cameras = [
            n for n in images if n == (base := n.removesuffix("/compressed")) or base not in images
        ]
        if topic:
            wanted = "/" + topic.lstrip("/")
            cameras = [name for name in (wanted, f"{wanted}/compressed") if name in images][:1]
        if not cameras:
            what = f"no images on {topic}" if topic else "no image topic"
            raise InputError(f"{path}: the bag has {what}; its topics are: {everything}")
        if len(cameras) > 1:
            raise InputError(f"{path}: choose one of the bag's image topics: {', '.join(cameras)}")
        self.topic = cameras[0]
        self.length = images[self.topic]

    def _open(self) -> Reader:
        try:
            reader = Reader(self._path)
            reader.open()
        except Exception as error:  # rosbags passes on its storage libraries' own errors.
            raise InputError(f"{self.name}: not a readable rosbag2: {error}") from error
        return reader

    def __iter__(self) -> Iterator[Frame]:
        """Yield every image that decodes, and note the rest as damage."""
        clock, index = StampClock(), 0
        for kind, arrival, data in self._records():
            try:
                message = _TYPES.deserialize_cdr(data, kind)
                if kind == _INFO_TYPE:
                    self.camera_info = message
                    continue
                image = decode_image(message)
            except Exception as error:  # A broken record can fail anywhere in deserialising.
                self.damage[f"a message was skipped: {error}"] += 1
                continue
            stamp = stamp_of(message)
            if self.origin is None:
                self.origin = stamp or arrival
            self.frame_id = message.header.frame_id  # type: ignore[attr-defined]
            yield Frame(image, clock.time(stamp, arrival), index)
            index += 1
        if not index:
            raise InputError(
                f"{self.name}: no usable image on {self.topic}: {next(iter(self.damage), '')}"
            )

    def _records(self) -> Iterator[tuple[str, int, bytes]]:
        info = self.topic.removesuffix("/compressed").rpartition("/")[0] + "/camera_info"
        with closing(self._open()) as reader:
            wanted = [
                connection
                for connection in reader.connections
                if connection.topic == self.topic
                or (connection.topic, connection.msgtype) == (info, _INFO_TYPE)
            ]
            try:
                for connection, arrival, data in reader.messages(wanted):
                    yield connection.msgtype, arrival, data
            except Exception as error:  # As in _open.
                self.damage[f"reading stopped early: {error}"] += 1
