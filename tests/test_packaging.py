"""The wheel, installed with no extras where the checkout cannot be seen."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.long

CHECKOUT = Path(__file__).parents[1]


def run(folder, *command, code=0):
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == code, done.stderr
    return done.stderr if code else done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    uv = shutil.which("uv") or shutil.which(CHECKOUT / ".uv" / "bin" / "uv")
    assert uv, "`./run` installs uv"
    folder = tmp_path_factory.mktemp("wheel")
    run(folder, uv, "build", "--out-dir", "dist", CHECKOUT)  # By way of the source archive.
    run(folder, uv, "venv", "--python", sys.executable, "venv")
    run(folder, uv, "pip", "install", "--python", "venv", *folder.glob("dist/*.whl"))
    return folder


def test_it_holds_every_file_of_the_package(installed):
    (wheel,) = installed.glob("dist/*.whl")
    source = CHECKOUT / "src"
    files = {path for path in source.rglob("*.*") if "__pycache__" not in path.parts}
    with zipfile.ZipFile(wheel) as archive:
        assert files - {source / name for name in archive.namelist()} == set()


def test_a_newcomer_needs_no_extra(installed, tmp_path):
    def lore(*arguments, code=0):
        return run(
            tmp_path,
            installed / "venv" / ("Scripts" if os.name == "nt" else "bin") / "lore",
            *arguments,
            code=code,
        )

    assert "4. Theron Ashveil" in lore("demo")
    (tmp_path / "vault" / "People").mkdir(parents=True)
    (tmp_path / "vault" / "People" / "Ann.md").write_text("She keeps bees.")
    assert "Person 1" in lore("init", "vault")
    assert json.loads(lore("call", "search_lore", "query=bees", "--world", "vault"))["total"] == 1
    assert str(installed) in lore("connect", "cursor", "--world", "vault")
    lore("export", "--format", "site", "--tier", "public", "--out", "site", "--world", "mardonari")
    assert "<svg" in (tmp_path / "site" / "family-aldric.html").read_text(encoding="utf-8")
