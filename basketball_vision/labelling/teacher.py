"""A recording in, its label document out."""

from collections.abc import Iterable
from typing import Any

from basketball_vision.datasets.clips import FORMAT
from basketball_vision.frame import Frame
from basketball_vision.frame_pair import FramePairer
from basketball_vision.inference.model import load_network
from basketball_vision.labelling.balls import ball_entries
from basketball_vision.labelling.hoops import HoopLabeller
from basketball_vision.labelling.sightings import Examiner
from basketball_vision.settings import Settings


def label_frames(frames: Iterable[Frame], settings: Settings) -> dict[str, Any]:
    """Return model labels for balls and hoops, in the form that `read_clip_labels` reads."""
    roles = "ball_proposal", "ball_verifier", "ball_teacher"
    examiner = Examiner(*(load_network(role, settings.models) for role in roles))
    hoops = HoopLabeller(load_network("hoop", settings.models), settings.hoop.search_size)
    sightings = list(examiner.examine(hoops.watching(map(FramePairer().pair, frames))))
    entries = {"balls": ball_entries(sightings), "hoops": list(hoops.entries())}
    return {"format": FORMAT, "labeller": "model", **entries}
