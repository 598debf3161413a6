"""The library and the command line, for pip. colcon builds the ROS package from CMakeLists.txt."""

from pathlib import Path
from xml.etree import ElementTree

from setuptools import find_packages, setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).parent
MANIFEST = ElementTree.parse(ROOT / "package.xml")


class BuildWithDefinitions(build_py):
    """Also ships the .msg files, from which `analyze --bag` takes our types without ROS."""

    def run(self):
        """Build the package, and copy them into it."""
        super().run()
        target = Path(self.build_lib, "basketball_vision", "definitions")
        self.mkpath(str(target))
        for file in ROOT.glob("msg/*.msg"):
            self.copy_file(str(file), str(target))


setup(
    cmdclass={"build_py": BuildWithDefinitions},
    name="basketball_vision",
    version=MANIFEST.findtext("version"),
    description=MANIFEST.findtext("description"),
    long_description=(ROOT / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license=MANIFEST.findtext("license"),
    python_requires=">=3.10",
    packages=find_packages(include=["basketball_vision*"]),
    package_data={"basketball_vision": ["py.typed", "models/*/*", "templates/*"]},
    install_requires=[
        "av>=15",
        "backports.zstd; python_version < '3.14'",
        "jinja2>=3",
        "lz4",
        "numpy>=1.21",
        "onnxruntime>=1.17",
        "opencv-python-headless>=4.5.4",
        "pillow>=9",
        "pyyaml>=5.4",
        "rosbags>=0.11.9",
        "tqdm>=4.57",
    ],
    extras_require={"train": ["onnx", "safetensors", "timm>=1.0.8", "torch>=2.5"]},
    entry_points={"console_scripts": ["basketball-vision = basketball_vision.cli.main:main"]},
)
