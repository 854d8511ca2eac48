"""While a large memory is imported, questions get the answers that they will get afterwards."""

import json
from random import Random

import anyio
import pytest

from lore_engine.server import memory_service
from lore_engine.server.memory_service import MemoryService
from lore_engine.tools.registry import Toolbox
from lore_engine.writes.memory_file import world_beside

pytestmark = pytest.mark.sqlite_only

TOOLS = Toolbox.of("memory")
NAMES = ["Bob", "bob", " Bob", "person_bob", "Zoë", "", "[[Bob]]", "Ann %%the spy%%", "\ud83d cut"]
TEXTS = ["likes tea", "Likes TEA", "", "a\nb", "ΟΔΟΣ", "GM notes: a spy", "\0\x85\u2028"]
QUESTIONS = [
    *(("open_nodes", {"names": names}) for names in (["Bob"], ["bob", "Nobody", ""], NAMES[4:8], ["? cut"])),
    *(("search_nodes", {"query": text}) for text in ("TEA", "οδος", "spy", "place", "tea\nlikes")),
]


def random_file(chance):
    def entity(name):
        said = {"entityType": chance.choice(("person", "Place", "")), "observations": chance.sample(TEXTS, 2)}
        return {"type": "entity", "name": name, **said, "metadata": chance.choice((None, {"age": 3}))}

    def relation():
        ends = dict(zip(("from", "to"), chance.choices([*NAMES, "Nobody"], k=2), strict=True))
        return {"type": "relation", **ends, "relationType": chance.choice(("knows", "child_of", ""))}

    records = [*map(entity, NAMES + chance.sample(NAMES, 3)), *(relation() for _ in range(40))]
    lines = [*map(json.dumps, records), "{broken", '{"type": "entity", "name": "Bob", "secret": true}', ""]
    return "\n".join(chance.sample(lines, len(lines)))


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(memory_service, "SLOW_TO_IMPORT", 1)
    (tmp_path / "memory.jsonl").write_text(random_file(Random(1)))
    return world_beside(tmp_path / "memory.jsonl", print)


class WaitedError(Exception):
    """A call has begun to wait for the import."""


async def before_the_import(service, name, arguments):
    async def waits():
        raise WaitedError

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(service, "ready", waits)
        return await service.call(TOOLS, name, arguments)


@pytest.mark.long
def test_early_answers_equal_later_ones(root):
    async def ask():
        service = MemoryService(root, TOOLS)
        early = [await before_the_import(service, *question) for question in QUESTIONS]
        assert not (root / "lore.db").exists()
        async with service.running():
            await service.ready()
            return early, [await service.call(TOOLS, *question) for question in QUESTIONS]

    early, later = anyio.run(ask)
    assert [one.text for one in early] == [one.text for one in later]
    assert sum(bool(one["entities"] and one["relations"]) for one in later) >= len(QUESTIONS) - 1


@pytest.mark.parametrize(
    ("files", "call"),
    [
        ({}, ("create_entities", {"entities": []})),
        ({}, ("open_nodes", {"names": [3]})),
        ({"lore-journal.yaml": ""}, QUESTIONS[0]),
        ({"more.yaml": "entities: [Bob]"}, QUESTIONS[0]),
        ({"lore.yaml": "ignore: [memory.jsonl]"}, QUESTIONS[0]),
        (
            {"memory.jsonl": '{"entities": [\n{"name": "Bob", "entityType": "t"}\n], "relations": []}'},
            QUESTIONS[0],
        ),
    ],
    ids=["a write", "a bad call", "a journal", "another source", "other settings", "one object"],
)
def test_a_call_waits_unless_the_lines_alone_answer_it(root, files, call):
    async def ask():
        service = MemoryService(root, TOOLS)
        for name, text in files.items():
            (root / name).write_text(text)
        with pytest.raises(WaitedError):
            await before_the_import(service, *call)

    anyio.run(ask)
