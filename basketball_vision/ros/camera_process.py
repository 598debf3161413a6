"""camera_process: several of a camera's nodes in one process, on one image subscription."""

import argparse
import functools
import importlib
import sys

from basketball_vision.media.locations import without_secrets
from basketball_vision.node_settings import SHARING_NODES
from basketball_vision.ros.feed import Feed
from basketball_vision.ros.running import run


def _own_arguments() -> list[str]:
    """Return those that are not for ROS. rclpy's way raises if one of ROS's is bad."""
    own, for_ros = [], False
    for argument in sys.argv[1:]:
        if argument in ("--ros-args", "--"):
            for_ros = argument == "--ros-args"
        elif not for_ros:
            own.append(without_secrets(argument))
    return own


def main() -> int:
    """Run the nodes that the arguments name."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nodes", nargs="*", metavar="NODE", help="default: ball_node scoring_node")
    names = parser.parse_args(_own_arguments()).nodes or ["ball_node", "scoring_node"]
    if unknown := set(names) - set(SHARING_NODES):
        parser.error(f"{', '.join(sorted(unknown))}: choose from {', '.join(SHARING_NODES)}")
    feed = Feed()
    kinds = (
        getattr(importlib.import_module(f"{__package__}.{name}"), name.title().replace("_", ""))
        for name in SHARING_NODES
        if name in names
    )
    return run(*(functools.partial(kind, feed) for kind in kinds))
