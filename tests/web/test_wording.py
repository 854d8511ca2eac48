"""What the desk says of proposals and revisions, and that no page speaks of a terminal."""

import ast
import re
from html import unescape
from pathlib import Path

import pytest

import lore_engine
from lore_engine.tools.registry import TOOLS
from lore_engine.web.wording import plain
from tests.web.conftest import words_on

SOURCE = Path(lore_engine.__file__).parent
NAMES = "|".join(name for name in TOOLS if "_" in name)
OF_A_TERMINAL = re.compile(rf"[`“>]lore [a-z]|(?<![\w-])--[a-z]{{2}}|\b(?:{NAMES})\b")
BEHIND_PAGES = ("view", "writes", "checks", "reader", "story", "time", "prose/drafts", "store/sqlite", "web")
NEVER_SHOWN = ("tokens.py", "memory_file.py", "wording.py")
LORE = """
entities:
  - {name: Ann, type: Person}
  - {name: Bo, type: Person}
  - {name: Owls, type: Faction}
  - {name: Vault, type: Building, secret: true}
"""


def messages():
    for path in (path for folder in BEHIND_PAGES for path in (SOURCE / folder).rglob("*.py")):
        nodes = (
            list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
            if path.name not in NEVER_SHOWN
            else []
        )
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = (node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
        yield from (text for text in texts if isinstance(text, str) and " " in text)
    for path in (SOURCE / "web" / "templates").rglob("*.html"):
        yield from re.sub(r"(?s){[{%#].*?[}%#]}", "", path.read_text(encoding="utf-8")).splitlines()


@pytest.mark.long
def test_no_message_for_a_page_names_a_command_a_flag_or_a_tool():
    advising = list(filter(OF_A_TERMINAL.search, messages()))
    assert advising
    assert [text for text in advising if OF_A_TERMINAL.search(plain(text))] == []


def test_a_refused_form_speaks_of_the_page(build, serve):
    refused = serve(build(LORE)).post("/review", data={"accept": "7.1"})
    assert "is waiting; it may have been settled already." in words_on(refused)


def test_a_card_shows_who_may_know_who_believes_and_the_tier(build, serve):
    desk, fact = build(LORE), {"subject": "ann", "object": "bo"}
    facts = [
        fact | {"relation": "KNOWS"},
        fact | {"relation": "BETRAYED", "secret": {"of": "Owls", "tier": "inner_circle"}},
        fact | {"relation": "KILLED", "believed_by": ["bo"], "secret": {"known_by": ["ann"]}},
        fact | {"relation": "MEMBER_OF", "object": "Owls", "tier": "noble", "secret": True},
        fact | {"relation": "VISITED", "object": "Vault"},
    ]
    desk.call("record_facts", facts=facts, propose=True)
    cards = re.split(r"proposal 1\.\d", words_on(serve(desk).get("/review")))[1:]
    expected = [
        "Who may know Anyone Who believes it Not a belief: it is offered as true Tier Public",
        "Who may know The inner circle tier of Owls .* Tier Inner circle",
        "Who believes it Bo, though",
        "at the noble tier .* Who may know Only you",
        "Who may know Anyone, if they know of Vault",
    ]
    for card, pattern in zip(cards, expected, strict=True):
        assert re.search(pattern, card), card


def test_history_says_what_each_revision_changed(build, serve):
    desk = build(LORE, "chapters: [one.md]", one_md="# Chapter 1\n\nRain fell.")
    joined = {"subject": "ann", "relation": "MEMBER_OF", "object": "owls", "valid_from": "3 TA"}
    desk.call("record_facts", facts=[joined])
    desk.call(
        "amend_fact",
        id=desk.call("find_facts", subject="Ann")["facts"][0]["id"],
        valid_until="9 TA",
    )
    desk.call("record_facts", entities=[{"name": "Cy", "type": "Person", "secret": "noble"}], propose=True)
    desk.call("review_proposals", decision="accept", ids=["3.1"])
    desk.call("undo")
    desk.call("reveal", id="vault", to="bo")
    desk.call("set_now", time="12 TA")
    desk.call("record_facts", scenes=[{"scene": "chapter 1", "present": ["ann", "bo"]}])
    words = words_on(serve(desk).get("/history"))
    for said in (
        "Added Ann member of Owls from 3 TA",
        "Was Ann member of Owls from 3 TA Now Ann member of Owls from 3 TA until 9 TA",
        "Proposed Cy (secret: the noble tier) — Type: Person",
        "Took back this, by undoing revision 4: Accepted Cy",
        "Revealed Vault, to Bo",
        "Added Chapter 1 — Present: Ann, Bo",
        "Moved the present to 12 TA",
    ):
        assert said in words


def test_a_finding_has_names_for_ids(build, serve):
    lore = """
entities:
  - {id: ann_reed, name: Ann, type: Person, tier: high_lord}
  - {id: ann_two, name: Ann, type: PlayerCharacter}
facts: [{subject: Ann, relation: MEMBER_OF, object: night_watch}]
"""
    words = words_on(serve(build(lore)).get("/review"))
    assert "could mean Ann (person, id “ann_reed”) or Ann (player character, id “ann_two”)." in words
    assert "Night Watch is never defined" in words
    assert "Ann tier high lord" in words


@pytest.mark.long
def test_each_long_list_at_the_desk_leads_to_its_end(build, serve):
    names = [f"Guest {number:02}" for number in range(55)]
    chapter = f"---\npresent: [{', '.join(names)}]\nwhen: 500\n---\n# Chapter 1\n\nRain fell."
    desk = build(LORE, "chapters: [one.md]", one_md=chapter)
    desk.call("record_facts", entities=[{"name": name, "type": "Person", "died": 400} for name in names])
    desk.call("record_facts", entities=[{"name": "Key", "secret": {"known_by": names}}])
    client = serve(desk)
    for path, link, pattern in (
        ("/history", r'href="([^"]*)">All of its changes', r"Added (Guest \d\d)"),
        ("/secret/key", r'rel="next" href="([^"]*)">Next →</a>', r"Guest \d\d"),
        ("/scene/chapter 1", r'rel="next" href="([^"]*)">Next →</a>', r"(Guest \d\d) is present"),
    ):
        first = client.get(path)
        rest = client.get(first.url.join(unescape(re.search(link, first.text)[1])))
        assert len(set(re.findall(pattern, words_on(first)))) < len(names)
        assert set(re.findall(pattern, words_on(first) + words_on(rest))) == set(names), path
