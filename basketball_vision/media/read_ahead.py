"""Decoding on a second core while the first analyses."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from basketball_vision.frame import Frame

_DEPTH = 4


def read_ahead(frames: Iterable[Frame]) -> Iterator[Frame]:
    """Yield the same frames, while a thread fetches the next few."""
    source = iter(frames)

    def fetch() -> Frame | None:
        return next(source, None)

    with ThreadPoolExecutor(1) as reader:
        coming = deque(reader.submit(fetch) for _ in range(_DEPTH))
        while (frame := coming.popleft().result()) is not None:
            coming.append(reader.submit(fetch))
            yield frame
