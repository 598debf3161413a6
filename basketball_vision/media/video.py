"""Video files and streams."""

import errno
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import numpy as np

from basketball_vision.errors import InputError
from basketball_vision.frame import MAX_SIDE, Frame, Image, check_size
from basketball_vision.media.locations import is_url, without_secrets
from basketball_vision.media.source import Source
from basketball_vision.media.stamps import SECOND, StampClock

_NETWORK_TIMEOUT = 10.0
_LIMIT = {"max_pixels": str(MAX_SIDE**2)}
_LOCAL = {"protocol_whitelist": "file,crypto,data"}
"""A playlist or a session description may name URLs, which the user did not give."""
_LENIENT: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
)
"""Before version 19, which drops this option, PyAV refuses a file whose tags are not UTF-8."""

_TEXT_FORMATS = ("tty", "bin", "idf", "adf", "xbin")
"""FFmpeg will draw a text file as a video."""
_CAMERA_FORMATS = "rtsp", "mpjpeg"
"""A camera that restarts hangs up on these as politely as a recording that is done."""
_AWAY = OSError, av.error.EOFError, av.error.ExitError, av.error.HTTPServerError
"""No route or connection, a hang-up, a time-out, a server not ready. Not a wrong password."""
_RTSP_AWAY = *_AWAY, av.error.InvalidDataError, av.error.HTTPNotFoundError
"""What FFmpeg makes of a silent camera, and what a relay says until its camera has connected."""
_AWAY_BY_SCHEME = {"rtsp": _RTSP_AWAY, "rtsps": _RTSP_AWAY, "file": ()}
_SLACK = 0.25
"""Seconds by which a whole file may differ from the length that it declares."""


class NoAnswerError(InputError):
    """A URL whose server cannot be reached, as when a camera has not started yet."""


class Video(Source):
    """A video's frames, upright, timed by its own timestamps."""

    def __init__(self, location: str | Path, lazy: bool = False) -> None:
        """Open a file or a URL, and refuse it now if it holds no usable video.

        If `lazy`, only iterating opens it, and it counts as live until then.
        """
        location = os.fspath(location)
        super().__init__(without_secrets(location), None)
        self._is_url = is_url(location)
        # Absolute, so that FFmpeg never reads the start of a file name as a protocol.
        self._location = location if self._is_url else str(Path(location).absolute())
        self.live = lazy
        self._opened: tuple[Any, Any] | None = None if lazy else self._open()

    def _open(self) -> tuple[Any, Any]:
        options, timeout = (_LIMIT, _NETWORK_TIMEOUT) if self._is_url else (_LIMIT | _LOCAL, None)
        try:
            container = av.open(self._location, options=options, timeout=timeout, **_LENIENT)
        except av.FFmpegError as error:  # Its own text holds the whole URL.
            why = f"cannot open: {_cause(error)}"
            if isinstance(error, av.error.InvalidDataError):
                other = "it does not answer" if self._is_url else "its index is missing"
                why = f"not a video, or {other}"
            away = _AWAY_BY_SCHEME.get(self._location.partition(":")[0].lower(), _AWAY)
            kind = NoAnswerError if self._is_url and isinstance(error, away) else InputError
            raise kind(f"{self.name}: {why}") from None
        try:
            cover = av.stream.Disposition.attached_pic
            streams = [s for s in container.streams.video if not s.disposition & cover]
            if not streams or container.format.name in _TEXT_FORMATS:
                raise InputError("holds no video stream")
            codec = streams[0].codec_context
            if codec is None:
                raise InputError("there is no decoder for its video codec")
            if codec.width:
                check_size(codec.width, codec.height)
        except InputError as error:
            container.close()
            raise InputError(f"{self.name}: {error}") from None
        codec.options = dict(_LIMIT)  # Those given to `open` only reach the probing.
        self.length, self.live = streams[0].frames or None, self._is_url and not container.duration
        return container, streams[0]

    def __iter__(self) -> Iterator[Frame]:
        """Yield every frame that decodes, and note the rest as damage."""
        (container, stream), self._opened = self._opened or self._open(), None
        clock, upright, index, stamp = StampClock(), _Upright(), 0, 0
        period = round(SECOND / (stream.guessed_rate or stream.average_rate or 30))
        self.may_return = container.format.name in _CAMERA_FORMATS
        # For MJPEG and other bare streams, FFmpeg makes up a rate of 25 frames a second.
        untimed = container.format.flags & av.format.Flags.no_timestamps.value
        by_arrival = self.live and untimed and (container.size or 0) <= 0
        with container:
            for decoded in self._decode(container, stream):
                # AVI stores no presentation times, and FFmpeg's guesses come out of order.
                ticks = decoded.dts if container.format.name == "avi" else decoded.pts
                if by_arrival:
                    stamp = time.monotonic_ns()
                elif ticks is None:
                    stamp += period
                else:
                    stamp = round(ticks * stream.time_base * SECOND)
                try:
                    check_size(decoded.width, decoded.height)
                    image = upright.image(decoded)
                except (InputError, av.FFmpegError) as error:
                    self.damage[f"a frame was skipped: {_cause(error)}"] += 1
                    continue
                if decoded.is_corrupt:
                    self.damage["a frame is damaged"] += 1
                yield Frame(image, clock.time(stamp, index * period), index)
                index += 1
        if not index:
            raise InputError(
                f"{self.name}: no usable frame: {next(iter(self.damage), 'it is empty')}"
            )

    def _decode(self, container: Any, stream: Any) -> Iterator[Any]:
        # An AVI declares a count of frames, and the others the length of their longest stream.
        counted, reached = container.format.name == "avi", 0.0
        try:
            for packet in container.demux(*[stream] * counted):
                if (ticks := packet.pts or packet.dts) and packet.time_base:
                    reached = max(
                        reached, float((ticks + (packet.duration or 0)) * packet.time_base)
                    )
                # An empty packet would tell the decoder that the stream has ended.
                if packet.stream is stream and packet.size:
                    if packet.is_corrupt:
                        self.damage["a frame's data is incomplete"] += 1
                    yield from self._frames_in(packet, stream)
        except av.FFmpegError as error:
            self.damage[f"reading stopped early: {_cause(error)}"] += 1
            # FFmpeg reports the orderly end of an HTTP stream of unknown length as EIO.
            self.may_return |= error.errno != errno.EIO
        yield from self._frames_in(None, stream)
        declared = (container.duration or 0) / av.time_base
        if counted:
            declared = float(stream.frames * stream.time_base)
        if 0 < reached < declared - _SLACK or (counted and 0 < declared < reached - _SLACK):
            self.damage[f"it ends after {reached:.1f} of the {declared:.1f} s it declares"] += 1

    def _frames_in(self, packet: Any, stream: Any) -> list[Any]:
        try:
            return list(stream.decode(packet))
        except av.FFmpegError as error:
            # That is all a decoder says when it refuses a size.
            limit = f"it is invalid, or outside the limits ({MAX_SIDE} pixels a side)"
            cause = limit if error.errno == errno.EINVAL else _cause(error)
            self.damage[f"a frame did not decode: {cause}"] += 1
            return []


class _Upright:
    """Turns and mirrors decoded frames as their display matrix says."""

    def __init__(self) -> None:
        self._rotation: int | None = None
        self._mirrored = False

    def image(self, decoded: Any) -> Image:
        # Reading side data ties a frame into a reference cycle, so it is not done for each.
        if decoded.rotation != self._rotation:
            self._rotation = decoded.rotation
            matrix = decoded.side_data.get("DISPLAYMATRIX")
            a, b, _, c, d = np.frombuffer(matrix, np.int32)[:5].tolist() if matrix else [0] * 5
            self._mirrored = a * d < b * c
        image = decoded.to_ndarray(format="bgr24")
        # FFmpeg's angle is that of the top row, so any mirroring is of top and bottom.
        image = image[::-1] if self._mirrored else image
        return np.ascontiguousarray(np.rot90(image, round(decoded.rotation / 90)))


def _cause(error: Exception) -> str:
    if isinstance(error, av.error.ExitError):
        return f"no answer for {_NETWORK_TIMEOUT:.0f} s"
    return str(error.strerror if isinstance(error, av.FFmpegError) else error)
