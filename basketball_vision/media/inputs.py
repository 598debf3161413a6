"""Opening whatever the user named."""

from pathlib import Path

from basketball_vision.media.source import Source
from basketball_vision.media.video import Video


def open_source(location: str | Path, topic: str = "") -> Source:
    """Open a video file, a stream URL, or a rosbag2 (and its image `topic`, if it has several)."""
    path = Path(location)
    if path.is_dir() or path.suffix in (".db3", ".mcap") or path.name == "metadata.yaml":
        # rosbags takes a while to import, and a video does not need it.
        from basketball_vision.media.bag import Bag

        return Bag(path, topic)
    return Video(location)
