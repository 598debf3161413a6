import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_all_that_analyze_needs(video, tmp_path):
    source = tmp_path / "source"
    for name in ("basketball_vision", "msg"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.py", "pyproject.toml", "package.xml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = [
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "-q",
        "--no-deps",
        "--no-build-isolation",
        source,
    ]
    subprocess.run(build, cwd=tmp_path, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    code = "from basketball_vision.cli import main; print(main.__file__); main.main()"
    command = [sys.executable, "-c", code, "analyze", video, "--out", "out", "--bag"]
    output = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert str(tmp_path / "basketball_vision") in output
    assert "1 made, 1 missed" in output
