"""The director's figures: what its view holds, how large it is, and how smoothly it moves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from basketball_vision.datasets.clips import Ball
from basketball_vision.results import Box, FrameResult

SMOOTH = 3.0
"""Frame widths a second squared."""

WITH_FLOORS = "ball in view", "hoop in view", "view smooth"
"""The figures of which more is better."""


@dataclass
class FramingTally:
    """One entry for each frame that a figure rests on."""

    ball_in_view: list[bool] = field(default_factory=list)
    hoop_in_view: list[bool] = field(default_factory=list)
    """At each reported shot's moment at the rim."""
    areas: list[float] = field(default_factory=list)
    """As shares of the frame."""
    accelerations: list[float] = field(default_factory=list)
    """Of the view's centre, in frame widths a second squared."""

    def add(
        self, results: Sequence[FrameResult], size: tuple[int, int], balls: Mapping[int, list[Ball]]
    ) -> None:
        """Score the results of a clip of this `size`. `balls` are by place in `results`."""
        crops = np.array([result.framing.crop for result in results if result.framing])
        for frame, marked in balls.items():
            if live := [ball for ball in marked if ball.live]:
                self.ball_in_view.append(any(holds(crops[frame], b.x, b.y) for b in live))
        for shot in (shot for result in results for shot in result.shots):
            for x0, y0, x1, y1 in (h.box for h in results[shot.frame].hoops if h.id == shot.hoop):
                self.hoop_in_view.append(holds(crops[shot.frame], (x0 + x1) / 2, (y0 + y1) / 2))
        self.areas += (np.prod(crops[:, 2:] - crops[:, :2], axis=1) / np.prod(size)).tolist()
        centres = (crops[:, :2] + crops[:, 2:]) / 2 / size[0]
        intervals = np.diff([result.time for result in results])[:, None]
        changes = np.diff(np.diff(centres, axis=0) / intervals, axis=0) / intervals[1:]
        self.accelerations += np.linalg.norm(changes, axis=1).tolist()

    def figures(self) -> list[tuple[str, float | None, int, str]]:
        """Return each figure's name, value, samples and unit."""
        named: dict[str, tuple[Sequence[float], str]] = {
            "ball in view": (self.ball_in_view, "frames with a live ball"),
            "hoop in view": (self.hoop_in_view, "shots"),
            "view area": (self.areas, "frames"),
            "view smooth": ([each < SMOOTH for each in self.accelerations], "frames"),
        }
        return [
            (name, float(np.mean(values)) if values else None, len(values), unit)
            for name, (values, unit) in named.items()
        ]


def holds(crop: Box, x: float, y: float) -> bool:
    """Tell whether a point is in a view."""
    return bool(crop[0] <= x <= crop[2] and crop[1] <= y <= crop[3])
