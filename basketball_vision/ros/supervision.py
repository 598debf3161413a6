"""What a launch does when one of its processes ends."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

from launch.actions import EmitEvent, ExecuteProcess, OpaqueFunction, Shutdown, TimerAction
from launch.events.process import ShutdownProcess
from launch.logging import get_logger

from basketball_vision.restarts import RESTARTED, Restarts


class Supervisor:
    """Restarts what crashes. Any other end stops its camera, and the last camera the launch.

    launch's own `respawn` is of no use here: it also restarts a node that was refused or is done.
    """

    def __init__(self) -> None:
        """Start with no camera."""
        self._running: dict[str, list[Any]] = {}

    def watched(self, camera: str, make: Callable[..., Any], essential: bool) -> Any:
        """Return the process that `make` builds when given `on_exit`.

        If restarts do not help and it is not `essential`, its camera goes on without it.
        """
        restarts = Restarts()

        def on_exit(exited: Any, context: Any) -> Any:
            if context.is_shutdown or camera not in self._running:
                return None
            name, delay = exited.process_name, restarts.delay(exited.returncode)
            if delay is not None:
                get_logger("launch").warning(f"{name} crashed, and is started again")
                env = {**(exited.env or os.environ), **RESTARTED}
                again = partial(
                    ExecuteProcess, cmd=exited.cmd, cwd=exited.cwd, env=env, output="screen"
                )
                start = OpaqueFunction(function=lambda _: self._start(camera, again, on_exit))
                return TimerAction(period=delay, actions=[start])
            if restarts.crashed and exited.returncode and not essential:
                get_logger("launch").error(f"{name} keeps failing; the rest go on without it")
                return None
            return self._stop(camera, exited)

        self._running.setdefault(camera, [])
        return self._start(camera, make, on_exit)[0]

    def _start(self, camera: str, make: Callable[..., Any], on_exit: Any) -> list[Any]:
        if camera not in self._running:
            return []
        self._running[camera].append(make(on_exit=on_exit))
        return self._running[camera][-1:]

    def _stop(self, camera: str, exited: Any) -> Any:
        processes = self._running.pop(camera)
        if self._running:
            why = f"camera {camera} stops, because {exited.process_name} ended; the rest go on"
            get_logger("launch").error(why)
            return EmitEvent(event=ShutdownProcess(process_matcher=lambda each: each in processes))
        if exited.returncode:
            # Raising is the only way to give `ros2 launch` a failing exit status.
            raise RuntimeError(f"{exited.process_name} failed; its message is above")
        return Shutdown()
