"""The person detector's average precision on stills."""

from collections.abc import Iterable

from basketball_vision.datasets.stills import Still
from basketball_vision.evaluation.metrics import BoxTally
from basketball_vision.inference.model import load_network
from basketball_vision.production.person_detector import detect_people
from basketball_vision.pyramid import Pyramid
from basketball_vision.settings import Settings


def person_precision(stills: Iterable[Still], settings: Settings) -> tuple[float | None, int]:
    """Return the AP50, and the number of people. Unlike with hoops, the small ones count too."""
    network, tally = load_network("player", settings.models), BoxTally(least_width=0)
    for still in stills:
        people = detect_people(network, Pyramid(still.image()), settings.players.search_size)
        tally.add(still.boxes["person"], people)
    return tally.average_precision(), tally.labelled
