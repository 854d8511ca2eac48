"""After any run of edits, writes, uploads and decisions, a new store gives the answers of the old one."""

import os
import shutil
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lore_engine import LoreError, World
from lore_engine.ingest.history import proposals
from lore_engine.queries import findings
from lore_engine.writes import hide
from lore_engine.writes.review import decide
from tests import worlds

CONFIGS = [
    *worlds.CONFIGS,
    "calendar: {now: 50 TA, months: gregorian}\nwrites: {secret: noble}",
    "calendar: {now: 70 TA, default_era: 2nd_age}\nwrites: {propose: true}",
]
CHANGES = [
    {"valid_until": "60 TA"},
    {"valid_from": "open"},
    {"at": "current"},
    {"value": "20 TA"},
    {"object": "cy"},
]


def edit(world, name, content):
    path = world._engine.root / name
    path.unlink(missing_ok=True) if content is None else path.write_text(content)
    world.ingest()


def record(world, document, propose):
    world.call("record_facts", propose=propose, **document)


def chosen(things, choice):
    return things[choice % len(things)] if things else "none"


def fact_id(world, choice):
    facts = world.call("find_facts")["facts"]
    for name in worlds.IDS:
        facts += worlds.answer(world, "entity_context", name=name, itemize=True).get("values", [])
    return chosen([fact["id"] for fact in facts], choice)


def amend(world, choice, changes):
    world.call("amend_fact", id=fact_id(world, choice), **changes)


def retract(world, choice):
    world.call("retract_facts", ids=[fact_id(world, choice)])


def merge(world, keep, drop):
    entities = [entity["id"] for entity in world.call("find_entities")["entities"]]
    world.call("merge_entities", keep=chosen(entities, keep), drop=drop, confirm=True)


def hide_fact(world, choice):
    world._engine.writer.revise(hide.ACTION, None, partial(hide.hide_edit, thing_id=fact_id(world, choice)))


def hide_entity(world, name):
    world._engine.writer.revise(hide.ACTION, None, partial(hide.hide_edit, thing_id=name))


def set_now(world, time):
    world.call("set_now", time=time)


def undo(world, revision):
    world.call("undo", revision=revision)


def upload(world, name, document):
    world._engine.writer.upload(name, worlds.as_yaml(document).encode())


def waiting(world):
    with world._engine.access.views.snapshot() as snapshot:
        return proposals(snapshot.revisions, snapshot.config), findings.every(snapshot)


def review(world, choice, verdict):
    proposed, found = waiting(world)
    ids = [chosen([one.id for one in (found if verdict == "let stand" else proposed)], choice)]
    accept, reject = ([], ids) if verdict == "reject" else (ids, [])
    world._engine.writer.revise("review", None, lambda session, _: decide(session, accept, reject, "meant"))


def step(action, *arguments):
    return st.tuples(st.just(action), st.tuples(*arguments))


choices = st.integers(0, 30)
steps = st.one_of(
    st.tuples(st.just(edit), worlds.edits),
    step(edit, st.just("lore.yaml"), st.sampled_from(CONFIGS)),
    step(record, worlds.documents, st.sampled_from([None, True])),
    step(amend, choices, st.sampled_from(CHANGES)),
    step(retract, choices),
    step(merge, choices, st.sampled_from(worlds.REFERENCES)),
    step(hide_fact, choices),
    step(hide_entity, st.sampled_from(worlds.REFERENCES)),
    step(set_now, worlds.years),
    step(undo, st.none() | st.integers(1, 6)),
    step(upload, st.sampled_from(["x.yaml", "y.yaml"]), worlds.documents),
    step(review, choices, st.sampled_from(["accept", "accept", "reject", "let stand"])),
)


@pytest.mark.long
@settings(max_examples=int(os.environ.get("EXAMPLES", "25")))
@given(worlds.documents, worlds.documents, st.lists(steps, min_size=8, max_size=20))
def test_the_store_can_be_deleted(filed, proposed, steps):
    with tempfile.TemporaryDirectory() as scratch:
        used, fresh = Path(scratch, "used"), Path(scratch, "fresh")
        used.mkdir()
        (used / "lore.yaml").write_text(CONFIGS[0])
        with World.open(used) as world:
            edit(world, "a.yaml", worlds.as_yaml(filed))
            for action, arguments in [(record, (proposed, True)), *steps]:
                with suppress(LoreError):
                    action(world, *arguments)
            shutil.copytree(used, fresh, ignore=shutil.ignore_patterns("lore.db*"))
            with World.open(fresh) as rebuilt:
                assert rebuilt.ingest()["errors"] == []
                assert worlds.everything(world) == worlds.everything(rebuilt)
                assert waiting(world) == waiting(rebuilt)
