import sys
from pathlib import Path

import pytest

from basketball_vision.frame import Frame
from basketball_vision.media.images import stamp_of
from basketball_vision.msg import BallCandidates, Shot
from graph import EXECUTABLES
from recordings import ORIGIN, write_bag

CONFIG = Path(__file__).parents[2] / "config/papers.yaml"
NODES = "ball_node", "scoring_node"


def test_the_nodes_run_both_papers(graph, scene, tmp_path):
    first = scene.shots[-1].frame - 20
    frames = [Frame(f.image, n / 30, n) for n, f in enumerate(list(scene)[first : first + 32])]
    bag = write_bag(tmp_path / "game", {"/camera/image_raw": frames})
    found, shots = graph.listen(BallCandidates, "ball/candidates"), graph.listen(Shot, "shots")
    for name in NODES:
        options = "--ros-args", "-r", f"__ns:={graph.namespace}", "--params-file", CONFIG
        graph.spawn([sys.executable, EXECUTABLES / name, *options])
    options = {"source": bag, "lossless": True, "wait_for": " ".join(NODES)}
    graph.start("video_node", {f"video.{name}": value for name, value in options.items()})
    graph.until(lambda: shots and len(found) > 10)
    # Only BSD's rule is quite sure.
    assert [(shot.outcome, shot.confidence) for shot in shots] == [(Shot.MADE, 1)]
    best = next(m for m in found if stamp_of(m) - ORIGIN > 0.32e9).candidates[0]
    assert (best.x, best.y) == pytest.approx(scene.ball(first + 10), abs=6)
