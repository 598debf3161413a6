"""Ball candidates in chosen parts of a frame: propose from a heatmap, then verify."""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from basketball_vision.frame import Array
from basketball_vision.frame_pair import FramePair
from basketball_vision.inference.centre_map import CentreMap, Peak, Window, sigmoid, top_k
from basketball_vision.inference.model import Network
from basketball_vision.results import Candidate

PATCH = 64
PATCH_DIAMETERS = 3.0
WINDOW_MULTIPLE = 16

_LEAST_HEAT = 0.03


def heatmap(proposal: Network, pair: FramePair, window: Window) -> CentreMap:
    """Run the proposal network on one window."""
    return CentreMap(proposal(_with_difference(pair, [window.view()]))[0], window)


def propose(maps: Iterable[CentreMap], pair: FramePair, most: int) -> list[Peak]:
    """Return the `most` hottest distinct places inside the frame."""
    peaks = (peak for found in maps for peak in found.peaks(_LEAST_HEAT, most))
    return top_k((p for p in peaks if pair.picture.contains(p.x, p.y)), most, 0.5)


def verify(
    verifier: Network, pair: FramePair, proposals: Sequence[Peak], suppression: float
) -> list[Candidate]:
    """Score and centre each proposal on a patch of the full-size frame. Best first."""
    if not proposals:
        return []
    sizes = [max(math.sqrt(peak.width * peak.height), 2.0) for peak in proposals]
    views = [
        (peak.x, peak.y, PATCH / PATCH_DIAMETERS / size, (PATCH, PATCH))
        for peak, size in zip(proposals, sizes, strict=True)
    ]
    verified = []
    outputs = verifier(_with_difference(pair, views)).tolist()
    for peak, size, (logit, *changes) in zip(proposals, sizes, outputs, strict=True):
        dx, dy, growth = (min(max(change, -0.7), 0.7) for change in changes)
        x = min(max(peak.x + dx * size, 0.0), pair.picture.width)
        y = min(max(peak.y + dy * size, 0.0), pair.picture.height)
        diameter = size * math.exp(growth)
        verified.append(Peak(sigmoid(logit) * peak.score**0.5, x, y, diameter, diameter))
    return [Candidate(p.x, p.y, p.width, p.score) for p in top_k(verified, len(sizes), suppression)]


def _with_difference(
    pair: FramePair, views: Sequence[tuple[float, float, float, tuple[int, int]]]
) -> Array:
    width, height = views[0][3]
    batch = np.empty((len(views), 2, height, width, 3), np.uint8)
    for planes, view in zip(batch, views, strict=True):
        now, before = pair.crop(*view)
        planes[0] = now
        cv2.absdiff(now, before, dst=planes[1])
    return batch
