"""Reading a bag's storage file from the start, for when its index is missing or damaged.

rosbags refuses such a file as a whole, and it is what a killed recorder leaves.
"""

import io
import sqlite3
import struct
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import BinaryIO, NamedTuple

from basketball_vision.errors import InputError
from basketball_vision.media.unpacking import LARGEST, unpacked

_MAGIC = b"\x89MCAP0\r\n"
_FOOTER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK = range(2, 7)


class Record(NamedTuple):
    """A stored message."""

    topic: str
    kind: str
    arrival: int
    data: bytes


def salvaged(path: Path, damage: Counter[str]) -> Iterator[Record]:
    """Yield the messages as stored. Note what is skipped, and raise where the file breaks off."""
    return _from_mcap(path, damage) if path.suffix == ".mcap" else _from_sqlite(path)


def has_log(path: Path) -> bool:
    """Tell whether an SQLite file's last messages are still in its write-ahead log."""
    return Path(f"{path.resolve()}-wal").exists()


def _from_sqlite(path: Path) -> Iterator[Record]:
    address = path.resolve().as_uri() + ("?mode=ro" if has_log(path) else "?immutable=1")
    with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
        # Without this, SQLite refuses a file that is shorter than its header says.
        database.execute("PRAGMA writable_schema = ON")
        topics = {row[0]: row[1:] for row in database.execute("SELECT id, name, type FROM topics")}
        # One query a row: a cursor reads ahead, and would lose the last whole message.
        query = (
            "SELECT id, topic_id, timestamp, data FROM messages WHERE id > ? ORDER BY id LIMIT 1"
        )
        last = -1
        while (row := database.execute(query, [last]).fetchone()) and row[0] > last:
            last, topic, arrival, data = row
            if topic in topics:
                name, kind = topics[topic]
                yield Record(str(name), str(kind), int(arrival), data)
    with path.open("rb") as file:
        page, pages = struct.unpack(">16xH10xI", file.read(32))
    if not has_log(path) and path.stat().st_size < page * pages:
        raise InputError("it is cut off")


def _from_mcap(path: Path, damage: Counter[str]) -> Iterator[Record]:
    kinds: dict[bytes, str] = {}
    channels: dict[bytes, tuple[str, str]] = {}
    with path.open("rb") as file:
        if file.read(len(_MAGIC)) != _MAGIC:
            raise InputError("it is no MCAP file")
        for code, body in _unchunked(file, damage):
            if code == _SCHEMA:
                kinds[body[:2]] = _text(body, 2)
            elif code == _CHANNEL:
                channels[body[:2]] = _text(body, 4), kinds.get(body[2:4], "")
            elif code == _MESSAGE and body[:2] in channels:
                yield Record(*channels[body[:2]], int.from_bytes(body[6:14], "little"), body[22:])
            elif code == _FOOTER and file.read(len(_MAGIC)) == _MAGIC:
                return
    raise InputError("it is cut off")


def _unchunked(file: BinaryIO, damage: Counter[str]) -> Iterator[tuple[int, bytes]]:
    for code, body, whole in _records(file):
        if code == _CHUNK:
            try:
                content = _content(body, whole)
            except Exception as error:  # Each decompressor has its own.
                if whole:
                    damage[f"a chunk of messages was skipped: {error}"] += 1
                continue
            yield from ((c, b) for c, b, intact in _records(io.BytesIO(content)) if intact)
        elif whole:
            yield code, body


def _records(file: BinaryIO) -> Iterator[tuple[int, bytes, bool]]:
    """Yield each record's operation code and body, and whether all of the body is there."""
    while len(head := file.read(9)) == 9:
        code, size = struct.unpack("<BQ", head)
        # A power cut may leave zeros where the end of the file should be.
        if not code or size > LARGEST:
            return
        body = file.read(size)
        yield code, body, len(body) == size


def _content(chunk: bytes, whole: bool) -> bytes:
    size, checksum = struct.unpack_from("<QI", chunk, 16)
    compression = _text(chunk, 28)
    content = unpacked(chunk[40 + len(compression) :], compression, size)
    if whole and checksum and zlib.crc32(content) != checksum:
        raise InputError("its checksum is wrong")
    return content


def _text(body: bytes, at: int) -> str:
    size = int.from_bytes(body[at : at + 4], "little")
    return body[at + 4 : at + 4 + size].decode(errors="replace")
