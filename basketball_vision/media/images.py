"""Decoding sensor_msgs Image and CompressedImage, from rclpy or from a bag, into BGR."""

import io
from pathlib import Path
from typing import Any, BinaryIO

import cv2
import numpy as np
import PIL.Image

from basketball_vision.errors import InputError
from basketball_vision.frame import MAX_SIDE, Image, check_size
from basketball_vision.media.stamps import nanoseconds

IMAGE_TYPES = frozenset({"sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"})

# OpenCV names a Bayer pattern by its second row and column, and ROS by its first.
_COLOURS = {
    "bgr": (3, None),
    "rgb": (3, cv2.COLOR_RGB2BGR),
    "bgra": (4, cv2.COLOR_BGRA2BGR),
    "rgba": (4, cv2.COLOR_RGBA2BGR),
    "mono": (1, cv2.COLOR_GRAY2BGR),
    "bayer_rggb": (1, cv2.COLOR_BayerBG2BGR),
    "bayer_bggr": (1, cv2.COLOR_BayerRG2BGR),
    "bayer_gbrg": (1, cv2.COLOR_BayerGR2BGR),
    "bayer_grbg": (1, cv2.COLOR_BayerGB2BGR),
}
_ENCODINGS: dict[str, tuple[int, int, int | None]] = {
    # Bytes in a channel, channels, conversion.
    **{f"{name}{8 * size}": (size, *rest) for name, rest in _COLOURS.items() for size in (1, 2)},
    **dict.fromkeys(("yuv422", "uyvy"), (1, 2, cv2.COLOR_YUV2BGR_UYVY)),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), (1, 2, cv2.COLOR_YUV2BGR_YUY2)),
    "nv12": (1, 1, cv2.COLOR_YUV2BGR_NV12),
    "nv21": (1, 1, cv2.COLOR_YUV2BGR_NV21),
    "8UC3": (1, 3, None),  # What cv_bridge calls an OpenCV image when it is given no encoding.
    "8UC1": (1, 1, cv2.COLOR_GRAY2BGR),
}
_FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP", "PPM", "JPEG2000")


def stamp_of(message: Any) -> int:
    """Return the stamp in a message's header, in nanoseconds."""
    return nanoseconds(message.header.stamp)


def decode_image(message: Any) -> Image:
    """Return a raw or compressed image as BGR. It may share the message's memory."""
    return _decode_raw(message) if hasattr(message, "encoding") else _decode_compressed(message)


def read_image(path: Path) -> Image:
    """Return a picture file as BGR."""
    try:
        data = path.read_bytes()
        image = _pixels(data, cv2.IMREAD_COLOR) if _format_of(io.BytesIO(data)) else None
    except OSError:
        image = None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if image is None:
        raise InputError(f"{path}: not a readable picture")
    return image


def _decode_raw(message: Any) -> Image:
    width, height, step, encoding = message.width, message.height, message.step, message.encoding
    if encoding not in _ENCODINGS:
        raise InputError(f"unknown image encoding {encoding!r}")
    check_size(width, height)
    size, channels, conversion = _ENCODINGS[encoding]
    planar = encoding.startswith("nv")
    if (planar and height % 2) or ((planar or channels == 2) and width % 2):
        raise InputError(f"a {encoding} image cannot have the odd size {width}x{height}")
    rows, row_bytes = height * 3 // 2 if planar else height, width * channels * size
    data = np.frombuffer(message.data, np.uint8)
    if step < row_bytes:
        raise InputError(f"image step {step} is less than {width} {encoding} pixels ({row_bytes})")
    if len(data) < rows * step:
        raise InputError(
            f"image data is too short: {len(data)} bytes, where {width}x{height} {encoding}"
            f" with step {step} needs {rows * step}"
        )
    pixels: Image = np.ascontiguousarray(data[: rows * step].reshape(rows, step)[:, :row_bytes])
    if size == 2:
        pixels = pixels.view(">u2" if message.is_bigendian else "<u2").astype(np.uint16)
    pixels = pixels.reshape(rows, width, channels)
    if conversion is not None:
        pixels = cv2.cvtColor(pixels, conversion)
    return pixels if size == 1 else cv2.convertScaleAbs(pixels, alpha=255 / 65535)


def _decode_compressed(message: Any) -> Image:
    data = bytes(message.data)
    file = io.BytesIO(data)
    if not (kind := _format_of(file)):
        raise InputError(f"compressed image ({message.format!r}) is no usable JPEG or PNG")
    # Older OpenCV fills in the rest of a JPEG that lacks its end marker. A thumbnail has its own.
    cut = kind in ("JPEG", "MPO") and data.find(b"\xff\xd9", file.tell()) < 0
    image = None if cut else _pixels(data, cv2.IMREAD_ANYCOLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    if image is None:
        raise InputError(f"compressed image ({message.format!r}) is corrupt")
    if image.ndim == 3:
        return image
    # image_transport compresses a Bayer image as it is, and names its pattern in the format.
    channels, conversion = _COLOURS.get(message.format.partition(";")[0].rstrip("816"), (0, None))
    return cv2.cvtColor(image, conversion if channels == 1 and conversion else cv2.COLOR_GRAY2BGR)


def _format_of(file: BinaryIO) -> str | None:
    """Read a picture's header and check its size, which OpenCV only tells after allocating."""
    try:
        header = PIL.Image.open(file, formats=_FORMATS)
    except PIL.Image.DecompressionBombError:
        raise InputError(f"image size is outside the limits ({MAX_SIDE} pixels a side)") from None
    except Exception:  # Each of Pillow's formats fails in its own way.
        return None
    check_size(*header.size)
    return header.format


def _pixels(data: bytes, flags: int) -> Image | None:
    try:
        return cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    except cv2.error:
        return None
