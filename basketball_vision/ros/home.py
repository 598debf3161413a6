"""Where the nodes keep their files."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from rclpy.node import Node


def folder_of(node: Node, chosen: str, kind: str) -> Path:
    """Return the folder of a node's namespace: in the `chosen` one, or else in ROS's home."""
    home = Path(os.environ.get("ROS_HOME") or "~/.ros", "basketball_vision", kind)
    return Path(chosen or home, node.get_namespace().strip("/")).expanduser().absolute()


def use_temporary_home() -> None:
    """Let this process and its children leave no log and no score behind. Call it before init."""
    os.environ["ROS_HOME"] = tempfile.mkdtemp(prefix="basketball_vision-")
    atexit.register(shutil.rmtree, os.environ["ROS_HOME"], ignore_errors=True)
