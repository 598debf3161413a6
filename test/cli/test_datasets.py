"""train and evaluate on other tools' datasets, and by fold."""

import json
import shutil

import exports
import pytest
from exports import Picture, put

from basketball_vision.cli.main import main
from basketball_vision.datasets.folds import note_fold
from basketball_vision.inference.model import SHIPPED
from recordings import write_video


def run(*arguments):
    return main([str(argument) for argument in arguments])


def figures(capsys, path):
    found = json.loads(capsys.readouterr().out)[str(path)]
    return {name: (each["value"], each["samples"]) for name, each in found.items()}


@pytest.fixture
def loop():
    pytest.importorskip("torch", reason="needs the train extra")
    from basketball_vision.training import loop

    return loop


@pytest.fixture(scope="module")
def instants(frames, scene, tmp_path_factory):
    views = [
        (arena, (frames[n].image, frames[n + 1].image), (*scene.ball(n), 16))
        for arena, n in zip("AABBC", range(5, 20, 3), strict=True)
    ]
    return exports.deepsport(tmp_path_factory.mktemp("instants"), views)


@pytest.fixture(scope="module")
def export(frames, scene, tmp_path_factory):
    def picture(n, split):
        x, y = scene.ball(n)
        boxes = [("Basketball", (x - 8, y - 8, x + 8, y + 8)), ("rim", scene.hoop)]
        return Picture(str(n), boxes, split, frames[n].image)

    folder = tmp_path_factory.mktemp("export")
    splits = "train", "train", "valid", "test"
    exports.roboflow_yolo(folder, list(map(picture, (5, 8, 11, 14), splits)), ["rim", "Basketball"])
    return folder


def test_an_export_is_measured_on_its_test_split(export, capsys):
    assert run("evaluate", export, "--json") == 0
    names = "still TPR at FPR 0.05", "still TPR at FPR 0.33", "hoop AP50"
    assert figures(capsys, export) == dict.fromkeys(names, (1, 1))


def test_a_fold_s_model_is_measured_on_the_fold_s_instants(instants, loop, tmp_path, capsys):
    options = "--fine-tune", "--steps", 1, "--batch", 1, "--fold", "2/3", "--out", tmp_path
    assert run("train", "ball_proposal", instants, *options) == 0
    assert "kept for testing: B\nvalidation loss: " in capsys.readouterr().out
    assert run("evaluate", instants, "--fold", tmp_path, "--json") == 0
    assert figures(capsys, instants)["still TPR at FPR 0.33"] == (1, 2)
    (tmp_path / "model.onnx").unlink()
    assert run("evaluate", instants, "--fold", tmp_path) == 1
    assert run("train", "ball_proposal", instants, *options, "--fold", "1/3") == 1
    errors = capsys.readouterr().err
    assert f"models.ball_proposal: {tmp_path} is not a model folder" in errors
    assert "a run with other options" in errors


def test_a_fold_of_clips_is_the_labelled_clips_of_its_venues(frames, export, tmp_path, capsys):
    first = write_video(tmp_path / "hall-3.mp4", frames[:2])
    for name in ("hall-1", "hall-2", "park-1"):
        shutil.copy(first, tmp_path / f"{name}.mp4")
        put(tmp_path / f"{name}.json", '{"hoops": [{"frame": 0, "boxes": [[0, 0, 30, 30]]}]}')
    note_fold(model := shutil.copytree(SHIPPED / "hoop", tmp_path / "run"), "hoop", ["hall"])
    assert run("evaluate", tmp_path, export, "--fold", model, "--json") == 0
    assert figures(capsys, tmp_path)["hoop AP50"] == (0, 2)
    assert run("evaluate", export, "--fold", model) == 1
    assert "no labels from the fold's venues: hall" in capsys.readouterr().err


@pytest.mark.parametrize("recipe", ["ballseg_published", "bsd_hoop_published"])
def test_published_recipes_go_on_after_a_kill(
    recipe, instants, export, loop, tmp_path, monkeypatch
):
    from safetensors.torch import load_file

    def save_and_die(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr("basketball_vision.training.segmentation.CROP", (256, 128))
    monkeypatch.setattr(loop, "SAVE_EVERY", 1)
    data, save = instants if recipe == "ballseg_published" else export, loop._save
    command = "train", recipe, data, "--steps", 2, "--batch", 1, "--out", tmp_path
    with monkeypatch.context() as mortal:
        mortal.setattr(loop, "_save", save_and_die)
        assert run(*command) == 130
    assert run(*command) == 0
    _, *rows = (row.split(",") for row in (tmp_path / "curves.csv").read_text().splitlines())
    assert [step for step, _, held_out in rows if float(held_out) > 0] == ["0", "1", "2"]
    assert (tmp_path / "model.onnx").exists()
    assert (tmp_path / "best.safetensors").exists() == (recipe == "ballseg_published")
    if recipe == "ballseg_published":
        least = load_file(tmp_path / "checkpoint.safetensors")["least_loss"]
        assert least == pytest.approx(min(float(row[2]) for row in rows[1:]), rel=1e-4)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("export.zip", [], "unpack it first"),
        ("notes.txt", [], "holds no video, and no COCO, YOLO"),
        ("clip.mp4", ["--fold", "1/2"], "2 folds need as many venues"),
    ],
)
def test_train_names_data_that_it_cannot_use(name, options, cause, loop, tmp_path, capsys):
    put(tmp_path / name, "")
    assert run("train", "hoop", tmp_path / name, *options, "--out", tmp_path / "run") == 1
    assert cause in capsys.readouterr().err
