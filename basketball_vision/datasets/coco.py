"""COCO: one JSON file for each split."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from basketball_vision.datasets.pictures import fitted, locate
from basketball_vision.datasets.reading import corners, files_like, numbers, reading_json
from basketball_vision.datasets.stills import TRAIN, Still, split_named, split_of
from basketball_vision.media.folders import videos_in
from basketball_vision.results import Box


def read_coco(path: Path) -> list[Still]:
    """Read a COCO file, or those in a folder."""
    if not path.is_dir():
        return _read_file(path, path.parent) if path.suffix.lower() == ".json" else []
    clips = {video.stem for video in videos_in(path)}
    files = [f for f in files_like(path, "*.json") if _is_coco(f) and f.stem not in clips]
    return [still for file in files for still in _read_file(file, path)]


def _is_coco(file: Path) -> bool:
    """Tell by its name, because clip labels and calibrations are JSON too."""
    name = file.stem.lower()
    is_split = split_named([name]) is not None
    return is_split or "coco" in name or name.startswith(("instances", "annotations"))


def _read_file(file: Path, dataset: Path) -> list[Still]:
    split = split_named([file.stem]) or split_of(file, dataset)
    subset, above = file.stem.removeprefix("instances_"), file.absolute().parent.parent
    folders = [file.parent, file.parent / "images"]
    if file.absolute().parent.name == "annotations":
        folders = [above / "images" / subset, above / "images", above / subset, *folders, above]
        split = split or split_named([above.name])
    with reading_json(file) as document:
        boxes, stills = _boxes(document), []
        for image in document["images"]:
            path = locate([image["file_name"]], folders)
            width, height = numbers(image.get(side) or 0 for side in ("width", "height"))
            own = fitted(boxes[image["id"]], (width, height), path)
            labelled = list(map(str, image["labelled"])) if "labelled" in image else None
            stills.append(Still(path, own, split or TRAIN, str(image.get("source", "")), labelled))
        return stills


def _boxes(document: Any) -> dict[Any, dict[str, list[Box]]]:
    """Return the boxes of each image id, by class name."""
    names = {each["id"]: str(each["name"]) for each in document["categories"]}
    boxes: dict[Any, dict[str, list[Box]]] = {
        i["id"]: defaultdict(list) for i in document["images"]
    }
    if len(boxes) < len(document["images"]):
        raise ValueError("two images have the same id")
    for label in document["annotations"]:
        for key, known in (("image_id", boxes), ("category_id", names)):
            if label[key] not in known:
                raise ValueError(f"an annotation has the {key} {label[key]!r}, which is not listed")
        if len(bbox := numbers(label["bbox"])) != 4:
            raise ValueError(f"a bbox has 4 numbers, not {bbox}")
        x, y, width, height = bbox
        box = corners((x, y, x + width, y + height))
        boxes[label["image_id"]][names[label["category_id"]]].append(box)
    return boxes
