"""Pages of the whole world's facts and timeline, for the author and for a player."""

from pathlib import Path
from statistics import median

from mcp import Client

from benchmarks.calling import BARE, NOTHING, Call, lore, sampled_facts, side_by_side, timed
from benchmarks.generate import HUB, THRONE
from benchmarks.ratio import Figure, Ratio, Result, duration

_PAGES = 50
_WRITES = 7
_TOOLS = ("find_facts", "timeline")


async def measure(root: Path) -> list[Result]:
    results: list[Result] = []
    people = list(dict.fromkeys(fact[0] for fact in sampled_facts(root) if fact[1] == "MEMBER_OF"))
    async with (
        Client(BARE) as bare,
        Client(lore(root)) as author,
        Client(lore(root, "--tier", "public")) as player,
    ):
        for who, client in (("the author", author), ("a player", player)):
            await timed(client, ("lookup", {"query": HUB}))
            for tool in _TOOLS:
                name = f"`{tool}`, as {who}"
                # The author's builds the indexes. Each viewer's counts the facts.
                results.append(Figure(f"{name}: first call", duration(await timed(client, (tool, {})))))
                calls = await _later(client, tool)
                seconds, nothing = await side_by_side(client, calls, bare, [NOTHING] * len(calls))
                results.append(_ratio(f"{name}: later pages", seconds, nothing))
                seconds = median(
                    [await _after_a_write(author, client, tool, people.pop()) for _ in range(_WRITES)]
                )
                results.append(_ratio(f"{name}: after a write", seconds, nothing))
    return results


def _ratio(name: str, seconds: float, nothing: float) -> Ratio:
    return Ratio(name, seconds, "no-op call", nothing, growth=1.5, has_fixed_baseline=True)


async def _later(client: Client, tool: str) -> list[Call]:
    """Follows the cursors, and returns the calls that it made."""
    calls: list[Call] = [(tool, {})]
    for _ in range(_PAGES):
        result = await client.call_tool(*calls[-1])
        calls.append((tool, {"cursor": result.structured_content["next_cursor"]}))
    return calls[1:]


async def _after_a_write(author: Client, client: Client, tool: str, person: str) -> float:
    fact = {"subject": person, "relation": "WORSHIPS", "object": THRONE}
    await timed(author, ("record_facts", {"facts": [fact]}))
    return await timed(client, (tool, {}))
