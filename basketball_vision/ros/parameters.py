"""A node's parameters, declared and validated from its settings."""

from collections.abc import Callable, Iterable
from typing import Any

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.node import Node
from rclpy.parameter import Parameter

from basketball_vision.errors import InputError
from basketball_vision.media.locations import without_secrets
from basketball_vision.node_settings import NodeSettings, belongs_to, is_built_in, is_live
from basketball_vision.schema import Description


class Parameters:
    """Keeps `settings` equal to the parameters of a node, which declared its overrides itself."""

    def __init__(self, node: Node, kind: str, configured: Callable[[], bool]) -> None:
        """Declare the parameters of this `kind` of node, and refuse bad overrides."""
        self._configured = configured
        given = _values(node.get_parameters_by_prefix("").values())
        # One file may serve all the nodes, so another node's parameter is no mistake.
        self.settings = NodeSettings().updated(given)
        for name in given:
            node.undeclare_parameter(name)
        for name, value, description in self.settings.entries():
            if belongs_to(kind, name):
                plain: Any = list(value) if isinstance(value, tuple) else value
                if name == "video.source":
                    # Anyone on the ROS domain can read a parameter.
                    plain = without_secrets(value)
                node.declare_parameter(name, plain, _descriptor(description), ignore_override=True)
                if plain == []:
                    node.set_parameters([Parameter(name, Parameter.Type.DOUBLE_ARRAY, [])])
        node.add_on_set_parameters_callback(self._change)

    def _change(self, parameters: list[Parameter]) -> SetParametersResult:
        values = _values(parameters)
        try:
            for name in values:
                if self._configured() and not is_live(name):
                    raise InputError(f"{name} can only be set while the node is unconfigured")
            self.settings = self.settings.updated(values)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)


def _values(parameters: Iterable[Parameter]) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        # An empty list in a parameter file arrives with no value at all.
        return value if isinstance(value, bool | int | float | str) else list(value or ())

    return {each.name: plain(each.value) for each in parameters if not is_built_in(each.name)}


def _descriptor(description: Description) -> ParameterDescriptor:
    unit = f" [{description.unit}]" if description.unit else ""
    # Dynamic, so that 1 serves for 1.0. The settings check the type.
    descriptor = ParameterDescriptor(description=description.meaning + unit, dynamic_typing=True)
    if description.limits:
        low, high = map(type(description.default), description.limits)
        if isinstance(low, int):
            descriptor.integer_range = [IntegerRange(from_value=low, to_value=high, step=1)]
        else:
            descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
    return descriptor
