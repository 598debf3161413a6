"""Real nodes in processes of their own, and a probe that talks to them."""

import subprocess
import sys
import time
import uuid
from pathlib import Path

import rclpy
from ament_index_python.packages import get_package_prefix
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState

from basketball_vision.ros import transport

EXECUTABLES = Path(get_package_prefix("basketball_vision"), "lib/basketball_vision")


class Graph:
    def __init__(self, folder):
        self.namespace = f"/test_{uuid.uuid4().hex[:8]}"
        self.probe = rclpy.create_node("probe", namespace=self.namespace)
        self._folder, self._processes = folder, []

    def start(self, name, parameters=None, remapping="image:=image"):
        options = [f"-p {key}:={value}".split(" ", 1) for key, value in (parameters or {}).items()]
        command = [
            sys.executable,
            EXECUTABLES / name,
            "--ros-args",
            "-r",
            f"__ns:={self.namespace}",
        ]
        return self.spawn(
            [*command, "-r", remapping, *(part for option in options for part in option)]
        )

    def spawn(self, command):
        log = self._folder / f"{uuid.uuid4().hex}.log"
        with log.open("w") as file:
            process = subprocess.Popen(command, stdout=file, stderr=subprocess.STDOUT)
        process.log = log.read_text
        self._processes.append(process)
        return process

    def listen(self, kind, topic, qos=transport.RESULTS):
        messages = []
        self.probe.create_subscription(kind, topic, messages.append, qos)
        return messages

    def until(self, condition, seconds=45):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "\n".join(p.log() for p in self._processes)
            rclpy.spin_once(self.probe, timeout_sec=0.02)

    def pause(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def call(self, kind, name, **fields):
        client = self.probe.create_client(kind, name)
        self.until(client.service_is_ready)
        self.pause(0.2)  # The server may not have discovered this client yet.
        future = client.call_async(kind.Request(**fields))
        self.until(future.done)
        return future.result()

    def change_state(self, node, label="", **fields):
        transition = Transition(label=label, **fields)
        return self.call(ChangeState, f"{node}/change_state", transition=transition).success

    def exit_status(self, process):
        self.until(lambda: process.poll() is not None)
        assert "Traceback" not in process.log()
        return process.returncode

    def close(self):
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            process.wait(30)
        self.probe.destroy_node()
