"""A pinhole camera in the simulation's coordinates."""

import numpy as np

from basketball_vision.frame import Array
from basketball_vision.simulation.physics import Point


class Camera:
    """A level camera at `position`, looking at `target`."""

    def __init__(self, position: Point, target: Point, focal: float, size: tuple[int, int]) -> None:
        """Take the focal length and the image's width and height in pixels."""
        self.position, self.focal, self.size = np.array(position), focal, size
        forward = np.subtract(target, position)
        right = np.cross(forward, (0, 0, 1))
        axes = np.array([right, np.cross(forward, right), forward])
        self._axes = axes / np.linalg.norm(axes, axis=1, keepdims=True)

    def project(self, points: object) -> Array:
        """Return each point's x and y in pixels, and the pixels that a metre spans there."""
        seen = (np.asarray(points, float) - self.position) @ self._axes.T
        scale = self.focal / np.maximum(seen[..., 2:], 0.05)
        return np.concatenate([seen[..., :2] * scale + np.divide(self.size, 2), scale], axis=-1)
