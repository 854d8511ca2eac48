"""What `./run` installs on other systems, and the check of the lock, both by a real uv that only plans."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lore_engine.model.problem import needs_extra

CHECKOUT = Path(__file__).parents[1]
MUSL, MAC = "x86_64-unknown-linux-musl", "aarch64-apple-darwin"
# It takes off `sync --quiet`, so that the plan is printed.
PLANNING = """
shift 2
case "$*" in *--dry-run*) ;; *) set -- --dry-run "$@" ;; esac
exec "$REAL" sync --python-platform "$SYSTEM" "$@"
"""


@pytest.fixture
def clone(tmp_path):
    root = tmp_path / "a clone"
    (root / ".ci").mkdir(parents=True)
    for name in ("run", ".ci/wheels", "pyproject.toml", "uv.lock"):
        shutil.copy(CHECKOUT / name, root / name)
    return root


def run(command, wrapper='exec "$REAL" "$@"', **variables):
    """Runs a script, for which `uv` is a wrapper around the real one."""
    uv = shutil.which("uv") or shutil.which(CHECKOUT / ".uv" / "bin" / "uv")
    assert uv, "`./run` installs uv"
    folder = command[0].parent
    (folder / "uv").write_text(f"#!/bin/sh\n{wrapper}")
    (folder / "uv").chmod(0o755)
    variables |= {"REAL": uv, "PATH": f"{folder}:{os.environ['PATH']}", "UV_PYTHON": sys.executable}
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)


@pytest.mark.posix
@pytest.mark.skipif(sys.version_info >= (3, 15), reason="no system has search by meaning")
@pytest.mark.parametrize(
    ("system", "macos", "command", "wanted"),
    [
        (MAC, "14.0", "demo", {"fastembed"}),
        (MAC, "13.0", "demo", set()),
        (MUSL, "", "demo", set()),
        (MUSL, "", "test", {"pytest", "ruff"}),
        ("x86_64-apple-darwin", "13.0", "test", {"pytest", "ruff", "playwright"}),
    ],
)
def test_run_installs_what_the_system_has_wheels_for(clone, system, macos, command, wanted):
    done = run([clone / "run", command], PLANNING, SYSTEM=system, MACOSX_DEPLOYMENT_TARGET=macos)
    planned = set(re.findall(r"^ \+ ([\w-]+)==", done.stderr, re.MULTILINE))
    assert {"mcp", "openai", "psycopg", "obstore"} <= planned, done.stderr
    assert planned & {"fastembed", "pytest", "ruff", "playwright"} == wanted
    assert ("no build for this system" in done.stderr) == (system == MUSL or (system, macos) == (MAC, "13.0"))


@pytest.mark.posix
@pytest.mark.long
def test_the_check_of_wheels_names_the_package_and_system_that_lack_one(clone):
    lock = clone / "uv.lock"
    lock.write_text(re.sub(r".*/lxml-[^/]*cp315-musllinux\w*x86_64.whl.*\n", "", lock.read_text()))
    done = run([clone / ".ci" / "wheels"])
    assert done.returncode == 1
    assert "`lxml`" in done.stderr
    assert re.findall(r"on (\S+) with Python (\S+)", done.stderr) == [(MUSL, "3.15")]


@pytest.mark.parametrize(
    ("system", "machine", "extra", "advice"),
    [
        ("Darwin", "x86_64", "semantic", "no build for Intel Macs"),
        ("Darwin", "arm64", "semantic", "no build for macOS before 14"),
        ("Windows", "ARM64", "postgres", "no build for Windows on Arm"),
        ("Windows", "ARM64", "llm", 'in a clone as ".[llm]"'),
    ],
)
def test_nobody_is_told_to_install_an_extra_that_they_cannot(monkeypatch, system, machine, extra, advice):
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr("platform.mac_ver", lambda: ("13.6", (), machine))
    assert needs_extra("this", extra).endswith(advice)
