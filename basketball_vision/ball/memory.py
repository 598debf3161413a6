"""Verdicts on things that stay put, so that a logo or a rack of balls costs next to nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from basketball_vision.frame_pair import FramePair
from basketball_vision.inference.centre_map import Peak, Window
from basketball_vision.results import Candidate

_LIFETIME = 0.7
_SAME_PLACE = 0.15
"""In diameters."""


@dataclass
class _Entry:
    heat: float
    candidate: Candidate
    time: float
    pan: complex
    place: complex
    """Where the proposal was against the background."""
    reach: float
    recalled: bool = False


class Memory:
    """A proposal with the same place and heat as a recent one gets that one's verdict."""

    def __init__(self) -> None:
        """Start empty."""
        self._entries: list[_Entry] = []
        self._time, self._pan = 0.0, 0j

    def advance(self, pair: FramePair) -> None:
        """Move on to the next frame."""
        self._time = pair.time
        self._pan += complex(*pair.shift)
        kept = self._entries if pair.previous is not None else ()
        self._entries = [entry for entry in kept if pair.time - entry.time < _LIFETIME]

    def recall(self, proposal: Peak) -> Candidate | None:
        """Return what became of this proposal, if it was verified lately."""
        place, heat = complex(proposal.x, proposal.y) - self._pan, proposal.score
        for entry in self._entries:
            if (
                abs(place - entry.place) < entry.reach
                and abs(heat - entry.heat) < 0.25 * entry.heat
            ):
                entry.recalled = True
                return self._moved(entry)
        return None

    def store(self, proposals: Iterable[Peak], candidates: Iterable[Candidate]) -> None:
        """Remember what became of `proposals`."""
        for peak, candidate in zip(proposals, candidates, strict=True):
            place, reach = complex(peak.x, peak.y) - self._pan, _SAME_PLACE * peak.width
            self._entries.append(_Entry(peak.score, candidate, self._time, self._pan, place, reach))

    def still(self) -> list[Candidate]:
        """Return what was still in its place when last sought, for a frame that is not searched."""
        return [self._moved(entry) for entry in self._entries if entry.recalled]

    def doubt(self, windows: Sequence[Window]) -> list[Candidate]:
        """Note that only what is found again in `windows` is `still`, and return the rest."""
        for entry in self._entries:
            place = entry.place + self._pan
            entry.recalled &= not any(each.shows(place.real, place.imag) for each in windows)
        return self.still()

    def _moved(self, entry: _Entry) -> Candidate:
        shift, ball = self._pan - entry.pan, entry.candidate
        return Candidate(ball.x + shift.real, ball.y + shift.imag, ball.diameter, ball.score)
