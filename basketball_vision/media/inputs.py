"""Opening whatever the user named."""

from pathlib import Path

from basketball_vision.errors import InputError
from basketball_vision.media.folders import BAG_SUFFIXES
from basketball_vision.media.locations import is_url, without_secrets
from basketball_vision.media.source import Source
from basketball_vision.media.video import Video


def open_source(location: str | Path, topic: str = "", lazy: bool = False) -> Source:
    """Open a video file, a stream URL, or a rosbag2 (and its image `topic`, if it has several).

    If `lazy`, a URL is opened only when its frames are asked for.
    """
    if is_url(location):
        return Video(location, lazy)
    path = Path(location)
    try:
        path.stat()
    except OSError as error:
        name = without_secrets(str(location))
        raise InputError(f"{name}: cannot open: {error.strerror}") from None
    if path.is_dir() or path.name.endswith(BAG_SUFFIXES) or path.name == "metadata.yaml":
        # rosbags takes a while to import, and a video does not need it.
        from basketball_vision.media.bag import Bag

        return Bag(path, topic)
    return Video(location)
