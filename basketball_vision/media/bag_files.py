"""The messages in a rosbag2's files. Each is read by itself, so a bad one costs no other."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from rosbags.rosbag2 import Reader

from basketball_vision.errors import InputError
from basketball_vision.media.folders import storage_files_in
from basketball_vision.media.salvage import Record, has_log, salvaged
from basketball_vision.media.unpacking import unpack_file

Topic = tuple[str, str]
"""Its name and its type."""


class BagFiles:
    """A bag's folder, or one of its storage files."""

    def __init__(self, path: Path) -> None:
        """Find the files and the topics."""
        self._files, self._problem = [path], ""
        self.counts: Counter[Topic] = Counter()
        """The number of messages on each topic."""
        if path.is_dir():
            try:
                self._files, self.counts = _described(path)
            except Exception:  # Whatever is wrong with the description, the files can do without.
                self._files = storage_files_in(path)
                self._problem = (
                    "its metadata.yaml is missing or damaged, so it may have been cut off"
                )
        if not self.counts:
            damage: Counter[str] = Counter()
            for file in self._files:
                with _reading(file, damage) as plain:
                    _count(plain, self.counts, damage)
            if not self.counts and (damage or not self._files):
                cause = next(iter(damage), "it has no .db3 or .mcap file")
                raise InputError(f"{path}: not a readable rosbag2: {cause}")

    def records(self, topics: Collection[Topic], damage: Counter[str]) -> Iterator[Record]:
        """Yield all that can be read on these topics, and note the rest as `damage`."""
        damage.update(filter(None, [self._problem]))
        for file in self._files:
            with _reading(file, damage) as plain:
                yield from _records(plain, topics, damage)


def _described(folder: Path) -> tuple[list[Path], Counter[Topic]]:
    about = yaml.safe_load((folder / "metadata.yaml").read_bytes())["rosbag2_bagfile_information"]
    counts: Counter[Topic] = Counter()
    for entry in about["topics_with_message_count"]:
        topic = entry["topic_metadata"]
        counts[str(topic["name"]), str(topic["type"])] += int(entry["message_count"])
    return [folder / Path(name).name for name in about["relative_file_paths"]], counts


@contextmanager
def _reading(file: Path, damage: Counter[str]) -> Iterator[Path]:
    """Give a storage file uncompressed, and note a failure to read it as damage."""
    with TemporaryDirectory(prefix="basketball_vision-") as folder:
        # A plain name too: rosbags puts it in an SQLite URI, where # ? and % have meanings.
        plain = Path(folder, "bag").with_suffix(Path(file.name.removesuffix(".zstd")).suffix)
        try:
            if file.suffix != ".zstd":
                plain.symlink_to(file.absolute())
            elif not unpack_file(file, plain):
                damage[f"{file.name} does not decompress to its end"] += 1
        except (OSError, ValueError) as error:
            damage[f"{file.name} was not unpacked: {_cause(error)}"] += 1
        try:
            yield plain
        except Exception as error:  # The storage libraries' errors share no narrower base class.
            damage[f"reading {file.name} stopped early: {_cause(error)}"] += 1


def _cause(error: Exception) -> str:
    return " ".join(str(getattr(error, "strerror", None) or error).split())


def _indexed(file: Path) -> Reader:
    if has_log(file):
        raise InputError("rosbags would leave out the messages in the log")
    return Reader(file)


def _count(file: Path, counts: Counter[Topic], damage: Counter[str]) -> None:
    with suppress(Exception), _indexed(file) as reader:
        if any(each.msgcount for each in reader.connections):
            for each in reader.connections:
                counts[each.topic, each.msgtype] += each.msgcount
            return
    for record in salvaged(file, damage):
        counts[record.topic, record.kind] += 1


def _records(file: Path, topics: Collection[Topic], damage: Counter[str]) -> Iterator[Record]:
    """Yield the messages in the order of time, and where the index fails, the rest as stored."""
    given: Counter[Topic] = Counter()
    with suppress(Exception), _indexed(file) as reader:
        wanted = [each for each in reader.connections if (each.topic, each.msgtype) in topics]
        # Given no connections, rosbags would read them all.
        for connection, arrival, data in reader.messages(wanted) if wanted else ():
            given[connection.topic, connection.msgtype] += 1
            yield Record(connection.topic, connection.msgtype, int(arrival), data)
        # rosbags passes over chunks that have no message index.
        if 0 < given.total() >= sum(each.msgcount for each in wanted):
            return
    for record in salvaged(file, damage):
        if (topic := (record.topic, record.kind)) in topics:
            given[topic] -= 1
            if given[topic] < 0:
                yield record
