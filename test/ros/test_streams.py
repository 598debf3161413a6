"""A stream's URL: its password stays secret, and a camera that drops out is waited for."""

import socket
import struct
import sys
import threading
import time
from contextlib import suppress

import cv2
import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.msg import Log, ParameterEvent
from rcl_interfaces.srv import GetParameters
from sensor_msgs.msg import Image

from basketball_vision.media.images import stamp_of
from basketball_vision.restarts import REFUSED, RESTARTED
from graph import EXECUTABLES
from recordings import write_video

SECRET = "hunter2"


@pytest.fixture
def server():
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        server.settimeout(45)
        yield server


def url_of(server):
    return f"http://me:{SECRET}@127.0.0.1:{server.getsockname()[1]}/live?key={SECRET}"


def test_a_stream_that_breaks_is_taken_up_again_and_its_password_never_shows(
    graph, server, frames, tmp_path
):
    data = write_video(tmp_path / "a.ts", frames[:45]).read_bytes()

    def serve():
        for reset in (True, None, False):
            with server.accept()[0] as client:
                client.recv(4096)
                if reset is not None:
                    client.sendall(b"HTTP/1.0 200 OK\r\n\r\n" + data)
                if reset:
                    client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                    time.sleep(5)  # The decoder keeps its last frames until the connection ends.

    server.listen()
    threading.Thread(target=serve, daemon=True).start()
    kinds = {"/parameter_events": ParameterEvent, "/rosout": Log, "/diagnostics": DiagnosticArray}
    heard = [graph.listen(kind, topic) for topic, kind in kinds.items()]
    images, url, lags = graph.listen(Image, "image"), url_of(server), []
    graph.probe.create_subscription(
        Image, "image", lambda image: lags.append(time.time() - stamp_of(image) / 1e9), 1
    )
    shared = {"video.source": url, "autostart": False}
    nodes = [graph.start(name, shared) for name in ("video_node", "overlay_node")]
    assert graph.set_parameter("video_node", "video.source", url).successful
    for name in ("overlay.record", "input.queue"):
        heard.append(graph.set_parameter("overlay_node", name, url))
        assert not heard[-1].successful
    reply = graph.call(GetParameters, "video_node/get_parameters", names=["video.source"])
    assert reply.values[0].string_value == f"http://127.0.0.1:{server.getsockname()[1]}"
    assert all(graph.change_state("video_node", step) for step in ("configure", "activate"))
    assert graph.exit_status(nodes[0]) == 0
    assert nodes[0].log().count("trying to connect again") == 1
    stamps = list(map(stamp_of, images))
    assert stamps == sorted(stamps)
    assert len(stamps) > 45
    assert abs(lags[-1]) < 1.5
    assert all(heard)
    assert SECRET not in repr(heard) + "".join(path.read_text() for path in tmp_path.rglob("*.log"))


def test_an_mjpeg_camera_that_starts_late_and_hangs_up_keeps_its_own_rate(graph, server, frames):
    jpeg = cv2.imencode(".jpg", frames[0].image)[1].tobytes()
    head = b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=next\r\n\r\n"
    part = b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)

    def serve():
        for _ in range(2):
            with server.accept()[0] as client, suppress(ConnectionError):
                client.recv(4096)
                client.sendall(head)
                for _ in range(20):
                    client.sendall(part + jpeg + b"\r\n")
                    time.sleep(0.1)

    images, reports = graph.listen(Image, "image"), graph.reports("video_node")
    node = graph.start("video_node", {"video.source": url_of(server)})
    graph.until(lambda: any(r["warns"] and "Connection refused" in r["text"] for r in reports))
    server.listen()
    threading.Thread(target=serve, daemon=True).start()
    graph.until(lambda: len(images) > 30 or node.poll() is not None)
    assert len(images) > 30
    # MJPEG has no times of its own, and FFmpeg's would be 0.04 s apart.
    assert np.median(np.diff(list(map(stamp_of, images)))) == pytest.approx(1e8, rel=0.3)
    assert SECRET not in node.log() + repr(reports)


def test_a_silent_camera_holds_up_neither_diagnostics_nor_the_exit(graph, server):
    server.listen()
    reports = graph.reports("video_node")
    node = graph.start("video_node", {"video.source": url_of(server)})
    with server.accept()[0]:
        graph.until(lambda: len(reports) >= 2, seconds=8)
        node.terminate()
        assert graph.exit_status(node) == 0
    assert "no answer" not in node.log()


def test_a_missing_file_is_not_waited_for(graph, tmp_path):
    node = graph.start("video_node", {"video.source": (tmp_path / "absent.mp4").as_uri()})
    assert graph.exit_status(node) == REFUSED
    assert "No such file" in node.log()


@pytest.mark.parametrize(
    ("status", "why"), [("403 Forbidden", "403"), ("200 OK", "is not played again")]
)
def test_a_refusal_is_not_waited_out_nor_a_recording_repeated_after_a_crash(
    status, why, graph, server, frames, tmp_path, monkeypatch
):
    data = write_video(tmp_path / "a.mkv", frames[:5]).read_bytes()

    def serve():
        with server.accept()[0] as client:
            client.recv(4096)
            client.sendall(f"HTTP/1.0 {status}\r\n\r\n".encode() + data)

    server.listen()
    threading.Thread(target=serve, daemon=True).start()
    monkeypatch.setenv(*next(iter(RESTARTED.items())))
    images = graph.listen(Image, "image")
    node = graph.start("video_node", {"video.source": url_of(server)})
    assert graph.exit_status(node) == REFUSED
    assert why in node.log()
    assert not images


@pytest.mark.parametrize(
    "arguments",
    [
        "video_node --ros-args -p video.lossless:=true -p video.source:={}",
        "video_node --ros-args -p video.sorce:={}",
        "video_node --ros-args -p video.source={}",
        "video_node --ros-args video.source:={}",
        "camera_process --ros-args -r image:={}",
    ],
)
def test_a_password_stays_out_of_the_errors_at_start(arguments, graph, server):
    name, *arguments = arguments.format(url_of(server)).split()
    node = graph.spawn([sys.executable, EXECUTABLES / name, *arguments])
    assert graph.exit_status(node) == 1
    assert "ERROR" in node.log()
    assert SECRET not in node.log()
