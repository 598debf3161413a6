"""Each frame with the one before it, and how the camera moved between the two."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from basketball_vision.frame import Array, Frame, Image
from basketball_vision.pyramid import Pyramid
from basketball_vision.results import Box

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
    motion: Array | None = None
    """A thumbnail that is 255 where something moved against the background, and else 0."""

    def crop(self, x: float, y: float, scale: float, size: tuple[int, int]) -> tuple[Image, Image]:
        """Return the same piece of the scene from this frame and from the previous one."""
        now = self.picture.crop(x, y, scale, size)
        if self.previous is None:
            return now, now
        return now, self.previous.crop(x - self.shift[0], y - self.shift[1], scale, size)

    def is_still(self, x: float, y: float, reach: float, detail: float) -> bool:
        """Tell whether nothing as large as `detail` moved on the background within `reach`."""
        if self.motion is None:
            return False
        scale = self.motion.shape[1] / self.picture.width
        left, top = (max(int((middle - reach) * scale), 0) for middle in (x, y))
        right, bottom = (max(int((middle + reach) * scale) + 1, 0) for middle in (x, y))
        return detail * scale >= 2.5 and not self.motion[top:bottom, left:right].any()

    def moving_part(self) -> Box | None:
        """Return the box around all that moved against the background, if anything did."""
        assert self.motion is not None
        left, top, width, height = cv2.boundingRect(self.motion)
        x0, y0, x1, y1 = (
            each * self.picture.width / self.motion.shape[1]
            for each in (left, top, left + width, top + height)
        )
        return (x0, y0, x1, y1) if width else None

    def batch(self, views: Sequence[tuple[float, float, float, tuple[int, int]]]) -> Array:
        """Return crops of one size as a ball network takes them: each with its previous frame."""
        width, height = views[0][3]
        batch = np.empty((len(views), 2, height, width, 3), np.uint8)
        for planes, view in zip(batch, views, strict=True):
            planes[0], planes[1] = self.crop(*view)
        return batch


class FramePairer:
    """Pairs consecutive frames. A cut, a new size or a jump in time starts afresh."""

    def __init__(self) -> None:
        """Start with no frame."""
        self._last: tuple[float, Pyramid, Array] | None = None

    def pair(self, frame: Frame) -> FramePair:
        """Return `frame` with its predecessor. The image is kept until the next call."""
        picture = Pyramid(frame.image)
        grey, factor = _thumbnail(picture)
        last, self._last = self._last, (frame.time, picture, grey)
        if last is not None:
            time, previous, before = last
            gap = frame.time - time
            follows = previous.image.shape == frame.image.shape and 0 <= gap <= MAX_GAP
            if follows and (explained := _background_shift(before, grey)):
                x, y, motion = explained
                shift = x * factor, y * factor
                return FramePair(frame.time, frame.index, picture, previous, shift, gap, motion)
        return FramePair(frame.time, frame.index, picture)

    def reset(self) -> None:
        """Forget the last frame."""
        self._last = None


def _thumbnail(picture: Pyramid) -> tuple[Array, int]:
    """Return a small grey copy, and how many times smaller it is."""
    factor = picture.reduction(_THUMBNAIL_SIDE / max(picture.width, picture.height))
    size = picture.width // factor, picture.height // factor
    image = picture.image[: size[1] * factor, : size[0] * factor]
    # Only two rows of each cell are read, and in grey, which OpenCV shrinks much faster.
    upper, lower = (
        cv2.cvtColor(image[row::factor], cv2.COLOR_BGR2GRAY)
        for row in ((factor - 1) // 2, factor // 2)
    )
    rows = cv2.addWeighted(upper, 0.5, lower, 0.5, 0)
    if factor > 4:
        rows = cv2.resize(rows, (2 * size[0], size[1]))
    return cv2.resize(rows, size), factor


def _changed(before: Array, after: Array) -> tuple[float, Array]:
    """Return the share of the pixels that changed, and a mask of them."""
    mask = cv2.threshold(cv2.absdiff(before, after), _CHANGE, 255, cv2.THRESH_BINARY)[1]
    return cv2.countNonZero(mask) / mask.size, mask


def _background_shift(before: Array, after: Array) -> tuple[float, float, Array] | None:
    """Return the shift that best explains the change and what it leaves, or None after a cut."""
    changed, motion = _changed(before, after)
    if changed < 0.01:
        return 0.0, 0.0, motion
    size = before.shape[1], before.shape[0]
    points = (_GRID.reshape(-1, 2) * size).astype(np.float32)
    found, valid, _ = cv2.calcOpticalFlowPyrLK(
        before, after, points, points.copy(), winSize=(16, 16), maxLevel=2, criteria=(3, 8, 0.03)
    )
    shift = 0.0, 0.0
    if np.count_nonzero(valid) >= 5:
        x, y = map(statistics.median, (found - points)[valid.ravel() > 0].T.tolist())
        # Players can outvote a plain wall, so the shift must earn its place.
        if abs(x) + abs(y) > 0.1:
            matrix = np.array([[1, 0, x], [0, 1, y]])
            moved = cv2.warpAffine(before, matrix, size, borderMode=cv2.BORDER_REPLICATE)
            remaining, left = _changed(moved, after)
            if remaining < changed:
                shift, changed, motion, before = (x, y), remaining, left, moved
    # Correlation ignores a change of exposure, which alters every pixel but is no cut.
    if changed > 0.3 and cv2.matchTemplate(before, after, cv2.TM_CCOEFF_NORMED)[0, 0] < 0.6:
        return None
    return *shift, motion
