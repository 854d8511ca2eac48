"""Two vaults whose infoboxes, lists, folders and canvases differ only in their secrets look the same to a player."""

import json
from random import Random

import pytest

from lore_engine import World
from lore_engine.onboarding.proposal import propose
from tests.secrets.plots import NAMES, TYPES
from tests.secrets.questions import Asker
from tests.secrets.test_non_interference import differences, offered
from tests.worlds import answer

PEOPLE, GROUPS, PLACES = ([NAMES[one] for one in TYPES[kind]] for kind in ("Person", "Faction", "Location"))
KEYS = {
    "Person": {"Father": PEOPLE, "Rivals": PEOPLE, "Groups": GROUPS, "Home": PLACES, "Contacts": PEOPLE},
    "Faction": {"Leader": PEOPLE, "Members": PEOPLE + PLACES, "Allies": GROUPS, "Former members": PEOPLE},
    "Location": {"Ruler": PEOPLE, "Residents": PEOPLE, "Sites": PLACES},
}
VALUES = {
    "Aliases": ["Grey Heron", "Night Moth"],
    "Species": ["Elf", "Owl"],
    "Status": ["Dead"],
    "Type": ["NPC"],
}
SHAPES = [
    "**{key}:** {value}",
    "{key}:\n- {value}",
    "> [!infobox]\n> | **{key}** | {value} |\n> |-|-|",
    "<table><tr><th>{key}</th><td>{value}</td></tr></table>",
]
MARKS = [
    lambda text: f"%%\n{text}\n%%",
    lambda text: f"<!--\n## Details\n{text}\n-->",
    lambda text: "> [!gm]\n> " + text.replace("\n", "\n> "),
    lambda text: f"::: secret\n{text}\n:::",
]


def block(random, kind):
    key = random.choice([*KEYS[kind], *VALUES])
    link = f"[[{random.choice(KEYS[kind].get(key, PEOPLE))}]]{random.choice(['', '', ' (son)', ' (former)'])}"
    return random.choice(SHAPES).format(key=key, value=random.choice(VALUES.get(key, [link])))


def canvas(random):
    cards = [{"id": name, "type": "text", "text": f"[[{name}]]"} for name in PEOPLE]
    ends = [random.sample(PEOPLE, 2) for _ in range(4)]
    edges = [
        {"fromNode": tail, "toNode": head, "label": random.choice(["hates", "owes"])} for tail, head in ends
    ]
    return json.dumps({"nodes": cards, "edges": edges})


def vaults(seed):
    """Returns the files of a vault, and those of the same vault without its secrets."""
    random, whole, bare = Random(seed), {}, {}
    for kind, names in (("Person", PEOPLE), ("Faction", GROUPS), ("Location", PLACES)):
        for name in names:
            blocks = [(block(random, kind), random.choice([None, *MARKS, None, None])) for _ in range(8)]
            path, head = f"{PLACES[1]}/Cove/{name}.md", f"---\ntype: {kind}\n---\n"
            bare[path] = head + "\n\n".join(text for text, mark in blocks if not mark)
            whole[path] = head + "\n\n".join(mark(text) if mark else text for text, mark in blocks)
            whole[path] += f"\n\n## GM notes\n{block(random, kind)}"
    whole["Web.canvas"] = bare["Web.canvas"] = canvas(random)
    whole["Private/Web.canvas"] = canvas(random)
    whole["Private/Cove.md"] = "---\ntype: City\n---"
    whole[f"Private/{random.choice(GROUPS)}.md"] = "---\ntype: City\n---"
    return whole, bare


def opened(root, files, config=None):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    (root / "lore.yaml").write_text(config or propose(root).text, encoding="utf-8")
    world = World.open(root)
    assert world.ingest()["errors"] == []
    return world


@pytest.mark.long
@pytest.mark.parametrize("seed", range(8))
def test_no_tool_tells_the_vaults_apart(seed, tmp_path):
    files, without_secrets = vaults(seed)
    with opened(tmp_path / "whole", files) as whole:
        config, player = (tmp_path / "whole" / "lore.yaml").read_text("utf-8"), whole.viewed_as(tier="public")
        calls = [*Asker(seed).calls(offered(player), each=4), ("find_facts", {"limit": 100})]
        calls += [("entity_context", {"name": name}) for name in (*PEOPLE, *GROUPS, *PLACES)]
        told = [json.dumps(answer(player, tool, **arguments)) for tool, arguments in calls]
        counts = [len(world.call("find_facts", limit=100)["facts"]) for world in (whole, player)]
    assert counts[0] > counts[1] > 5
    with opened(tmp_path / "bare", without_secrets, config) as bare:
        player = bare.viewed_as(tier="public")
        expected = [json.dumps(answer(player, tool, **arguments)) for tool, arguments in calls]
    assert differences(calls, told, expected)[:1] == []
