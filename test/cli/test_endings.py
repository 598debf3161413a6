"""However a run ends, what was done stays readable and says that it is partial."""

import errno
import resource
import signal
import subprocess

import pytest
import yaml
from rosbags.rosbag2 import Reader

from basketball_vision import result_files
from basketball_vision.result_bag import ResultBag
from recordings import PROGRAM, analyze, results_in


def partial(folder):
    lines, summary = results_in(folder)
    assert [line["frame"] for line in lines] == list(range(summary["frames"]))
    assert not summary["complete"]
    assert sum(hoop["attempts"] for hoop in summary["score"]) == len(summary["shots"])
    assert {path.name for path in folder.iterdir()} <= {"frames.jsonl", "summary.json", "bag"}
    return summary


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_in_the_middle_of_writing(number, video, tmp_path, monkeypatch, capsys):
    def signalled(bag, frame, *rest, add=ResultBag.add):
        if frame.index == 89:
            signal.raise_signal(number)
        add(bag, frame, *rest)

    monkeypatch.setattr(ResultBag, "add", signalled)
    before = signal.signal(number, signal.default_int_handler)  # The tests may run under nohup.
    try:
        assert analyze(tmp_path, video, video, "--bag") == 128 + number
    finally:
        signal.signal(number, before)
    (folder,) = tmp_path.iterdir()
    summary = partial(folder)
    assert (summary["frames"], len(summary["shots"])) == (90, 1)
    assert f"partial results in {folder}" in capsys.readouterr().err
    with Reader(folder / "bag") as bag:
        assert [bag.topics[name].msgcount for name in ("/ball/track", "/shots")] == [90, 1]
    about = yaml.safe_load((folder / "bag/metadata.yaml").read_text())
    assert about["rosbag2_bagfile_information"]["custom_data"]["complete"] == "false"


def test_a_killed_run_has_its_lines_and_shots(video, tmp_path):
    killing = (
        "import os; from basketball_vision.result_files import ResultFiles as R; add = R.add; "
        "R.add = lambda r, result: os.kill(os.getpid(), 9) if r.frames == 90 else add(r, result); "
    )
    command = [*PROGRAM[:-1], killing + PROGRAM[-1], "analyze", video, "--out", tmp_path]
    assert subprocess.run(command, timeout=120).returncode == -9
    lines, summary = results_in(tmp_path / video.stem)
    assert (len(lines), len(summary["shots"]), summary["complete"]) == (90, 1, False)


def test_a_full_disk_leaves_whole_lines_and_room_for_the_summary(
    video, tmp_path, monkeypatch, capsys
):
    def write_if_there_is_room(path, text, write=result_files.write_whole):
        sizes = {each.name: each.stat().st_size for each in path.parent.iterdir()}
        if sizes.get("frames.jsonl", 0) > 29_000 and ".reserve" in sizes:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, text)

    monkeypatch.setattr(result_files, "write_whole", write_if_there_is_room)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, limits[1]))
    try:
        assert analyze(tmp_path, video, video, "--bag") == 1
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    for stem in (video.stem, f"{video.stem}-2"):
        assert partial(tmp_path / stem)["frames"] > 30
    assert capsys.readouterr().err.count("File too large; partial results in") == 2
