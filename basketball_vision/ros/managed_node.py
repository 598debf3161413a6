"""The lifecycle that all the nodes share."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn

from basketball_vision.errors import InputError
from basketball_vision.media.locations import without_secrets
from basketball_vision.node_settings import NodeSettings
from basketball_vision.ros.diagnostics import Diagnostics
from basketball_vision.ros.parameters import Parameters

POLL_PERIOD = 0.1


class ManagedNode(LifecycleNode):
    """A lifecycle node. What `configure` and `activate` put on their stack is undone for them."""

    kind = ""

    def __init__(self) -> None:
        """Declare the parameters."""
        super().__init__(self.kind)
        self.done = self._warned = False
        self.failed = False
        """Set before it is shut down because its process has met an error."""
        self._configured: ExitStack | None = None
        self._active: ExitStack | None = None
        self._own_parameters = Parameters(self, self.kind, lambda: self._configured is not None)
        self.diagnostics = Diagnostics(self)
        # rclpy lets an illegal transition raise out of the executor, which would end the process.
        service = self._service_change_state
        service.callback = self._refusing_illegal(service.callback)

    @property
    def settings(self) -> NodeSettings:
        """The current parameters."""
        return self._own_parameters.settings

    def configure(self, stack: ExitStack) -> None:
        """Load what is needed, and create the publishers and services."""
        raise NotImplementedError

    def activate(self, stack: ExitStack) -> None:
        """Start working."""
        raise NotImplementedError

    def work(self) -> float:
        """Do what is due while active, and return the seconds until more may be."""
        raise NotImplementedError

    def status(self) -> tuple[str, str]:
        """Return what the active node works on, and what is wrong, if anything."""
        raise NotImplementedError

    def poll(self) -> float:
        """Work and report. This runs on real time, so it goes on while /clock stands still."""
        if self._active is None:
            self.diagnostics.publish_if_due("", "not active", "")
            return POLL_PERIOD
        wait = self.work()
        subject, problem = self.status()
        self.diagnostics.publish_if_due(subject, "", problem)
        return wait

    def warn_once(self, problem: str) -> None:
        """Log a problem when it begins. An empty one says that it is over."""
        if problem and not self._warned:
            self.get_logger().warning(problem)
        self._warned = bool(problem)

    def publisher(self, stack: ExitStack, kind: type, topic: str, qos: Any) -> Any:
        """Return a publisher that lasts as long as `stack`."""
        publisher = self.create_publisher(kind, topic, qos)
        stack.callback(self.destroy_publisher, publisher)
        return publisher

    def subscribe(
        self, stack: ExitStack, kind: type, topic: str, qos: Any, callback: Callable[[Any], None]
    ) -> None:
        """Subscribe for as long as `stack` lasts."""
        # rclpy inspects the callback's signature, which a built-in method does not have.
        stack.callback(
            self.destroy_subscription,
            self.create_subscription(kind, topic, lambda m: callback(m), qos),
        )

    def serve(self, stack: ExitStack, kind: type, name: str, action: Callable[[Any], None]) -> None:
        """Offer a service whose response has `success`, and a `message` if `action` refuses."""

        def respond(request: Any, response: Any) -> Any:
            try:
                action(request)
                response.success = True
            except InputError as error:
                response.message = str(error)
            return response

        stack.callback(self.destroy_service, self.create_service(kind, name, respond))

    def on_configure(self, _state: Any) -> Any:
        """Run `configure`."""
        self._configured = self._enter(self.configure)
        return _outcome(self._configured)

    def on_activate(self, _state: Any) -> Any:
        """Run `activate`."""
        self._active = self._enter(self.activate)
        return _outcome(self._active)

    def on_deactivate(self, _state: Any) -> Any:
        """Undo `activate`."""
        stack, self._active = self._active, None
        return self._leave(stack)

    def on_cleanup(self, _state: Any) -> Any:
        """Undo `configure`."""
        stack, self._configured = self._configured, None
        return self._leave(stack)

    def on_shutdown(self, _state: Any) -> Any:
        """Undo both, and let the process end."""
        self.done = True
        self.on_deactivate(_state)
        return self.on_cleanup(_state)

    def _enter(self, step: Callable[[ExitStack], None]) -> ExitStack | None:
        try:
            with ExitStack() as stack:
                step(stack)
                return stack.pop_all()
        except Exception as error:  # rclpy would swallow it unseen.
            why = str(error) if isinstance(error, InputError) else without_secrets(repr(error))
            self.get_logger().error(why)
            return None

    def _leave(self, stack: ExitStack | None) -> Any:
        self._enter(lambda _: stack.close() if stack else None)
        return TransitionCallbackReturn.SUCCESS

    def _refusing_illegal(
        self, change_state: Callable[[Any, Any], Any]
    ) -> Callable[[Any, Any], Any]:
        def respond(request: Any, response: Any) -> Any:
            try:
                return change_state(request, response)
            except rclpy_implementation.RCLError:
                name = request.transition.label or request.transition.id
                self.get_logger().warning(f"transition {name} is not possible in this state")
                response.success = False
                return response

        return respond


def _outcome(stack: ExitStack | None) -> Any:
    return TransitionCallbackReturn.FAILURE if stack is None else TransitionCallbackReturn.SUCCESS
