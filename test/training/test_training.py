import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from basketball_vision.inference.centre_map import CentreMap, Window
from basketball_vision.networks.ball import ProposalNetwork, VerifierNetwork
from basketball_vision.networks.hoop import HoopNetwork
from basketball_vision.networks.shot import ShotNetwork
from basketball_vision.pyramid import Pyramid
from basketball_vision.results import Candidate
from basketball_vision.training import loop, shots, teacher
from basketball_vision.training.centre_loss import centre_loss, centre_targets
from basketball_vision.training.export import export
from basketball_vision.training.hoop import hoop_batches
from basketball_vision.training.proposal import proposal_batches
from basketball_vision.training.scenes import Scene, boxes
from basketball_vision.training.verifier import verifier_batches, verifier_loss
from basketball_vision.training.views import View

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture
def scenes(frames, scene):
    marks = {"hoops": boxes([[240, 150, 30, 30]]), "decoys": boxes([[400, 200, 20, 1]])}
    return [
        Scene(Pyramid(frames[n].image), boxes([[*scene.ball(n), 28, 28]]), "gym", **marks)
        for n in (5, 15)
    ]


def shot_batches(*_):
    examples = list(shots.simulated_examples(np.random.default_rng(0), 8))
    return shots.shot_batches(examples, examples[:2])


@pytest.mark.parametrize(
    ("kind", "network", "batches", "loss"),
    [
        ("ball_proposal", ProposalNetwork, proposal_batches, centre_loss),
        ("ball_verifier", VerifierNetwork, verifier_batches, verifier_loss),
        ("hoop", HoopNetwork, hoop_batches, centre_loss),
        ("shot", ShotNetwork, shot_batches, shots.shot_loss),
    ],
)
def test_each_network_learns_and_exports(kind, network, batches, loss, scenes, tmp_path):
    torch.manual_seed(0)
    inputs, targets = (part[:8] for part in batches(scenes, scenes)(np.random.default_rng(0)))
    network = network()
    before = loss(network(inputs), targets).item()
    loop.fit(network, lambda _: (inputs, targets), loss, loop.Run(tmp_path / "c", 12, 0.02))
    assert loss(network.train()(inputs), targets).item() < before
    export(network, inputs[:2], kind, tmp_path / kind)


def test_a_killed_run_ends_with_the_same_weights(scenes, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SAVE_EVERY", 2)
    batches = proposal_batches(scenes, scenes)

    def train(name, steps_to_live):
        torch.manual_seed(0)
        network, lives = ProposalNetwork(), list(range(steps_to_live))
        run = loop.Run(tmp_path / name, 5, 0.01)
        loop.fit(network, lambda random: (lives.pop(), batches(random))[1], centre_loss, run)
        return network.state_dict()

    with pytest.raises(IndexError):
        train("killed", 3)
    torch.testing.assert_close(train("killed", 3), train("whole", 5))


def test_targets_decode_to_the_labelled_box():
    view = View(np.zeros((64, 64, 3)), None, boxes([[21.5, 40, 18, 26]]), boxes(), boxes())
    cells = centre_targets(view, (4, 90))[:5]
    cells[0] = 10 * cells[0] - 9
    (peak,) = CentreMap(cells, Window(0, 0, 64, 64, 1)).peaks(0.5, 5)
    assert peak[1:] == pytest.approx((21.5, 40, 18, 26))


def test_the_teacher_bridges_a_moving_ball_and_doubts_a_still_one():
    moving = [
        teacher.Sighting(n, n / 30, Candidate(10 * n, 50, 20, 0.8), (0, 0))
        for n in range(12)
        if n != 5
    ]
    still = [teacher.Sighting(n, n / 30, Candidate(300, 300, 20, 0.8), (0, 0)) for n in range(12)]
    assert teacher.label_frames([moving, still])[5] == [[[50, 50, 20, 20]], [[300, 300, 30, 30]]]
