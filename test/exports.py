"""Made-up datasets, laid out as Roboflow and CVAT export them and as DeepSport is published."""

import json
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

import cv2
import numpy as np


@dataclass
class Picture:
    name: str
    boxes: list
    """Pairs of a class name and corners."""
    split: str = "train"
    image: np.ndarray = field(default_factory=lambda: np.zeros((48, 64, 3), np.uint8))

    @property
    def size(self):
        return self.image.shape[1::-1]

    def save(self, folder):
        put(folder / f"{self.name}.jpg", cv2.imencode(".jpg", self.image)[1].tobytes())


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def by_split(pictures, names=None):
    splits = {picture.split for picture in pictures}
    return [((names or {}).get(s, s), [p for p in pictures if p.split == s]) for s in splits]


CVAT_SUBSETS = {"train": "Train", "valid": "Validation", "test": "Test"}


def coco(pictures, classes, first):
    images = [
        {"id": n, "file_name": f"{p.name}.jpg", "width": p.size[0], "height": p.size[1]}
        for n, p in enumerate(pictures, start=first)
    ]
    labels = [
        {"image_id": n, "category_id": classes.index(name) + first, "bbox": [x, y, r - x, b - y]}
        for n, picture in enumerate(pictures, start=first)
        for name, (x, y, r, b) in picture.boxes
    ]
    categories = [{"id": n, "name": name} for n, name in enumerate(classes, start=first)]
    document = {"categories": categories, "images": images, "annotations": labels}
    return json.dumps(document, ensure_ascii=False, indent=1)


def yolo(picture, classes, polygon=False):
    rows = []
    for name, box in picture.boxes:
        x, y, r, b = np.divide(box, picture.size * 2)
        row = (x, b, (x + r) / 2, y, r, b) if polygon else ((x + r) / 2, (y + b) / 2, r - x, b - y)
        rows.append(" ".join(map(str, (classes.index(name), *row))))
    return "\n".join(rows)


def voc(picture, database, first):
    objects = "".join(
        f"<object><name>{escape(name)}</name><bndbox><xmin>{x + first}</xmin>"
        f"<xmax>{r + first}</xmax><ymin>{y + first}</ymin><ymax>{b + first}</ymax>"
        "</bndbox></object>\n"
        for name, (x, y, r, b) in picture.boxes
    )
    return (
        f"<annotation>\n<filename>{escape(picture.name)}.jpg</filename>"
        f"<source><database>{database}</database></source>\n"
        f"<size><width>{picture.size[0]}</width><height>{picture.size[1]}</height></size>\n"
        f"{objects}</annotation>"
    )


def roboflow_coco(root, pictures, classes):
    for split, own in by_split(pictures):
        put(root / split / "_annotations.coco.json", coco(own, ["Basketballs", *classes], 0))
    for picture in pictures:
        picture.save(root / picture.split)


def roboflow_yolo(root, pictures, classes, polygon=False):
    folders = "train: ../train/images\nval: ../valid/images\ntest: ../test/images\n"
    put(root / "data.yaml", f"{folders}\nnc: {len(classes)}\nnames: {classes}\n")
    put(root / "README.roboflow.txt", "Basketball - v1\n")
    for picture in pictures:
        picture.save(root / picture.split / "images")
        put(root / picture.split / f"labels/{picture.name}.txt", yolo(picture, classes, polygon))


def roboflow_polygons(root, pictures, classes):
    roboflow_yolo(root, pictures, classes, polygon=True)


def roboflow_darknet(root, pictures, classes):
    for picture in pictures:
        picture.save(root / picture.split)
        put(root / picture.split / "_darknet.labels", "\n".join(classes))
        put(root / picture.split / f"{picture.name}.txt", yolo(picture, classes))


def roboflow_voc(root, pictures, _classes):
    for picture in pictures:
        picture.save(root / picture.split)
        put(root / picture.split / f"{picture.name}.xml", voc(picture, "roboflow.com", 1))


def cvat_coco(root, pictures, classes):
    for subset, own in by_split(pictures, CVAT_SUBSETS):
        put(root / f"annotations/instances_{subset}.json", coco(own, classes, 1))
        for picture in own:
            picture.save(root / "images" / subset)


def cvat_yolo(root, pictures, classes):
    put(root / "obj.names", "\n".join(classes) + "\n")
    for subset, own in by_split(pictures, CVAT_SUBSETS):
        folder = f"obj_{subset}_data"
        put(root / f"{subset}.txt", "".join(f"data/{folder}/{p.name}.jpg\n" for p in own))
        for picture in own:
            picture.save(root / folder)
            put(root / folder / f"{picture.name}.txt", yolo(picture, classes))


def cvat_ultralytics(root, pictures, classes):
    about = "names:\n" + "".join(f"  {n}: {name}\n" for n, name in enumerate(classes))
    for subset, own in by_split(pictures, CVAT_SUBSETS):
        about += f"{subset}: {subset}.txt\n"
        put(root / f"{subset}.txt", "".join(f"data/images/{subset}/{p.name}.jpg\n" for p in own))
        for picture in own:
            picture.save(root / "images" / subset)
            put(root / "labels" / subset / f"{picture.name}.txt", yolo(picture, classes))
    put(root / "data.yaml", about + "path: .\n")


def listed_yolo(root, pictures, classes):
    about = f"names: {classes}\n"
    for number, (split, own) in enumerate(by_split(pictures, {"valid": "val"})):
        about += f"{split}: list{number}.txt\n"
        put(
            root / f"list{number}.txt",
            "".join(f"/content/balls/images/{p.name}.jpg\n" for p in own),
        )
    put(root / "data.yaml", about)
    for picture in pictures:
        picture.save(root / "images")
        put(root / f"labels/{picture.name}.txt", yolo(picture, classes))


def cvat_voc(root, pictures, _classes):
    for subset, own in by_split(pictures, CVAT_SUBSETS):
        put(root / f"ImageSets/Main/{subset}.txt", "".join(f"{p.name}\n" for p in own))
    for picture in pictures:
        picture.save(root / "JPEGImages")
        put(root / f"Annotations/{picture.name}.xml", voc(picture, "Unknown", 0))


LAYOUTS = (
    *(roboflow_coco, roboflow_yolo, roboflow_polygons, roboflow_darknet, roboflow_voc),
    *(cvat_coco, cvat_yolo, cvat_ultralytics, cvat_voc, listed_yolo),
)


def deepsport(root, instants):
    """Write an instant for each arena, pair of pictures, and ball's x, y and diameter in pixels.

    The second of two cameras sees the ball. It looks along the world's y, in which z is down.
    """
    index, focal, distortion = [], 900.0, -0.12
    rotation, position = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]), np.array([700, 2500, -400])
    for stamp, (arena, pictures, (x, y, diameter)) in enumerate(instants, start=1513710529019):
        base = root / arena / f"24330/camcourt2_{stamp}"
        for suffix, picture in zip(("0", "40", "humans"), (*pictures, pictures[0]), strict=True):
            put(base.with_name(f"{base.name}_{suffix}.png"), cv2.imencode(".png", picture)[1].data)
        middle = np.array(pictures[0].shape[1::-1]) / 2
        calibration = {
            "KK": [focal, 0, middle[0] - 0.5, 0, focal, middle[1] - 0.5, 0, 0, 1],
            "R": rotation.ravel().tolist(),
            "T": (-rotation @ position).tolist(),
            "kc": [distortion, 0, 0, 0, 0],
        }
        put(base.with_suffix(".json"), json.dumps({"calibration": calibration}))
        seen = ray = ((x, y) - middle) / focal
        for _ in range(20):
            ray = seen / (1 + distortion * ray @ ray)
        centre = position + rotation.T @ [*ray, 1] * 24 * focal / diameter
        labels = [
            {"type": "player", "team": 1, "head": [0, 0, -180], "image": 0},
            {"type": "ball", "center": centre.tolist(), "visible": True, "image": 1},
        ]
        entry = {"arena_label": arena, "game_id": 24330, "timestamp": stamp, "offsets": [0, 40]}
        index.append({**entry, "num_cameras": 2, "annotations": labels})
    hidden = {"type": "ball", "center": [0, 0, 0], "visible": False, "image": 0}
    index.append({**index[0], "timestamp": 1, "annotations": [hidden]})
    put(root / "basketball-instants-dataset.json", json.dumps(index))
    return root
