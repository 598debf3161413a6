"""The compression that bags use, undone within a limit on the size."""

import shutil
import sys
from pathlib import Path

import lz4.frame

from basketball_vision.errors import InputError
from basketball_vision.frame import MAX_SIDE

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LARGEST = 8 * MAX_SIDE**2 + 2**24
"""Bytes in a record: the largest image, in four channels of 16 bits, and what is stored with it."""

_ZSTD = b"\x28\xb5\x2f\xfd"
_DECOMPRESSORS = {"zstd": zstd.ZstdDecompressor, "lz4": lz4.frame.LZ4FrameDecompressor}


def unpacked(data: bytes, compression: str, size: int) -> bytes:
    """Return up to `size` bytes of what `data` holds. It may be cut short."""
    if not compression:
        return data
    if compression not in _DECOMPRESSORS:
        raise InputError(f"unknown compression {compression!r}")
    return bytes(_DECOMPRESSORS[compression]().decompress(data, min(size, LARGEST)))


def unpacked_message(data: bytes) -> bytes:
    """Return a message as CDR, whether or not the bag compresses each one."""
    return unpacked(data, "zstd" if data.startswith(_ZSTD) else "", LARGEST)


def unpack_file(source: Path, target: Path) -> bool:
    """Write what can be read of a zstd file to `target`, and tell whether that was all of it."""
    with zstd.open(source) as packed, target.open("wb") as plain:
        try:
            shutil.copyfileobj(packed, plain)
        except (EOFError, zstd.ZstdError):
            return False
    return True
