import sys

from basketball_vision.media.inputs import open_source

DEMO = [sys.executable, "-m", "basketball_vision.ros.demo"]


def test_the_demo_prints_each_shot_and_writes_a_video(graph, video, tmp_path, monkeypatch):
    monkeypatch.delenv("ROS_HOME")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    demo = graph.spawn([*DEMO, "--source", video, "--out", tmp_path])
    assert graph.exit_status(demo) == 0
    shots = [line.split()[4] for line in demo.log().splitlines() if "confidence" in line]
    assert shots == ["missed", "made"]
    assert len(list(open_source(tmp_path / f"{video.stem}-annotated.mp4"))) > 60
    assert f"Report: {tmp_path / video.stem / 'report.html'}" in demo.log()
    assert (tmp_path / video.stem / "highlights/basket-001.mp4").is_file()
    assert not (tmp_path / "home/.ros").exists()


def test_the_demo_fails_with_the_cause_and_leaves_no_video(graph, tmp_path):
    demo = graph.spawn([*DEMO, "--source", "/no/such.mp4", "--out", tmp_path])
    assert graph.exit_status(demo) == 1
    assert "/no/such.mp4: cannot open" in demo.log()
    assert not list(tmp_path.glob("*.mp4"))
