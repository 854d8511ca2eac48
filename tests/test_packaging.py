import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]


def test_the_wheel_runs_the_demo_outside_the_checkout(tmp_path):
    uv = shutil.which("uv") or shutil.which(CHECKOUT / ".uv" / "bin" / "uv")
    if not uv:
        pytest.skip("uv is not installed")

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(uv, "build", "--wheel", "--out-dir", "dist", CHECKOUT)
    (wheel,) = tmp_path.glob("dist/*.whl")
    run(uv, "venv", "--python", sys.executable, "venv")
    run(uv, "pip", "install", "--python", tmp_path / "venv", wheel)
    assert "4. Theron Ashveil" in run(tmp_path / "venv" / "bin" / "lore", "demo")
