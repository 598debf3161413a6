"""A long, rough stream through the nodes. docs/topics.md says how to run the full length."""

import math
import os
import random
import re
import time
from pathlib import Path

import numpy as np
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image

from basketball_vision.msg import Shot
from basketball_vision.node_settings import InputSettings
from basketball_vision.ros import conversion
from graph import Camera, header_at, message_of

FRAMES = int(os.environ.get("BASKETBALL_SOAK_FRAMES", 1000))
ROUNDS = max(FRAMES // 4000, 4)
PROCESSES = os.environ.get("BASKETBALL_SOAK_NODES", "camera_process").split()
WATCHING = set(PROCESSES) - {"director_node"}
NODES = WATCHING - {"camera_process"} | {"ball_node", "scoring_node"}
JUMPS = -40.0, 3600.0, 0.5, -3000.0
"""Seconds by which the stamps jump before each round."""


def megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"RssAnon:\s*(\d+)", status)[1]) / 1024


def corrupt(image, chance):
    broken = Image(header=image.header, height=image.height, width=image.width, step=image.step)
    broken.encoding, broken.data = chance.choice([("bgr8", image.data[:99]), ("h264", b"")])
    return broken


class Load:
    """Sends images as fast as the nodes take them, so that none is dropped on a busy machine."""

    def __init__(self, graph):
        self._graph, self._chance, self._clock = graph, random.Random(7), 1e6
        self.sent = self.corrupt = 0
        self.longest_wait = 0.0

    def round(self, number, images):
        """Send the images from a new publisher, each with its seconds since the one before."""
        qos = qos_profile_sensor_data if number % 4 == 1 else 5
        camera = Camera(self._graph, qos=qos, nodes=NODES)
        self._graph.until(lambda: camera.publisher.get_subscription_count() == len(WATCHING))
        self._graph.pause(0.3)
        self._clock += JUMPS[number % len(JUMPS)]
        for image, interval in images:
            self._clock += interval
            image.header = header_at(self._clock)
            if self._chance.random() < 0.02:
                self._send(camera, corrupt(image, self._chance))
                self.corrupt += 1
            self._send(camera, image)
        self._wait(camera, 0)
        assert {camera.progress[name].rejected for name in NODES} == {self.corrupt}
        camera.close()

    def _send(self, camera, image):
        self._wait(camera, InputSettings().queue - 1)
        camera.publisher.publish(image)
        self.sent += 1

    def _wait(self, camera, behind):
        began = time.monotonic()
        self._graph.until(
            lambda: all(self.sent - camera.progress[name].received <= behind for name in NODES)
        )
        self.longest_wait = max(self.longest_wait, time.monotonic() - began)


def test_memory_stays_flat_nothing_stalls_and_every_basket_is_counted(graph, frames):
    processes = [graph.start(name) for name in PROCESSES]
    shots, load, memory = graph.listen(Shot, "shots"), Load(graph), []
    play = [(message_of(frame), 1 / 30) for frame in frames]
    # Tiny and fast, so that the time goes into the nodes' own work and not into the networks.
    still = conversion.image_message(header_at(0), frames[0].image[:36, :64]), 1 / 240
    stills = math.ceil(FRAMES / ROUNDS) - len(play)
    for number in range(ROUNDS):
        load.round(number, [*[still] * (stills - 10), *play, *[still] * 10])
        memory.append([megabytes(process) for process in processes])
    graph.score_becomes(0, {0: (ROUNDS, 2 * ROUNDS)})
    graph.until(lambda: len(shots) >= 2 * ROUNDS)
    assert [shot.outcome for shot in shots] == [Shot.MISSED, Shot.MADE] * ROUNDS
    # The least of each stretch, because the allocator keeps and returns blocks as it pleases.
    stretches = np.array([part.min(axis=0) for part in np.array_split(np.array(memory), 4)])
    print(f"{load.sent} images, {load.corrupt} of them corrupt, and {ROUNDS} baskets")
    print(f"longest wait for the nodes: {load.longest_wait:.2f} s")
    for name, each in zip(PROCESSES, stretches.T, strict=True):
        print(f"{name}: {each.round(1)} MB in each quarter")
    assert (stretches[-1] - stretches[1] < 10).all()
    for process in processes:
        process.terminate()
        assert graph.exit_status(process) == 0
