"""Reading labelled pictures in whichever format a path holds."""

from pathlib import Path

from basketball_vision.datasets.classes import with_our_classes
from basketball_vision.datasets.coco import read_coco
from basketball_vision.datasets.deepsport import read_deepsport
from basketball_vision.datasets.stills import Still
from basketball_vision.datasets.voc import read_voc
from basketball_vision.datasets.yolo import read_yolo

FORMATS = "COCO, YOLO, PASCAL VOC or DeepSport"


def read_stills(path: Path) -> list[Still]:
    """Return the labelled pictures of a file or a folder, or none if it is in no such format.

    A folder that has its labels in several formats is read in the first.
    """
    found = (read(path) for read in (read_deepsport, read_coco, read_yolo, read_voc))
    return with_our_classes(next(filter(None, found), []), path)
