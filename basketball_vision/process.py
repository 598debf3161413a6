"""Process-wide set-up, for the programs of this package. The library leaves it to its host."""

import ctypes
import logging
import platform
import warnings
from collections.abc import Callable

import cv2

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def tune_process() -> None:
    """Keep the libraries quiet and on one thread, and let glibc reuse frame-sized blocks."""
    warnings.filterwarnings("ignore", module=r"PIL\.")  # A bad picture gets an error of ours.
    cv2.setNumThreads(1)
    if platform.libc_ver()[0] == "glibc":
        # By default each frame's memory is mapped and faulted in anew, which takes milliseconds.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 256 << 20)


def release_memory() -> None:
    """Give back what has been freed, such as the copies of weights that loading a model leaves."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def log_to(write: Callable[[str], object]) -> None:
    """Send what the library logs, such as its choice of back end, to `write`."""

    class Forward(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            write(record.getMessage())

    logger = logging.getLogger("basketball_vision")
    logger.handlers = [Forward()]
    logger.setLevel(logging.INFO)
