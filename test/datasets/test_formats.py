import json
import shutil
import tempfile
import unicodedata
from pathlib import Path

import exports
import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest
from exports import LAYOUTS, Picture, put
from hypothesis import given, settings
from hypothesis import strategies as st

from basketball_vision.datasets.classes import class_of
from basketball_vision.datasets.clips import Ball, read_clip_labels
from basketball_vision.datasets.folds import Fold, note_fold, read_fold
from basketball_vision.datasets.formats import read_stills
from basketball_vision.errors import InputError

NAMES = {"Basketball Hoop": "hoop", "rim": "hoop", "basketball": "ball", "Players": "person"}
CLASSES = ["rim", "net", "basketball"]
SAMPLE = [
    Picture("gym é 1.v2", [("basketball", (8, 12, 16, 21)), ("rim", (32, 6, 48, 24))]),
    Picture("empty", []),
    Picture("b", [("net", (1, 1, 9, 9)), ("basketball", (4, 3, 12, 12))], "valid"),
    Picture("ç", [("rim", (16, 12, 32, 36))], "test"),
]
READ = {
    "gym é 1.v2": ("train", {"ball": [[8, 12, 16, 21]], "hoop": [[32, 6, 48, 24]]}),
    "empty": ("train", {"ball": [], "hoop": []}),
    "b": ("valid", {"ball": [[4, 3, 12, 12]], "hoop": []}),
    "ç": ("test", {"ball": [], "hoop": [[16, 12, 32, 36]]}),
}


def read(path):
    stills = read_stills(path)
    assert all(still.path.is_file() for still in stills)
    return {
        unicodedata.normalize("NFC", still.path.stem): (
            still.split,
            {name: sorted(np.round(own, 6).tolist()) for name, own in still.boxes.items()},
        )
        for still in stills
    }


def label_files(root):
    return sorted(p for p in root.rglob("*") if p.is_file() and p.suffix not in (".jpg", ".png"))


def span(length):
    return st.lists(st.integers(-8, 4 * length), min_size=2, max_size=2, unique=True).map(sorted)


BOXES = st.builds(lambda x, y: (x[0] / 4, y[0] / 4, x[1] / 4, y[1] / 4), span(64), span(48))
LABELS = st.lists(st.tuples(st.sampled_from(list(NAMES)), BOXES), max_size=3)


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(LABELS, st.sampled_from(["train", "valid", "test"])), min_size=1, max_size=3
    ),
    st.permutations(list(NAMES)),
)
def test_the_same_boxes_come_through_every_format(drawn, classes):
    pictures = [Picture(f"p {n}", *each) for n, each in enumerate(drawn)]
    used = {NAMES[name] for picture in pictures for name, _ in picture.boxes}
    expected = {
        p.name: (p.split, {c: sorted(list(b) for n, b in p.boxes if NAMES[n] == c) for c in used})
        for p in pictures
    }
    for layout in LAYOUTS:
        with tempfile.TemporaryDirectory() as folder:
            layout(Path(folder), pictures, classes)
            assert read(Path(folder)) == expected, layout


@pytest.mark.parametrize("layout", LAYOUTS)
def test_files_from_windows_and_macos_read_as_clean_ones(layout, tmp_path, caplog, monkeypatch):
    root = tmp_path / "my [court] é"
    layout(root, SAMPLE, CLASSES)
    for file in label_files(root):
        put(file, b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b" \r\n") + b"\r\n\r\n")
    for file in list(root.rglob("*.*")):
        file.rename(file.with_name(unicodedata.normalize("NFD", file.name)))
        put(file.with_name(f"._{file.name}"), b"\0\5\x16\7")
    assert read(root) == read(tmp_path) == READ
    assert f"{root}: left out unknown classes: 'net' (1)" in caplog.messages
    monkeypatch.chdir(root)
    assert read(Path()) == READ


@pytest.mark.parametrize("layout", LAYOUTS[:5])
def test_a_split_that_is_named_by_itself_stays_that_split(layout, tmp_path):
    layout(tmp_path, SAMPLE, CLASSES)
    assert read(tmp_path / "test") == {"ç": ("test", {"hoop": READ["ç"][1]["hoop"]})}


def test_a_test_split_stays_one_when_only_its_annotations_are_named(tmp_path):
    exports.cvat_voc(tmp_path / "voc", SAMPLE, CLASSES)
    assert read(tmp_path / "voc/Annotations") == READ
    exports.cvat_coco(tmp_path / "test", SAMPLE[:1], CLASSES)
    (file,) = (tmp_path / "test/annotations").iterdir()
    file = file.rename(file.with_name("instances.json"))
    assert [still.split for path in (file, file.parent) for still in read_stills(path)] == [
        "test"
    ] * 2


@pytest.mark.parametrize("layout", LAYOUTS)
def test_jupyter_s_copies_of_label_files_are_not_read(layout, tmp_path):
    layout(tmp_path, SAMPLE, CLASSES)
    for file in label_files(tmp_path):
        copy = file.parent / f".ipynb_checkpoints/{file.stem}-checkpoint{file.suffix}"
        copy.parent.mkdir(exist_ok=True)
        shutil.copy(file, copy)
    assert read(tmp_path) == READ


@pytest.mark.parametrize("orientation", range(1, 9))
def test_boxes_stay_on_the_ball_of_a_turned_picture(orientation, tmp_path):
    stored = np.zeros((48, 64, 3), np.uint8)
    stored[8:16, 40:56] = 255
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    PIL.Image.fromarray(stored).save(tmp_path / "a.jpg", exif=exif)
    with PIL.Image.open(tmp_path / "a.jpg") as picture:
        upright = PIL.ImageOps.exif_transpose(picture).point(lambda level: 255 * (level > 128))
    shown = Picture("a", [("ball", upright.getbbox())], image=np.array(upright))
    cases = [(layout, shown) for layout in LAYOUTS]
    if orientation > 4:
        unturned = Picture("a", [("ball", (40, 8, 56, 16))])
        cases += [(exports.cvat_coco, unturned), (exports.cvat_voc, unturned)]
    for number, (layout, picture) in enumerate(cases):
        layout(tmp_path / str(number), [picture], ["ball"])
        put(next((tmp_path / str(number)).rglob("a.jpg")), (tmp_path / "a.jpg").read_bytes())
        (still,) = read_stills(tmp_path / str(number))
        assert still.boxes["ball"] == [pytest.approx(upright.getbbox())]
        assert ((still.image() > 128) == (shown.image > 128)).all()


@pytest.mark.parametrize(
    ("about", "row"),
    [
        ("", "2\t0.25   0.5 0.25 0.5 0.93"),
        ("", "2.0 2.5e-1 .5 .25 .5"),
        ("", "2 .125 .25 .375 .25 .375 .75 .125 .75"),
        ("kpt_shape: [1, 3]", "2 .25 .5 .25 .5 .9 .9 2"),
    ],
)
def test_each_kind_of_yolo_row_gives_its_box(about, row, tmp_path):
    exports.roboflow_yolo(tmp_path, SAMPLE[:2], CLASSES)
    put(tmp_path / "data.yaml", f"names: {CLASSES}\n{about}")
    put(tmp_path / "train/labels/empty.txt", row)
    (tmp_path / f"train/labels/{SAMPLE[0].name}.txt").unlink()
    assert read(tmp_path / "data.yaml") == {
        "empty": ("train", {"ball": [[8, 12, 24, 36]]}),
        SAMPLE[0].name: ("train", {"ball": []}),
    }


def test_names_are_matched_whole():
    names = "basket", "Basket ball", "sports_ball", "RIM", "player-2", "ball-in-basket", "0"
    assert list(map(class_of, names)) == ["hoop", "ball", "ball", "hoop", "person", None, None]


def test_a_clip_called_test_is_no_coco_file(tmp_path):
    put(tmp_path / "test.mp4", "")
    put(tmp_path / "labels/test.json", '{"balls": []}')
    assert read_stills(tmp_path) == []


COCO, ROWS, XML = "valid/_annotations.coco.json", "valid/labels/b.txt", "Annotations/b.xml"
BOMB = '<!DOCTYPE a [<!ENTITY b "c">]><annotation>'


@pytest.mark.parametrize(
    ("layout", "file", "old", "new", "cause"),
    [
        (exports.roboflow_coco, COCO, "]\n}", "", "Expecting"),
        (exports.roboflow_coco, COCO, '"bbox"', '"box"', "has no 'bbox'"),
        (exports.roboflow_coco, COCO, '"category_id": 3', '"category_id": 9', "category_id 9"),
        (exports.roboflow_coco, COCO, '"image_id": 0', '"image_id": 7', "image_id 7"),
        (exports.roboflow_coco, COCO, " 9\n", " -9\n", "negative size"),
        (exports.roboflow_coco, COCO, " 9\n", " NaN\n", "nan is no coordinate"),
        (exports.roboflow_coco, COCO, "64", "640", "b.jpg is 64x48, but was labelled at 640x48"),
        (exports.roboflow_yolo, ROWS, "\n2 ", "\n3 ", "line 2: unusable labels: class 3"),
        (exports.roboflow_yolo, ROWS, "\n2 ", "\n-1 ", "class -1"),
        (exports.roboflow_yolo, ROWS, "0.15625", "7.5", "from 0 to 1, not 7.5"),
        (exports.roboflow_yolo, ROWS, "0.15625", "", "4 numbers"),
        (exports.roboflow_yolo, ROWS, "0.15625", "0,15625", "0,15625"),
        (exports.roboflow_yolo, "data.yaml", "names", "classes", "has no 'names'"),
        (exports.roboflow_yolo, "data.yaml", "]", "", "flow sequence"),
        (exports.cvat_voc, XML, "</annotation>", "", "no element found"),
        (exports.cvat_voc, XML, "<ymax>12</ymax>", "", "has no 'bndbox/ymax'"),
        (exports.cvat_voc, XML, "<annotation>", BOMB, "DOCTYPE"),
    ],
)
def test_a_broken_file_is_named_with_its_cause(layout, file, old, new, cause, tmp_path):
    layout(tmp_path, SAMPLE, CLASSES)
    put(tmp_path / file, (tmp_path / file).read_text().replace(old, new))
    with pytest.raises(InputError, match=rf"^{tmp_path / file}.*{cause}.*\Z"):
        read_stills(tmp_path)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_missing_or_broken_picture_is_named(layout, tmp_path):
    layout(tmp_path, [*SAMPLE, Picture("d", [("rim", (1, 1, 9, 9))])], CLASSES)
    picture = next(tmp_path.rglob("d.jpg"))
    put(picture, "text")
    with pytest.raises(InputError, match=r"d\.jpg: not a readable picture"):
        read_stills(tmp_path)
    picture.unlink()
    with pytest.raises(InputError, match=r"/d\.(jpg|txt): .*missing; export the pictures too"):
        [still.image() for still in read_stills(tmp_path)]


def test_a_dataset_of_unknown_classes_is_refused(tmp_path):
    exports.roboflow_coco(tmp_path, [Picture("a", [("0", (1, 1, 9, 9))])], ["0"])
    with pytest.raises(InputError, match="none of its classes is ball, hoop or person: '0'"):
        read_stills(tmp_path)


def instants(root, balls=((30, 20, 9),)):
    pair = np.zeros((2, 360, 640, 3), np.uint8)
    return exports.deepsport(root, [("KS-FR-BLOIS", pair, ball) for ball in balls])


def test_deepsport_balls_are_projected_through_the_lens(tmp_path):
    balls = [(320, 180, 20), (15, 340, 9), (600, 30, 40)]
    stills = read_stills(instants(tmp_path, balls))
    for still, (x, y, diameter) in zip(stills, balls, strict=True):
        (ball,) = map(Ball.inside, still.boxes["ball"])
        assert (ball.x, ball.y) == pytest.approx((x, y), abs=0.01)
        assert ball.diameter == pytest.approx(diameter, rel=0.06)
        assert (still.venue, list(still.boxes)) == ("KS-FR-BLOIS", ["ball"])
        assert still.neighbour.name == still.path.name.replace("_0.png", "_40.png")
    stills[1].neighbour.unlink()
    with pytest.raises(InputError, match=f"{stills[1].path}: the second picture"):
        read_stills(tmp_path)
    put(next(tmp_path.rglob("*019.json")), '{"calibration": {}}')
    with pytest.raises(InputError, match=r"019\.json: an entry has no 'KK'"):
        read_stills(tmp_path)


def clip_labels(root):
    ball = {"x": 5, "y": 6, "diameter": 7, "state": "held"}
    document = {
        "balls": [{"frame": 1, "balls": [ball], "unsure": [[1, 2, 3, 4]]}],
        "hoops": [{"frame": 0, "boxes": [[1, 2, 3, 4]]}],
        "shots": [{"frame": 2, "outcome": "made"}],
    }
    put(root / "clip.json", json.dumps(document))


@pytest.mark.parametrize("layout", [*LAYOUTS, instants, clip_labels])
def test_damaged_labels_give_boxes_or_one_line(layout, tmp_path):
    layout(tmp_path, *((SAMPLE, CLASSES) if layout in LAYOUTS else ()))
    random, files, errors = np.random.default_rng(0), label_files(tmp_path), []
    words = b"", b"null", b"[]", b"{}", b"-", b"1e999", b"\xff", b"\0", b'""', b"\n", b" 7", b"*a"
    for _ in range(60):
        file = files[random.integers(len(files))]
        clean = file.read_bytes()
        start = random.integers(len(clean) + 1)
        put(file, clean[:start] + words[random.integers(12)] + clean[start + random.integers(4) :])
        try:
            if layout is clip_labels:
                boxes = [b.box for own in read_clip_labels(file).balls.values() for b in own]
            else:
                boxes = [b for s in read_stills(tmp_path) for own in s.boxes.values() for b in own]
            assert all(-1e9 < x <= r < 1e9 and -1e9 < y <= b < 1e9 for x, y, r, b in boxes)
        except InputError as error:
            errors.append(str(error))
        put(file, clean)
    assert errors
    assert [text for text in errors if "\n" in text or not text.startswith(str(tmp_path))] == []


@given(st.lists(st.integers(1, 30), min_size=2, max_size=12), st.data())
def test_each_venue_is_in_one_fold_and_the_folds_are_even(sizes, data):
    count = data.draw(st.integers(2, len(sizes)))
    samples = [str(venue) for venue, size in enumerate(sizes) for _ in range(size)]
    folds = [Fold(n + 1, count).venues(samples[:: (-1) ** n]) for n in range(count)]
    assert sorted(venue for fold in folds for venue in fold) == sorted(set(samples))
    totals = [sum(sizes[int(venue)] for venue in fold) for fold in folds]
    assert 0 < min(totals) >= max(totals) - max(sizes)


def test_a_run_without_a_fold_does_not_inherit_one(tmp_path):
    note_fold(tmp_path, "hoop", ["hall"])
    note_fold(tmp_path, "hoop", [])
    with pytest.raises(InputError, match="not the --out of `train --fold`"):
        read_fold(tmp_path)
