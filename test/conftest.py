import os
from pathlib import Path

import pytest
from hypothesis import settings

from basketball_vision.process import tune_process
from basketball_vision.simulation.scene import RIM_OUT, SWISH, RenderedScene
from recordings import write_bag, write_video

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
tune_process()
os.environ["OMP_NUM_THREADS"] = "1"  # torch's threads crawl when a core is busy.

# Also when pytest is started by hand, no test may reach another machine's ROS.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["ROS_DOMAIN_ID"] = str(20 + os.getpid() % 80)
if os.environ.get("ROS_DISTRO") == "humble":
    os.environ["ROS_LOCALHOST_ONLY"] = "1"


@pytest.fixture(scope="session", autouse=True)
def ros_home(tmp_path_factory):
    """Logs and scores stay out of the user's home folder."""
    os.environ["ROS_HOME"] = str(tmp_path_factory.mktemp("ros_home"))


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("BASKETBALL_DATA", Path(__file__).parents[2] / "shared/data"))
    if not folder.is_dir():
        pytest.skip(f"the labelled footage is not at {folder}; set BASKETBALL_DATA")
    return folder


@pytest.fixture(scope="session")
def scene():
    return RenderedScene((RIM_OUT, SWISH), (640, 360))


@pytest.fixture(scope="session")
def frames(scene):
    """A miss, and then a basket whose ball is still in the net at the last frame."""
    return list(scene)[: scene.shots[-1].frame + 6]


@pytest.fixture(scope="session")
def video(frames, tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("video") / "two shots é.mp4", frames)


@pytest.fixture(scope="session")
def bag(frames, tmp_path_factory):
    return write_bag(tmp_path_factory.mktemp("bag") / "game", {"/camera/image_raw": frames})
