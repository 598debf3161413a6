"""A camera topic in a rosbag2, read without ROS."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rosbags.typesys import Stores, get_typestore

from basketball_vision.errors import InputError
from basketball_vision.frame import Frame
from basketball_vision.media.bag_files import BagFiles
from basketball_vision.media.images import IMAGE_TYPES, decode_image, stamp_of
from basketball_vision.media.source import Recorded, Source
from basketball_vision.media.stamps import StampClock
from basketball_vision.media.unpacking import unpacked_message

_INFO_TYPE = "sensor_msgs/msg/CameraInfo"
_TYPES = get_typestore(Stores.ROS2_JAZZY)  # These three are the same in every distribution.
_OTHER_TRANSPORTS = ("/compressedDepth", "/zstd")
"""image_transport sends these as CompressedImage too, but they hold no pictures."""


class Bag(Source):
    """The images of one topic, raw or compressed, with the camera_info beside it."""

    def __init__(self, path: Path, topic: str = "") -> None:
        """Open a bag's folder or one of its files. `topic` is needed if it has several cameras."""
        super().__init__(str(path), None)
        path = path.parent if path.name == "metadata.yaml" else path
        self._files = BagFiles(path)
        counts = {key: count for key, count in self._files.counts.items() if key[0].isprintable()}
        images = {
            name: count
            for (name, kind), count in sorted(counts.items())
            if kind in IMAGE_TYPES and count > 0 and not name.endswith(_OTHER_TRANSPORTS)
        }
        # image_transport publishes one camera both ways.
        cameras = [
            n for n in images if n == (base := n.removesuffix("/compressed")) or base not in images
        ]
        if topic:
            wanted = topic.strip("/"), topic.strip("/") + "/compressed"
            cameras = [name for name in images if name.lstrip("/") in wanted][:1]
        if not cameras:
            what = f"no images on {topic}" if topic else "no image topic"
            everything = ", ".join(sorted({name for name, _ in counts})) or "none"
            raise InputError(f"{path}: the bag has {what}; its topics are: {everything}")
        if len(cameras) > 1:
            raise InputError(f"{path}: choose one of the bag's image topics: {', '.join(cameras)}")
        self.topic = cameras[0]
        self.length = images[self.topic]

    def __iter__(self) -> Iterator[Frame]:
        """Yield every image that decodes, and note the rest as damage."""
        clock, index = StampClock(), 0
        base, slash, _ = self.topic.removesuffix("/compressed").rpartition("/")
        topics = {(f"{base}{slash}camera_info", _INFO_TYPE)}
        topics |= {(self.topic, kind) for kind in IMAGE_TYPES}
        for _, kind, arrival, data in self._files.records(topics, self.damage):
            try:
                message: Any = _TYPES.deserialize_cdr(unpacked_message(data), kind)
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
            self.frame_id = message.header.frame_id
            self.latest = Recorded(stamp, self.frame_id, arrival)
            yield Frame(image, clock.time(stamp, arrival), index)
            index += 1
        if not index:
            cause = next(reversed(self.damage), "its files hold none")
            raise InputError(f"{self.name}: no usable image on {self.topic}: {cause}")
