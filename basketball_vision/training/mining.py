"""Finding what a model gets wrong, so that the next one is shown it."""

from basketball_vision.ball.detector import WINDOW_MULTIPLE, heatmap, propose, verify
from basketball_vision.frame import Array
from basketball_vision.frame_pair import FramePair
from basketball_vision.hoop.detector import glance, search_windows
from basketball_vision.inference.centre_map import Window
from basketball_vision.inference.model import Network
from basketball_vision.training.scenes import Scene, boxes


def _limit(scene: Scene) -> float:
    """Return the score above which a false pick is mostly a true one that nobody marked."""
    return 0.6 if scene.previous is None else 1.0


def ball_decoys(scene: Scene, proposal: Network, verifier: Network | None) -> Array:
    """Return the proposals that are no ball, weighted by how far they fool the networks."""
    pair = FramePair(0, 0, scene.picture, scene.previous)
    width, height = scene.picture.width, scene.picture.height
    windows = (Window.whole(width, height, scale, WINDOW_MULTIPLE) for scale in (1.0, 0.5))
    proposals = propose((heatmap(proposal, pair, window) for window in windows), pair, 14)
    picks = [peak for peak in proposals if scene.is_background(peak.x, peak.y)]
    if verifier is None:
        return boxes([[p.x, p.y, p.width, min(p.score, 0.3)] for p in picks])
    found = [pick for pick in verify(verifier, pair, picks, 0.3) if pick.score < _limit(scene)]
    return boxes([[c.x, c.y, c.diameter, min(c.score, 0.2) + 0.015] for c in found])


def hoop_decoys(scene: Scene, network: Network) -> Array:
    """Return the detections that are no hoop, weighted by their scores."""
    windows = search_windows(scene.picture, 1280)
    peaks = (peak for window in windows for peak in glance(network, scene.picture, window))
    false = (p for p in peaks if p.score < _limit(scene) and scene.is_background(p.x, p.y))
    return boxes([[p.x, p.y, p.width, min(p.score, 0.4)] for p in false])
