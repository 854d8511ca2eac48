"""Freezes a small world in this version's format: `python -m tests.store.freezing`.

It writes formats/FORMAT/: the world's files and journal, a dump of its store, and its answers.
Once released, such a folder never changes. Every later version has to give the same answers from it.
"""

import json
import os
import shutil
import tempfile
from functools import partial
from pathlib import Path
from textwrap import dedent
from unittest.mock import patch

from lore_engine import World
from lore_engine.formats.tables import pieces
from lore_engine.model.secrecy import Viewer
from lore_engine.store.schema import FORMAT
from lore_engine.writes import hide
from lore_engine.writes.grants import Terms
from lore_engine.writes.review import decide, release
from tests.store.dumps import dump

FROZEN = Path(__file__).with_name("formats")
TOKEN = f"lore_{'0' * 8}_{'0' * 64}"

FILES = {
    "lore.yaml": """
        setting: vale
        calendar: {now: 50 TA}
        settings: [{id: vale}, {id: earth, calendar: gregorian}]
        chapters: [Book]
    """,
    "people.yaml": """
        entities:
          - {name: Ann, type: Person, born: 10 TA, died: c. 80 TA, eyes: grey, observations: [Cannot swim.]}
          - {name: Annie, type: Person, rank: 3}
          - {name: Bram, type: Person, aliases: [{value: The Heron, secret: true}]}
          - {name: Old Keep, type: Location}
          - {name: Hermit, type: Person}
        facts:
          - {subject: Ann, relation: RULED, object: Old Keep, valid_from: 30 TA}
          - {subject: Ann, relation: KILLED, object: The Warden, at: 29 TA, secret: true}
          - {subject: Ann, relation: VISITED, object: The Moon}
          - {subject: Wren, relation: KILLED, object: The Warden, believed_by: [Bram]}
    """,
    "tree.yaml": """
        source_type: family_tree
        lineage: House Reed
        members:
          - {name: Edda, born: 1 TA}
          - {name: Finn, born: between 20 TA and 22 TA, parents: [Edda]}
    """,
    "ties.csv": """
        subject,relation,object,valid_from,secret
        Bram,MEMBER_OF,Ferrymen,20 TA,
        Finn,MEMBER_OF,Ferrymen,40 TA,noble
    """,
    "marsh.ged": """
        0 HEAD
        1 CHAR UTF-8
        0 @I1@ INDI
        1 NAME Zoë /Marsh/
        0 @I2@ INDI
        1 NAME Ivo /Marsh/
        0 @F1@ FAM
        1 WIFE @I1@
        1 CHIL @I2@
        0 TRLR
    """,
    "memory.jsonl": """
        {"type":"entity","name":"Otter","entityType":"animal","observations":["Steals eels"]}
    """,
    "lorebook.json": """
        {"entries": {"0": {"key": ["Bell"], "comment": "Drowned Bell", "content": "It tolls at the equinox."}}}
    """,
    "Notes/Wren.md": """
        ---
        type: Person
        ally_of: "[[Ann]]"
        ---
        She keeps the ferry.

        ## GM notes
        She forged the charter.
    """,
    "Private/Tunnel.md": "It runs from the cellar of the mill to the far bank.",
    "Book/01.md": "# One\n\nAnn crossed Sedgewater in a thunderstorm.",
    "templates/boat.yaml": """
        template: boat
        fields: [{name: oars, type: int}, {name: colour, type: string}]
        tools: [list_boats, add_boat, log_boat, log_trade, trades_by_buyer]
    """,
    "templates/plot.yaml": """
        template: plot
        fields: [{name: aim, type: string}]
        npc_knowledge: {default_tier: mythic}
    """,
    "ann.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>',
}

NAMES = [
    "Annie",
    "Bram",
    "Wren",
    "Mill Tunnel",
    "Tunnel",
    "Finn",
    "Zoë Marsh",
    "Drowned Bell",
    "Gull",
    "Cade",
    "Dara",
]
WORDS = ["thunderstorm", "charter", "equinox", "cellar"]
FOR_ANYONE = [
    *(("entity_context", {"name": name}) for name in NAMES[:4]),
    *(("search_lore", {"query": word}) for word in WORDS),
    ("find_facts", {}),
]
FOR_THE_AUTHOR = [
    *(("entity_context", {"name": name}) for name in NAMES[4:]),
    ("find_facts", {"setting": "earth"}),
    ("was_true_at", {"subject": "Ann", "relation": "RULED", "object": "Old Keep", "at_time": "45 TA"}),
    ("state_at", {"entity": "Ann", "at_time": "current"}),
    ("ancestors_of", {"person": "Ivo Marsh"}),
    ("who_knows", {"subject": "Ann", "relation": "KILLED"}),
    ("recall_images", {"entity_id": "Ann"}),
    ("list_boats", {}),
    ("trades_by_buyer", {"buyer_id": "Bram"}),
    ("search_nodes", {"query": "eel"}),
    ("find_orphans", {}),
]
QUESTIONS = [
    *(({}, *question) for question in FOR_ANYONE + FOR_THE_AUTHOR),
    *(({"character": "Bram", "at": "36 TA"}, *question) for question in FOR_ANYONE),
    ({"character": "Bram", "at": "34 TA"}, "find_facts", {}),
    ({"tier": "noble"}, "find_facts", {}),
]
FREE_TO_CHANGE = ("message", "note", "score", "url")


def ask(world, viewer, tool, arguments):
    return (world.viewed_as(**viewer) if viewer else world).call(tool, **arguments)


def revise(world, root):
    """Makes every kind of revision."""

    def fact(words, **more):
        return dict(zip(("subject", "relation", "object"), words.split(), strict=True)) | more

    def review(accept=(), reject=(), reason=""):
        engine.writer.revise("review", None, lambda session, _: decide(session, accept, reject, reason))

    def edit(name, text):
        (root / name).write_text(text, encoding="utf-8")
        assert world.ingest()["errors"] == []

    call, engine = world.call, world._engine
    ids = {one["relation"]: one["id"] for one in call("find_facts", subject="Ann")["facts"]}
    call(
        "record_facts",
        entities=[{"name": "Cade", "type": "NPC"}],
        facts=[fact("Cade SERVES Ann")],
        source="Play",
    )
    call("record_facts", facts=[fact("Ada KNOWS Charles", valid_from="5 June 1833")], setting="earth")
    call("amend_fact", id=ids["RULED"], valid_until="40 TA")
    call("retract_facts", ids=[ids["VISITED"]])
    call("reveal", id=ids["KILLED"], to="Bram", at="35 TA")
    call("merge_entities", keep="Ann", drop="Annie")
    call("set_now", time="60 TA")
    call("register_image", file="ann.svg", entity_id="Ann", caption="Ann, from very far away")
    call("add_boat", name="Gull", oars=2, colour="red")
    call("log_boat", name="Gull", oars=4)
    call("log_trade", buyer_id="Bram", lot_code="Gull", amount=12.5)
    call("create_entities", entities=[{"name": "Pike", "entityType": "fish", "observations": ["Eats eels"]}])
    call("delete_observations", deletions=[{"entityName": "Otter", "observations": ["Steals eels"]}])
    engine.writer.upload("guests.csv", b"name,type,born\nDara,Person,15 TA\n")

    proposed = call("record_facts", facts=[fact("Bram KNOWS Finn"), fact("Bram KNOWS Edda")], propose=True)
    review(accept=proposed["proposals"][:1], reject=proposed["proposals"][1:])
    lonely = next(one for one in call("find_orphans")["violations"] if one["entities"] == ["hermit"])
    review(accept=[lonely["id"]], reason="He likes it so.")
    call("record_facts", facts=[fact("Ann KILLED Bram")])
    call("undo")

    call("reveal", id="tunnel", to="Bram", at="35 TA")
    text = (root / "Private/Tunnel.md").read_text(encoding="utf-8")
    (root / "Private/Tunnel.md").unlink()
    edit("Private/Mill Tunnel.md", text)

    edit("lore.yaml", (root / "lore.yaml").read_text(encoding="utf-8") + "writes: {secret: noble}\n")
    call("record_facts", facts=[fact("Dara SERVES Wren")])

    call(
        "record_facts",
        facts=[fact("Ann VISITED Sedgewater", quote="Ann crossed Sedgewater")],
        source="Book/01.md:3",
    )
    call(
        "record_facts",
        scenes=[{"scene": "chapter 1", "when": "32 TA", "pov": "Bram"}],
        facts=[fact("Bram KNOWS Ann", valid_from="chapter 1")],
    )
    call("record_facts", facts=[fact("Wren FORGED Charter")], source="Notes/Wren.md")
    call("record_facts", entities=[{"name": "Low Tide", "type": "Plot", "aim": "Drain the moat"}])
    membership = call("find_facts", subject="Finn", relation="MEMBER_OF")["facts"][0]["id"]
    engine.writer.revise(hide.ACTION, None, partial(hide.hide_edit, thing_id=membership))
    for name in ("Heron Nest", "Eel Trap", "Old Well", "Dry Ford"):
        edit(f"Private/{name}.md", f"Nobody has found {name}.")
    edit("Notes/Rumours.md", "They speak of Heron Nest, Eel Trap and Old Well.")
    for name in ("Heron Nest", "Eel Trap", "Old Well", "Dry Ford"):
        (root / f"Private/{name}.md").unlink()
    first = world.ingest()["held"][0]["id"]
    engine.writer.revise("release", None, lambda session, _: release(session, [first]))
    for name in ("Heron Nest", "Eel Trap"):
        edit(f"Private/{name}.md", f"Somebody has found {name}.")

    engine.freshness.serve()
    (root / "Notes/Late.md").write_text("It was saved a moment ago.", encoding="utf-8")
    engine.freshness.catch_up()


def lasting(answer):
    if isinstance(answer, dict):
        return {key: lasting(value) for key, value in answer.items() if key not in FREE_TO_CHANGE}
    return list(map(lasting, answer)) if isinstance(answer, list) else answer


def freeze(scratch, folder):
    for name, text in FILES.items():
        (scratch / name).parent.mkdir(exist_ok=True)
        (scratch / name).write_text(dedent(text).strip() + "\n", encoding="utf-8")
    # Its token and its signing key are all zeros, so that nobody takes them for secrets.
    with patch("secrets.token_hex", lambda size: "00" * size), World.open(scratch) as world:
        with patch.multiple(pieces, PIECE_BYTES=8, TOP_LINES=1):  # So that a small table has pieces too.
            report = world.ingest()
        assert (report["errors"], report["warnings"]) == ([], []), report
        revise(world, scratch)
        _, token = world._engine.tokens.create(Viewer("bram"), "table", writes=False, tools="core", rate=60)
        world._engine.grants.begin(token, Terms("client", "loopback", "", "", "challenge"))
        answers = [[*question, lasting(ask(world, *question))] for question in QUESTIONS]
    shutil.copytree(scratch, folder / "world", ignore=shutil.ignore_patterns("lore.db*", ".*"))
    (folder / "store.sql").write_bytes(dump(scratch / "lore.db").encode())
    (folder / "answers.jsonl").write_bytes("".join(json.dumps(one) + "\n" for one in answers).encode())


if __name__ == "__main__":
    if (FROZEN / FORMAT).exists():
        raise SystemExit(
            f"Format {FORMAT} is frozen already. Raise FORMAT or, if it is not released, delete its folder."
        )
    os.environ["LORE_EMBEDDING_MODEL"] = "off"
    with tempfile.TemporaryDirectory() as temporary:
        freeze(Path(temporary), FROZEN / FORMAT)
