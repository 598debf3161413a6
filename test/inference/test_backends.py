from pathlib import Path

import cv2
import numpy as np
import pytest

from basketball_vision.errors import InputError
from basketball_vision.frame_pair import FramePairer
from basketball_vision.inference import backends
from basketball_vision.inference.model import SHIPPED, load_network
from basketball_vision.pipeline import Pipeline
from basketball_vision.settings import ModelSettings, Settings

TOLERANCES = {"torch": 0.001, "cuda": 0.02, "tensorrt": 0.02}
"""Of each output channel's largest value, or of 1 if that is smaller."""


@pytest.fixture(params=TOLERANCES)
def backend(request):
    if request.param not in backends.present():
        pytest.skip(f"this machine cannot run the {request.param} back end")
    return request.param


def example(shape, frames, scene):
    if len(shape) == 3:
        return np.random.default_rng(0).normal(0, 0.5, (2, *shape[1:])).astype(np.float32)
    pairer = FramePairer()
    pair = [pairer.pair(frame) for frame in frames[24:26]][-1]
    size = shape[3] or 320, shape[2] or 256
    return pair.batch([(*scene.ball(25), 1.4, size)])[:, : shape[1]].copy()


@pytest.mark.parametrize("model", sorted(folder.name for folder in SHIPPED.iterdir()))
def test_each_back_end_agrees_with_onnx_runtime(backend, model, frames, scene):
    reference, other = (
        load_network(model, ModelSettings(backend=name)) for name in ("onnxruntime", backend)
    )
    # Only ONNX Runtime rounds the teacher's activations to integers.
    tolerance = 0.08 if model == "ball_teacher" else TOLERANCES[backend]
    assert other.shape == reference.shape
    batch = example(reference.shape, frames, scene)
    expected, found = (network(batch.copy()).swapaxes(0, 1) for network in (reference, other))
    for wanted, given in zip(expected, found, strict=True):
        assert abs(given - wanted).max() <= tolerance * max(abs(wanted).max(), 1)


def test_each_back_end_gives_the_same_game(backend, frames):
    reference, other = (
        list(Pipeline(Settings().updated({"models.backend": name})).run(frames))
        for name in ("onnxruntime", backend)
    )
    shots = [[s.outcome for each in results for s in each.shots] for results in (reference, other)]
    assert shots == [["missed", "made"]] * 2
    both = [(a.ball, b.ball) for a, b in zip(reference, other, strict=True) if a.ball and b.ball]
    assert sum(abs(a.x - b.x) + abs(a.y - b.y) < 0.5 for a, b in both) > 0.8 * len(frames)


@pytest.mark.parametrize("name", ["tensorrt", "cuda"])
def test_a_missing_back_end_says_what_to_install(name):
    if name in backends.present():
        pytest.skip(f"this machine has {name}")
    with pytest.raises(InputError, match=f"the {name} back end needs .*(pip install|NVIDIA GPU)"):
        Pipeline(Settings().updated({"models.backend": name}))


def test_a_broken_model_file_is_refused_by_name(tmp_path):
    (tmp_path / "model.json").write_bytes((SHIPPED / "shot/model.json").read_bytes())
    (tmp_path / "model.onnx").write_bytes((SHIPPED / "shot/model.onnx").read_bytes()[:999])
    with pytest.raises(InputError, match=f"models.shot: onnxruntime cannot run {tmp_path}"):
        Pipeline(Settings().updated({"models.shot": str(tmp_path)}))


def test_a_model_folder_of_the_first_release_still_runs(frames):
    stored = Path(__file__).parents[1] / "stored/shot-model-0.1.0"
    results = Pipeline(Settings().updated({"models.shot": str(stored)})).run(frames)
    assert [shot.outcome for result in results for shot in result.shots] == ["missed", "made"]


def test_torch_still_runs_a_teacher_on_the_wider_patches_of_earlier_releases(frames, scene):
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from basketball_vision.networks.catalogue import load_module

    teacher, wide = load_module(SHIPPED / "ball_teacher"), example((1, 2, 96, 96, 3), frames, scene)
    wide[:, 1] = cv2.absdiff(wide[0, 0], wide[0, 1])
    with torch.no_grad():
        then, now = (teacher(torch.tensor(p))[0] for p in (wide, wide[:, :, 12:84, 12:84]))
    assert min(then[0], now[0]) > 2
    assert then[1:].tolist() == pytest.approx(now[1:].tolist(), abs=0.05)
