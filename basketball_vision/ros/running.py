"""Running nodes as a process: its signals, its loop and its exit status."""

import signal
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack

import rclpy
from rclpy.exceptions import ParameterException
from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.lifecycle import TransitionCallbackReturn
from rclpy.logging import get_logger
from rclpy.signals import SignalHandlerOptions

from basketball_vision.errors import InputError
from basketball_vision.media.locations import without_secrets
from basketball_vision.process import log_to, release_memory, tune_process
from basketball_vision.restarts import CRASHED, REFUSED
from basketball_vision.ros.managed_node import POLL_PERIOD, ManagedNode
from basketball_vision.ros.transport import use_profile

_STOPS = signal.SIGINT, signal.SIGTERM


def start_ros(sends_video: bool = True) -> Callable[[], bool]:
    """Initialise ROS for this process, and return a test for whether it was told to stop."""
    signals: list[int] = []
    # rclpy's own handlers end the context at once, and a pending shot could not be published.
    for number in _STOPS:
        signal.signal(number, lambda received, _: signals.append(received))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
    tune_process()
    use_profile(sends_video)
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except (rclpy_implementation.RCLError, rclpy_implementation.UnknownROSArgsError) as error:
        why = without_secrets(str(error))
        raise InputError(f"bad ROS arguments, parameter file or log folder: {why}") from None
    return lambda: bool(signals)


def run(*makers: Callable[[], ManagedNode], sends_video: bool = False) -> int:
    """Run nodes until one is done or the process is stopped, and return the exit status."""
    logger = get_logger(getattr(makers[0], "kind", "basketball_vision"))
    nodes: list[ManagedNode] = []
    status, started = REFUSED, False
    with ExitStack() as stack:
        try:
            stopped = start_ros(sends_video)
            stack.callback(rclpy.try_shutdown)
            for make in makers:
                nodes.append(node := make())
                stack.callback(node.destroy_node)
                stack.callback(node.on_shutdown, None)
            if started := all(stopped() or _start(node) for node in nodes):
                _spin(nodes, stopped)
                return 0
        except InputError as error:
            logger.error(str(error))
        except ParameterException as error:
            logger.error(without_secrets(str(error)))
        except Exception:
            logger.fatal("\n".join(map(without_secrets, traceback.format_exc().splitlines())))
            status = CRASHED if started else REFUSED
        for node in nodes:
            node.failed = True
    return status


def _start(node: ManagedNode) -> bool:
    log_to(node.get_logger().info)
    steps = (node.trigger_configure, node.trigger_activate) if node.settings.autostart else ()
    return all(step() == TransitionCallbackReturn.SUCCESS for step in steps)


def _spin(nodes: Sequence[ManagedNode], stopped: Callable[[], bool]) -> None:
    executor = SingleThreadedExecutor()
    for node in nodes:
        executor.add_node(node)
    release_memory()
    while not (any(node.done for node in nodes) or stopped()):
        executor.spin_once(max(min(POLL_PERIOD, *(node.poll() for node in nodes)), 0.0))
