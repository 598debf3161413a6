"""Results as our messages, for the nodes and for a bag alike."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from basketball_vision import results
from basketball_vision.frame import Array, Frame
from basketball_vision.media.stamps import SECOND

TRACK_FLOATS = ("x", "y", "vx", "vy", "diameter", "score")
PLAYER_FLOATS = ("score", "vx", "vy", "distance")
FRAMING_FLOATS = ("pan", "tilt", "zoom", "pan_rate", "tilt_rate")


def floats(source: object, names: Iterable[str]) -> dict[str, Any]:
    """Return these fields of a result or a message, with NaN for those it lacks."""
    return {name: float(getattr(source, name, math.nan)) for name in names}


class Messages:
    """Builds messages from rclpy's classes or from those of rosbags, which needs every field."""

    def __init__(self, types: Any) -> None:
        """Take an object that has each of our classes, `Time`, `Point` and `Vector3`, by name."""
        self._types = types

    def time(self, nanoseconds: int) -> Any:
        """Return a stamp."""
        return self._types.Time(sec=nanoseconds // SECOND, nanosec=nanoseconds % SECOND)

    def candidates(self, header: Any, frame: Frame, found: Iterable[results.Candidate]) -> Any:
        """Return a frame's candidates."""
        names = "x", "y", "diameter", "score"
        items = [self._types.BallCandidate(**floats(each, names)) for each in found]
        return self._types.BallCandidates(**_about(header, frame), candidates=items)

    def track(self, header: Any, frame: Frame, track: results.Track | None) -> Any:
        """Return the track, with NaN for all that is unknown."""

        def numbers(name: str, count: int) -> Array:
            return np.full(count, getattr(track, name, None) or math.nan, np.float64)

        def vector(name: str) -> dict[str, float]:
            return dict(zip("xyz", numbers(name, 3).tolist(), strict=True))

        return self._types.BallTrack(
            **_about(header, frame),
            **floats(track, TRACK_FLOATS),
            state=getattr(self._types.BallTrack, track.state.upper() if track else "SEARCHING"),
            id=track.id if track else -1,
            covariance=numbers("covariance", 16).astype(np.float32),
            bearing=self._types.Vector3(**vector("bearing")),
            position=self._types.Point(**vector("position")),
            position_covariance=numbers("position_covariance", 9),
        )

    def hoops(self, header: Any, frame: Frame, hoops: Iterable[results.Hoop]) -> Any:
        """Return the hoops in a frame."""
        items = [self._types.Hoop(id=h.id, box=self._box(h.box), score=h.score) for h in hoops]
        return self._types.Hoops(**_about(header, frame), hoops=items)

    def players(self, header: Any, frame: Frame, players: Iterable[results.Player]) -> Any:
        """Return the people in a frame."""
        items = [
            self._types.Player(
                id=p.id, box=self._box(p.box), detected=p.detected, **floats(p, PLAYER_FLOATS)
            )
            for p in players
        ]
        return self._types.Players(**_about(header, frame), players=items)

    def framing(self, header: Any, size: tuple[int, int], framing: results.Framing) -> Any:
        """Return the framing of an image of this `size`."""
        return self._types.Framing(
            header=header,
            image_width=size[0],
            image_height=size[1],
            subject=getattr(self._types.Framing, framing.subject.upper()),
            crop=self._box(framing.crop),
            **floats(framing, FRAMING_FLOATS),
        )

    def shot(self, header: Any, game: Any, number: int, shot: results.Shot, at_rim: Any) -> Any:
        """Return a game's shot, given the stamp of its frame."""
        return self._types.Shot(
            header=header,
            game=game,
            id=number,
            hoop=shot.hoop,
            outcome=getattr(self._types.Shot, shot.outcome.upper()),
            confidence=shot.confidence,
            stamp=at_rim,
        )

    def score(self, header: Any, game: Any, score: Iterable[results.HoopScore]) -> Any:
        """Return the running score."""
        hoops = [
            self._types.HoopScore(hoop=s.hoop, made=s.made, attempts=s.attempts) for s in score
        ]
        return self._types.Score(header=header, game=game, hoops=hoops)

    def _box(self, box: results.Box) -> Any:
        x0, y0, x1, y1 = map(float, box)
        return self._types.Box(x0=x0, y0=y0, x1=x1, y1=y1)


def _about(header: Any, frame: Frame) -> dict[str, Any]:
    return {"header": header, "image_width": frame.width, "image_height": frame.height}
