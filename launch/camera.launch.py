"""Ball, hoops and shots from a live camera topic."""

from basketball_vision.ros.launching import describe
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    """Start the nodes on an image topic."""
    arguments = {
        "image": ("image", "The camera's image topic; its /compressed form is found too."),
        "use_sim_time": ("", "Take the time from /clock."),
    }
    return describe(arguments, {})
