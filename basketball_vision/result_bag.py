"""A recording's results as a rosbag2, on the nodes' topics."""

from array import array
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from rosbags import interfaces
from rosbags.rosbag2 import StoragePlugin, Writer

from basketball_vision.frame import Frame
from basketball_vision.media.source import Recorded
from basketball_vision.message_types import message_types
from basketball_vision.messages import Messages
from basketball_vision.result_files import FORMAT
from basketball_vision.results import FrameResult, HoopScore

_TOPICS = {
    "BallCandidates": "/ball/candidates",
    "BallTrack": "/ball/track",
    "Hoops": "/hoops",
    "Shot": "/shots",
    "Score": "/score",
}
_DIRECTING = {"Players": "/players", "Framing": "/framing"}
_LATCHED = "Hoops", "Score"
_PACKAGES = "basketball_vision", "builtin_interfaces", "geometry_msgs", "std_msgs"


class ResultBag:
    """Takes each frame with its result. End it with `close`."""

    def __init__(self, path: Path, direct: bool) -> None:
        """Create the bag's folder. With `direct`, it has the players and the framing too."""
        self._store = message_types()
        classes = self._store.types.items()
        self._types = SimpleNamespace(
            **{Path(name).name: kind for name, kind in classes if name.startswith(_PACKAGES)}
        )
        self._messages = Messages(self._types)
        # Humble cannot read version 9, and SQLite would keep nothing of a run that is killed.
        self._writer = Writer(path, version=8, storage_plugin=StoragePlugin.MCAP)
        self._writer.open()
        self._connections = {}
        for name, topic in (_TOPICS | _DIRECTING if direct else _TOPICS).items():
            kind = f"basketball_vision/msg/{name}"
            self._connections[kind] = self._writer.add_connection(
                topic, kind, typestore=self._store, offered_qos_profiles=[_qos(name in _LATCHED)]
            )
        self._stamps = array("q")
        self._shots = 0
        self._score: tuple[HoopScore, ...] | None = None

    def add(
        self, frame: Frame, recorded: Recorded, result: FrameResult, score: tuple[HoopScore, ...]
    ) -> None:
        """Write what the nodes would publish for the next frame."""
        make = self._messages
        self._stamps.append(recorded.stamp)
        header = self._types.Header(stamp=make.time(recorded.stamp), frame_id=recorded.frame_id)
        game = self._types.Game(number=0, started=make.time(self._stamps[0]))
        messages = [
            make.candidates(header, frame, result.candidates),
            make.track(header, frame, result.ball),
            make.hoops(header, frame, result.hoops),
        ]
        for shot in result.shots:
            at_rim = make.time(self._stamps[shot.frame])
            messages.append(make.shot(header, game, self._shots, shot, at_rim))
            self._shots += 1
        if score != self._score:
            self._score = score
            messages.append(make.score(header, game, score))
        if result.framing:
            messages.append(make.players(header, frame, result.players))
            messages.append(make.framing(header, (frame.width, frame.height), result.framing))
        for message in messages:
            self._write(message, recorded.arrival)

    def close(self, complete: bool) -> None:
        """Write the index, and metadata that says whether the analysis is `complete`."""
        self._writer.set_custom_data("format", str(FORMAT))
        self._writer.set_custom_data("complete", str(complete).lower())
        try:
            self._writer.close()
        finally:
            self._writer.abort()

    def _write(self, message: Any, arrival: int) -> None:
        kind = message.__msgtype__
        data = self._store.serialize_cdr(message, kind)
        self._writer.write(self._connections[kind], min(max(arrival, 0), 2**63 - 2), data)


def _qos(latched: bool) -> interfaces.Qos:
    """Return what `ros2 bag play` must offer, for those who listen to the nodes to hear it too."""
    durability, unset = interfaces.QosDurability, interfaces.QosTime(0, 0)
    return interfaces.Qos(
        history=interfaces.QosHistory.KEEP_LAST,
        depth=1 if latched else 100,
        reliability=interfaces.QosReliability.RELIABLE,
        durability=durability.TRANSIENT_LOCAL if latched else durability.VOLATILE,
        deadline=unset,
        lifespan=unset,
        liveliness=interfaces.QosLiveliness.AUTOMATIC,
        liveliness_lease_duration=unset,
        avoid_ros_namespace_conventions=False,
    )
