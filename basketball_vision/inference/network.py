"""All that the library asks of a back end."""

from abc import ABC, abstractmethod

import cv2

from basketball_vision.frame import Array
from basketball_vision.inference.centre_map import Peak, Window, hottest_cells, peaks_of
from basketball_vision.pyramid import Pyramid


class Network(ABC):
    """A loaded model. A back end implements `run`, and may move the rest to its device."""

    shape: tuple[int, ...]
    """Of its input, with 0 for each side that may vary."""
    segments = False
    """Whether it gives each pixel's chance of being the ball, and no centre map."""

    @abstractmethod
    def run(self, batch: Array) -> Array:
        """Return the model's output for its own input."""

    def __call__(self, batch: Array) -> Array:
        """Return the output for a batch, which may be overwritten.

        Of two planes, the second is the previous frame. The model gets their difference.
        """
        if has_two_planes(batch.shape):
            for now, before in batch:
                cv2.absdiff(now, before, dst=before)
        return self.run(batch)

    def hottest(self, batch: Array, most: int) -> Array:
        """Return `hottest_cells` of the centre map for a batch of one."""
        return hottest_cells(self(batch)[0], most)


def peaks_in(
    network: Network, picture: Pyramid, window: Window, most: int, threshold: float
) -> list[Peak]:
    """Return what a one-plane centre network finds in a window, inside the picture, best first."""
    hottest = network.hottest(picture.crop(*window.view())[None, None], most)
    return [p for p in peaks_of(hottest, window, threshold) if picture.contains(p.x, p.y)]


def has_two_planes(shape: tuple[int, ...]) -> bool:
    """Tell whether an input is a batch of frames, each with the one before it."""
    return len(shape) == 5 and shape[1] == 2
