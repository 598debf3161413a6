"""Finding the videos and pictures that a path stands for."""

from pathlib import Path

VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv", ".avi", ".webm", ".m4v")
BAG_SUFFIXES = (".db3", ".mcap", ".db3.zstd", ".mcap.zstd")
PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp")


def videos_in(path: Path) -> list[Path]:
    """Return `path` if it is a video, or the videos anywhere under it."""
    return _files(path, VIDEO_SUFFIXES)


def pictures_in(path: Path) -> list[Path]:
    """Return `path` if it is a picture, or the pictures anywhere under it."""
    return _files(path, PICTURE_SUFFIXES)


def storage_files_in(folder: Path) -> list[Path]:
    """Return the files of a bag's folder that hold its messages, in the order of recording."""
    found = {path.name: path for path in folder.glob("[!.]*") if path.name.endswith(BAG_SUFFIXES)}
    # A recorder that was killed while compressing a file leaves the whole one beside it.
    names = sorted({name.removesuffix(".zstd") for name in found}, key=lambda n: (len(n), n))
    return [found.get(name) or found[f"{name}.zstd"] for name in names]


def is_recording(path: Path) -> bool:
    """Tell whether `path` names a video or a bag."""
    if path.name.lower().endswith((*VIDEO_SUFFIXES, *BAG_SUFFIXES)):
        return True
    # A recorder that was killed leaves only its files, which are named after the folder.
    first = (f"{path.name}_0{suffix}" for suffix in BAG_SUFFIXES)
    return any((path / name).is_file() for name in ("metadata.yaml", *first))


def recordings_in(folder: Path) -> list[Path]:
    """Return the videos and bags that are directly in `folder`."""
    return sorted(path for path in folder.glob("[!.]*") if is_recording(path))


def _files(path: Path, suffixes: tuple[str, ...]) -> list[Path]:
    found = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
    return [each for each in found if each.suffix.lower() in suffixes]
