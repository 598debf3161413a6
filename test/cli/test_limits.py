"""The limits on a frame's size, in a process with a cap on its memory and its processor time."""

import os
import struct
import subprocess
import zlib

import av
import cv2
import numpy as np
import pytest

from basketball_vision.frame import MAX_SIDE, MIN_SIDE, Frame
from basketball_vision.settings import Settings
from recordings import PROGRAM, analyze, results_in, write_bag, write_video

MOST = next(about.limits[1] for name, _, about in Settings().entries() if name == "ball.top_k")


def capped(gigabytes, *arguments):
    caps = f'ulimit -d {round(gigabytes * 2**20)} -t 120 && exec "$@"'
    command = ["bash", "-c", caps, "-", *PROGRAM, "analyze", *arguments, "--backend=onnxruntime"]
    # Each thread's stack counts against the cap, and by default there is one for each core.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def mux(path, codec, pictures):
    """Store pictures that are already encoded, in a file that declares a small size."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, 30)
        stream.codec_context.width = stream.codec_context.height = 64
        stream.codec_context.pix_fmt = "rgb24" if codec == "png" else "yuvj420p"
        for number, picture in enumerate(pictures):
            packet = av.Packet(bytes(picture))
            packet.stream, packet.pts, packet.dts = stream, number, number
            packet.time_base = 1 / stream.codec_context.framerate
            container.mux(packet)
    return path


def png(side):
    """Return a tiny file that claims to be `side` pixels wide and high."""
    data = bytearray(cv2.imencode(".png", np.zeros((64, 64, 3), np.uint8))[1])
    struct.pack_into(">II", data, 16, side, side)
    struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    return data


def test_the_largest_frame_with_the_most_candidates(frames, tmp_path):
    pictures = []
    for frame in frames[10:12]:
        image = np.zeros((MAX_SIDE, MAX_SIDE, 3), np.uint8)
        image[:2880] = np.tile(frame.image, (8, 13, 1))[:, :MAX_SIDE]
        pictures.append(cv2.imencode(".jpg", image)[1])
    video, config = mux(tmp_path / "v.avi", "mjpeg", pictures), tmp_path / "p.yaml"
    config.write_text(f"ball_node:\n  ros__parameters:\n    ball: {{top_k: {MOST}, threshold: 0}}")
    run = capped(3, video, "--config", config, "--out", tmp_path)
    assert run.returncode == 0, run.stderr
    lines, summary = results_in(tmp_path / "v")
    assert (len(lines), summary["damage"]) == (2, {})
    assert MOST / 2 < len(lines[-1]["candidates"]) <= MOST


def test_a_larger_frame_is_refused_without_the_memory_for_it(frames, tmp_path):
    wide = [Frame(np.zeros((16, MAX_SIDE, 3), np.uint8), 0)]
    path = write_video(tmp_path / "wide.avi", wide, "rawvideo", "bgr24")
    declared = path.read_bytes().replace(struct.pack("<I", MAX_SIDE), struct.pack("<I", 8194))
    path.write_bytes(declared)
    huge = mux(tmp_path / "huge.avi", "png", [png(16_000)])
    grows = mux(tmp_path / "grows.avi", "png", [png(64), png(16_000), png(64)])
    run = capped(0.7, path, huge, grows, "--out", tmp_path)
    refusals = [line for line in run.stderr.splitlines() if line.startswith("error")]
    assert [str(MAX_SIDE) in line for line in refusals] == [True, True], run.stderr
    lines, summary = results_in(tmp_path / "grows")
    assert len(lines) == 2
    assert str(MAX_SIDE) in " ".join(summary["damage"])


@pytest.mark.parametrize("size", [(MIN_SIDE, MIN_SIDE), (MAX_SIDE, MIN_SIDE), (17, MAX_SIDE)])
def test_the_smallest_and_the_thinnest_frames(size, tmp_path):
    images = np.random.default_rng(0).integers(0, 256, (2, size[1], size[0], 3), np.uint8)
    frames = [Frame(image, n / 30, n) for n, image in enumerate(images)]
    assert analyze(tmp_path / "out", write_bag(tmp_path / "b", {"/image": frames}), "--report") == 0
    assert len(results_in(tmp_path / "out/b")[0]) == 2
