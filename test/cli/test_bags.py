"""Bags as recorders write them, and as they leave them when they are killed."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
import yaml

from basketball_vision.frame import Frame
from recordings import analyze, cut, results_in, write_bag

KINDS = [
    (False, "NONE"),
    (False, "FILE"),
    (False, "MESSAGE"),
    (True, "NONE"),
    (True, "FILE"),
    (True, "MESSAGE"),
    (True, "STORAGE"),
]


def noise(count, side=32):
    """Frames that all compress alike, so that a share of a file is that share of them."""
    images = np.random.default_rng(0).integers(120, 136, (count, side, side, 3), np.uint8)
    return [Frame(image, n / 30, n) for n, image in enumerate(images)]


def split_bag(path, frames, topic="/image", **options):
    """Write one file for each frame, as `ros2 bag record --max-bag-size` does."""
    path.mkdir()
    names = []
    for frame in frames:
        part = write_bag(path.parent / f"part_{frame.index}", {topic: [frame]}, **options)
        names += [shutil.move(file, path) for file in part.glob("part_*")]
    document = yaml.safe_load((part / "metadata.yaml").read_text())
    about = document["rosbag2_bagfile_information"]
    about["relative_file_paths"] = [name.rpartition("/")[2] for name in names]
    for entry in about["topics_with_message_count"]:
        entry["message_count"] = len(frames)
    (path / "metadata.yaml").write_text(yaml.safe_dump(document))
    return path


@pytest.fixture
def analysed(tmp_path):
    def run(bag, *options):
        assert analyze(tmp_path / "out", bag, *options) == 0
        (folder,) = (tmp_path / "out").iterdir()
        lines, summary = results_in(folder)
        shutil.rmtree(folder)
        return [round(line["time"] * 30) for line in lines], " ".join(summary["damage"])

    return run


@pytest.mark.parametrize(("mcap", "compression"), KINDS)
def test_a_split_bag_is_read_with_or_without_its_metadata(mcap, compression, analysed, tmp_path):
    topic = "/image/compressed" if mcap == (compression == "NONE") else "/image"
    options = {"mcap": mcap, "compression": compression}
    bag = split_bag(tmp_path / "game #1? 100%20 é", noise(11), topic, **options)
    assert analysed(bag) == (list(range(11)), "")
    next(bag.glob("part_4.*")).unlink()
    times, damage = analysed(bag)
    assert (times, "part_4." in damage) == ([0, 1, 2, 3, *range(5, 11)], True)
    cut(bag / "metadata.yaml", 0) if mcap else (bag / "metadata.yaml").unlink()
    again, damage = analysed(bag)
    assert (again, "metadata.yaml" in damage) == (times, True)


@pytest.mark.parametrize(("mcap", "compression"), KINDS)
def test_a_cut_off_bag_gives_all_that_reads(mcap, compression, analysed, tmp_path):
    bag = write_bag(tmp_path / "b", {"/image": noise(20, 160)}, mcap, compression=compression)
    file = cut(next(bag.glob("b.*")), 0.83)
    for path in (bag, file):
        times, damage = analysed(path)
        assert times in [list(range(count)) for count in (14, 15, 16)]
        assert file.name in damage


def test_a_damaged_chunk_costs_only_its_own_messages(analysed, tmp_path):
    bag = write_bag(tmp_path / "b", {"/image": noise(15, 300)}, True, compression="STORAGE")
    first, second, rest = (bag / "b.mcap").read_bytes().split(b"\x28\xb5\x2f\xfd", 2)
    (bag / "b.mcap").write_bytes(first + b"\x28\xb5\x2f\xfd" + second + bytes(4) + rest)
    times, damage = analysed(bag)
    assert times == [0, 1, 2, 3, *range(8, 15)]
    assert "chunk" in damage


def test_messages_still_in_sqlites_log_are_read(analysed, tmp_path):
    bag = write_bag(tmp_path / "b", {"/image/compressed": noise(3)}, stamped=False)
    with closing(sqlite3.connect(bag / "b.db3", isolation_level=None)) as recorder:
        recorder.execute("PRAGMA journal_mode = WAL")
        recorder.execute(
            "INSERT INTO messages SELECT id + 9, topic_id, timestamp + 1e8, data FROM messages"
        )
        shutil.copytree(bag, tmp_path / "killed", ignore=shutil.ignore_patterns("*.yaml"))
    assert analysed(tmp_path / "killed")[0] == list(range(6))


def test_a_bag_with_no_camera_or_several_names_its_topics(analysed, tmp_path, capsys):
    topics = dict.fromkeys(["/a", "/a/compressed", "/a/compressedDepth", "/a/zstd"], noise(1))
    several = write_bag(tmp_path / "several", {**topics, "/b": noise(2)})
    assert analyze(tmp_path / "out", write_bag(tmp_path / "none", {}), several) == 1
    none, choice = capsys.readouterr().err.splitlines()[-2:]
    assert none.endswith("no image topic; its topics are: /camera/camera_info")
    assert choice.endswith("image topics: /a, /b")
    assert analysed(several, "--topic", "b") == ([0, 1], "")
    assert analysed(write_bag(tmp_path / "one", topics)) == ([0], "")
