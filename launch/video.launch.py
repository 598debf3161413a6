"""Ball, hoops and shots from a video file or a stream, at its own pace."""

from basketball_vision.ros.launching import describe
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    """Start the nodes and play the video to them."""
    parameters = {name: f"video.{name}" for name in ("rate", "loop", "lossless")}
    return describe(
        {"video": (None, "A video file or a stream URL.")}, {"video": "video.source", **parameters}
    )
