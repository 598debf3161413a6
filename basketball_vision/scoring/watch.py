"""What moves at one hoop. Motion is the gate: the ball networks run only while there is some."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from basketball_vision.ball.detector import BallDetector, distinct
from basketball_vision.ball.heatmap import best_inside, crop_peaks
from basketball_vision.frame import Array
from basketball_vision.frame_pair import FramePair
from basketball_vision.inference.centre_map import Window
from basketball_vision.results import Box, Candidate

SIDE = 4.8
"""The watched square's side in hoop widths. Its centre is just below the rim."""

BELOW_RIM = 0.2
BALL_SIZES = (0.22, 1.1)
"""In hoop widths. A ball at the rim is half a width; much more or less is at another depth."""

_PIXELS = 160
_HOOP_PIXELS = _PIXELS / SIDE
_CHANGE = 12
_LEAST_CHANGED = 12
LEAST_SCORE = 0.22
_MOST_BALLS = 4
_IDLE_PERIOD = 0.045
"""Seconds between looks while no ball is near. One takes several times this to reach the rim."""


@dataclass(frozen=True)
class Observation:
    """One frame at one hoop, in hoop widths from the middle of the box's top edge."""

    frame: int
    time: float
    net_length: float
    balls: tuple[Candidate, ...] = ()
    net_motion: float = 0.0
    """How much more the net changed than its surroundings did, with the balls masked out."""


class Watch:
    """Observes one hoop."""

    def __init__(self, detector: BallDetector) -> None:
        """Start with nothing seen."""
        self._detector, self._looked = detector, -math.inf
        self._last_balls: tuple[Candidate, ...] = ()

    def observe(self, pair: FramePair, box: Box, alert: bool) -> Observation:
        """Look at the hoop in `box`. While `alert`, look for a ball even if nothing moves."""
        x0, top, x1, y1 = box
        middle, width = (x0 + x1) / 2, x1 - x0
        net_length = (y1 - top) / width
        centre = middle, top + BELOW_RIM * width
        change = None
        due = not 0 <= pair.time - self._looked < _IDLE_PERIOD
        if alert or (due and not pair.is_still(*centre, SIDE / 2 * width, 0.4 * width)):
            self._looked = pair.time
            window = Window.around(*centre, _PIXELS, _HOOP_PIXELS / width)
            pixels = pair.batch([window.view()])
            now, before = pixels[0]
            blue, green, red = cv2.split(cv2.absdiff(now, before))
            change = cv2.max(cv2.max(blue, green), red)
        if change is None or not (alert or np.count_nonzero(change > _CHANGE) >= _LEAST_CHANGED):
            self._last_balls = ()
            return Observation(pair.index, pair.time, net_length)

        def relative(x: float, y: float, diameter: float, score: float) -> Candidate:
            return Candidate((x - middle) / width, (y - top) / width, diameter / width, score)

        # What could not matter even with a perfect verdict is not verified.
        peaks = crop_peaks(self._detector.proposal, pixels, window, _MOST_BALLS)
        proposals = [
            peak
            for peak in best_inside(peaks, pair, _MOST_BALLS)
            if _matters(relative(*peak[1:4], peak.score**0.5), change, net_length, slack=1.4)
        ]
        verified = distinct(self._detector.verify(pair, proposals), 0.6)
        found = (relative(c.x, c.y, c.diameter, c.score) for c in verified)
        balls = tuple(ball for ball in found if _matters(ball, change, net_length))
        motion = _net_motion(now, change, net_length, balls + self._last_balls)
        self._last_balls = balls
        return Observation(pair.index, pair.time, net_length, balls, motion)


def in_pixels(ball: Candidate, box: Box) -> Candidate:
    """Return an observed ball in the frame's pixels."""
    x0, top, x1, _ = box
    width = x1 - x0
    return Candidate(
        x0 + (ball.x + 0.5) * width, top + ball.y * width, ball.diameter * width, ball.score
    )


def in_net(ball: Candidate, net_length: float) -> bool:
    """Tell whether a ball is over the hoop's box, as the camera sees it."""
    return abs(ball.x) < 0.6 and -0.2 < ball.y < max(net_length, 0.6)


def _matters(ball: Candidate, change: Array, net_length: float, slack: float = 1.0) -> bool:
    """Tell whether a candidate is of a ball's size, and is moving or caught in the net."""
    if (
        ball.score < LEAST_SCORE
        or not BALL_SIZES[0] / slack < ball.diameter < BALL_SIZES[1] * slack
    ):
        return False
    (x, y), reach = _pixel(ball.x, ball.y), round(ball.diameter * _HOOP_PIXELS / 2)
    around = change[max(y - reach, 0) : max(y + reach, 0), max(x - reach, 0) : max(x + reach, 0)]
    moving = np.count_nonzero(around > _CHANGE / 2) > 0.1 * around.size
    return bool(moving) or (ball.score > 0.4 and in_net(ball, net_length))


def _pixel(x: float, y: float) -> tuple[int, int]:
    return round(_PIXELS / 2 + x * _HOOP_PIXELS), round(
        _PIXELS / 2 + (y - BELOW_RIM) * _HOOP_PIXELS
    )


def _net_motion(
    now: Array, change: Array, net_length: float, balls: tuple[Candidate, ...]
) -> float:
    regions = np.zeros(change.shape, np.uint8)
    cv2.rectangle(regions, _pixel(-1.3, -0.8), _pixel(1.3, 1.8), (2,), cv2.FILLED)
    cv2.rectangle(regions, _pixel(-0.7, 0), _pixel(0.7, net_length + 0.3), (0,), cv2.FILLED)
    cv2.rectangle(
        regions, _pixel(-0.45, 0.3 * net_length), _pixel(0.45, net_length), (1,), cv2.FILLED
    )
    for ball in balls:
        radius = round(0.62 * ball.diameter * _HOOP_PIXELS)
        cv2.circle(regions, _pixel(ball.x, ball.y), radius, (0,), cv2.FILLED)
    # Change over contrast is about the distance moved, so a faint net counts like a bright one.
    grey = cv2.cvtColor(now, cv2.COLOR_BGR2GRAY)
    contrast = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    net, around = (
        cv2.mean(change, mask)[0] / (cv2.mean(contrast, mask)[0] + 4)
        for mask in ((regions == region).view(np.uint8) for region in (1, 2))
    )
    return max(net - around, 0.0)
