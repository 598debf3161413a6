"""Damaged files are read or refused in one line. BASKETBALL_FUZZ multiplies the rounds."""

import os
import random
import shutil
from pathlib import Path

import numpy as np
import pytest

from basketball_vision.errors import InputError
from basketball_vision.frame import Frame
from basketball_vision.inference.model import SHIPPED, load_network
from basketball_vision.media.inputs import open_source
from basketball_vision.parameter_file import load_settings
from basketball_vision.settings import ModelSettings
from recordings import write_bag, write_video

ROOT = Path(__file__).parent.parent
WORDS = [
    *(b"null", b"[]", b"{}", b"-1", b"1e999", b".nan", b"9" * 400, b"2020-13-45", b"&a [*a]"),
    *(b"!!int x", b"!!bool x", b"!!timestamp x", b"[" * 99, b"\xff" * 8, bytes(8), b'"\\n"'),
]


def fuzz(path, read, rounds):
    """Call `read` on damaged copies of a file, of which it must accept some and refuse some."""
    original, seeded, refusals = path.read_bytes(), random.Random(0), []
    rounds *= int(os.environ.get("BASKETBALL_FUZZ", 1))
    colons = [at + 1 for at, byte in enumerate(original) if byte == ord(":")] or [0]
    for _ in range(rounds):
        data, at = bytearray(original), seeded.randrange(len(original))
        match seeded.randrange(4):
            case 0:
                del data[at:]
            case 1:
                for at in seeded.sample(range(len(data)), seeded.choice([1, 8])):
                    data[at] = seeded.randrange(256)
            case 2:
                word = seeded.choice(WORDS)
                data[at : at + len(word)] = word
            case 3:
                at = seeded.choice(colons)
                data[at : data.find(b"\n", at)] = b" " + seeded.choice(WORDS)
        path.write_bytes(data)
        try:
            read()
        except InputError as error:
            refusals.append(str(error))
    assert 0 < len(refusals) < rounds
    assert not [text for text in refusals if "\n" in text or str(path.parent) not in text]


def frames_of(path):
    times = [frame.time for frame in open_source(path)]
    assert times == sorted(set(times))


@pytest.fixture
def tiny():
    return [Frame(np.full((16, 16, 3), 40 * n, np.uint8), n / 30, n) for n in range(4)]


def test_a_parameter_file(tmp_path):
    path = Path(shutil.copy(ROOT / "config/example.yaml", tmp_path))
    fuzz(path, lambda: load_settings(path), 60)


def test_a_models_description(tmp_path):
    folder = shutil.copytree(SHIPPED / "shot", tmp_path / "shot")
    settings = ModelSettings(shot=str(folder), backend="onnxruntime")
    fuzz(folder / "model.json", lambda: load_network("shot", settings), 200)


@pytest.mark.parametrize(
    ("name", "compression"),
    [("b.db3", "MESSAGE"), ("b.mcap", "NONE"), ("b.mcap", "STORAGE"), ("b.mcap.zstd", "FILE")],
)
def test_a_bags_storage(name, compression, tiny, tmp_path):
    bag = write_bag(tmp_path / "b", {"/image": tiny}, "mcap" in name, compression=compression)
    fuzz(bag / name, lambda: frames_of(bag / name), 60)


def test_a_bags_metadata(tiny, tmp_path):
    bag = write_bag(tmp_path / "b", {"/image": tiny}, mcap=True)
    fuzz(bag / "metadata.yaml", lambda: frames_of(bag), 40)


@pytest.mark.parametrize("name", ["v.mp4", "v.mkv", "v.avi", "v.ts"])
def test_a_video(name, tiny, tmp_path):
    path = write_video(tmp_path / name, tiny)
    fuzz(path, lambda: frames_of(path), 60)
