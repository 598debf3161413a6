"""The hoops of a stream: detected once, then followed cheaply and checked now and then."""

import math
from dataclasses import dataclass

from basketball_vision.frame_pair import FramePair
from basketball_vision.hoop.detector import detect, inspect
from basketball_vision.hoop.landmark import Landmark
from basketball_vision.hoop.schedule import Schedule
from basketball_vision.inference.centre_map import Peak
from basketball_vision.inference.network import Network
from basketball_vision.results import Hoop
from basketball_vision.settings import HoopSettings

_SURE, _CAUTION = 0.6, 0.15
"""Until some hoop has been sure, each search but the first needs a score higher by this."""

_CHECK_STEADY = 1.0
_CHECK_UNSURE = 0.15
_ALIKE, _SAME = 0.6, 0.75
_MOST_REMEMBERED = 16


@dataclass(eq=False)
class _Known:
    id: int
    place: Peak
    landmark: Landmark
    checked: float
    checks: int = 1
    confirmed: bool = True
    """Whether the last check found it."""
    drift: float = 0.0
    """How far it has moved since the last check, in its own widths."""
    in_view: bool = True
    likeness: float = 1.0
    """How well the landmark last matched."""


class HoopCache:
    """Knows where the hoops are in every frame, at a fraction of the cost of detecting them."""

    def __init__(self, network: Network) -> None:
        """Start with no hoop."""
        self._network = network
        self._known: list[_Known] = []
        self._next_id = 0
        self._schedule = Schedule()
        self._afresh, self._on_court = True, False
        self._caution = 0.0

    def detect_again(self) -> None:
        """Search all of the next frame. Hoops that are found again keep their ids."""
        self._afresh, self._caution = True, 0.0

    def update(self, pair: FramePair, settings: HoopSettings) -> tuple[Hoop, ...]:
        """Return the hoops in this frame."""
        afresh, self._afresh = self._afresh or pair.previous is None, False
        for known in self._known:
            known.in_view &= not afresh
            self._follow(known, pair, settings.threshold)
        windows = self._schedule.due(pair, settings, afresh, any(k.in_view for k in self._known))
        cached = [known.place for known in self._known if known.in_view and known.confirmed]
        for peak in detect(self._network, pair.picture, windows, cached):
            if peak.score >= settings.threshold + self._caution:
                self._admit(peak, pair)
        # Among many searches of footage that is no court, one will find something like a hoop.
        self._on_court |= any(known.place.score > _SURE for known in self._known)
        self._caution = 0.0 if self._on_court else _CAUTION
        return tuple(
            Hoop(known.id, pair.picture.clipped(known.place.box), known.place.score)
            for known in self._known
            if known.in_view
        )

    def _follow(self, known: _Known, pair: FramePair, threshold: float) -> None:
        before = known.place
        known.place = place = before._replace(
            x=before.x + pair.shift[0], y=before.y + pair.shift[1]
        )
        known.in_view &= pair.picture.contains(place.x, place.y)
        if not known.in_view:
            return
        matched, likeness = place, known.likeness
        if any(pair.shift) or not pair.is_still(place.x, place.y, 1.5 * place.width, place.width):
            matched, likeness = known.landmark.locate(pair.picture, place)
            known.likeness = likeness
        # After a failed check, the landmark may be following whatever is in the way.
        if likeness > _SAME and known.confirmed:
            known.place = matched
        known.drift += math.hypot(known.place.x - before.x, known.place.y - before.y) / place.width
        sure = likeness > 0.8 and known.checks >= 4 and known.drift < 0.5 and known.confirmed
        if pair.time - known.checked >= (_CHECK_STEADY if sure else _CHECK_UNSURE):
            self._check(known, pair, threshold)

    def _check(self, known: _Known, pair: FramePair, threshold: float) -> None:
        place = known.place
        found = inspect(self._network, pair.picture, place, 1, reach=1.5)
        known.checked, known.checks, known.drift = pair.time, known.checks + 1, 0.0
        known.confirmed = found.score > 0.6 * threshold
        # A running mean: a ball or a hand in the net must not move a settled box or end its hoop.
        rate = max(1 / (known.checks + 1), 0.08)
        score = place.score + rate * (found.score - place.score)
        if known.confirmed:
            trust = min(1.0, found.score / place.score) ** 2
            astray = math.hypot(found.x - place.x, found.y - place.y) / place.width
            pull = trust * (1.0 if astray > 0.3 else max(rate, astray))
            x, y = place.x + pull * (found.x - place.x), place.y + pull * (found.y - place.y)
            growth = trust * max(rate, min(abs(math.log(found.width / place.width)), 1.0))
            width = place.width + growth * (found.width - place.width)
            height = place.height + growth * (found.height - place.height)
            place = Peak(score, x, y, width, height)
            known.landmark, known.likeness = Landmark(pair.picture, place), 1.0
        known.place = place._replace(score=score)
        known.in_view = score > 0.75 * threshold

    def _admit(self, peak: Peak, pair: FramePair) -> None:
        def distance(known: _Known) -> float:
            gap = math.hypot(known.place.x - peak.x, known.place.y - peak.y)
            return gap / max(known.place.width, peak.width)

        if any(known.in_view and distance(known) < 0.8 for known in self._known):
            return
        nearest_first = sorted(self._known, key=distance)
        # After a bump, the old box lingers where its hoop no longer is.
        gone = [k for k in nearest_first if k.landmark.locate(pair.picture, k.place)[1] < _ALIKE]
        # A court's hoops look alike, so looks only count for one that has left its place.
        same = [k for k in nearest_first if distance(k) < 2 and (k in gone or not k.in_view)] or [
            known for known in gone if known.landmark.locate(pair.picture, peak)[1] > 0.7
        ]
        if same:
            self._known.remove(same[0])
        number = same[0].id if same else self._next_id
        self._next_id = max(self._next_id, number + 1)
        self._known.append(_Known(number, peak, Landmark(pair.picture, peak), pair.time))
        if len(self._known) > _MOST_REMEMBERED:
            self._known.remove(min(self._known, key=lambda known: known.checked))
        self._known.sort(key=lambda known: known.id)
