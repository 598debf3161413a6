import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from basketball_vision.ball.spots import spots
from basketball_vision.ball.stage import BallStage
from basketball_vision.cli.main import main
from basketball_vision.frame import Frame
from basketball_vision.frame_pair import FramePairer
from basketball_vision.hoop.stage import HoopStage
from basketball_vision.inference.centre_map import Window
from basketball_vision.parameter_file import load_settings
from basketball_vision.results import overlap
from basketball_vision.scoring.stage import ScoringStage
from recordings import write_video

CONFIG = Path(__file__).parents[1] / "config/papers.yaml"
PAPERS = load_settings(CONFIG)


@given(st.integers(20, 60), st.integers(20, 100), st.integers(3, 9), st.sampled_from([0.5, 1, 2]))
def test_each_spot_is_taken_once_highest_first(column, row, radius, scale):
    heat = np.zeros((128, 160), np.float32)
    cv2.circle(heat, (column, row), radius, 0.9, cv2.FILLED)
    cv2.circle(heat, (130, 64), 4, 0.4, cv2.FILLED)
    best, second = spots(heat, Window(32, 0, 640, 512, scale), 5)
    assert (best.score, second.score) == pytest.approx((0.9, 0.4))
    assert (best.x * scale, best.y * scale) == pytest.approx((32 + 4 * column + 2, 4 * row + 2))
    assert best.width * scale == pytest.approx(8 * radius, rel=0.1)


@pytest.mark.parametrize(("method", "crops"), [("ballseg", 1), ("ballseg", 5), ("ballseg_rgb", 2)])
def test_ballseg_finds_the_ball_in_a_frame_of_any_size(method, crops, frames, scene):
    stage = BallStage(PAPERS.updated({"methods.ball": method, "ball.crops": crops}))
    pairer = FramePairer()
    *_, pair = (pairer.pair(Frame(f.image[:333, :611].copy(), f.time)) for f in frames[14:16])
    best, heat = stage.process(pair).candidates[0], stage.heatmap(pair)
    assert (best.x, best.y) == pytest.approx(scene.ball(15), abs=3)
    assert heat.shape == (333, 611)
    assert heat[int(best.y), int(best.x)] > 0.7 * 255 * best.score


def test_only_the_six_channel_variant_sees_the_previous_frame(frames):
    def sees_it(method):
        stage, pairer = BallStage(PAPERS.updated({"methods.ball": method})), FramePairer()
        *_, moving, still = (pairer.pair(frames[n]) for n in (14, 15, 15))
        return not np.array_equal(stage.heatmap(moving), stage.heatmap(still))

    assert (sees_it("ballseg"), sees_it("ballseg_rgb")) == (True, False)


def test_bsd_takes_the_hoops_of_the_first_frame_until_asked_again(frames, scene):
    stage, pairer, gym = HoopStage(PAPERS), FramePairer(), frames[0].image
    hidden = gym.copy()
    hidden[110:180, 200:290] = 60
    (hoop,) = stage.process(pairer.pair(Frame(gym, 0.0)), PAPERS)
    assert overlap(hoop.box, scene.hoop) > 0.5
    assert stage.process(pairer.pair(Frame(hidden, 0.1)), PAPERS) == (hoop,)
    stage.detect_again()
    assert stage.process(pairer.pair(Frame(hidden, 0.2)), PAPERS) == ()


@pytest.mark.parametrize(
    ("path", "outcomes"),
    [
        ([(100, y) for y in range(20, 200, 8)], ["made"]),
        ([(100, y) for y in range(200, 100, -8)], []),
        ([(128, y) for y in range(20, 200, 8)], ["missed"]),
        ([(x, 60) for x in range(20, 180, 8)], ["missed"]),
    ],
    ids=["through", "from below", "beside", "over"],
)
def test_bsd_counts_a_blob_that_passes_down_through_the_box(path, outcomes):
    stage = ScoringStage(PAPERS.updated({"hoop.boxes": [80, 80, 120, 125]}))
    pairer, shots = FramePairer(), []
    for index, place in enumerate([(-50, -50), *path]):
        image = cv2.circle(np.full((200, 200, 3), 60, np.uint8), place, 10, (40, 120, 220), -1)
        shots += stage.process(pairer.pair(Frame(image, index / 30, index)))[1]
    assert [shot.outcome for shot in (*shots, *stage.finish())] == outcomes


def test_analyze_runs_both_papers(frames, scene, tmp_path):
    basket = scene.shots[-1].frame
    shown = list(scene)[basket - 20 : basket + 12]
    video = write_video(
        tmp_path / "game.mp4", [Frame(f.image, n / 30) for n, f in enumerate(shown)]
    )
    assert main(["analyze", str(video), "--out", str(tmp_path), "--config", str(CONFIG)]) == 0
    (shot,) = json.loads((tmp_path / "game/summary.json").read_text())["shots"]
    assert (shot["outcome"], shot["confidence"]) == ("made", 1)
    ball = json.loads((tmp_path / "game/frames.jsonl").read_text().splitlines()[10])["ball"]
    assert (ball["x"], ball["y"]) == pytest.approx(scene.ball(basket - 10), abs=6)


@pytest.fixture(scope="module")
def labelled(frames, scene, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelled")
    write_video(folder / "gym.mp4", frames[:17])
    ball = dict(zip("xy", scene.ball(15), strict=True), diameter=16, state="flight")
    (folder / "gym.json").write_text(json.dumps({"balls": [{"frame": 15, "balls": [ball]}]}))
    cv2.imwrite(str(folder / "gym.png"), frames[0].image)
    x0, y0, x1, y1 = scene.hoop
    coco = {
        "images": [{"id": 1, "file_name": "gym.png"}],
        "categories": [{"id": 1, "name": "hoop"}],
        "annotations": [{"image_id": 1, "category_id": 1, "bbox": [x0, y0, x1 - x0, y1 - y0]}],
    }
    (folder / "stills.json").write_text(json.dumps(coco))
    return folder


@pytest.mark.parametrize(
    ("name", "data", "rows", "found"),
    [
        ("difference", "gym.mp4", 2, "image and difference"),
        ("top-k", "gym.mp4", 3, "top-3"),
        ("crops", "gym.mp4", 3, "mean of 5"),
        ("random-crops", "gym.mp4", 3, "top-3"),
        ("input-size", "stills.json", 6, "544 px"),
    ],
)
def test_each_experiment_is_one_command(name, data, rows, found, labelled, tmp_path, capsys):
    assert main(["experiment", name, str(labelled / data), "--out", str(tmp_path)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == rows
    assert next(line for line in lines if line.startswith(found)).endswith("1.000")
    assert (tmp_path / f"{name}.html").read_text().count("<polyline") == rows


def test_an_experiment_refuses_data_without_its_labels(labelled, tmp_path, capsys):
    (tmp_path / "gym.mp4").write_bytes((labelled / "gym.mp4").read_bytes())
    (tmp_path / "gym.json").write_text('{"shots": []}')
    assert main(["experiment", "top-k", str(tmp_path)]) == 1
    assert "has no labels that top-k can use" in capsys.readouterr().err
