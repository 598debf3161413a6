"""Process-wide tuning, for the programs of this package. The library leaves both to its host."""

import ctypes
import platform

import cv2

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def tune_process() -> None:
    """Keep OpenCV on one thread, and let glibc reuse frame-sized blocks."""
    cv2.setNumThreads(1)
    if platform.libc_ver()[0] == "glibc":
        # By default each frame's memory is mapped and faulted in anew, which takes milliseconds.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 256 << 20)
