import subprocess
import sys

import pytest

LOADED = """
import sys
from lore_engine.cli.main import app
app(sys.argv[1:], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""


@pytest.mark.long
@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("words", "needless"),
    [
        (["--help"], {"sqlalchemy", "pydantic", "mcp", "lore_engine.engine"}),
        (["check"], {"mcp", "jinja2", "numpy", "sqlalchemy.dialects.postgresql", "lore_engine.export"}),
        (["ingest"], {"lark"}),
        (["mcp", "--help"], {"sqlalchemy", "lore_engine.engine"}),
        (["memory", "--help"], {"jinja2", "dulwich", "chardet", "spellchecker", "numpy", "lore_engine.web"}),
    ],
)
def test_a_command_loads_only_what_it_needs(folder, words, needless):
    command = [sys.executable, "-c", LOADED, "--world", folder, *words]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "typer" in loaded
    assert needless.isdisjoint(loaded)


def test_every_listed_command_has_help_of_its_own(lore):
    listing = lore("-h").out.partition("Commands:\n")[2].partition("\n\n")[0].splitlines()
    assert len(listing) > 20
    for line in listing:
        name = line.split()[0]
        assert lore(name, "-h").out.startswith(f"Usage: lore {name} ")


def test_a_mistyped_or_missing_command_is_a_wrong_call(lore, folder):
    mistyped, missing = lore("chekc"), lore("--world", folder)
    assert (mistyped.code, missing.code) == (2, 2)
    assert 'did you mean "check"?' in mistyped.err
    assert "Missing command" in missing.err


def test_schema_says_in_json_what_it_wrote(lore, folder):
    assert sorted(lore("schema", "--json").json["written"]) == sorted(map(str, folder.glob(".lore/*.json")))


def test_two_viewers_at_once_are_a_wrong_call_that_says_the_fix(lore, folder):
    outcome = lore("tools", "--author", "--tier", "public", "--world", folder)
    assert outcome.code == 2
    assert outcome.err == "--author cannot be combined with --as, --tier or --upto; give only one of them\n"
