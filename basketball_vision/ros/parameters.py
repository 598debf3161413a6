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
from basketball_vision.media.locations import is_url, without_secrets
from basketball_vision.node_settings import NodeSettings, belongs_to, is_built_in, is_live
from basketball_vision.schema import Description

_SOURCE = "video.source"


class Parameters:
    """Keeps `settings` equal to a node's parameters, which show no more of a URL than its host."""

    def __init__(self, node: Node, kind: str, configured: Callable[[], bool]) -> None:
        """Declare the parameters of this `kind` of node, and refuse bad overrides."""
        self._configured = configured
        # rclpy's one public way to list these declares them, and so publishes their values.
        given = _values(node._parameter_overrides.values())
        # One file may serve all the nodes, so another node's parameter is no mistake.
        self.settings = _updated(NodeSettings(), given)
        for name, value, description in self.settings.entries():
            if belongs_to(kind, name):
                plain = list(value) if isinstance(value, tuple) else _shown(name, value)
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
            self.settings = _updated(self.settings, values)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        # rclpy stores and publishes this very list. Humble has no callback meant for changing it.
        parameters[:] = [
            Parameter(_SOURCE, value=_shown(_SOURCE, each.value)) if each.name == _SOURCE else each
            for each in parameters
        ]
        return SetParametersResult(successful=True)


def _shown(name: str, value: Any) -> Any:
    return without_secrets(value) if name == _SOURCE else value


def _updated(settings: NodeSettings, values: dict[str, Any]) -> NodeSettings:
    for name, value in values.items():
        # Anywhere else it would be taken for a path or a name, and logged as one.
        if is_url(str(value)) and not (name == _SOURCE and isinstance(value, str)):
            raise InputError(f"{name} cannot be a URL; only {_SOURCE} can")
    return settings.updated(values)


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
