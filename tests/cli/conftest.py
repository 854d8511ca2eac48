import json
import sys
from typing import NamedTuple

import pytest

from lore_engine.cli.main import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def lore(tmp_path, monkeypatch, capfd):
    """Runs the command in an empty folder. It stays in this process, since starting one takes a second."""
    monkeypatch.chdir(tmp_path)
    for variable in ("LORE_WORLD", "LORE_TOOLS"):
        monkeypatch.delenv(variable, raising=False)

    def lore(*arguments):
        monkeypatch.setattr(sys, "argv", ["lore", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return Outcome(ending.value.code, *capfd.readouterr())

    return lore


@pytest.fixture
def folder(tmp_path):
    """Makes the current folder a small world, not yet ingested."""
    (tmp_path / "lore.yaml").write_text("")
    (tmp_path / "people.yaml").write_text("entities: [{name: Mira Vale, type: Person, born: 412, rank: 3}]")
    return tmp_path
