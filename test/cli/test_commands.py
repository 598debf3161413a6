import json
import shutil

import pytest

from basketball_vision.cli.main import main
from recordings import results_in


def run(*arguments):
    return main([str(argument) for argument in arguments])


def test_analyze_writes_the_documented_files(video, frames, tmp_path, capsys):
    assert run("analyze", video, "--out", tmp_path, "--threads", 2) == 0
    lines, summary = results_in(tmp_path / video.stem)
    assert [line["frame"] for line in lines] == list(range(len(frames)))
    assert set(lines[20]["candidates"][0]) == {"x", "y", "diameter", "score"}
    assert lines[20]["ball"]["state"] == "tracking"
    assert set(lines[20]["hoops"][0]) == {"id", "box", "score"}
    assert (summary["format"], summary["complete"]) == (1, True)
    assert [shot["outcome"] for shot in summary["shots"]] == ["missed", "made"]
    assert set(summary["shots"][0]) == {"frame", "time", "hoop", "outcome", "confidence"}
    assert "hoop 0: 1 made, 1 missed" in capsys.readouterr().out


def test_a_bad_input_stops_no_other_and_nothing_is_overwritten(video, tmp_path, capsys):
    assert run("analyze", video, tmp_path / "absent.mp4", video, "--out", tmp_path) == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == [video.stem, f"{video.stem}-2"]
    assert results_in(tmp_path / video.stem) == results_in(tmp_path / f"{video.stem}-2")
    (line,) = capsys.readouterr().err.splitlines()
    assert "absent.mp4" in line


def test_the_parameter_file_is_used(bag, tmp_path):
    config = tmp_path / "p.yaml"
    config.write_text("scoring_node:\n  ros__parameters:\n    hoop.boxes: [9, 9, 49, 49]")
    assert run("analyze", bag, "--out", tmp_path, "--config", config) == 0
    assert results_in(tmp_path / "game")[0][0]["hoops"] == [
        {"id": 0, "box": [9, 9, 49, 49], "score": 1}
    ]


@pytest.fixture
def labels(scene, video, tmp_path):
    shutil.copy(video, tmp_path / "clip.mp4")
    x, y = scene.ball(20)
    return {
        "hoops": [{"frame": 0, "boxes": [scene.hoop]}],
        "shots": [{"frame": shot.frame, "outcome": "made"} for shot in scene.shots],
        "balls": [
            {"frame": 20, "balls": [{"x": x, "y": y, "diameter": 14, "state": "flight"}]},
            {"frame": 21, "balls": None},
        ],
    }


def test_evaluate_scores_clips_and_rim_folders(labels, video, tmp_path, capsys):
    (tmp_path / "clip.json").write_text(json.dumps(labels), encoding="utf-8-sig")
    for outcome in ("made", "missed"):
        (tmp_path / "rim" / outcome).mkdir(parents=True)
        shutil.copy(video, tmp_path / "rim" / outcome)
    assert run("evaluate", tmp_path, tmp_path / "rim", "--json") == 0
    clips, rim = json.loads(capsys.readouterr().out).values()
    assert [figure["value"] for figure in clips.values()] == [1, 1, 1, 1, 2 / 3, 0.5]
    assert rim == {"rim accuracy": {"value": 0.5, "samples": 2, "unit": "clips"}}


@pytest.mark.parametrize(
    ("shot", "cause"),
    [
        ({"frame": 5, "outcome": "in"}, "'in' is none of made"),
        ({"outcome": "made"}, "no 'frame'"),
        ({"frame": 5000, "outcome": "made"}, "frame 5000 is labelled"),
    ],
)
def test_bad_labels_name_the_file_and_the_cause(shot, cause, labels, tmp_path, capsys):
    (tmp_path / "clip.json").write_text(json.dumps({**labels, "shots": [shot]}))
    assert run("evaluate", tmp_path) == 1
    error = capsys.readouterr().err
    assert "clip." in error
    assert cause in error
