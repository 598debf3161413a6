import contextlib
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from basketball_vision.errors import InputError
from basketball_vision.media.images import decode_image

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
    "yuyv": [[Y, U, Y, V]] * 2,
    "mono16": [[G, G]] * 2,
    "nv12": [[Y, Y]] * 2,
    "nv21": [[Y, Y]] * 2,
}


def raw(encoding="bgr8", width=16, height=16, step=48, data=bytes(768), big=False):
    layout = {"width": width, "height": height, "step": step, "is_bigendian": big}
    return SimpleNamespace(encoding=encoding, data=data, **layout)


@pytest.mark.parametrize("encoding", TILES)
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


@pytest.mark.parametrize("kind", ["jpeg", "png"])
def test_compressed_images_decode_and_damage_never_crashes(kind, frames):
    image, random = frames[0].image[100:200, 200:300], np.random.default_rng(0)
    data = cv2.imencode(f".{kind}", image)[1].ravel()
    assert cv2.absdiff(decode_image(SimpleNamespace(format=kind, data=data)), image).mean() < 3
    with pytest.raises(InputError):
        decode_image(SimpleNamespace(format=kind, data=data[: len(data) // 2]))
    for _ in range(300):
        damaged = data.copy()
        damaged[random.integers(0, 200, 2)] = random.integers(0, 256, 2)
        with contextlib.suppress(InputError):
            assert decode_image(SimpleNamespace(format=kind, data=damaged)).shape[2] == 3
