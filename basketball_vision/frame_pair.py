"""Each frame with the one before it, and how the camera moved between the two."""

from dataclasses import dataclass

import cv2
import numpy as np

from basketball_vision.frame import Array, Frame, Image
from basketball_vision.pyramid import Pyramid

MAX_GAP = 1.0
"""Seconds between two frames beyond which they are no longer one stream."""

_THUMBNAIL_SIDE = 320
_CHANGE = 12
_GRID = np.array(np.meshgrid(np.linspace(0.06, 0.94, 7), np.linspace(0.06, 0.94, 7))).T


@dataclass(frozen=True, eq=False)
class FramePair:
    """A frame, and the previous one unless the stream has just begun or been cut."""

    time: float
    index: int
    picture: Pyramid
    previous: Pyramid | None = None
    shift: tuple[float, float] = (0.0, 0.0)
    """How far the background moved since the previous frame, in pixels."""
    interval: float = 0.0
    """Seconds since the previous frame."""

    def crop(self, x: float, y: float, scale: float, size: tuple[int, int]) -> tuple[Image, Image]:
        """Return the same piece of the scene from this frame and from the previous one."""
        now = self.picture.crop(x, y, scale, size)
        if self.previous is None:
            return now, now
        return now, self.previous.crop(x - self.shift[0], y - self.shift[1], scale, size)


class FramePairer:
    """Pairs consecutive frames. A cut, a new size or a jump in time starts afresh."""

    def __init__(self) -> None:
        """Start with no frame."""
        self._last: tuple[float, Pyramid, Array] | None = None

    def pair(self, frame: Frame) -> FramePair:
        """Return `frame` with its predecessor. The image is kept until the next call."""
        picture = Pyramid(frame.image)
        small, factor = picture.level(_THUMBNAIL_SIDE / max(frame.width, frame.height))
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        last, self._last = self._last, (frame.time, picture, grey)
        if last is not None:
            time, previous, before = last
            if previous.image.shape == frame.image.shape and 0 <= frame.time - time <= MAX_GAP:
                shift = _background_shift(before, grey)
                if shift is not None:
                    moved = shift[0] * factor, shift[1] * factor
                    interval = frame.time - time
                    return FramePair(frame.time, frame.index, picture, previous, moved, interval)
        return FramePair(frame.time, frame.index, picture)

    def reset(self) -> None:
        """Forget the last frame."""
        self._last = None


def _changed(before: Array, after: Array) -> float:
    return float(np.count_nonzero(cv2.absdiff(before, after) > _CHANGE) / before.size)


def _background_shift(before: Array, after: Array) -> tuple[float, float] | None:
    """Return the shift that best explains the change, or None if the scene is another one."""
    changed = _changed(before, after)
    if changed < 0.01:
        return 0.0, 0.0
    size = before.shape[1], before.shape[0]
    points = (_GRID.reshape(-1, 2) * size).astype(np.float32)
    found, valid, _ = cv2.calcOpticalFlowPyrLK(
        before, after, points, points.copy(), winSize=(16, 16), maxLevel=2, criteria=(3, 8, 0.03)
    )
    shift = 0.0, 0.0
    if np.count_nonzero(valid) >= 5:
        x, y = np.median((found - points)[valid.ravel() > 0], axis=0).tolist()
        # Players can outvote a plain wall, so the shift must earn its place.
        if abs(x) + abs(y) > 0.1:
            matrix = np.array([[1, 0, x], [0, 1, y]])
            moved = cv2.warpAffine(before, matrix, size, borderMode=cv2.BORDER_REPLICATE)
            if (remaining := _changed(moved, after)) < changed:
                shift, changed, before = (x, y), remaining, moved
    # Correlation ignores a change of exposure, which alters every pixel but is no cut.
    if changed > 0.3 and cv2.matchTemplate(before, after, cv2.TM_CCOEFF_NORMED)[0, 0] < 0.6:
        return None
    return shift
