"""Being asked to stop: always as Ctrl-C, and never in the middle of writing a result."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
_postponed: list[list[int]] = []


class Interrupted(KeyboardInterrupt):
    """A signal to stop. Its argument is the signal's number."""


@contextmanager
def interruptible() -> Iterator[None]:
    """Raise `Interrupted` on Ctrl-C, on SIGTERM, and when the terminal closes."""

    def stop(number: int, _frame: object) -> None:
        if not _postponed:
            raise Interrupted(number)
        _postponed[0].append(number)

    with ExitStack() as stack:
        for number in _SIGNALS if _in_main_thread() else ():
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                stack.callback(signal.signal, number, signal.signal(number, stop))
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off an `Interrupted` until the end of the block."""
    numbers: list[int] = []
    waiting = _postponed if _in_main_thread() else []
    waiting.append(numbers)
    try:
        yield
    finally:
        waiting.pop()
        if numbers:
            raise Interrupted(numbers[0])


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
