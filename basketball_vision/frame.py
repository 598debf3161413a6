"""One picture of a stream, with its time."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from basketball_vision.errors import InputError

Image = NDArray[Any]
"""Height x width x 3, uint8, BGR."""

Array = NDArray[Any]

MIN_SIDE = 16
MAX_SIDE = 8192


@dataclass(frozen=True, eq=False)
class Frame:
    """A BGR image, its time in seconds, and its place in the stream, counted from 0."""

    image: Image
    time: float
    index: int = 0

    def __post_init__(self) -> None:
        """Refuse what no stage could process."""
        image = self.image
        if not isinstance(image, np.ndarray):
            raise InputError(f"an image must be a numpy array, not {type(image).__name__}")
        if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 3:
            raise InputError(
                f"an image must be height x width x 3 uint8 (BGR), not {image.shape} {image.dtype}"
            )
        check_size(self.width, self.height)
        if not np.isfinite(self.time):
            raise InputError(f"a frame's time must be finite, not {self.time}")

    @property
    def width(self) -> int:
        """Width in pixels."""
        return int(self.image.shape[1])

    @property
    def height(self) -> int:
        """Height in pixels."""
        return int(self.image.shape[0])


def check_size(width: int, height: int) -> None:
    """Refuse a size outside the limits. Decoders call this before they allocate."""
    if min(width, height) < MIN_SIDE or max(width, height) > MAX_SIDE:
        raise InputError(
            f"image size {width}x{height} is outside the limits"
            f" ({MIN_SIDE} to {MAX_SIDE} pixels a side)"
        )
