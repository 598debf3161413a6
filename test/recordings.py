"""Videos and bags for the tests, and the command that analyses them."""

import json
import struct
import sys
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from rosbags.rosbag2 import CompressionFormat, CompressionMode, Reader, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from basketball_vision.cli.main import main

PROGRAM = [
    sys.executable,
    "-c",
    "import sys; from basketball_vision.cli.main import main; sys.exit(main())",
]
TYPES = get_typestore(Stores.ROS2_JAZZY)
ORIGIN = 1_700_000_000_123_456_789
K = [500.0, 0, 320, 0, 500, 180, 0, 0, 1]


_QUALITY = {
    "libx264": {"preset": "veryfast", "crf": "18"},
    "libx265": {"preset": "ultrafast", "crf": "18", "x265-params": "log-level=none"},
    "mjpeg": {"qmax": "4"},
}


def write_video(path, frames, codec="libx264", pixels="yuv420p", rate=30, **container_options):
    with av.open(str(path), "w", options=container_options) as container:
        stream = container.add_stream(codec, rate, options=dict(_QUALITY.get(codec, {})))
        stream.codec_context.height, stream.codec_context.width = frames[0].image.shape[:2]
        stream.codec_context.time_base, stream.codec_context.pix_fmt = Fraction(1, 3000), pixels
        for frame in frames:
            picture = av.VideoFrame.from_ndarray(frame.image, format="bgr24")
            picture.pts, picture.time_base = round(frame.time * 3000), Fraction(1, 3000)
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return path


def set_display_matrix(path, a, b, c, d):
    """Tell players to show an MP4's pixel (p, q) at (a p + c q, b p + d q), as a phone does."""
    data = bytearray(path.read_bytes())
    at = data.index(b"tkhd") + 44
    data[at : at + 20] = struct.pack(">5i", *(65536 * n for n in (a, b, 0, c, d)))
    path.write_bytes(data)
    return path


def cut(path, share):
    """Keep only this share of a file."""
    data = path.read_bytes()
    path.write_bytes(data[: round(share * len(data))])
    return path


def analyze(out, *arguments):
    return main(["analyze", *map(str, arguments), "--out", str(out)])


def results_in(folder):
    lines = [json.loads(line) for line in (folder / "frames.jsonl").read_text().splitlines()]
    return lines, json.loads((folder / "summary.json").read_text())


def read_by_rclpy(path):
    """Return the topic, time and message of each record in a bag of our types."""
    serialization = pytest.importorskip("rclpy.serialization")
    ours = pytest.importorskip("basketball_vision.msg")
    with Reader(path) as bag:
        kinds = {c.topic: getattr(ours, c.msgtype.rpartition("/")[2]) for c in bag.connections}
        return [
            (c.topic, arrival, serialization.deserialize_message(data, kinds[c.topic]))
            for c, arrival, data in bag.messages()
        ]


def make(kind, *fields):
    return TYPES.types[kind.replace("/", "/msg/")](*fields)


def header_at(stamp):
    return make("std_msgs/Header", make("builtin_interfaces/Time", *divmod(stamp, 10**9)), "lens")


def write_bag(path, topics, mcap=False, broken=(), stamped=True, compression="NONE"):
    """Write each topic's frames, and camera_info. The frames numbered in `broken` are cut short."""
    storage = StoragePlugin.MCAP if mcap else StoragePlugin.SQLITE3
    writer = Writer(path, version=8, storage_plugin=storage)
    writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
    with writer:
        connections = {}

        def write(topic, arrival, message):
            kind = message.__msgtype__
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=TYPES)
            writer.write(connections[topic], arrival, TYPES.serialize_cdr(message, kind))

        region = make("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
        matrices = np.zeros(5), np.array(K), np.eye(3).ravel(), np.zeros(12)
        info = header_at(ORIGIN), 360, 640, "plumb_bob", *matrices, 0, 0, region
        write("/camera/camera_info", ORIGIN - 1, make("sensor_msgs/CameraInfo", *info))
        for topic, frames in topics.items():
            for frame in frames:
                arrival = ORIGIN + round(frame.time * 1e9)
                header = header_at(arrival if stamped else 0)
                end = 10 if frame.index in broken else None
                if topic.endswith("/compressed"):
                    data = cv2.imencode(".png", frame.image)[1].ravel()[:end]
                    message = make("sensor_msgs/CompressedImage", header, "png", data)
                else:
                    layout = frame.height, frame.width, "bgr8", 0, 3 * frame.width
                    message = make("sensor_msgs/Image", header, *layout, frame.image.ravel()[:end])
                write(topic, arrival, message)
    return path
