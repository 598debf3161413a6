"""Timing the nodes from outside: image published to ball/track received, drops and memory."""

import argparse
import math
import os
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from itertools import count, islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import rclpy
from ament_index_python.packages import get_package_prefix
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from basketball_vision import msg
from basketball_vision.cli.options import positive
from basketball_vision.errors import InputError
from basketball_vision.media.images import stamp_of
from basketball_vision.media.inputs import open_source
from basketball_vision.media.stamps import SECOND
from basketball_vision.ros import conversion, transport
from basketball_vision.ros.home import use_temporary_home
from basketball_vision.ros.running import start_ros

_RATE = 30
_FRAMES = 150
"""Held in memory, and played forth and back, so that decoding is not timed."""

_START_TIME = 60.0


class _Camera:
    """Publishes images in a namespace, and notes what comes back."""

    def __init__(self, node: Node, namespace: str) -> None:
        self.namespace = namespace
        self.images = node.create_publisher(Image, f"{namespace}/image", transport.IMAGES)
        self.latencies: list[float] = []
        self.received: dict[str, int] = {}
        self._sent: dict[int, float] = {}
        node.create_subscription(msg.BallTrack, f"{namespace}/ball/track", self._track, 100)
        node.create_subscription(
            msg.Progress, f"{namespace}/progress", self._progress, transport.LATCHED_FROM_MANY
        )

    def send(self, image: Image, number: int) -> None:
        image.header.stamp = conversion.time_message(SECOND + number * SECOND // _RATE)
        self._sent[stamp_of(image)] = time.monotonic()
        self.images.publish(image)

    def _track(self, track: msg.BallTrack) -> None:
        self.latencies.append(time.monotonic() - self._sent.pop(stamp_of(track)))

    def _progress(self, progress: msg.Progress) -> None:
        self.received[progress.node] = progress.received


def _bare_subscriber(stopped: Callable[[], bool]) -> None:
    """Answer each image with an empty track: what any node pays for the transport."""
    node = Node("bare_subscriber")
    tracks = node.create_publisher(msg.BallTrack, "ball/track", transport.RESULTS)

    def answer(image: Image) -> None:
        tracks.publish(msg.BallTrack(header=image.header))

    node.create_subscription(Image, "image", answer, 3)
    while not stopped():
        rclpy.spin_once(node, timeout_sec=0.1)


def _megabytes(process: "subprocess.Popen[bytes]", kind: str) -> float:
    found = re.search(rf"{kind}:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return int(found[1]) / 1024 if found else math.nan


def _trial(
    commands: Sequence[Sequence[Any]],
    images: Sequence[Image],
    arguments: argparse.Namespace,
    stopped: Callable[[], bool],
) -> str:
    """Run `commands` for each camera, play the images to them, and return what was seen."""
    with ExitStack() as stack:
        node, executor = Node("benchmark"), SingleThreadedExecutor()
        stack.callback(node.destroy_node)
        executor.add_node(node)
        prefix = f"/benchmark_{os.getpid()}_{time.monotonic_ns()}"
        cameras = [_Camera(node, f"{prefix}_{number}") for number in range(arguments.cameras)]
        processes = []
        for camera in cameras:
            options = "--ros-args", "--log-level", "error", "-r", f"__ns:={camera.namespace}"
            for command in commands:
                process = subprocess.Popen([sys.executable, *command, *options])
                processes.append((Path(command[-1]).name, stack.enter_context(process)))
                stack.callback(process.terminate)

        def spin_until(moment: float) -> None:
            while (left := moment - time.monotonic()) > 0:
                if stopped():
                    raise InputError("interrupted")
                executor.spin_once(min(left, 0.1))

        deadline = time.monotonic() + _START_TIME
        while any(camera.images.get_subscription_count() < len(commands) for camera in cameras):
            if time.monotonic() > deadline:
                raise InputError("the nodes did not start")
            spin_until(time.monotonic() + 0.1)
        spin_until(began := time.monotonic() + 2)
        frames, halfway = round(arguments.seconds * _RATE), list[float]()
        order = (
            abs((n + len(images) - 1) % (2 * len(images) - 2) - len(images) + 1) for n in count()
        )
        for number, index in enumerate(islice(order, frames)):
            for place, camera in enumerate(cameras):
                spin_until(began + (number + place / len(cameras)) / _RATE)
                camera.send(images[index], number)
            if number == frames // 2:
                halfway = [_megabytes(process, "RssAnon") for _, process in processes]
        late = time.monotonic() - began - arguments.seconds
        spin_until(time.monotonic() + 1)
        memory = defaultdict(list)
        for (name, process), before in zip(processes, halfway, strict=True):
            own = _megabytes(process, "RssAnon")
            memory[name].append((_megabytes(process, "VmHWM"), own, own - before))
    latencies = [1000 * each for camera in cameras for each in camera.latencies] or [math.nan]
    counts = [n for camera in cameras for n in (len(camera.latencies), *camera.received.values())]
    lines = [
        "  latency: median {:.1f} ms, p99 {:.1f} ms".format(*np.percentile(latencies, (50, 99))),
        f"  dropped by the worst node: {frames - min(counts)} of {frames}",
        *[f"  the cameras fell {late:.1f} s behind"] * (late > 0.1),
        *(
            "  {}: peak {:.0f} MB; its own {:.0f} MB, {:+.1f} in the second half".format(
                name, *max(m)
            )
            for name, m in memory.items()
        ),
    ]
    return "\n".join(lines)


def _images(location: str, size: int | None) -> list[Image]:
    images = []
    for frame in islice(open_source(location), _FRAMES):
        scale = size / max(frame.width, frame.height) if size else 1
        pixels = cv2.resize(frame.image, None, fx=scale, fy=scale)
        images.append(conversion.image_message(Header(), pixels))
    return images * (2 if len(images) == 1 else 1)


def main() -> int:
    """Time a bare subscriber, and then ball_node and scoring_node."""
    use_temporary_home()
    stopped = start_ros()
    if sys.argv[1:2] == ["bare_subscriber"]:
        _bare_subscriber(stopped)
        return 0
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("input", help="a video or a rosbag2")
    add("--size", type=positive(int), metavar="PX", help="scale the frames to this long side")
    add("--cameras", type=positive(int), default=1)
    add("--seconds", type=positive(float), default=20.0)
    add("--one-process", action="store_true", help="run each camera's nodes in one process")
    arguments = parser.parse_args()
    folder = Path(get_package_prefix("basketball_vision"), "lib/basketball_vision")
    names = ["camera_process"] if arguments.one_process else ["ball_node", "scoring_node"]
    trials: dict[str, list[list[Any]]] = {
        "a bare subscriber": [["-m", f"{__package__}.benchmark", "bare_subscriber"]],
        "the nodes": [[folder / name] for name in names],
    }
    try:
        images = _images(arguments.input, arguments.size)
        for name, commands in trials.items():
            print(f"{name}\n{_trial(commands, images, arguments, stopped)}", flush=True)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
