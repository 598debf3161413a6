"""The person detector's average precision on stills."""

from collections.abc import Iterable

from basketball_vision.datasets.stills import Still
from basketball_vision.evaluation.metrics import HoopTally, overlap
from basketball_vision.inference.model import load_network
from basketball_vision.production.person_detector import detect_people
from basketball_vision.pyramid import Pyramid
from basketball_vision.settings import Settings


def person_precision(stills: Iterable[Still], settings: Settings) -> tuple[float | None, int]:
    """Return the AP50, and the number of people. Unlike with hoops, the small ones count too."""
    network, scored, total = load_network("player", settings.models), [], 0
    for still in stills:
        free, picture = list(still.boxes["person"]), Pyramid(still.image())
        total += len(free)
        for person in detect_people(network, picture, settings.players.search_size):
            fit, box = max(((overlap(box, person.box), box) for box in free), default=(0, None))
            scored.append((person.score, fit >= 0.5))
            if box and fit >= 0.5:
                free.remove(box)
    return HoopTally(total, scored).average_precision(), total
