"""`make demo`: start the nodes, play a scene, print its shots, and write a report."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import rclpy
import yaml
from ament_index_python.packages import get_package_prefix
from rclpy.node import Node

from basketball_vision import msg
from basketball_vision.analysis import Analysis
from basketball_vision.errors import InputError
from basketball_vision.media.inputs import open_source
from basketball_vision.media.locations import input_stem, is_url
from basketball_vision.media.stamps import SECOND, nanoseconds
from basketball_vision.node_settings import SHARING_NODES
from basketball_vision.paths import free_path
from basketball_vision.ros import conversion, transport
from basketball_vision.ros.home import use_temporary_home
from basketball_vision.ros.running import start_ros
from basketball_vision.settings import Settings
from basketball_vision.simulation.scene import RenderedScene

_APART = ("director_node", "overlay_node")
_WATCHERS = (*SHARING_NODES, *_APART)


class Spectator(Node):
    """Prints each shot, and keeps what the closing summary needs."""

    def __init__(self, namespace: str) -> None:
        """Listen to the nodes in `namespace`."""
        super().__init__("demo", namespace=namespace)
        self.outcomes: list[str] = []
        self.received: dict[str, int] = {}
        self.playback = msg.Playback()
        self.began = self.ended = 0.0
        self.create_subscription(msg.Shot, "shots", self._shot, transport.RESULTS)
        self.create_subscription(msg.Playback, "playback", self._played, transport.LATCHED)
        self.create_subscription(
            msg.Progress, "progress", self._progress, transport.LATCHED_FROM_MANY
        )

    def _shot(self, shot: msg.Shot) -> None:
        self.outcomes.append(conversion.outcome_from(shot))
        at = _seconds(shot.stamp) - self._origin
        what = f"hoop {shot.hoop}  {self.outcomes[-1]:6}  confidence {shot.confidence:.2f}"
        print(f"{at:6.1f} s  {what}", flush=True)

    def _played(self, playback: msg.Playback) -> None:
        self.playback, self.ended = playback, time.monotonic()

    def _progress(self, progress: msg.Progress) -> None:
        self.received[progress.node] = progress.received
        if progress.received and not self.began:
            self.began, self._origin = time.monotonic(), _seconds(progress.header.stamp)

    def summary(self) -> str:
        """Return the score, the pace and the losses."""
        sent, length = self.playback.frames, _seconds(self.playback.header.stamp) - self._origin
        dropped = ", ".join(
            f"{name} {sent - count}" for name, count in sorted(self.received.items())
        )
        return (
            f"{self.outcomes.count('made')} made, {self.outcomes.count('missed')} missed\n"
            f"{sent} frames, {length:.1f} s of video in {self.ended - self.began:.1f} s;"
            f" dropped: {dropped}"
        )


def _seconds(stamp: object) -> float:
    return nanoseconds(stamp) / SECOND


def _play(spectator: Spectator, parameters: dict[str, str], stopped: Callable[[], bool]) -> bool:
    """Run the nodes until one ends, and tell whether all went well."""
    executables = Path(get_package_prefix("basketball_vision"), "lib/basketball_vision")
    with ExitStack() as stack:
        file = Path(stack.enter_context(tempfile.TemporaryDirectory()), "demo.yaml")
        document = {"/**": {"ros__parameters": parameters}}
        file.write_bytes(
            yaml.dump(document, default_style='"', allow_unicode=True, encoding="utf-8")
        )
        options = [
            "--params-file",
            file,
            "--log-level",
            "warn",
            "-r",
            f"__ns:={spectator.get_namespace()}",
        ]
        processes: list[subprocess.Popen[bytes]] = []

        def start(name: str, *arguments: str) -> None:
            command = [sys.executable, executables / name, *arguments, "--ros-args", *options]
            processes.append(stack.enter_context(subprocess.Popen(list(map(str, command)))))
            stack.callback(processes[-1].terminate)

        start("camera_process", *SHARING_NODES)
        for name in _APART:
            start(name)
        playing = False
        while not stopped() and all(process.poll() is None for process in processes):
            rclpy.spin_once(spectator, timeout_sec=0.1)
            # Only once all of them have been heard from, so that no early shot goes unprinted.
            if len(spectator.received) == len(_WATCHERS) and not playing:
                start("video_node")
                playing = True
    return spectator.playback.finished and not any(process.returncode for process in processes)


def _report(location: str, out: Path, stem: str) -> bool:
    """Analyse the source again, as `analyze --report` does, and tell whether that went well."""
    print("Writing the report...", flush=True)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        analysis = Analysis(Settings(), report=True)
        analysis.run(open_source(location) if location else RenderedScene(), out, stem)
        if analysis.report_error:
            raise analysis.report_error
    except (InputError, OSError, KeyboardInterrupt) as error:
        print(f"error: {str(error) or 'interrupted'}", file=sys.stderr)
        return False
    print(f"Report: {analysis.page}")
    return True


def main() -> int:
    """Run the demo."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", default="", help="a video, URL or bag; default: built-in scene")
    parser.add_argument("--out", type=Path, default=Path("out"), help="folder for the results")
    arguments = parser.parse_args()
    source = arguments.source
    stem = input_stem(source) if source else "demo"
    recording = free_path(arguments.out, f"{stem}-annotated", ".mp4")
    parameters = {
        "video.source": source,
        "video.wait_for": " ".join(_WATCHERS),
        "overlay.record": str(recording),
    }
    if not source:
        print(
            "The built-in scene holds:", ", ".join(shot.outcome for shot in RenderedScene().shots)
        )
    use_temporary_home()
    stopped = start_ros()
    spectator = Spectator(f"demo_{os.getpid()}")
    succeeded = _play(spectator, parameters, stopped)
    if succeeded:
        print(spectator.summary())
    if recording.exists():
        print(f"Annotated video: {recording}")
    spectator.destroy_node()
    rclpy.try_shutdown()
    # A stream cannot be read a second time.
    if succeeded and not is_url(source):
        succeeded = _report(source, arguments.out, stem)
    return 0 if succeeded else 1


if __name__ == "__main__":
    sys.exit(main())
