"""Video files as phones, cameras and accidents leave them."""

import os
import struct
import wave
from itertools import islice

import numpy as np
import pytest

from basketball_vision.frame import Frame
from basketball_vision.pipeline import Pipeline
from basketball_vision.simulation.scene import RIM_OUT, SWISH, RenderedScene
from recordings import analyze, cut, results_in, set_display_matrix, write_video


@pytest.fixture
def same_shots(scene, tmp_path):
    def check(path, frames):
        assert analyze(tmp_path, path) == 0
        lines, summary = results_in(tmp_path / path.stem)
        times = [frame.time for frame in frames]
        assert [line["time"] for line in lines] == pytest.approx(times, abs=0.002)
        assert lines[-1]["hoops"][0]["box"] == pytest.approx(scene.hoop, abs=8)
        assert [(shot["outcome"], shot["time"]) for shot in summary["shots"]] == [
            (shot.outcome, pytest.approx(shot.time, abs=0.2)) for shot in scene.shots
        ]
        assert (summary["complete"], summary["damage"]) == (True, {})

    return check


@pytest.fixture(scope="module")
def small(frames):
    return [Frame(f.image[::4, ::4].copy(), f.time) for f in frames[:60]]


def test_a_phones_turned_ten_bit_hevc(frames, same_shots, tmp_path):
    sideways = [Frame(np.rot90(frame.image).copy(), frame.time) for frame in frames]
    path = write_video(tmp_path / "IMG_0001.MOV", sideways, "libx265", "yuv420p10le")
    same_shots(set_display_matrix(path, 0, 1, -1, 0), frames)


def test_a_webcams_motion_jpeg_avi(frames, same_shots, tmp_path):
    same_shots(write_video(tmp_path / "v.avi", frames, "mjpeg", "yuvj422p"), frames)


@pytest.mark.parametrize("pace", ["15 fps", "120 fps", "variable", "duplicated"])
def test_any_pace_gives_the_same_shots(pace, same_shots, tmp_path):
    rate = {"15 fps": 15, "120 fps": 120}.get(pace, 30)
    frames = list(islice(RenderedScene((RIM_OUT, SWISH), (640, 360), rate), round(4.4 * rate)))
    if pace == "duplicated":
        frames = [Frame(frames[n - n % 2].image, f.time) for n, f in enumerate(frames)]
    elif pace == "variable":
        frames = [frame for frame in frames if frame.index % 5 not in (1, 3)]
    same_shots(write_video(tmp_path / "v.mkv", frames), frames)


@pytest.mark.parametrize(("declared", "damaged"), [(0, False), (20, True), (500, True)])
def test_a_wrong_or_missing_frame_count_costs_no_frame(declared, damaged, small, tmp_path):
    path = write_video(tmp_path / "v.avi", small, "mjpeg", "yuvj420p")
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.index(b"avih") + 24, declared)
    struct.pack_into("<I", data, data.index(b"strh") + 40, declared)
    path.write_bytes(data)
    assert analyze(tmp_path, path) == 0
    lines, summary = results_in(tmp_path / "v")
    assert (len(lines), bool(summary["damage"])) == (len(small), damaged)


@pytest.mark.parametrize(
    ("name", "layout"),
    [("v.mp4", "faststart"), ("v.mp4", "frag_keyframe+empty_moov"), ("v.mkv", ""), ("v.avi", "")],
)
def test_a_cut_off_file_gives_what_it_has_and_says_so(name, layout, small, tmp_path, capsys):
    path = write_video(tmp_path / name, small, "mjpeg", "yuvj420p", movflags=layout)
    assert analyze(tmp_path, cut(path, 0.61)) == 0
    lines, summary = results_in(tmp_path / "v")
    assert 30 < len(lines) < 45
    assert summary["damage"]
    assert f"warning: {path}: " in capsys.readouterr().err


@pytest.mark.parametrize("name", ["v.mp4", "v.ts", "v.mkv"])
def test_a_hole_in_a_file_is_passed_and_reported(name, frames, tmp_path):
    path = write_video(tmp_path / name, frames[:40], "mpeg4")
    data = path.read_bytes()
    at = len(data) // 2
    path.write_bytes(data[:at] + np.random.default_rng(0).bytes(900) + data[at + 900 :])
    assert analyze(tmp_path, path) == 0
    lines, summary = results_in(tmp_path / "v")
    assert lines[-1]["time"] == pytest.approx(frames[39].time, abs=0.04)
    assert summary["damage"]


def test_any_name_works_and_nothing_is_overwritten(small, tmp_path):
    names = ["a/Spiel é 篮球.mp4", "b/Spiel é 篮球.mkv", "a/12:30 me@gym %d?#.mp4"]
    paths = [tmp_path / name for name in [*names, os.fsdecode(b"a/caf\xe9.mp4")]]
    for count, path in enumerate(paths, 1):
        path.parent.mkdir(exist_ok=True)
        write_video(path, small[:count])
    (tmp_path / "link.mp4").symlink_to(paths[0])
    (tmp_path / "out/link").mkdir(parents=True)
    assert analyze(tmp_path / "out", *paths, tmp_path / "link.mp4") == 0
    stems = [paths[0].stem, f"{paths[0].stem}-2", paths[2].stem, paths[3].stem, "link-2"]
    assert [results_in(tmp_path / "out" / stem)[1]["frames"] for stem in stems] == [1, 2, 3, 4, 1]
    assert not list((tmp_path / "out/link").iterdir())


def test_what_is_no_video_gets_one_line_and_stops_no_other(small, tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("no video here\n" * 500)
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "folder").mkdir()
    for name in ("noise.mcap", "noise.db3", "noise.db3.zstd"):
        (tmp_path / name).write_bytes(b"noise" * 500)
    cut(write_video(tmp_path / "unfinished.mp4", small), 0.5)
    with wave.open(str(tmp_path / "sound.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    causes = {
        "notes.txt": "no video stream",
        "sound.wav": "no video stream",
        "empty.mp4": "not a video",
        "unfinished.mp4": "its index is missing",
        "absent.mp4": "No such file",
        "x" * 300: "name too long",
        "folder": "not a readable rosbag2",
        "noise.mcap": "no MCAP file",
        "noise.db3": "not a database",
        "noise.db3.zstd": "does not decompress",
    }
    good = write_video(tmp_path / "good.mp4", small[:2])
    assert analyze(tmp_path / "out", *(tmp_path / name for name in causes), good) == 1
    errors = [line for line in capsys.readouterr().err.splitlines() if "back end" not in line]
    for line, (name, cause) in zip(errors, causes.items(), strict=True):
        assert line.startswith(f"error: {tmp_path / name}: ")
        assert cause in line
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["good"]


def test_not_even_an_unforeseen_failure_stops_the_batch(small, tmp_path, monkeypatch, capsys):
    def failing(pipeline, frame, process=Pipeline.process_frame):
        if frame.index == 5:
            raise MemoryError
        return process(pipeline, frame)

    monkeypatch.setattr(Pipeline, "process_frame", failing)
    paths = [write_video(tmp_path / f"{n}.mp4", small[:n]) for n in (9, 3)]
    assert analyze(tmp_path, *paths) == 1
    assert [results_in(tmp_path / name)[1]["complete"] for name in "93"] == [False, True]
    assert f"9.mp4: MemoryError(); partial results in {tmp_path / '9'}" in capsys.readouterr().err
