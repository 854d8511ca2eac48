"""A vault's timelines, events, statuses and sessions look the same to a player without what is hidden in them."""

import json

import pytest

from lore_engine import World
from lore_engine.onboarding.proposal import propose
from tests.onboarding.harbour import calendar, event
from tests.onboarding.test_proposals import note
from tests.secrets.questions import Asker
from tests.secrets.test_non_interference import differences, offered
from tests.worlds import answer


def vault(hiding):
    def hidden(part):
        return part if hiding else type(part)()

    events = [
        event("Owl Fair", 790, 0, 1, description="At the [[Old Keep]]." + hidden("\n\n%%poison%%")),
        event("Fall of the keep", 800, 0, 1, note="Events/The Dusk.md"),
        event("Reed Night", None, 1, 3),
    ]
    events += hidden(
        [
            event("Owl Fair", 791, 0, 1, category="1"),
            event("Poison crown", 900, 0, 1, description="[[Ann Reed]] dies."),
            event("The true dusk", 799, 0, 1, note="Events/The Dusk.md", category="1"),
            event("Moth ledger", 801, 0, 1, note="Private/Pale Moths.md"),
        ]
    )
    shown = {
        "PCs/Ann Reed.md": "An owl.\n## History\n- 780: Found a crown\n"
        + hidden("- 901: Poison\n  - ledger\n"),
        "PCs/Bo Reed.md": "A heron.\n"
        + hidden("## GM notes\n#dead\n\nstatus:: Dead\ndate:: 700\n- 805 - 806: poison"),
        "People/Cy Marsh.md": note("A reed.", status="Dead"),
        "Places/Old Keep.md": "| Year | Event |\n|---|---|\n| 412 | [[Cy Marsh]] builds it |\n"
        + hidden("| 413 | The [[Pale Moths]] move in |\n| 950 | It falls |\n"),
        "Events/The Dusk.md": "A crown is lost at the [[Old Keep]].",
        "Sessions/Session 1.md": "## 4 Bloom 812\nWe meet [[Cy Marsh]].\n"
        + hidden("## GM notes\n### 1 Bloom 812\nPoison"),
        "Sessions/Session 2.md": note("An owl in the [[Old Keep]].", **{"fc-date": "0812-02-08"}),
    }
    secret = {
        "Private/Pale Moths.md": "- 700: [[Ann Reed]] owes a ledger",
        "Sessions/Prep/Session 2.md": "[[Bo Reed]] finds poison.",
        "Sessions/Session 3 Plan.md": note("[[Cy Marsh]] wears a crown.", present=["[[Ann Reed]]"]),
        "Events/Owl Vale.md": note("[[Ann Reed]] is crowned.", **{"fc-date": 900}),
    }
    return calendar(*events) | shown | hidden(secret)


class VaultAsker(Asker):
    def time(self):
        return self.choice(["412", "790", "805", "5 Bloom 812", "current", "901", "session 1", "session 2"])

    def where(self):
        return self.choice([{"status": "dead"}, {"status": "alive"}, {"number": "2"}, {"planned": "true"}])


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


@pytest.mark.long
@pytest.mark.parametrize("viewer", [{"tier": "public"}, {"character": "Ann Reed"}, {"upto": "session 1"}])
def test_no_tool_tells_the_vaults_apart(tmp_path, viewer):
    whole, bare = tmp_path / "whole", tmp_path / "bare"
    write(whole, vault(hiding=True))
    config = {"lore.yaml": propose(whole).text}
    write(whole, config)
    write(bare, vault(hiding=False) | config)
    answers = []
    for root in (whole, bare):
        with World.open(root) as world:
            assert world.ingest()["errors"] == []
            seen = world.viewed_as(**viewer)
            calls = [
                ("search_lore", {"query": "meet"}),
                ("search_lore", {"query": "session 2"}),
                ("timeline", {}),
                *VaultAsker(1).calls(offered(seen), each=8),
            ]
            calls += [
                ("timeline", {"entity": name}) for name in ("Ann Reed", "Bo Reed", "Cy Marsh", "Old Keep")
            ]
            answers.append([json.dumps(answer(seen, tool, **arguments)) for tool, arguments in calls])
    assert "We meet" in answers[0][0]
    assert differences(calls, *answers)[:1] == []
