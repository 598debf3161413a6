"""What the launch files share."""

import re
import uuid
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from basketball_vision.errors import InputError
from basketball_vision.media.locations import is_url
from basketball_vision.node_settings import SHARING_NODES, NodeSettings, belongs_to, is_built_in
from basketball_vision.ros.supervision import Supervisor
from launch import LaunchDescription

_OPTIONAL_NODES = {
    "players": "player_node",
    "director": "director_node",
    "highlights": "highlight_node",
    "detections": "detections_node",
    "overlay": "overlay_node",
}
_SHARED = {
    "namespace": ("", "Namespace of the camera's nodes and result topics."),
    "params_file": ("", "Parameter file for the nodes."),
    **{name: ("false", f"Start {node}.") for name, node in _OPTIONAL_NODES.items()},
    "game": ("", "A name for the game. A later launch with the same name resumes its score."),
    "one_process": ("false", "Run the nodes that analyse images in one process, to save CPU."),
}
_REMAPPINGS = {"image": "image", "joint_states": "joint_states", "head": "head/commands"}
_DESCRIPTIONS = {name: description for name, _, description in NodeSettings().entries()}

RIG = "players", "director", "highlights"


def describe(
    own: Mapping[str, tuple[str | None, str]],
    parameters: Mapping[str, str],
    switched_on: tuple[str, ...] = (),
) -> Any:
    """Return a launch description for the nodes of one camera, or of each of its `cameras`.

    `own` gives the default and the help of further arguments. `parameters` maps arguments to
    the node parameters they set; left empty, such an argument leaves the parameter file's value.
    With a `video.source` among them, video_node is the camera. The shared arguments that are
    `switched_on` are true by default.
    """
    parameters = {**parameters, "clips": "clips.folder"}
    if "cameras" not in own:
        parameters["record"] = "overlay.record"
    arguments = {name: ("", _DESCRIPTIONS[target].meaning) for name, target in parameters.items()}
    shared = {**_SHARED, **{name: ("true", _SHARED[name][1]) for name in (*switched_on, "overlay")}}

    def nodes(context: Any) -> list[Any]:
        given = context.launch_configurations
        for name in {*arguments, *own, *shared}:
            # It would be shown, password and all, in an error or on a node's command line.
            if is_url(given[name]) and parameters.get(name) != "video.source":
                raise InputError(f"{name}: a stream's URL belongs in the argument video")
        values: dict[str, Any] = {
            target: _typed(context, name, type(_DESCRIPTIONS[target].default))
            for name, target in parameters.items()
            if given[name]
        }
        values["journal.game"] = given["game"] or uuid.uuid4().hex
        if values.get("video.clock"):
            values["use_sim_time"] = True
        elif given.get("use_sim_time"):
            values["use_sim_time"] = _typed(context, "use_sim_time", bool)
        # Of the launch files that have no `image`, a recording is the only possible camera.
        if "video.source" in parameters.values() and "image" not in own:
            values.setdefault("video.source", "")
        supervisor = Supervisor()
        if "cameras" not in own:
            remappings = [(to, given[name]) for name, to in _REMAPPINGS.items() if name in own]
            watch = partial(supervisor.watched, "")
            return _camera(context, given["namespace"], values, remappings, watch)
        processes = []
        for name, topic in _cameras(given["cameras"]).items():
            namespace = f"{given['namespace'].rstrip('/')}/{name}"
            watch = partial(supervisor.watched, name)
            processes += _camera(context, namespace, values, [("image", topic)], watch)
        return processes

    declared = [
        DeclareLaunchArgument(name, default_value=default, description=text)
        for name, (default, text) in {**arguments, **own, **shared}.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=nodes)])


def _cameras(text: str) -> dict[str, str]:
    """Return each camera's namespace and image topic."""
    cameras = {}
    for entry in re.split(r"[\s,]+", text.strip(", ")):
        name, _, topic = entry.partition("=")
        if not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) or name in cameras:
            raise InputError(
                f"cameras: {entry!r} is not NAME or NAME=TOPIC, with a name of its own"
            )
        cameras[name] = topic or "image"
    return cameras


def _camera(
    context: Any,
    namespace: str,
    values: dict[str, Any],
    remappings: list[tuple[str, str]],
    watch: Callable[..., Any],
) -> list[Any]:
    """Return the processes of one camera."""
    implied = {"overlay": "overlay.record" in values, "highlights": "clips.folder" in values}
    names = ["ball_node", "scoring_node"] + [
        node
        for name, node in _OPTIONAL_NODES.items()
        if implied.get(name) or _typed(context, name, bool)
    ]
    if "video.source" in values:
        waited_for = (name for name in names if name != "detections_node")
        values = {**values, "video.wait_for": " ".join(waited_for)}
        names.append("video_node")
    # Wrapped, so that a path such as 2024 or "a: b" is not read again as YAML.
    wrapped = {k: ParameterValue(v, value_type=type(v)) for k, v in values.items()}
    files = list(filter(None, [context.launch_configurations["params_file"]]))
    if files and not Path(files[0]).is_file():
        # launch_ros would only warn, and run the nodes on their defaults.
        raise InputError(f"params_file: there is no file {files[0]}")
    sharing = [n for n in names if n in SHARING_NODES and _typed(context, "one_process", bool)]
    processes = {name: [name] for name in names if name not in sharing}
    source = values.get("video.source")

    def process(executable: str, own_nodes: list[str]) -> Any:
        own_values = {
            key: value
            for key, value in wrapped.items()
            if is_built_in(key) or any(belongs_to(node, key) for node in own_nodes)
        }
        make = partial(
            Node,
            package="basketball_vision",
            executable=executable,
            name=executable if executable in names else None,
            arguments=[] if executable in names else own_nodes,
            namespace=namespace,
            parameters=[*files, own_values],
            remappings=remappings,
            output="screen",
        )
        # A replay may be waiting for any of its nodes.
        replay = source is not None and (values.get("video.lossless") or not is_url(source))
        return watch(make, essential=replay or bool({"scoring_node", "video_node"} & {*own_nodes}))

    return [process(*each) for each in {**processes, "camera_process": sharing}.items() if each[1]]


def _typed(context: Any, name: str, kind: type) -> Any:
    return ParameterValue(LaunchConfiguration(name), value_type=kind).evaluate(context)
