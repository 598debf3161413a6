import cv2
import numpy as np
import pytest

from basketball_vision.errors import InputError
from basketball_vision.frame import Frame
from basketball_vision.media.inputs import open_source
from basketball_vision.media.locations import without_secrets
from basketball_vision.media.recorder import Recorder
from recordings import ORIGIN, K, set_display_matrix, write_bag, write_video


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "mov"])
def test_times_come_from_the_timestamps(suffix, frames, tmp_path):
    uneven = [frames[n] for n in (0, 1, 2, 6, 7, 15)]
    source = open_source(write_video(tmp_path / f"a: b.{suffix}", uneven))
    assert [f.time for f in source] == pytest.approx([f.time for f in uneven], abs=2e-3)
    assert not source.damage


def test_tags_that_are_not_utf8_do_no_harm(frames, tmp_path):
    path = write_video(tmp_path / "v.mp4", frames[:2])
    before, _, after = path.read_bytes().partition(b"VideoHandler")
    path.write_bytes(before + b"Vid\xe9oHandler" + after)
    assert len(list(open_source(path))) == 2


def test_an_avi_with_reordered_frames_keeps_its_pace(frames, tmp_path):
    source = open_source(write_video(tmp_path / "v.avi", frames[:30]))
    assert [f.time for f in source] == pytest.approx([f.time for f in frames[:30]], abs=0.01)


@pytest.mark.parametrize(
    ("matrix", "stored"),
    [
        ((0, 1, -1, 0), np.rot90),
        ((0, -1, 1, 0), lambda image: np.rot90(image, -1)),
        ((-1, 0, 0, -1), lambda image: image[::-1, ::-1]),
        ((-1, 0, 0, 1), np.fliplr),
        ((1, 0, 0, -1), np.flipud),
        ((0, 1, 1, 0), lambda image: image.swapaxes(0, 1)),
        ((0, -1, -1, 0), lambda image: image.swapaxes(0, 1)[::-1, ::-1]),
    ],
)
def test_a_video_is_turned_and_mirrored_as_a_player_shows_it(matrix, stored, frames, tmp_path):
    image = frames[0].image[::4, ::4]
    path = write_video(tmp_path / "v.mp4", [Frame(stored(image).copy(), t) for t in (0, 0.1)])
    first, second = open_source(set_display_matrix(path, *matrix))
    assert max(cv2.absdiff(frame.image, image).mean() for frame in (first, second)) < 4


@pytest.mark.parametrize("mcap", [False, True])
@pytest.mark.parametrize("topic", ["/camera/image", "/camera/image/compressed"])
def test_bags_give_their_images_and_skip_broken_ones(mcap, topic, frames, tmp_path):
    source = open_source(write_bag(tmp_path / "b.1", {topic: frames[:4]}, mcap, broken={2}))
    for read, written in zip(source, (frames[0], frames[1], frames[3]), strict=True):
        assert np.array_equal(read.image, written.image)
        assert read.time == pytest.approx(written.time)
    assert (source.origin, source.frame_id, list(source.camera_info.k)) == (ORIGIN, "lens", K)
    assert sum(source.damage.values()) == 1


@pytest.mark.parametrize("url", ["x://me:se/cret@h/a", "x://h/a?key=b@secret", "x://me:se@cret@[h"])
def test_awkward_urls_hide_their_secrets_too(url):
    assert without_secrets(url) in ("x://...", "x://[h")


def test_a_bag_without_stamps_is_timed_by_arrival(frames, tmp_path):
    source = open_source(write_bag(tmp_path / "b", {"/image": frames[:3]}, stamped=False))
    assert [frame.time for frame in source] == pytest.approx([0, 1 / 30, 2 / 30])


def test_a_recording_keeps_times_through_odd_and_changing_sizes(frames, tmp_path):
    recorder = Recorder(tmp_path / "r.mp4")
    for time, height in ((0, 201), (0.1, 201), (0.5, 300)):
        recorder.write(Frame(frames[0].image[:height], time))
    recorder.close()
    assert [frame.time for frame in open_source(tmp_path / "r.mp4")] == pytest.approx([0, 0.1, 0.5])
    with pytest.raises(InputError, match="exists"):
        Recorder(tmp_path / "r.mp4")
