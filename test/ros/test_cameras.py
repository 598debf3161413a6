"""Whatever a camera sends, with default settings."""

import re
import time
from itertools import islice

import cv2
import numpy as np
import pytest
from rclpy.qos import ReliabilityPolicy, qos_profile_sensor_data
from rclpy.subscription import Subscription
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from basketball_vision.msg import BallCandidates, Shot
from basketball_vision.ros import conversion, transport
from basketball_vision.simulation.scene import SWISH, RenderedScene
from graph import Camera, header_at, message_of

BOTH = [Shot.MISSED, Shot.MADE]


def layouts(bgr):
    """Yield each encoding's name, and its rows of samples."""
    height, width = bgr.shape[:2]
    planes = {"bgr": bgr, "rgb": bgr[..., ::-1], "mono": cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)}
    planes |= {f"{name}a": np.dstack([planes[name], planes["mono"]]) for name in ("bgr", "rgb")}
    for pattern in ("rggb", "bggr", "gbrg", "grbg"):
        planes[f"bayer_{pattern}"] = mosaic = np.empty((height, width), np.uint8)
        for (y, x), colour in zip(np.ndindex(2, 2), pattern, strict=True):
            mosaic[y::2, x::2] = bgr[y::2, x::2, "bgr".index(colour)]
    for name, samples in planes.items():
        yield f"{name}8", samples
        yield f"{name}16", (samples.astype("<u2") * 256 + 128).astype("<u2")
        yield f"{name}16", (samples.astype("<u2") * 256 + 128).astype(">u2")
    i420 = cv2.cvtColor(bgr, cv2.COLOR_BGR2YUV_I420)
    luma, (u, v) = i420[:height], i420[height:].reshape(2, height // 2, width // 2)
    uv, vu = (np.dstack(pair).reshape(-1, width) for pair in ((u, v), (v, u)))
    yield from (("nv12", np.vstack([luma, uv])), ("nv21", np.vstack([luma, vu])))
    chroma = uv.repeat(2, axis=0)
    yield from ((name, np.dstack([chroma, luma])) for name in ("yuv422", "uyvy"))
    yield from ((name, np.dstack([luma, chroma])) for name in ("yuv422_yuy2", "yuyv"))


def compressed(frame, kind="jpeg", header=None):
    message = CompressedImage(header=header or header_at(frame.time), format=kind)
    message.data.frombytes(cv2.imencode(f".{kind}", frame.image)[1].tobytes())
    return message


def best(found):
    return found.candidates[0].x, found.candidates[0].y


def test_every_encoding_and_row_layout_gives_the_same_ball(graph, frames, scene):
    graph.start("ball_node")
    found, camera = graph.listen(BallCandidates, "ball/candidates"), Camera(graph)
    scores = {}
    for turn, pair in enumerate(zip(*(layouts(f.image) for f in frames[9:11]), strict=True)):
        for step, (encoding, samples) in enumerate(pair):
            rows = np.ascontiguousarray(samples).reshape(len(samples), -1).view(np.uint8)
            rows = np.pad(rows, ((0, 0), (0, 6 * (turn % 2))), constant_values=255)
            image = Image(header=header_at(3 * turn + step / 30), height=360, width=640)
            image.encoding, image.step = encoding, rows.shape[1]
            image.is_bigendian = int(samples.dtype.byteorder == ">")
            image.data.frombytes(rows.tobytes())
            camera.send(image)
        graph.until(lambda image=image: found and found[-1].header == image.header)
        assert best(found[-1]) == pytest.approx(scene.ball(10), abs=3), encoding
        scores[encoding] = found[-1].candidates[0].score
    for encoding in (name for name in scores if "mono" not in name):
        assert scores[encoding] == pytest.approx(scores["bgr8"], abs=0.15), encoding


def test_results_are_in_each_frames_own_pixels_and_small_balls_are_found(graph):
    graph.start("ball_node")
    found, camera = graph.listen(BallCandidates, "ball/candidates"), Camera(graph)
    scene = RenderedScene((SWISH,))
    frames, clock = list(islice(scene, 8, 24)), 0.0
    camera.send(*map(message_of, frames))
    graph.until(lambda: len(found) == len(frames))
    own = found[-1].candidates[0].diameter
    for width, height, diameter in [
        *(
            (640, 360, own / 2),
            (1920, 1080, 12),
            (3840, 2160, 20),
            (721, 1283, 14),
            (1281, 721, own),
        )
    ]:
        scale, clock = diameter / own, clock + len(frames) / 30
        shift = np.array([width, height]) / 2 - scale * scene.ball(16)
        matrix = np.array([[scale, 0, shift[0]], [0, scale, shift[1]]])
        for frame in frames:
            pixels = cv2.warpAffine(frame.image, matrix, (width, height), borderValue=(120,) * 3)
            image = conversion.image_message(header_at(clock + frame.time), pixels)
            camera.send(image)
        graph.until(lambda image=image: found[-1].header == image.header)
        assert (found[-1].image_width, found[-1].image_height) == (width, height)
        assert best(found[-1]) == pytest.approx(scale * scene.ball(23) + shift, abs=diameter / 2)


def test_each_unusable_image_is_counted_and_named_and_the_next_one_works(graph, frames):
    node = graph.start("ball_node", remapping="image:=lens")
    found, reports = graph.listen(BallCandidates, "ball/candidates"), graph.reports("ball_node")
    short, torn = message_of(frames[9]), compressed(frames[9])
    short.height += 1
    del torn.data[2000:]
    camera = Camera(graph, topic="lens")
    for image, cause in [
        (short, "too short"),
        (Image(encoding="bgr8"), "size 0x0"),
        (Image(encoding="h264"), "encoding 'h264'"),
        (torn, "corrupt"),
    ]:
        if image is torn:
            camera.close()
            camera = Camera(graph, CompressedImage, "lens/compressed")
        camera.send(image)
        graph.until(lambda cause=cause: any(r["warns"] and cause in r["text"] for r in reports))
    began, logged = time.monotonic(), node.log().count("skipped an image")
    camera.send(*[torn] * 20, compressed(frames[10], "png"))
    graph.until(lambda: found and reports[-1]["rejected"] == 24)
    assert len(found) == 1
    assert found[0].candidates
    assert "too short" in node.log()
    assert node.log().count("skipped an image") - logged <= 1 + (time.monotonic() - began) / 2


def test_silence_is_named_once_and_then_each_kind_of_publisher_is_followed(graph, frames):
    graph.probe.create_publisher(Image, "elsewhere", 1)
    reports, node = graph.reports("ball_node"), graph.start("ball_node", remapping="image:=lens")
    found, lens = graph.listen(BallCandidates, "ball/candidates"), f"{graph.namespace}/lens"
    graph.until(lambda: sum(each["warns"] for each in reports) == 2)
    assert re.match(f"no images on {lens}; .*{graph.namespace}/elsewhere", reports[-1]["text"])
    assert node.log().count("WARN") == node.log().count(f"no images on {lens};") == 1
    loaded, *_, warned = map(float, re.findall(r"\[(\d+\.\d+)\]", node.log()))
    # Four reports come in the four seconds, however long a busy machine takes over them.
    assert warned - loaded < 5 or sum(not each["warns"] for each in reports) <= 4
    for count, (kind, topic, qos) in enumerate(
        [
            (Image, "lens", qos_profile_sensor_data),
            (Image, "lens", 5),
            (CompressedImage, "lens/compressed", qos_profile_sensor_data),
            (Image, "lens", 5),
        ],
        start=1,
    ):
        camera = Camera(graph, kind, topic, qos)
        wanted = [ReliabilityPolicy.RELIABLE if qos == 5 else ReliabilityPolicy.BEST_EFFORT]

        def reliabilities(topic=camera.publisher.topic_name):
            readers = graph.probe.get_subscriptions_info_by_topic(topic)
            return [each.qos_profile.reliability for each in readers]

        graph.until(lambda wanted=wanted: reliabilities() == wanted)
        graph.pause(0.3)
        camera.send((message_of if kind is Image else compressed)(frames[10 + count]))
        graph.until(lambda count=count: len(found) == count)
        camera.close()
    assert all(each.candidates for each in found)
    assert "QoS" not in node.log()


def test_the_compressed_topic_is_used_when_it_is_named_or_the_raw_one_stays_silent(graph, frames):
    graph.probe.create_publisher(Image, "image", 1)
    graph.start("ball_node", remapping="image:=image/compressed")
    graph.start("player_node")
    camera = Camera(graph, CompressedImage, "image/compressed", nodes=["ball_node", "player_node"])

    def both_receive():
        camera.publisher.publish(compressed(frames[10]))
        graph.pause(0.2)
        return all(each.received for each in camera.progress.values())

    graph.until(both_receive)
    assert not any(each.rejected for each in camera.progress.values())


def test_a_camera_that_comes_late_or_pauses_is_not_traded_for_its_compressed_topic(graph, frames):
    reports, _ = graph.reports("ball_node"), graph.start("ball_node")
    graph.until(lambda: any(each["warns"] for each in reports))
    other = graph.probe.create_publisher(CompressedImage, "image/compressed", 5)
    graph.until(other.get_subscription_count)  # It may well be discovered first.
    graph.pause(0.3)
    other.publish(compressed(frames[10]))
    graph.until(lambda: reports[-1]["frames"])
    camera = Camera(graph)
    camera.send(message_of(frames[11]))
    graph.until(lambda: reports[-1]["frames"] == 2 and "no images" in reports[-1]["text"])
    graph.pause(1)
    assert (camera.publisher.get_subscription_count(), other.get_subscription_count()) == (1, 0)


def test_lost_best_effort_images_are_counted_with_the_line_to_add(graph, frames):
    graph.start("ball_node")
    reports = graph.reports("ball_node")
    camera = Camera(graph, qos=qos_profile_sensor_data)
    large = cv2.resize(frames[0].image, (1920, 1080))
    sent = []

    def send():
        sent.append(header_at(len(sent) / 30))
        camera.publisher.publish(conversion.image_message(sent[-1], large))

    def gets_through():
        send()
        graph.pause(0.3)
        return camera.progress["ball_node"].header in sent[20:]

    camera.send(*(message_of(frame, -8 / 30) for frame in frames[:8]))
    for _ in range(20):
        send()
    graph.until(gets_through)
    graph.until(lambda: reports and reports[-1]["frames"] + reports[-1]["dropped"] == len(sent) + 8)
    line = f"{transport.variable()}={transport.profile()}"
    assert any(each["warns"] and line in each["text"] for each in reports)


def test_an_overloaded_node_takes_the_newest_images_says_so_and_still_counts(graph, frames):
    graph.start("scoring_node")
    reports = graph.reports("scoring_node")
    shots, camera = graph.listen(Shot, "shots"), Camera(graph, qos=50)
    images = list(map(message_of, frames))
    camera.send(*images[:5])

    def burst(images):
        """Return how many the node handled before it had caught up."""
        before = camera.progress["scoring_node"].received
        for image in images:
            camera.publisher.publish(image)
        graph.until(lambda: camera.progress["scoring_node"].header == images[-1].header)
        return camera.progress["scoring_node"].received - before

    handled = 5 + sum(burst(images[n : n + 5]) for n in range(5, len(images), 5))
    graph.until(lambda: len(shots) == 2)
    assert [shot.outcome for shot in shots] == BOTH
    graph.until(lambda: reports and reports[-1]["dropped"] == len(images) - handled > 0)
    # Each of these is a new scene, and so costs a search of the whole frame.
    flood = [message_of(frames[n % 9], 10 + 2 * n) for n in range(200)]
    for image in flood:
        camera.publisher.publish(image)
        graph.pause(0.001)
    graph.pause(0.02)
    when_sent = camera.progress["scoring_node"].received
    graph.until(lambda: camera.progress["scoring_node"].header == flood[-1].header)
    assert camera.progress["scoring_node"].received - when_sent < 20
    if hasattr(Subscription, "CallbackType"):  # Humble goes by the stamps, and these jump.
        graph.until(lambda: reports[-1]["frames"] + reports[-1]["dropped"] == len(images) + 200)
    complaints = [each for each in reports if "faster than they are processed" in each["text"]]
    assert complaints[-1]["warns"]
    assert complaints[-1]["latency_max_ms"] >= complaints[-1]["processing_ms"] > 0


@pytest.mark.parametrize("stamp", [0, 77])
def test_stamps_that_stand_still_are_replaced_by_arrival_times(stamp, graph, frames, scene):
    graph.start("scoring_node", {"input.queue": 100})  # A busy machine must not lose the ball.
    shots, camera = graph.listen(Shot, "shots"), Camera(graph, qos=100)
    header = Header(stamp=conversion.time_message(stamp * 10**9))
    images = [conversion.image_message(header, frame.image) for frame in frames]
    camera.send(images[0])
    began = time.monotonic()
    for frame, image in zip(frames, images, strict=True):
        time.sleep(max(began + frame.time - time.monotonic(), 0))
        camera.publisher.publish(image)
    graph.until(lambda: len(shots) == 2)
    assert [shot.outcome for shot in shots] == BOTH
