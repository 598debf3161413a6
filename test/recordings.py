"""Videos and bags for the tests."""

from fractions import Fraction

import av
import cv2
import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

TYPES = get_typestore(Stores.ROS2_JAZZY)
ORIGIN = 1_700_000_000_123_456_789
K = [500.0, 0, 320, 0, 500, 180, 0, 0, 1]


def write_video(path, frames, **container_options):
    with av.open(str(path), "w", options=container_options) as container:
        stream = container.add_stream("libx264", 30, options={"preset": "veryfast", "crf": "18"})
        stream.codec_context.height, stream.codec_context.width = frames[0].image.shape[:2]
        stream.codec_context.time_base = Fraction(1, 3000)
        for frame in frames:
            picture = av.VideoFrame.from_ndarray(frame.image, format="bgr24")
            picture.pts, picture.time_base = round(frame.time * 3000), Fraction(1, 3000)
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return path


def make(kind, *fields):
    return TYPES.types[kind.replace("/", "/msg/")](*fields)


def header_at(stamp):
    return make("std_msgs/Header", make("builtin_interfaces/Time", *divmod(stamp, 10**9)), "lens")


def write_bag(path, topics, mcap=False, broken=(), stamped=True):
    """Write each topic's frames, and camera_info. The frames numbered in `broken` are cut short."""
    storage = StoragePlugin.MCAP if mcap else StoragePlugin.SQLITE3
    with Writer(path, version=8, storage_plugin=storage) as writer:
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
