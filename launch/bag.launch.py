"""Replay a rosbag2 through the nodes: every frame, on the bag's own clock."""

from basketball_vision.ros.launching import describe
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    """Start the nodes and play the bag to them."""
    arguments = {
        "bag": (None, "A rosbag2 folder, or its .mcap or .db3 file."),
        "lossless": ("true", "Process every frame, so that two replays give the same messages."),
        "clock": ("true", "Publish /clock, and run the nodes on it."),
    }
    parameters = {name: f"video.{name}" for name in ("topic", "rate", "loop", "lossless", "clock")}
    return describe(arguments, {"bag": "video.source", **parameters})
