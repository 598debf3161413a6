"""Real nodes in processes of their own, and a probe that talks to them."""

import signal
import subprocess
import sys
import time
import uuid
from pathlib import Path

import rclpy
from ament_index_python.packages import get_package_prefix
from diagnostic_msgs.msg import DiagnosticArray
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from basketball_vision.msg import Progress, Score
from basketball_vision.ros import conversion, transport

EXECUTABLES = Path(get_package_prefix("basketball_vision"), "lib/basketball_vision")


class Graph:
    def __init__(self, folder):
        self.namespace = f"/test_{uuid.uuid4().hex[:8]}"
        self.probe = rclpy.create_node("probe", namespace=self.namespace)
        self._folder, self._processes = folder, []
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.probe)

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
            self._executor.spin_once(0.02)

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

    def set_parameter(self, node, name, value):
        parameters = [Parameter(name, value=value).to_parameter_msg()]
        return self.call(SetParameters, f"{node}/set_parameters", parameters=parameters).results[0]

    def reports(self, node):
        """Return a list that fills with a node's diagnostics, each as one dict."""
        reports = []

        def note(array):
            for each in (s for s in array.status if s.name == f"{self.namespace}/{node}"):
                values = {pair.key: float(pair.value) for pair in each.values}
                reports.append({"warns": each.level == each.WARN, "text": each.message, **values})

        self.probe.create_subscription(DiagnosticArray, "/diagnostics", note, 100)
        return reports

    def score_becomes(self, game, counts, topic="score"):
        """Wait for a new subscriber to hear this game's made and attempts, by hoop."""
        heard = []

        def note(score):
            heard.append((score.game.number, {h.hoop: (h.made, h.attempts) for h in score.hoops}))

        subscription = self.probe.create_subscription(Score, topic, note, transport.LATCHED)
        try:
            self.until(lambda: heard[-1:] == [(game, counts)])
        except AssertionError as error:
            raise AssertionError(f"the score went {heard}\n{error}") from None
        self.probe.destroy_subscription(subscription)

    def exit_status(self, process):
        self.until(lambda: process.poll() is not None)
        assert "Traceback" not in process.log()
        return process.returncode

    def close(self):
        for process in self._processes:
            process.send_signal(signal.SIGCONT)
            # `ros2 launch` would leave its nodes running after a SIGTERM.
            process.send_signal(signal.SIGINT)
        for process in self._processes:
            process.wait(30)
        self._executor.shutdown()
        self.probe.destroy_node()


def header_at(time):
    return Header(stamp=conversion.time_message(round((5 + time) * 1e9)))


def message_of(frame, start=0.0):
    return conversion.image_message(header_at(start + frame.time), frame.image)


class Camera:
    """Sends one image at a time, and waits until the `nodes`, or else any one, have handled it."""

    def __init__(self, graph, kind=Image, topic="image", qos=5, nodes=()):
        self._graph, self._nodes = graph, set(nodes)
        self.progress = {}
        self._subscription = graph.probe.create_subscription(
            Progress,
            "progress",
            lambda each: self.progress.update({each.node: each}),
            transport.LATCHED_FROM_MANY,
        )
        self.publisher = graph.probe.create_publisher(kind, topic, qos)
        graph.until(lambda: self._answered() and self.publisher.get_subscription_count())
        graph.pause(0.5)

    def send(self, *messages):
        for message in messages:
            self.progress.clear()
            self.publisher.publish(message)
            self._graph.until(self._answered)

    def close(self):
        self._graph.probe.destroy_publisher(self.publisher)
        self._graph.probe.destroy_subscription(self._subscription)

    def _answered(self):
        return self.progress and self._nodes <= self.progress.keys()
