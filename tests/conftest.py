import gc
import os
import shutil
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import HealthCheck, settings
from mcp.client.stdio import DEFAULT_INHERITED_ENV_VARS

import lore_engine
from lore_engine import LoreError, World
from lore_engine.inference.embedder import chosen_embedder
from tests.scripted import KEY, Scripted

# No test downloads or runs a model unless it asks for `real_embedder`, and no server that it starts does.
os.environ["LORE_EMBEDDING_MODEL"] = "off"
os.environ.pop("LORE_EMBEDDING_URL", None)
os.environ.pop("LORE_LLM_URL", None)
os.environ.pop("LORE_LLM_OPTIONS", None)
DEFAULT_INHERITED_ENV_VARS.append("LORE_EMBEDDING_MODEL")

gc.set_threshold(100_000)  # As the `lore` command does.

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """Real files that other people made. They are not ours to ship, so they sit beside the clone."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the real data in ../shared is absent")
    return folder


@pytest.fixture(scope="session")
def program():
    """Finds one of those that `.ci/servers` installs."""

    def program(name):
        if not (found := shutil.which(name)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH; see .ci/servers")
        return found

    return program


@pytest.fixture
def real_embedder(monkeypatch):
    """Turns the default model on. Ask for it before any fixture that opens a world."""
    monkeypatch.setenv("LORE_EMBEDDING_MODEL", "")
    try:
        chosen_embedder().prepare(print)
    except LoreError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


class Desk:
    """A world's folder, and the world opened on it."""

    def __init__(self, root):
        root.mkdir(parents=True, exist_ok=True)
        self.root = root
        self.world = World.open(root)
        self.call = self.world.call

    def write(self, files):
        """Writes files (None deletes one), ingests, and gives the report."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return self.world.ingest()


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path / "world")
    yield desk
    desk.world.close()


@pytest.fixture(scope="module")
def lasting_desk(tmp_path_factory):
    """One for all the tests of a file. They must leave it as they find it."""
    desk = Desk(tmp_path_factory.mktemp("world"))
    yield desk
    desk.world.close()


@pytest.fixture
def build(desk):
    """Makes a world from a few lines of YAML, and more files by name."""

    def build(lore="", config="", **files):
        named = {".".join(name.rsplit("_", 1)): content for name, content in files.items()}
        report = desk.write({"lore.yaml": config, "world.yaml": lore} | named)
        assert report["errors"] == []
        return desk

    return build


@pytest.fixture
def mardonari(desk):
    shutil.copytree(Path(lore_engine.__file__).parent / "sample" / "mardonari", desk.root, dirs_exist_ok=True)
    assert desk.world.ingest()["errors"] == []
    return desk


@pytest.fixture
def llm(monkeypatch):
    """A scripted endpoint, which the LORE_LLM variables name."""
    endpoint = Scripted()
    for name, value in {"URL": endpoint.url, "MODEL": "scripted", "KEY": KEY}.items():
        monkeypatch.setenv(f"LORE_LLM_{name}", value)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield endpoint
    endpoint.close()
