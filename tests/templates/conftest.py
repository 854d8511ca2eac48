import json
import re
import sys
from typing import NamedTuple

import pytest

from lore_engine.cli.main import main
from lore_engine.model.secrecy import AUTHOR
from lore_engine.tools.registry import Toolbox


@pytest.fixture(scope="session")
def listing(shared):
    """The one YAML listing of the worked examples that has all of some words."""
    text = (shared / "spec" / "worked-examples.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```yaml\n(.*?)```", text, re.DOTALL)

    def listing(*words):
        (block,) = (block for block in blocks if all(word in block for word in words))
        return block

    return listing


@pytest.fixture
def offered():
    """The tools that a world offers to a viewer, by name."""
    return lambda world, viewer=AUTHOR: dict(world._engine.offered(Toolbox.of(None, viewer)))


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def lore(tmp_path, monkeypatch, capfd):
    """Runs the command in an empty world."""
    (tmp_path / "lore.yaml").write_text("")
    monkeypatch.chdir(tmp_path)
    for variable in ("LORE_WORLD", "LORE_TOOLS"):
        monkeypatch.delenv(variable, raising=False)

    def lore(*arguments):
        monkeypatch.setattr(sys, "argv", ["lore", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return Outcome(ending.value.code, *capfd.readouterr())

    return lore
