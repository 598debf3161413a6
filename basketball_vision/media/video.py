"""Video files and streams."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import numpy as np

from basketball_vision.errors import InputError
from basketball_vision.frame import MAX_SIDE, Frame, check_size
from basketball_vision.media.locations import without_secrets
from basketball_vision.media.source import Source
from basketball_vision.media.stamps import SECOND, StampClock

_NETWORK_TIMEOUT = 10.0
_LENIENT: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
)
"""Before version 19, which drops this option, PyAV refuses a file whose tags are not UTF-8."""

_TEXT_FORMATS = ("tty", "bin", "idf", "adf", "xbin")
"""FFmpeg will draw a text file as a video."""


class Video(Source):
    """A video's frames, upright, timed by its own timestamps."""

    def __init__(self, location: str | Path) -> None:
        """Open a file or a URL, and refuse it now if it holds no usable video."""
        location = os.fspath(location)
        super().__init__(without_secrets(location), None)
        self._is_url = "://" in location
        # Absolute, so that FFmpeg never reads the start of a file name as a protocol.
        self._location = location if self._is_url else str(Path(location).absolute())
        self._opened: tuple[Any, Any] | None = self._open()
        self.length = self._opened[1].frames or None
        self.live = self._is_url and not self._opened[0].duration

    def _open(self) -> tuple[Any, Any]:
        limit = {"max_pixels": str(MAX_SIDE**2)}
        timeout = _NETWORK_TIMEOUT if self._is_url else None
        try:
            container = av.open(self._location, options=limit, timeout=timeout, **_LENIENT)
        except av.error.InvalidDataError:
            raise InputError(f"{self.name}: not a video, or its index is missing") from None
        except av.FFmpegError as error:
            raise InputError(f"{self.name}: cannot open: {error.strerror}") from None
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
        return container, streams[0]

    def __iter__(self) -> Iterator[Frame]:
        """Yield every frame that decodes, and note the rest as damage."""
        (container, stream), self._opened = self._opened or self._open(), None
        clock, index, stamp = StampClock(), 0, 0
        period = round(SECOND / (stream.guessed_rate or stream.average_rate or 30))
        with container:
            for decoded in self._decode(container, stream):
                # AVI stores no presentation times, and FFmpeg's guesses come out of order.
                ticks = decoded.dts if container.format.name == "avi" else decoded.pts
                stamp = (
                    stamp + period if ticks is None else round(ticks * stream.time_base * SECOND)
                )
                image = np.rot90(decoded.to_ndarray(format="bgr24"), round(decoded.rotation / 90))
                yield Frame(np.ascontiguousarray(image), clock.time(stamp, index * period), index)
                index += 1
        if not index:
            raise InputError(f"{self.name}: no frame could be decoded")

    def _decode(self, container: Any, stream: Any) -> Iterator[Any]:
        reached = 0.0
        try:
            for packet in container.demux():
                if (ticks := packet.pts or packet.dts) and packet.time_base:
                    reached = max(
                        reached, float((ticks + (packet.duration or 0)) * packet.time_base)
                    )
                try:
                    yield from packet.decode() if packet.stream is stream else ()
                except av.FFmpegError as error:
                    self.damage[f"a frame did not decode: {error.strerror}"] += 1
        except av.FFmpegError as error:
            self.damage[f"reading stopped early: {error.strerror}"] += 1
            yield from stream.decode()
        declared = (container.duration or 0) / av.time_base
        if 0 < reached < declared - 0.25:
            self.damage[f"it ends after {reached:.1f} of the {declared:.1f} s it declares"] += 1
