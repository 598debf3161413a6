"""YOLO: a list of class names, and one text file for each picture."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from basketball_vision.datasets.pictures import locate, upright_size
from basketball_vision.datasets.reading import box_at, files_like, lines_of, numbers, reading
from basketball_vision.datasets.stills import TRAIN, Still, split_named, split_of
from basketball_vision.errors import InputError
from basketball_vision.media.folders import pictures_in
from basketball_vision.results import Box

_CLASS_LISTS = (
    "data.yaml",
    "data.yml",
    "dataset.yaml",
    "obj.names",
    "_darknet.labels",
    "classes.txt",
)
_REACH = 2.0
"""Coordinates are shares of the picture, and CVAT lets a box stick out of it."""


def read_yolo(path: Path) -> list[Still]:
    """Read a YOLO folder, one of its splits, or the dataset of a YAML file."""
    path = path.absolute()
    if path.suffix in (".yaml", ".yml"):
        return _read_dataset(path, path.parent)
    found = sorted(files_like(path, *_CLASS_LISTS), key=lambda file: (len(file.parts), _rank(file)))
    outermost: dict[Path, Path] = {}
    for file in found:
        # labelImg keeps its list among the label files.
        folder = file.parents[file.parent.name == "labels"]
        if not any(map(folder.is_relative_to, outermost)):
            outermost[folder] = file
    if not found and split_named([path.name]):
        above = (folder / name for folder in path.parents[:2] for name in _CLASS_LISTS)
        outermost = next(({path: file} for file in above if file.is_file()), {})
    return [still for folder, file in outermost.items() for still in _read_dataset(file, folder)]


def _rank(file: Path) -> int:
    return _CLASS_LISTS.index(file.name)


def _read_dataset(class_list: Path, folder: Path) -> list[Still]:
    with reading(class_list):
        about = _description(class_list)
        names = about["names"]
        pairs = names.items() if isinstance(names, dict) else enumerate(names)
        classes = {int(number): name.strip() for number, name in pairs}
        listed = dict(_listed(about, class_list.parent))
    stills = []
    for picture, file in _labelled(folder).items():
        boxes = _boxes(file, classes, upright_size(picture), "kpt_shape" in about)
        splits = (listed.get(place) for place in (picture, *picture.parents))
        split = next(filter(None, splits), None) or split_of(picture, folder) or TRAIN
        stills.append(Still(picture, boxes, split))
    return stills


def _description(class_list: Path) -> Any:
    if class_list.suffix in (".yaml", ".yml"):
        # This loader builds only text, so a class may be called "no" or "1".
        return yaml.load(class_list.read_bytes(), yaml.BaseLoader) or {}
    lists = {file.stem: file.name for file in sorted(class_list.parent.glob("*.txt"))}
    return {**lists, "names": list(filter(None, lines_of(class_list)))}


def _listed(about: Mapping[str, Any], folder: Path) -> Iterator[tuple[Path, str]]:
    """Yield the pictures and folders that are given to a split. Training's come last, and win."""
    splits = [(split, key) for key in about if (split := split_named([key]))]
    for split, key in sorted(splits, key=lambda each: each[0] == TRAIN):
        for entry in about[key] if isinstance(about[key], list) else filter(None, [about[key]]):
            # Roboflow puts ../ before each folder.
            place = locate([entry.removeprefix("../")], [folder])
            is_list = place.suffix == ".txt" and place.is_file()
            for line in filter(None, lines_of(place)) if is_list else ():
                # A path may start with data/, or at the root of another computer.
                parts = line.replace("\\", "/").strip("/").split("/")
                yield locate(["/".join(parts[n:]) for n in range(len(parts))], [folder]), split
            yield place, split


def _labelled(folder: Path) -> dict[Path, Path]:
    """Return the label file of each picture. A picture of nothing need not have one."""
    files = {picture: _label_file(picture) for picture in pictures_in(folder)}
    expected = files_like(folder, "labels/**/*.txt", "obj_*_data/**/*.txt")
    expected += files_like(folder, "*.txt") if (folder / "_darknet.labels").exists() else []
    if orphans := [f for f in set(expected) - set(files.values()) if f.name not in _CLASS_LISTS]:
        raise InputError(f"{min(orphans)}: its picture is missing; export the pictures too")
    used = {picture.parent for picture, file in files.items() if file.is_file()}
    for unused in sorted({picture.parent for picture in files} - used):
        logging.getLogger(__name__).warning(f"{unused}: left out, as no picture has a label file")
    return {picture: file for picture, file in files.items() if picture.parent in used}


def _label_file(picture: Path) -> Path:
    folders = [
        above.with_name("labels") / picture.parent.relative_to(above)
        for above in picture.parents
        if above.name == "images"
    ]
    return locate([f"{picture.stem}.txt"], [*folders, picture.parent])


def _boxes(
    file: Path, classes: Mapping[int, str], size: tuple[int, int], has_keypoints: bool
) -> dict[str, list[Box]]:
    boxes = defaultdict(list)
    for number, line in enumerate(lines_of(file) if file.is_file() else (), start=1):
        if not line:
            continue
        with reading(f"{file}, line {number}"):
            index, *values = numbers(line.split())
            if index not in classes:
                raise ValueError(f"class {index:g} is none of the {len(classes)} that are named")
            x0, y0, x1, y1 = _box(values[:4] if has_keypoints else values)
            width, height = size
            boxes[classes[int(index)]].append((x0 * width, y0 * height, x1 * width, y1 * height))
    return dict(boxes)


def _box(values: list[float]) -> Box:
    """Read a centre and a size, or a polygon. An odd number at the end is a score or a track."""
    if len(values) < 4:
        raise ValueError(f"a box has 4 numbers after its class, not {len(values)}")
    values = values[: len(values) // 2 * 2]
    if max(map(abs, values)) > _REACH:
        raise ValueError(f"coordinates are from 0 to 1, not {max(values, key=abs):g}")
    xs, ys = values[::2], values[1::2]
    return box_at(*values) if len(values) == 4 else (min(xs), min(ys), max(xs), max(ys))
