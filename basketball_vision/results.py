"""What the pipeline reports.

Positions are pixels of the frame itself: x to the right, y down, (0, 0) at the outer corner of
the top-left pixel. Times are seconds on the frames' own clock.
"""

from dataclasses import dataclass
from typing import Literal

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

Outcome = Literal["made", "missed"]


@dataclass(frozen=True)
class Candidate:
    """A place that may be the ball, with a score from 0 to 1."""

    x: float
    y: float
    diameter: float
    score: float


@dataclass(frozen=True)
class Track:
    """The ball in play: seen in this frame (tracking) or predicted (coasting)."""

    x: float
    y: float
    state: Literal["tracking", "coasting"]
    id: int
    vx: float
    """Pixels a second, as is `vy`."""
    vy: float
    diameter: float
    score: float
    covariance: tuple[float, ...]
    """Of x, y, vx and vy; 4x4, by rows."""


@dataclass(frozen=True)
class Hoop:
    """A hoop, boxed around rim and net. Its id lasts for as long as it is recognised."""

    id: int
    box: Box
    score: float


@dataclass(frozen=True)
class Shot:
    """A ball's arrival at a hoop. `frame` and `time` are the moment at the rim."""

    frame: int
    time: float
    hoop: int
    outcome: Outcome
    confidence: float


@dataclass(frozen=True)
class HoopScore:
    """The running count at one hoop."""

    hoop: int
    made: int = 0
    attempts: int = 0


@dataclass(frozen=True)
class FrameResult:
    """All that is known once a frame has been processed."""

    frame: int
    time: float
    candidates: tuple[Candidate, ...]
    """Best first."""
    ball: Track | None
    """None while searching."""
    hoops: tuple[Hoop, ...]
    shots: tuple[Shot, ...]
    """Those decided at this frame; they reached the rim a little earlier."""
