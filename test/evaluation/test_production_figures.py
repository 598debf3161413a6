import json

import cv2
import pytest

from basketball_vision.cli.main import main
from basketball_vision.datasets.clips import Ball
from basketball_vision.evaluation import people
from basketball_vision.evaluation.framing import FramingTally
from basketball_vision.inference.centre_map import Peak
from basketball_vision.results import FrameResult, Framing, Hoop, Shot


def test_framing_figures_follow_their_definitions():
    hoops, shot = (Hoop(0, (90, 0, 100, 10), 1),), Shot(0, 0, 0, "made", 1)
    results = [
        FrameResult(n, n / 10, (), None, hoops, (shot,) * (n == 3), (), framing)
        for n, x in enumerate([0, 2, 4, 10])
        for framing in [Framing("ball", (x, 0, x + 50, 25), *[0] * 5)]
    ]
    held, resting = Ball(55, 9, 4, "held"), Ball(9, 9, 4, "rest")
    tally = FramingTally()
    tally.add(results, (100, 50), {0: [held, resting], 1: [resting], 3: [held]})
    assert tally.accelerations == pytest.approx([0, 4])
    assert [figure[1:3] for figure in tally.figures()] == [(0.5, 2), (0, 1), (0.25, 4), (0.5, 2)]


def test_person_ap_counts_each_person_once_and_small_ones_too(
    frames, tmp_path, monkeypatch, capsys
):
    cv2.imwrite(str(tmp_path / "a.png"), frames[0].image)
    boxes = [[0, 0, 10, 20], [100, 0, 10, 20]]
    coco = {
        "images": [{"id": 0, "file_name": "a.png"}],
        "categories": [{"id": 0, "name": "person"}],
        "annotations": [{"image_id": 0, "category_id": 0, "bbox": box} for box in boxes],
    }
    (tmp_path / "a.json").write_text(json.dumps(coco))
    found = [Peak(0.9, 5, 10, 10, 20), Peak(0.8, 6, 10, 10, 20), Peak(0.7, 105, 10, 10, 20)]
    monkeypatch.setattr(people, "detect_people", lambda *_: found)
    assert main(["evaluate", str(tmp_path / "a.json")]) == 0
    assert "person AP50 0.833 (2 people)" in " ".join(capsys.readouterr().out.split())


def test_evaluate_and_benchmark_take_direct(video, scene, tmp_path, capsys):
    x, y = scene.ball(30)
    ball = {"x": x, "y": y, "diameter": 15, "state": "flight"}
    (tmp_path / f"{video.stem}.json").write_text(
        json.dumps({"balls": [{"frame": 30, "balls": [ball]}]})
    )
    command = ["evaluate", str(video), "--labels", str(tmp_path), "--direct"]
    assert main([*command, "--floor", "ball in view=1", "--floor", "view smooth=1"]) == 0
    assert main([*command, "--condition", "mono"]) == 1
    assert main(["benchmark", str(video), "--direct", "--frames=5", "--backend=onnxruntime"]) == 0
    assert "the time without it" in capsys.readouterr().out
