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
        path = path.parent if path.name == "metadata.yaml" else path
        self._parts = [path]
        if path.is_dir() and not (path / "metadata.yaml").exists():
            # A recorder that was killed leaves only its numbered files.
            files = [*path.glob("*.db3"), *path.glob("*.mcap")]
            self._parts = sorted(files, key=lambda file: (len(file.name), file.name)) or [path]
        with closing(self._open(self._parts[0])) as reader:
            images = {
                n: t.msgcount
                for n, t in reader.topics.items()
                if t.msgtype in _IMAGE_TYPES and t.msgcount
            }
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
        self.length = images[self.topic] if len(self._parts) == 1 else None

    def _open(self, part: Path) -> Reader:
        try:
            reader = Reader(part)
            reader.open()
        except Exception as error:  # rosbags passes on its storage libraries' own errors.
            hint = " If it was cut off, `mcap recover` mends it." * (part.suffix == ".mcap")
            raise InputError(f"{part}: not a readable rosbag2: {error}{hint}") from error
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
                self.origin = stamp
            self.frame_id = message.header.frame_id  # type: ignore[attr-defined]
            yield Frame(image, clock.time(stamp, arrival), index)
            index += 1
        if not index:
            raise InputError(
                f"{self.name}: no usable image on {self.topic}: {next(iter(self.damage), '')}"
            )

    def _records(self) -> Iterator[tuple[str, int, bytes]]:
        info = self.topic.removesuffix("/compressed").rpartition("/")[0] + "/camera_info"
        try:
            for part in self._parts:
                with closing(self._open(part)) as reader:
                    wanted = [
                        each
                        for each in reader.connections
                        if each.topic == self.topic
                        or (each.topic, each.msgtype) == (info, _INFO_TYPE)
                    ]
                    # Given no connections, rosbags would read them all.
                    for connection, arrival, data in reader.messages(wanted) if wanted else ():
                        yield connection.msgtype, arrival, data
        except Exception as error:  # As in _open.
            self.damage[f"reading stopped early: {error}"] += 1
