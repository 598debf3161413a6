import copy
import dataclasses
import json

import cv2
import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from basketball_vision.ball.verification import PATCH_BALL
from basketball_vision.inference.centre_map import Window, hottest_cells, peaks_of
from basketball_vision.networks.ball import ProposalNetwork
from basketball_vision.networks.catalogue import load_module, new_module
from basketball_vision.pyramid import Pyramid
from basketball_vision.training import loop, shots
from basketball_vision.training.atlas import Atlas
from basketball_vision.training.centre_loss import centre_targets
from basketball_vision.training.crops import BALL, Cropper
from basketball_vision.training.export import export
from basketball_vision.training.recipes import RECIPES
from basketball_vision.training.scenes import Scene, boxes
from basketball_vision.training.views import OBJECT, Deck, pixel_centres

DEVICE = loop.training_device()


@pytest.fixture(scope="module")
def deck(frames, scene):
    scenes = [Scene(frames[n].image, boxes([[*scene.ball(n), 16, 16]]), "gym") for n in (5, 15)]
    return Deck(scenes, DEVICE)


class Repeated:
    """One batch of a lesson, again and again."""

    def __init__(self, lesson):
        self._lesson, self.example = lesson, lesson.example

    def loss(self, network):
        torch.manual_seed(1)
        return copy.deepcopy(self._lesson).loss(network)


@pytest.mark.parametrize("name", RECIPES)
def test_each_recipe_learns_and_exports_what_torch_can_load_again(name, deck, tmp_path):
    torch.manual_seed(0)
    recipe = RECIPES[name]
    if recipe.lesson:
        lesson = recipe.lesson(deck, 1, ProposalNetwork)
    else:
        lesson = shots.shot_lesson([], 16, 8)
    lesson, network = Repeated(lesson), new_module(recipe.about)
    before = lesson.loss(network.to(DEVICE)).item()
    loop.fit(network, lesson, loop.Schedule(4, recipe.schedule.rate / 10), tmp_path)
    assert lesson.loss(network).item() < before
    assert export(network.cpu(), lesson.example().cpu()[:1], recipe.about, tmp_path) < 0.2
    assert json.loads((tmp_path / "model.json").read_text())["kind"] == recipe.kind
    rebuilt = load_module(tmp_path).state_dict()
    for key, weight in network.state_dict().items():
        if weight.is_floating_point():
            torch.testing.assert_close(rebuilt[key], weight, rtol=0, atol=weight.abs().max() / 120)


def test_a_killed_run_ends_with_the_same_weights(deck, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SAVE_EVERY", 2)
    monkeypatch.setattr(loop, "training_device", lambda: torch.device("cpu"))
    pixels = RECIPES["ball_proposal"].lesson(deck, 4, None).example().cpu()

    @dataclasses.dataclass
    class Mortal:
        lives: list

        def loss(self, network):
            self.lives.pop()
            return (network(pixels) * torch.rand(1)).square().mean()

    def train(name, lives):
        torch.manual_seed(0)
        network = ProposalNetwork()
        loop.fit(network, Mortal([0] * lives), loop.Schedule(5, 0.01), tmp_path / name)
        return network.state_dict()

    with pytest.raises(IndexError):
        train("killed", 3)
    torch.testing.assert_close(train("killed", 3), train("whole", 5))
    assert len((tmp_path / "killed/curves.csv").read_text().splitlines()) == 4


def test_a_gentle_run_ends_half_way_and_validates_on_the_same_crops(deck, tmp_path):
    def lesson():
        return RECIPES["ball_proposal"].lesson(deck, 1, None)

    def train(name, rate, keep_start):
        torch.manual_seed(0)
        schedule = loop.Schedule(2, rate, keep_statistics=True, keep_start=keep_start)
        loop.fit(network := ProposalNetwork(), lesson(), schedule, tmp_path / name, lesson)
        return torch.cat([weight.flatten() for weight in network.parameters()])

    start, end = train("still", 0, 0), train("whole", 0.01, 0)
    torch.testing.assert_close(train("half", 0.01, 0.5), (start + end) / 2, atol=1e-3, rtol=0)
    assert (end - start).abs().max() > 4e-3
    before, after = loop.validation_curve(tmp_path / "still")
    assert before == pytest.approx(after, rel=1e-3)


def test_targets_decode_to_the_labelled_box():
    marks = torch.tensor([[[21.5, 40, 18, 26, OBJECT], [0, 0, 0, 0, 0]]])
    cells = centre_targets(marks, torch.empty(1, 5, 8, 8), (4, 90))[0, :5].numpy()
    cells[0] = 10 * cells[0] - 9
    (peak,) = peaks_of(hottest_cells(cells, 5), Window(0, 0, 64, 64, 1), 0.5)
    assert peak[1:] == pytest.approx((21.5, 40, 18, 26))


@pytest.mark.parametrize("scale", [2.3, 1, 0.5, 0.3, PATCH_BALL / 150])
def test_training_crops_are_those_of_run_time(scale, frames):
    image = frames[10].image
    expected = Pyramid(image).crop(250, 150, scale, (64, 64))
    points = (pixel_centres(torch.empty(64, 64)) - 32) / scale
    points += torch.tensor([250, 150]).view(1, 2, 1, 1)
    atlas = Atlas([image[:50], image], torch.device("cpu"))
    cut = atlas.sample(torch.tensor([1]), points, torch.tensor([scale]))[0].permute(1, 2, 0)
    assert np.abs(cut.numpy() - expected).mean() < 0.6


def test_labels_stay_on_their_objects_through_every_crop():
    image = np.zeros((200, 300, 3), np.uint8)
    cv2.circle(image, (120, 80), 15, (255, 255, 255), cv2.FILLED)
    deck = Deck([Scene(image, boxes([[120.5, 80.5, 30, 30]]), "")], torch.device("cpu"))
    torch.manual_seed(0)
    _, views = Cropper(deck, dataclasses.replace(BALL, tilt=1))(deck.objects(40), (128, 96))
    for now, marks in zip(views.now, views.marks, strict=True):
        assert now[0, int(marks[1, 1]), int(marks[1, 0])] > 80
    back = views.places(views.marks[:, 1:2])[:, 0, 1:]
    torch.testing.assert_close(back, torch.tensor([120.5, 80.5, 30]).expand(40, 3))
