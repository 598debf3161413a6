"""Our decoder against the real cv_bridge, which runs in whichever Python has it."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from basketball_vision.media.images import decode_image

CHANNELS = {"bgr": 3, "rgb": 3, "bgra": 4, "rgba": 4, "mono": 1}
CHANNELS |= {f"bayer_{pattern}": 1 for pattern in ("rggb", "bggr", "gbrg", "grbg")}
BYTES = {f"{name}{8 * size}": n * size for name, n in CHANNELS.items() for size in (1, 2)}
BYTES |= {"yuv422": 2, "yuv422_yuy2": 2}
FORMATS = ["jpeg", "png", "tiff", "bmp", "ppm"]
ORACLE = """
import json, sys, types, cv_bridge
def decoded(fields):
    message = types.SimpleNamespace(**{**fields, "data": bytes(fields["data"])})
    bridge = cv_bridge.CvBridge()
    decode = bridge.imgmsg_to_cv2 if "encoding" in fields else bridge.compressed_imgmsg_to_cv2
    try:
        return decode(message, "bgr8").tolist()
    except cv_bridge.CvBridgeError as error:
        return str(error)
print(json.dumps({k: [*map(decoded, v)] for k, v in json.load(sys.stdin).items()}))
"""


def examples(name):
    random = np.random.default_rng(0)
    for big in (0, 1, 0, 1):
        width, height = (16 + random.integers(0, 9, 2)).tolist()
        if name in FORMATS:
            image = cv2.blur(random.integers(0, 256, (height, width, 3), np.uint8), (5, 5))
            yield {"format": name, "data": cv2.imencode(f".{name}", image)[1].ravel().tolist()}
        else:
            width += width % 2 * name.startswith("yuv")
            step = width * BYTES[name]
            layout = {"width": width, "height": height, "step": step, "is_bigendian": big}
            data = random.integers(0, 256, height * step).tolist()
            yield {"encoding": name, "data": data, **layout}


@pytest.fixture(scope="module")
def theirs():
    asked = json.dumps({name: list(examples(name)) for name in [*BYTES, *FORMATS]})
    # Debian's package needs the system's own modules, and none of this environment's.
    for python, environment in ((sys.executable, os.environ), ("/usr/bin/python3", {})):
        if os.access(python, os.X_OK):
            options = {"env": environment, "capture_output": True, "text": True, "timeout": 120}
            if not subprocess.run([python, "-c", "import cv_bridge"], **options).returncode:
                run = subprocess.run([python, "-c", ORACLE], input=asked, **options)
                assert not run.returncode, run.stderr
                return json.loads(run.stdout)
    return pytest.skip("needs cv_bridge: a ROS 2's, or the Debian package python3-cv-bridge")


@pytest.mark.parametrize("name", [*BYTES, *FORMATS])
def test_we_decode_as_cv_bridge_does(name, theirs):
    for fields, expected in zip(examples(name), theirs[name], strict=True):
        if isinstance(expected, str):
            assert name == "yuv422_yuy2", expected
            pytest.skip(f"this cv_bridge is from before that encoding: {expected}")
        message = SimpleNamespace(**{**fields, "data": np.uint8(fields["data"])})
        if name in BYTES:  # Only for us, because some cv_bridges do not read `step`.
            message.data = np.pad(message.data.reshape(message.height, -1), ((0, 0), (0, 5)))
            message.step += 5
        ours = decode_image(message)
        assert ours.shape == np.shape(expected)
        # The two may run on different versions of OpenCV, which round differently.
        assert abs(ours - np.array(expected)).max() <= 1
