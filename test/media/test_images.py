import contextlib
import struct
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from basketball_vision.errors import InputError
from basketball_vision.media.images import decode_image, read_image

B, G, R = 40, 110, 200
Y, U, V = 127, 84, 173  # The same colour in BT.601.
TILES = {
    # Two rows of two pixels each.
    "bgr8": [[B, G, R] * 2] * 2,
    "rgb8": [[R, G, B] * 2] * 2,
    "bgra8": [[B, G, R, 9] * 2] * 2,
    "rgba16": [[R, G, B, 9] * 2] * 2,
    "bayer_rggb8": [[R, G], [G, B]],
    "bayer_bggr8": [[B, G], [G, R]],
    "bayer_gbrg8": [[G, B], [R, G]],
    "bayer_grbg16": [[G, R], [B, G]],
    "yuv422": [[U, Y, V, Y]] * 2,
    "uyvy": [[U, Y, V, Y]] * 2,
    "yuv422_yuy2": [[Y, U, Y, V]] * 2,
    "yuyv": [[Y, U, Y, V]] * 2,
    "mono16": [[G, G]] * 2,
    "nv12": [[Y, Y]] * 2,
    "nv21": [[Y, Y]] * 2,
}


def raw(encoding="bgr8", width=16, height=16, step=48, data=bytes(768), big=False):
    layout = {"width": width, "height": height, "step": step, "is_bigendian": big}
    return SimpleNamespace(encoding=encoding, data=data, **layout)


@pytest.mark.parametrize("encoding", TILES)
@settings(max_examples=20)
@given(st.integers(8, 20), st.integers(8, 20), st.integers(0, 5), st.booleans())
def test_every_layout_gives_the_same_colour(encoding, across, down, padding, big):
    rows = np.tile(TILES[encoding], (down, across))
    if encoding.startswith("nv"):
        rows = np.vstack([rows, np.tile([U, V] if encoding == "nv12" else [V, U], (down, across))])
    wide = (rows * 256 + 128).astype(">u2" if big else "<u2")
    rows = wide.view(np.uint8) if encoding.endswith("16") else rows.astype(np.uint8)
    rows = np.pad(rows, ((0, 0), (0, padding)))
    image = decode_image(raw(encoding, 2 * across, 2 * down, rows.shape[1], rows.tobytes(), big))
    assert image.shape == (2 * down, 2 * across, 3)
    assert abs(image - np.array(G if encoding == "mono16" else (B, G, R))).max() <= 3


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (raw(data=bytes(700)), "too short"),
        (raw(width=0), "outside the limits"),
        (raw(width=100_000, height=100_000), "outside the limits"),
        (raw(step=20), "step 20"),
        (raw("32FC1"), "unknown image encoding '32FC1'"),
        (raw("yuyv", width=17), "odd size"),
        (SimpleNamespace(format="jpeg", data=b""), "no usable JPEG or PNG"),
    ],
)
def test_a_bad_image_names_its_cause(message, cause):
    with pytest.raises(InputError, match=cause):
        decode_image(message)


@pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin")
@pytest.mark.parametrize("kind", ["jpeg", "png", "tiff", "bmp", "webp"])
def test_compressed_images_decode_and_damage_never_crashes(kind, frames):
    image, random = frames[0].image[100:200, 200:300], np.random.default_rng(0)
    data = cv2.imencode(f".{kind}", image)[1].ravel()
    assert cv2.absdiff(decode_image(SimpleNamespace(format=kind, data=data)), image).mean() < 3
    with pytest.raises(InputError):
        decode_image(SimpleNamespace(format=kind, data=data[: len(data) // 2]))
    for _ in range(150):
        damaged = data.copy()
        damaged[random.integers(0, 200, 2)] = random.integers(0, 256, 2)
        with contextlib.suppress(InputError):
            assert decode_image(SimpleNamespace(format=kind, data=damaged)).shape[2] == 3


@settings(max_examples=300)
@given(
    st.sampled_from([*TILES, "mono8", ""]),
    *[st.integers(14, 20) | st.integers(0, 2**32 - 1)] * 2,
    st.integers(0, 170) | st.integers(0, 2**32 - 1),
    st.integers(0, 4000),
)
def test_any_header_gives_an_image_of_its_size_or_a_refusal(encoding, width, height, step, length):
    with contextlib.suppress(InputError):
        image = decode_image(raw(encoding, width, height, step, bytes(length)))
        assert (image.shape, image.dtype) == ((height, width, 3), np.uint8)
        assert length >= height * step


@pytest.mark.parametrize(
    ("form", "colour"),
    [("bayer_rggb8; png compressed ", (B, G, R)), ("mono8; png compressed ", (R, R, R))],
)
def test_a_compressed_bayer_image_gets_its_colours(form, colour):
    data = cv2.imencode(".png", np.tile(np.uint8(TILES["bayer_rggb8"]), (8, 8)))[1].ravel()
    assert tuple(decode_image(SimpleNamespace(format=form, data=data))[4, 4]) == colour


@pytest.mark.filterwarnings("ignore:Image size")
@pytest.mark.parametrize("side", [8193, 12_000, 65_000])
def test_a_picture_that_claims_a_huge_size_is_refused_by_its_header(side, tmp_path):
    data = bytearray(cv2.imencode(".jpg", np.zeros((16, 16, 3), np.uint8))[1])
    struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, side, side)
    (tmp_path / "huge.jpg").write_bytes(data)
    with pytest.raises(InputError, match="outside the limits"):
        decode_image(SimpleNamespace(format="jpeg", data=data))
    with pytest.raises(InputError, match=r"huge\.jpg.*outside the limits"):
        read_image(tmp_path / "huge.jpg")
