"""Every example in the manual is tried, according to its fence.

A page's files, `console` and `python` blocks are followed in order.
Other data is loaded by itself, and other commands are parsed.
"""

import json
import re
import shlex
import shutil
import sys

import pytest
import yaml
from starlette.testclient import TestClient

from docs.generate import commands
from lore_engine import World
from lore_engine.model.config import ConfigSpec
from lore_engine.server.http import application
from lore_engine.server.service import Service
from lore_engine.time.calendar import Calendar
from lore_engine.time.spec import CalendarSpec
from lore_engine.tools.registry import TOOLS, Toolbox
from tests.docs.following import follow, steps
from tests.docs.manual import PAGES, ROOT, blocks, inlines, words_of

COMMANDS = commands()
SAMPLE = ROOT / "src" / "lore_engine" / "sample" / "mardonari"
CALENDARIUM = {"name": "Harptos", "static": {"months": [{"name": "Hammer", "type": "month", "length": 30}]}}


@pytest.mark.parametrize("page", list(filter(steps, PAGES)), ids=lambda page: page.name)
def test_a_page_can_be_followed(page, lore, tmp_path, monkeypatch):
    """A page that makes no files of its own is about the sample world."""
    folder = tmp_path / "world"
    folder.mkdir()
    if not any(step.file for step in steps(page)):
        shutil.copytree(SAMPLE, folder, dirs_exist_ok=True)
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    follow(steps(page), lore)
    with World.open(".") as world:
        assert world.ingest()["errors"] == []


def test_the_developers_request_is_answered_for_the_token_that_the_guide_makes(lore, tmp_path):
    page = "docs/guides/developer.md"
    follow([step for step in steps(page) if step.file], lore)
    lore("init")
    (making,) = (step for step in steps(page) if "lore token create" in step.text)
    token = lore(*words_of(making.text)[2:]).out.strip()
    (request,) = blocks(page, "http")
    start, header, _, body = request.text.replace("TOKEN", token).splitlines()
    with TestClient(application(Service(tmp_path, Toolbox.of())), "http://127.0.0.1:8765") as client:
        answer = client.request(*start.split(), headers=[header.split(": ")], content=body)
    assert [fact["subject"] for fact in answer.json()["facts"]] == ["Odo Marsh"]


@pytest.mark.long
def test_each_export_on_its_page_can_be_made(lore, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLE, tmp_path / "world"))
    lines = re.findall(r"\| `lore (.*)` \|", (ROOT / "docs/operations/backups.md").read_text("utf-8"))
    made = [arguments for arguments in map(shlex.split, lines) if arguments[0] in ("export", "backup")]
    assert len(made) > 5
    for arguments in made:
        code, out, err = lore(*arguments)
        assert code == 0, f"{arguments}\n{err}{out}"


def file_for(block):
    if block.language == "csv":
        return "example.csv"
    content = yaml.safe_load(block.text)
    if isinstance(content, list):
        return "lore-journal.yaml"
    if content.keys() <= ConfigSpec.model_fields.keys():
        return "lore.yaml"
    return "templates/example.yaml" if content.keys() & {"entity", "log"} else "example.yaml"


@pytest.mark.parametrize(
    "block",
    [block for page in PAGES for block in blocks(page, "yaml", "csv") if not block.file],
    ids=lambda block: block.place,
)
def test_an_example_of_a_file_loads(block, desk):
    files = {"lore.yaml": "", file_for(block): block.text}
    # Whatever picture or calendar it names is put there for it.
    for name in re.findall(r"\bfile: ([\w./-]+)", block.text):
        picture = SAMPLE / "art" / "aldric_portrait.png"
        files[name] = picture.read_bytes() if name.endswith(".png") else json.dumps(CALENDARIUM)
    report = desk.write(files)
    assert report["errors"] == []
    assert [warning for warning in report["warnings"] if "matches no" not in warning] == []


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "json")], ids=lambda page: page.name)
def test_json_is_json(page):
    assert all(json.loads(block.text) for block in blocks(page, "json"))


def command_of(line):
    """The command that a line calls, and the rest of its words."""
    words = words_of(line)
    for length in (2, 3):
        if command := COMMANDS.get(" ".join(words[:length])):
            return command, words[length:]
    assert any(name.startswith(f"{line} ") for name in [*COMMANDS, "lore --version ", "lore --help "]), line
    return None, []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_line_parses(page):
    scripts = "".join(block.text for block in blocks(page, "sh"))
    for line in re.findall(r"(?:^|\$\(|--rm )(lore (?:.*\\\n)*.*?)\)?$", scripts, re.MULTILINE):
        command, words = command_of(line)
        given = command.make_context(line, words).params
        if command is COMMANDS["lore call"]:
            keys = {pair.partition("=")[0] for pair in given["pairs"] or ()} | json.loads(
                given["args"]
            ).keys()
            assert keys <= TOOLS[given["tool"]].schema["properties"].keys(), line
    # In a sentence, a command may leave out what it requires.
    for span in inlines(page, "code_inline"):
        if span.content.startswith("lore "):
            command, words = command_of(span.content)
            flags = {flag for one in command.params for flag in one.opts} if command else set()
            assert {word for word in words if word.startswith("--")} <= flags, span.content


def test_the_example_of_checks_turns_a_rule_off(build):
    config, _story = blocks("docs/reference/checks.md", "yaml")
    assert build("entities: [{name: Ann}]", config.text).call("find_orphans")["count"] == 0


def test_the_dates_on_their_page_have_the_labels_that_it_gives():
    page = ROOT / "docs" / "reference" / "dates.md"
    calendar = Calendar(CalendarSpec(**yaml.safe_load(blocks(page, "yaml")[0].text)["calendar"]))
    rows = re.findall(r"^\| `(.*)` \| `(.*)` \|$", page.read_text("utf-8"), re.MULTILINE)
    assert len(rows) > 10
    for spellings, label in rows:
        assert {calendar.parse(one).label for one in [*spellings.split("`, `"), label]} == {label}
