"""No secret of a URL is shown or stored, and nothing but a given URL is contacted."""

import os
import re
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from basketball_vision.cli.main import main
from basketball_vision.media import video as video_module
from recordings import PROGRAM, analyze, results_in, write_video

SECRET = "hunter2"


@pytest.fixture
def camera(frames, tmp_path, monkeypatch):
    """A server on loopback that has a video at /live, and notes what it is asked."""
    data = write_video(tmp_path / "served.mkv", frames[:10]).read_bytes()
    monkeypatch.setenv("no_proxy", "*")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(401 if "denied" in self.path else 200)
            self.send_header("Content-Length", len(data))
            self.end_headers()
            self.wfile.write(data[:-400] if "dropped" in self.path else data)

        def log_message(self, *_):
            """Say nothing, so that all output is the product's."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.host = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_no_output_holds_a_streams_secrets(camera, tmp_path, capfd):
    paths = "live?key=", "dropped?key=", "denied?key=", "live?key=a.mcap&"
    urls = [f"http://me:{SECRET}@{camera.host}/{path}{SECRET}.mcap" for path in paths]
    assert analyze(tmp_path / "out", *urls, "--report", "--bag") == 1
    summary = results_in(tmp_path / "out/stream")[1]
    assert (summary["source"], summary["frames"]) == (f"http://{camera.host}", 10)
    assert results_in(tmp_path / "out/stream-2")[1]["damage"]
    shown = "".join(capfd.readouterr())
    assert f"error: http://{camera.host}: cannot open: " in shown
    assert SECRET not in shown
    for path in (tmp_path / "out").rglob("*"):
        assert SECRET not in path.name
        assert path.is_dir() or SECRET.encode() not in path.read_bytes()


@pytest.mark.parametrize(
    "command",
    [
        "URL",
        "analyze a.mp4 --out out URL",
        "analyze a.mp4 --out out --config=URL",
        "analyze a.mp4 --out out --config broken.yaml",
        "analyze a.mp4 --out out --config list.yaml",
        f"analyze me:{SECRET}@HOST/live --out out",
        f"analyze http:/me:{SECRET}@HOST/live --out out",
        "evaluate URL",
        "label URL --out out",
    ],
)
def test_no_mistake_shows_them(command, camera, tmp_path, monkeypatch, capfd):
    url = f"http://me:{SECRET}@{camera.host}/denied?key={SECRET}"
    monkeypatch.chdir(tmp_path)
    for name, value in (("broken", f"{url}: x"), ("list", f"['{url}']")):
        text = f"/**:\n  ros__parameters:\n    video.source: {value}"
        (tmp_path / f"{name}.yaml").write_text(text)
    try:
        status = main(command.replace("URL", url).replace("HOST", camera.host).split())
    except SystemExit as refusal:
        status = refusal.code
    shown = "".join(capfd.readouterr())
    assert status
    assert "error: " in shown
    assert SECRET not in shown


@pytest.mark.parametrize("scheme", ["http", "rtsp"])
def test_a_camera_that_never_answers_is_given_up(scheme, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(video_module, "_NETWORK_TIMEOUT", 0.2)
    monkeypatch.setenv("no_proxy", "*")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        host = f"127.0.0.1:{silent.getsockname()[1]}"
        assert analyze(tmp_path, f"{scheme}://me:{SECRET}@{host}/live") == 1
    assert re.search(f"error: {scheme}://{host}: .* answer", capsys.readouterr().err)


def test_a_local_file_cannot_send_us_to_the_network(camera, tmp_path, capsys):
    url = f"http://{camera.host}/live.mp4"
    files = {
        "a.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n",
        "b.m3u8": f"#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\n{url}.m3u8\n",
        "c.mp4": f"ffconcat version 1.0\nfile '{url}'\n",
        "d.sdp": f"v=0\nc=IN IP4 127.0.0.1\nm=video {camera.server_port} RTP/AVP 26\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert analyze(tmp_path / "out", *(tmp_path / name for name in files)) == 1
    assert capsys.readouterr().err.count("error: ") == len(files)
    assert not camera.asked


def test_onnx_runtime_is_told_not_to_report_home_before_it_loads(tmp_path):
    # Loading stops here, so that a failure of this test sends nothing either.
    watch = (
        "import os, sys; sys.addaudithook(lambda event, about: event == 'import' and about[0] =="
        " 'onnxruntime' and os._exit(40 + (os.environ.get('ORT_DISABLE_TELEMETRY') == '1'))); "
    )
    command = [*PROGRAM[:-1], watch + PROGRAM[-1], "analyze", "absent.mp4", "--out", tmp_path]
    environment = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.run(command, env=environment, timeout=120).returncode == 41
