"""Writing frames as an H.264 video."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2

from basketball_vision.errors import InputError
from basketball_vision.frame import Frame

_TICK = Fraction(1, 90_000)


class Recorder:
    """An MP4 file that keeps the frames' times. It is fragmented, so a kill leaves it playable."""

    def __init__(self, path: Path) -> None:
        """Create `path`, which must not exist."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("xb")
        except OSError as error:
            raise InputError(f"cannot record to {path}: {error.strerror}") from error
        options = {"movflags": "frag_keyframe+empty_moov"}
        self._container = av.open(self._file, "w", format="mp4", options=options)
        self._stream: Any = None
        self._last_tick = -1

    def write(self, frame: Frame) -> None:
        """Add a frame. All are scaled to the size of the first."""
        if self._stream is None:
            options = {"preset": "ultrafast", "crf": "25", "g": "60"}
            self._stream = self._container.add_stream("libx264", rate=30, options=options)
            codec = self._stream.codec_context
            codec.width, codec.height = frame.width & ~1, frame.height & ~1
            codec.time_base, codec.thread_count = _TICK, 1
        codec = self._stream.codec_context
        image, size = frame.image, (codec.width, codec.height)
        if (frame.width, frame.height) != size:
            image = cv2.resize(image, size)
        planes: Any = cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420)
        picture = av.VideoFrame.from_ndarray(planes, format="yuv420p")
        self._last_tick = max(round(frame.time / _TICK), self._last_tick + 1)
        picture.pts, picture.time_base = self._last_tick, _TICK
        with self._writing():
            self._container.mux(self._stream.encode(picture))

    def close(self) -> None:
        """Finish the file, or remove it if it got no frame."""
        with self._writing(), self._file, self._container:
            if self._stream is not None:
                self._container.mux(self._stream.encode())
        if self._stream is None:
            Path(self._file.name).unlink()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, av.FFmpegError) as error:
            raise InputError(f"recording to {self._file.name} stopped: {error}") from error
