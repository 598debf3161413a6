import json
import zipfile

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the train extra")

import exports
from exports import Picture, put

from basketball_vision.datasets.clips import read_clip_labels
from basketball_vision.datasets.folds import Fold
from basketball_vision.datasets.formats import read_stills
from basketball_vision.errors import InputError
from basketball_vision.labelling.cvat import write_for_cvat
from basketball_vision.media.video import Video
from basketball_vision.training.corpus import Corpus
from recordings import write_video


def widths(scenes):
    return sorted(int(scene.objects[0, 2]) for scene in scenes)


def pictures(splits):
    """Each has a ball as wide as its number, from 10."""
    return [Picture(str(n), [("ball", (0, 0, n, 9))], s) for n, s in enumerate(splits, start=10)]


def test_an_export_keeps_its_splits(tmp_path):
    exports.cvat_voc(tmp_path, pictures(["train", "valid", "test", "train"]), [])
    training, validation = Corpus([tmp_path]).scenes("ball", 1e9, shuffle=0)
    assert (widths(training), widths(validation)) == ([10, 13], [11])


def test_a_test_split_is_not_trained_on_even_when_named(tmp_path):
    exports.roboflow_coco(tmp_path, pictures(["train", "test"]), ["ball"])
    with pytest.raises(InputError, match="kept for validation or testing"):
        Corpus([tmp_path / "test/_annotations.coco.json"]).scenes("ball", 1e9)


def test_a_seeded_tenth_is_set_apart_with_its_altered_copies(tmp_path):
    originals = pictures(["train"] * 20)
    copies = [Picture(f"{p.name}_jpg.rf.{tag}", p.boxes) for p in originals for tag in "ab"]
    exports.roboflow_yolo(tmp_path, copies, ["ball"])
    corpus = Corpus([tmp_path])
    first, again, other = (list(map(widths, corpus.scenes("ball", 1e9, n))) for n in (1, 1, 2))
    assert first == again != other
    assert list(map(len, first)) == [36, 4]
    assert set(first[0]).isdisjoint(first[1])
    assert corpus.scenes("ball", 1e9)[1] == []


def test_a_fold_of_arenas_is_neither_trained_nor_validated_on(tmp_path):
    pair = np.zeros((48, 64, 3), np.uint8), np.ones((48, 64, 3), np.uint8)
    exports.deepsport(tmp_path, [(arena, pair, (30, 20, 12)) for arena in "ABCD" * 5])
    corpus = Corpus([tmp_path], fold=Fold(2, 2))
    training, validation = corpus.scenes("ball", 1e9, shuffle=0)
    assert (corpus.tested, len(training), len(validation)) == (["B", "D"], 9, 1)
    assert {scene.group[0] for scene in training + validation} == {"A", "C"}
    assert [(s.image.max(), s.neighbours[0][0].max()) for s in training] == [(0, 1)] * 9


@pytest.fixture(scope="module")
def labelled(frames, scene, tmp_path_factory):
    """A clip, and model labels that are on a lamp from frame 7 to 9."""
    folder = tmp_path_factory.mktemp("labelled")
    clip = write_video(folder / "hall é.v2-1.mp4", frames[:16])
    places = [(600, 30) if 7 <= n <= 9 else scene.ball(n) for n in range(16)]
    balls = [[{"x": x, "y": y, "diameter": 16, "state": "live"}] for x, y in places]
    document = {
        "balls": [{"frame": n, "balls": own} for n, own in enumerate(balls)],
        "hoops": [{"frame": n, "boxes": [scene.hoop]} for n in range(0, 16, 4)],
    }
    put(folder / f"labels/{clip.stem}.json", json.dumps(document))
    return clip, folder / "labels"


@pytest.mark.parametrize("layout", [exports.cvat_coco, exports.cvat_voc, exports.cvat_yolo])
def test_corrected_frames_keep_their_motion_and_unseat_wrong_labels(
    layout, labelled, scene, tmp_path
):
    clip, folder = labelled
    labels = read_clip_labels(folder / f"{clip.stem}.json")
    assert write_for_cvat(Video(clip), labels, clip.stem, tmp_path / "a.zip") == 4
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(tmp_path / "imported")
    imported = read_stills(tmp_path / "imported")
    assert [still.boxes["ball"] for still in imported] == [
        [pytest.approx(labels.balls[n][0].box)] for n in (0, 4, 8, 12)
    ]
    x, y = scene.ball(8)
    imported[2].boxes["ball"] = [(x - 8, y - 8, x + 8, y + 8)]
    corrected = [
        Picture(s.path.stem, [(name, own[0]) for name, own in s.boxes.items()], image=s.image())
        for s in imported
    ]
    layout(tmp_path / "export", corrected, ["hoop", "ball"])
    for picture in (tmp_path / "export").rglob("*.jpg") if layout is not exports.cvat_yolo else ():
        picture.unlink()
    scenes, _ = Corpus([clip, tmp_path / "export"], folder).scenes("ball", 1e9)
    kept = 0, 1, 2, 3, 4, 8, 12, 13, 14, 15
    np.testing.assert_allclose([s.objects[0, :2] for s in scenes], list(map(scene.ball, kept)))
    assert all(each.neighbours for each in scenes)


def test_labels_of_a_longer_video_are_refused(labelled, tmp_path):
    clip, _ = labelled
    exports.cvat_voc(tmp_path, [Picture(f"{clip.stem}_frame_000090", [("rim", (1, 1, 9, 9))])], [])
    with pytest.raises(InputError, match="frame 90 is labelled, but the video ends before"):
        Corpus([clip, tmp_path]).scenes("hoop", 1e9)
