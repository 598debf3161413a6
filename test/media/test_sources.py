import socket
import struct
import wave

import cv2
import numpy as np
import pytest

from basketball_vision.errors import InputError
from basketball_vision.frame import Frame
from basketball_vision.media.inputs import open_source
from basketball_vision.media.locations import without_secrets
from basketball_vision.media.recorder import Recorder
from recordings import ORIGIN, K, write_bag, write_video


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


def test_a_phone_video_is_turned_upright(frames, tmp_path):
    path = write_video(tmp_path / "v.mp4", [Frame(np.rot90(frames[0].image).copy(), 0)])
    data = bytearray(path.read_bytes())
    matrix = data.index(b"tkhd") + 44
    data[matrix : matrix + 20] = struct.pack(">5i", 0, 65536, 0, -65536, 0)
    path.write_bytes(data)
    assert cv2.absdiff(next(iter(open_source(path))).image, frames[0].image).mean() < 4


def test_an_avi_with_reordered_frames_keeps_its_pace(frames, tmp_path):
    source = open_source(write_video(tmp_path / "v.avi", frames[:30]))
    assert [f.time for f in source] == pytest.approx([f.time for f in frames[:30]], abs=0.01)


@pytest.mark.parametrize("name", ["v.mp4", "v.mkv"])
def test_a_cut_off_file_gives_what_it_has_and_says_so(name, frames, tmp_path):
    path = write_video(tmp_path / name, frames, movflags="faststart")
    path.write_bytes(path.read_bytes()[:-6000])
    source = open_source(path)
    assert 0 < len(list(source)) < len(frames)
    assert any("ends after" in reason for reason in source.damage)


def test_what_is_no_video_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("no video here\n" * 500)
    (tmp_path / "empty.mp4").touch()
    with wave.open(str(tmp_path / "sound.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    causes = {
        "notes.txt": "no video stream",
        "sound.wav": "no video stream",
        "empty.mp4": "not a video",
        "absent.mp4": "No such file",
        "": "not a readable rosbag2",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=f"{name}.*{cause}"):
            open_source(tmp_path / name)


def test_a_url_is_never_shown_with_its_secrets():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(InputError, match=f"^http://{address}: cannot open") as refusal:
            open_source(f"http://me:hunter2@{address}/live?key=hunter2")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("mcap", [False, True])
@pytest.mark.parametrize("topic", ["/camera/image", "/camera/image/compressed"])
def test_bags_give_their_images_and_skip_broken_ones(mcap, topic, frames, tmp_path):
    source = open_source(write_bag(tmp_path / "b.1", {topic: frames[:4]}, mcap, broken={2}))
    for read, written in zip(source, (frames[0], frames[1], frames[3]), strict=True):
        assert np.array_equal(read.image, written.image)
        assert read.time == pytest.approx(written.time)
    assert (source.origin, source.frame_id, list(source.camera_info.k)) == (ORIGIN, "lens", K)
    assert sum(source.damage.values()) == 1


def test_a_bag_whose_recorder_was_killed_is_read(frames, tmp_path):
    bag = write_bag(tmp_path / "b", {"/image": frames[:3]})
    (bag / "metadata.yaml").unlink()
    assert len(list(open_source(bag))) == 3


@pytest.mark.parametrize("url", ["x://me:se/cret@h/a", "x://h/a?key=b@secret", "x://me:se@cret@[h"])
def test_awkward_urls_hide_their_secrets_too(url):
    assert without_secrets(url) in ("x://...", "x://[h")


def test_a_bag_without_stamps_is_timed_by_arrival(frames, tmp_path):
    source = open_source(write_bag(tmp_path / "b", {"/image": frames[:3]}, stamped=False))
    assert [frame.time for frame in source] == pytest.approx([0, 1 / 30, 2 / 30])


def test_a_bag_with_no_camera_or_several_lists_its_topics(frames, tmp_path):
    with pytest.raises(InputError, match=r"no image topic.*/camera/camera_info"):
        open_source(write_bag(tmp_path / "none", {}))
    topics = {"/a": frames[:1], "/a/compressed": frames[:1], "/b": frames[:2]}
    several = write_bag(tmp_path / "several", topics)
    with pytest.raises(InputError, match=r"image topics: /a, /b$"):
        open_source(several)
    assert len(list(open_source(several, "b"))) == 2


def test_a_recording_keeps_times_through_odd_and_changing_sizes(frames, tmp_path):
    recorder = Recorder(tmp_path / "r.mp4")
    for time, height in ((0, 201), (0.1, 201), (0.5, 300)):
        recorder.write(Frame(frames[0].image[:height], time))
    recorder.close()
    assert [frame.time for frame in open_source(tmp_path / "r.mp4")] == pytest.approx([0, 0.1, 0.5])
    with pytest.raises(InputError, match="exists"):
        Recorder(tmp_path / "r.mp4")
