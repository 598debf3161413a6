"""Drawing the ball, its trail, the hoops and the score on a frame."""

import math
from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from basketball_vision.frame import Frame, Image
from basketball_vision.results import Hoop, HoopScore, Outcome, Track

_BALL, _COASTING, _HOOP, _TEXT = (0, 230, 255), (200, 200, 200), (255, 200, 0), (255, 255, 255)
_OUTCOMES = {"made": (80, 220, 80), "missed": (70, 70, 255)}
_ANNOUNCEMENT_TIME = 1.0


class Overlay:
    """Draws results, and remembers the trail and the latest shots."""

    def __init__(self) -> None:
        """Start with nothing to show."""
        self._trail: deque[tuple[float, Track]] = deque(maxlen=1200)
        self._announced: dict[int, tuple[float, Outcome]] = {}
        self._time = 0.0

    def announce(self, hoop: int, outcome: Outcome) -> None:
        """Show a shot's outcome at its hoop for the next moment."""
        self._announced[hoop] = self._time, outcome

    def draw(
        self,
        frame: Frame,
        track: Track | None,
        hoops: Sequence[Hoop],
        score: Sequence[HoopScore],
        trail_time: float,
    ) -> Image:
        """Return an annotated copy of the frame."""
        image, self._time = frame.image.copy(), frame.time
        unit = max(frame.width, frame.height, 640) / 1280
        line = round(2 * unit)
        for hoop in hoops:
            x0, y0, x1, y1 = map(round, hoop.box)
            colour, label = _HOOP, f"hoop {hoop.id}"
            when, outcome = self._announced.get(hoop.id, (-math.inf, "made"))
            if frame.time - when < _ANNOUNCEMENT_TIME:
                colour, label = _OUTCOMES[outcome], outcome.upper()
            cv2.rectangle(image, (x0, y0), (x1, y1), colour, line)
            _caption(image, label, (x0, y1 + round(26 * unit)), colour, 0.6 * unit)
        if track is not None:
            self._trail.append((frame.time, track))
            recent = [
                t for at, t in self._trail if frame.time - at <= trail_time and t.id == track.id
            ]
            points = np.array([(each.x, each.y) for each in recent]).round().astype(np.int32)
            colour = _BALL if track.state == "tracking" else _COASTING
            cv2.polylines(image, [points], False, _BALL, line, cv2.LINE_AA)
            radius = round(0.65 * track.diameter)
            cv2.circle(image, (round(track.x), round(track.y)), radius, colour, line, cv2.LINE_AA)
        for row, count in enumerate(score, start=1):
            text = f"hoop {count.hoop}: {count.made} of {count.attempts}"
            _caption(image, text, (round(20 * unit), round(44 * unit * row)), _TEXT, unit)
        return image


def _caption(
    image: Image, text: str, corner: tuple[int, int], colour: tuple[int, int, int], size: float
) -> None:
    font, weight, margin = cv2.FONT_HERSHEY_SIMPLEX, max(1, round(2 * size)), round(6 * size)
    (width, height), _ = cv2.getTextSize(text, font, size, weight)
    x, y = corner
    top_left, bottom_right = (x - margin, y - height - margin), (x + width + margin, y + margin)
    cv2.rectangle(image, top_left, bottom_right, (30, 30, 30), cv2.FILLED)
    cv2.putText(image, text, corner, font, size, colour, weight, cv2.LINE_AA)
