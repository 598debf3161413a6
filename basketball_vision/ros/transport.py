"""How messages travel: QoS, and the Fast DDS profile that large images need."""

import os
from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from rclpy.qos import DurabilityPolicy, QoSProfile

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
LATCHED_FROM_MANY = QoSProfile(depth=32, durability=DurabilityPolicy.TRANSIENT_LOCAL)
RESULTS = QoSProfile(depth=100)
IMAGES = QoSProfile(depth=5)

_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")


def profile() -> Path:
    """Return the profile that suits this environment."""
    local = os.environ.get("ROS_LOCALHOST_ONLY") == "1" or (
        os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") == "LOCALHOST"
        and os.environ.get("ROS_DISTRO") != "humble"
    )
    share = Path(get_package_share_directory("basketball_vision"))
    return share / "config" / ("fastdds-localhost.xml" if local else "fastdds.xml")


def variable() -> str:
    """Return the variable that names a profile. Fast DDS 3, from Kilted on, has renamed it."""
    return _VARIABLES[Path(get_package_share_directory("rclpy")).with_name("fastdds").is_dir()]


def use_profile(sends_video: bool = True) -> None:
    """Give this process the profile, unless the user has set up Fast DDS. Call it before init."""
    large = profile()
    small = large.parent / "small" / large.name
    others = "FASTDDS_BUILTIN_TRANSPORTS", "ROS_DISCOVERY_SERVER"
    theirs = {os.environ.get(name) for name in (*_VARIABLES, *others)} - {None, "", str(large)}
    if not theirs and not Path("DEFAULT_FASTRTPS_PROFILES.xml").exists():
        os.environ.pop(_VARIABLES[0], None)  # Kilted warns of it.
        os.environ.update(
            dict.fromkeys((variable(), _VARIABLES[1]), str(large if sends_video else small))
        )
