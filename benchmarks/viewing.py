"""A restricted viewer's calls against the author's, on a world of which a fifth is secret."""

import csv
import random
from pathlib import Path

from mcp import Client

from benchmarks import drafting
from benchmarks.calling import (
    BARE,
    CALLS,
    NOTHING,
    Call,
    lore,
    sampled_facts,
    side_by_side,
    timed,
    was_true_at,
)
from benchmarks.generate import HUB, THRONE, Generator
from benchmarks.loading import ingest_alone
from benchmarks.ratio import Ratio, Result


async def measure(root: Path, entities: int) -> list[Result]:
    generator = Generator(entities)
    generator.write(root, secret_share=0.2)
    ingest_alone(root)
    with (root / "entities.csv").open(newline="", encoding="utf-8") as file:
        public = {row["name"] for row in csv.DictReader(file) if not row["secret"]}
    # The viewer lives at the world's `now`, and so can know of everyone who is public.
    viewer = next(person.name for person in reversed(generator.people) if person.name in public)
    facts = [
        fact for fact in sampled_facts(root) if public.issuperset(fact[:3:2]) and fact[2] not in (HUB, THRONE)
    ]
    asked = random.Random(4).sample(facts, CALLS)
    cases: dict[str, list[Call]] = {
        "`was_true_at`": was_true_at(facts),
        "`entity_context`": [("entity_context", {"name": fact[0]}) for fact in asked],
    }
    del facts
    ratios: list[Result] = []
    async with (
        Client(BARE) as bare,
        Client(lore(root)) as author,
        Client(lore(root, "--as", viewer)) as character,
    ):
        for client in (author, character):
            await timed(client, ("entity_context", {"name": HUB}))
        for name, calls in cases.items():
            theirs, authors = await side_by_side(character, calls, author, calls)
            ratios.append(Ratio(f"{name}, as a character", theirs, "as the author", authors, 1.5))
        questions: list[Call] = [
            ("query_as_npc", {"npc_name": npc[0], "question": f"Who are the friends of {other[0]}?"})
            for npc, other in zip(asked[:200], asked[200:400], strict=True)
        ]
        seconds, nothing = await side_by_side(author, questions, bare, [NOTHING] * len(questions))
        ratios.append(Ratio("`query_as_npc`, a new character each time", seconds, "no-op call", nothing, 15))
        return [*ratios, await drafting.measure(author, bare, [one.name for one in generator.people], viewer)]
