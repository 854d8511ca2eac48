"""A draft check of 5,000 words, with no LLM."""

import random
from collections.abc import Sequence

from mcp import Client

from benchmarks.calling import NOTHING, Call, side_by_side
from benchmarks.ratio import Ratio

_SENTENCES = (
    "{0} crossed the yard before dawn, and found the gate unbarred.",
    '"You are late," said {0}, though {1} had come an hour early.',
    "Nobody at Fenwick had seen {1} since the harvest, and few had looked.",
    "Rain fell on the roofs all that night, and on the road to the coast.",
)


async def measure(ours: Client, bare: Client, people: Sequence[str], pov: str) -> Ratio:
    """Each draft has its own cast of forty."""
    chance = random.Random(7)
    calls: list[Call] = []
    for _ in range(30):
        cast, words = chance.sample(people, 40), list[str]()
        while len(words) < 5000:
            words += chance.choice(_SENTENCES).format(*chance.sample(cast, 2)).split()
        calls.append(("check_draft", {"text": " ".join(words), "at_time": "current", "pov": pov}))
    seconds, nothing = await side_by_side(ours, calls, bare, [NOTHING] * len(calls))
    return Ratio("`check_draft`, 5,000 words", seconds, "no-op call", nothing, 100)
