"""label, train, export, evaluate and benchmark, as a user runs them."""

import json
import math
import shutil

import pytest

from basketball_vision.cli.main import main
from basketball_vision.datasets.clips import read_clip_labels
from basketball_vision.datasets.formats import read_stills
from basketball_vision.datasets.frames import frame_shown
from basketball_vision.evaluation.conditions import CONDITIONS
from basketball_vision.inference.model import SHIPPED
from basketball_vision.results import overlap
from recordings import write_video


def run(*arguments):
    return main([str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def clip(frames, tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("court") / "<i>gym é.mp4", frames[:32])


@pytest.fixture(scope="module")
def labels(clip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labels")
    assert run("label", clip.parent, "--out", folder, "--cvat") == 0
    return folder


def test_labels_are_on_the_ball_and_the_hoop(labels, clip, scene):
    found = read_clip_labels(labels / f"{clip.stem}.json")
    assert len(found.balls) >= 30
    for frame, (ball,) in found.balls.items():
        assert ball.live
        assert math.dist((ball.x, ball.y), scene.ball(frame)) < 3
    assert [overlap(box, scene.hoop) > 0.6 for (box,) in found.hoops.values()] == [True] * 3


def test_the_archive_for_cvat_holds_frames_with_their_labels(labels, clip, tmp_path):
    shutil.unpack_archive(labels / f"{clip.stem}.zip", tmp_path)
    stills = read_stills(tmp_path)
    assert [frame_shown(still.path, clip) for still in stills] == [0, 15, 30]
    assert {(s.image().shape, *map(len, s.boxes.values())) for s in stills} == {
        ((360, 640, 3), 1, 1)
    }


def test_label_keeps_corrected_labels_and_goes_past_a_bad_input(clip, tmp_path, capsys):
    (tmp_path / f"{clip.stem}.json").write_text("corrected")
    assert run("label", tmp_path / "absent.mp4", clip, "--out", tmp_path) == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["corrected"]
    assert "absent.mp4" in capsys.readouterr().err


def test_label_refuses_two_clips_of_one_name(clip, tmp_path, capsys):
    assert run("label", clip, shutil.copy(clip, tmp_path), "--out", tmp_path) == 1
    assert "the same name" in capsys.readouterr().err


def test_a_fine_tuned_model_is_used_by_path_and_never_overwritten(clip, labels, tmp_path, capsys):
    pytest.importorskip("torch", reason="needs the train extra")
    folder, config = tmp_path / "run", tmp_path / "p.yaml"
    options = clip, "--labels", labels, "--out", folder, "--fine-tune", "--steps", 3, "--threads", 1
    assert run("train", "ball_verifier", *options) == 0
    assert "validation loss: " in capsys.readouterr().out
    trained = (folder / "model.onnx").read_bytes()
    assert trained != (SHIPPED / "ball_verifier/model.onnx").read_bytes()
    assert run("train", "ball_verifier", *options) == 1
    assert "already holds a model" in capsys.readouterr().err
    (folder / "model.onnx").unlink()
    assert run("train", "ball_verifier", *options, "--seed", 1) == 1
    assert "a run with other options" in capsys.readouterr().err
    assert [run("export", folder, "--out", tmp_path / "model") for _ in range(2)] == [0, 1]
    assert (tmp_path / "model/model.onnx").read_bytes() == trained
    config.write_text(f"/**:\n  ros__parameters:\n    models.ball_verifier: {tmp_path}/model")
    floor = "followed=0.9"
    assert run("evaluate", clip, "--labels", labels, "--config", config, "--floor", floor) == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ball"], "none of the recipes"),
        (["ball_verifier"], "no ball is labelled"),
        (["hoop", "--start", SHIPPED / "shot"], "not a model that the recipe hoop makes"),
        (["hoop", "--hold-out", "park"], "held-out venue park"),
        (["hoop", "--negatives", "/no/such"], "/no/such: no such file"),
    ],
)
def test_train_names_what_is_wrong(arguments, cause, clip, tmp_path, capsys):
    pytest.importorskip("torch", reason="needs the train extra")
    assert run("train", arguments[0], clip, *arguments[1:], "--out", tmp_path / "run") == 1
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("condition", CONDITIONS)
def test_results_of_each_condition_map_back_to_the_labels(condition, clip, labels):
    floors = "--floor", "ball TPR at FPR 0.33=0.8", "--floor", "hoop AP50=0.6"
    assert run("evaluate", clip, "--labels", labels, "--condition", condition, *floors) == 0


def test_the_page_shows_mistakes_and_floors_fail(clip, labels, tmp_path, capsys):
    document = json.loads((labels / f"{clip.stem}.json").read_text())
    document["balls"][9]["balls"][0].update(x=600, state="held")
    document["hoops"][0]["boxes"].append([500, 200, 540, 240])
    document["shots"] = [{"frame": 3, "outcome": "made"}]
    (tmp_path / f"{clip.stem}.json").write_text(json.dumps(document))
    floors = "--floor", "Followed=1", "--floor", "rim accuracy=0"
    assert run("evaluate", clip, "--labels", tmp_path, "--out", tmp_path, *floors) == 3
    errors = capsys.readouterr().err
    assert "followed is 0.9" in errors
    assert "rim accuracy was not measured" in errors
    page = (tmp_path / "evaluation.html").read_text()
    assert (page.count("<svg"), page.count("data:image/jpeg")) == (3, 4)
    assert "held, " in page
    assert "&lt;i&gt;gym é.mp4" in page
    assert "<i>" not in page


def test_benchmark_times_the_stages_beside_a_peer(clip, capsys):
    peer = SHIPPED / "ball_verifier/model.onnx"
    options = "--backend", "onnxruntime", "--frames", 8, "--size", 480, "--json"
    assert run("benchmark", clip, "--peer", peer, *options) == 0
    timing = json.loads(capsys.readouterr().out)["onnxruntime"]
    assert (timing["frames"], list(timing["peer_ms"])) == (8, [str(peer)])
    assert 0 < sum(timing["stage_ms"].values()) <= timing["mean_ms"] <= timing["latency_ms"]["max"]
    assert run("benchmark", clip, "--peer", SHIPPED / "hoop/model.onnx", *options) == 1
    assert "no fixed size" in capsys.readouterr().err
