"""`lore memory` and the reference server give the same answers to the same calls.

LORE_TEST_CALLS=5000 makes that many calls in place of the usual few hundred. The number is the seed too.
"""

import json
import os
import shutil
from random import Random

import anyio
import pytest
from mcp import Client

from benchmarks.memory import REFERENCE, lore, reference

CALLS = int(os.environ.get("LORE_TEST_CALLS", "500"))

NAMES = ["Bob", "bob", "BOB", " Bob", "bob_2", "person_bob", "Zoë", "Zoe", "東京", "", "?", "null", "[[Bob]]"]
TYPES = ["person", "Person", "log entry", "LogEntry", "", "ΟΔΟΣ"]
RELATIONS = ["knows", "Knows", "child_of", "PARENT_OF", "spouse of", "member_of", "", "→"]
TEXTS = [
    "likes tea",
    "Likes tea",
    " tea ",
    "",
    "a\nb\n\n",
    'says "no": #1',
    "100%_",
    "İstanbul 🙂",
    "\0\x85\u2028",
]


class Caller(Random):
    """It repeats nothing within a call and sends no metadata, as the docs list those as differences."""

    def call(self):
        makers = [self.create_entities, self.create_relations, self.search_nodes] * 3
        makers += [self.add_observations, self.open_nodes, self.read_graph] * 2
        maker = self.choice([*makers, self.delete_entities, self.delete_observations, self.delete_relations])
        return maker.__name__, maker()

    def some(self, choices, most=3):
        return self.sample(choices, self.randint(0, most))

    def relations(self, most):
        triples = [(a, b, kind) for a in NAMES for b in NAMES for kind in RELATIONS]
        return [{"from": a, "to": b, "relationType": kind} for a, b, kind in self.some(triples, most)]

    def create_entities(self):
        return {
            "entities": [
                {"name": name, "entityType": self.choice(TYPES), "observations": self.some(TEXTS)}
                for name in self.some(NAMES)
            ]
        }

    def create_relations(self):
        return {"relations": self.relations(12)}

    def add_observations(self):
        names = self.choices(NAMES, k=2)
        return {"observations": [{"entityName": name, "contents": self.some(TEXTS)} for name in names]}

    def delete_entities(self):
        return {"entityNames": self.some(NAMES)}

    def delete_observations(self):
        names = self.some(NAMES)
        return {"deletions": [{"entityName": name, "observations": self.some(TEXTS)} for name in names]}

    def delete_relations(self):
        return {"relations": self.relations(200)}

    def read_graph(self):
        return {}

    def search_nodes(self):
        text = self.choice([*NAMES, *TYPES, *TEXTS])
        return {"query": self.choice([text, text.upper(), text[1:], text[:2], f"{text}x"])}

    def open_nodes(self):
        return {"names": self.some(NAMES)}


def first_file(caller):
    entities = {one["name"]: one for _ in range(4) for one in caller.create_entities()["entities"]}
    records = [{"type": "entity"} | entity for entity in entities.values()]
    records += [{"type": "relation"} | relation for relation in caller.relations(30)]
    return "\n".join(map(json.dumps, records))


def outline(schema):
    """A schema without its wording, or our `metadata`."""
    if schema["type"] == "object":
        parts = {name: outline(part) for name, part in schema["properties"].items() if name != "metadata"}
        return parts, schema.get("required", [])
    return [outline(schema["items"])] if schema["type"] == "array" else schema["type"]


async def compare(caller, our_file, their_file):
    async with Client(lore(our_file)) as ours, Client(reference(their_file)) as theirs:
        offered = [(await client.list_tools()).tools for client in (ours, theirs)]
        our_tools, their_tools = ({one.name: outline(one.input_schema) for one in tools} for tools in offered)
        assert our_tools == their_tools
        for number in range(CALLS):
            call = caller.call()
            got, due = await ours.call_tool(*call), await theirs.call_tool(*call)
            assert got.is_error == due.is_error, (number, call, got)
            if due.is_error:
                assert got.structured_content == {"error": due.content[0].text}, (number, call)
            else:
                assert got.structured_content == due.structured_content, (number, call)
                assert got.content == due.content, (number, call)

        rebuilt = our_file.with_name("rebuilt.jsonl")
        shutil.copytree(f"{our_file}.lore", f"{rebuilt}.lore", ignore=shutil.ignore_patterns("lore.db*"))
        async with Client(lore(rebuilt)) as again:
            got, due = await again.call_tool("read_graph", {}), await theirs.call_tool("read_graph", {})
            assert got.structured_content == due.structured_content


@pytest.mark.long
def test_random_calls_get_the_reference_servers_answers(tmp_path):
    if not (REFERENCE.exists() and shutil.which("node")):
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing("the reference memory server is not installed; .ci/run has the command")
    caller, files = Caller(CALLS), [tmp_path / "ours.jsonl", tmp_path / "theirs.jsonl"]
    text = first_file(caller)
    for file in files:
        file.write_text(text, encoding="utf-8")
    anyio.run(compare, caller, *files)
