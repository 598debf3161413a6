"""PASCAL VOC: one XML file for each picture."""

from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

from basketball_vision.datasets.pictures import fitted, locate
from basketball_vision.datasets.reading import corners, files_like, lines_of, numbers, reading
from basketball_vision.datasets.stills import TRAIN, Still, split_named, split_of
from basketball_vision.media.folders import PICTURE_SUFFIXES

_SUFFIXES = *PICTURE_SUFFIXES, *map(str.upper, PICTURE_SUFFIXES)


class _NoEntities(ElementTree.TreeBuilder):
    """Entities can expand without bound, and only a DOCTYPE can declare them."""

    def doctype(self, *_: object) -> None:
        raise ValueError("a DOCTYPE is not allowed")


def read_voc(folder: Path) -> list[Still]:
    """Read the XML files beside their pictures, or in Annotations beside JPEGImages."""
    folder = folder.absolute()
    export = folder.parent if folder.name == "Annotations" else folder
    listed = {
        locate([f"{name}.xml"], [file.parents[2] / "Annotations"]): split
        for file in files_like(export, "ImageSets/Main/*.txt")
        if (split := split_named([file.stem]))
        for name in lines_of(file)
    }
    stills = []
    for file in files_like(folder, "*.xml"):
        split = listed.get(file) or split_of(file, folder) or TRAIN
        with reading(file):
            root = ElementTree.parse(file, ElementTree.XMLParser(target=_NoEntities())).getroot()
            # Cameras and editors leave XML files of their own.
            stills += [_still(root, file, split)] if root.tag == "annotation" else []
    return stills


def _still(root: ElementTree.Element, file: Path, split: str) -> Still:
    folders = [
        above.parent / name / file.parent.relative_to(above)
        for above in file.parents
        if above.name.lower() == "annotations"
        for name in ("JPEGImages", "images")
    ]
    # The name inside is stale once both files have been renamed.
    names = [file.stem + suffix for suffix in _SUFFIXES]
    names += filter(None, [root.findtext("filename", "").strip()])
    path = locate(names, [*folders, file.parent])
    # Roboflow counts pixels from 1, and CVAT from 0.
    origin = "roboflow" in root.findtext("source/database", "")
    boxes = defaultdict(list)
    for each in root.findall("object"):
        sides = numbers(_text(each, f"bndbox/{side}") for side in ("xmin", "ymin", "xmax", "ymax"))
        boxes[_text(each, "name")].append(corners(side - origin for side in sides))
    width, height = numbers(root.findtext(f"size/{side}") or 0 for side in ("width", "height"))
    return Still(path, fitted(boxes, (width, height), path), split)


def _text(element: ElementTree.Element, tag: str) -> str:
    if not (text := element.findtext(tag, "").strip()):
        raise KeyError(tag)
    return text
