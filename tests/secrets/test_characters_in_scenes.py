"""What a character knows at a moment of the story, and that what they do not know changes no answer."""

import json
import os
from random import Random

import pytest
import yaml
from starlette.testclient import TestClient

from lore_engine import LoreError
from lore_engine.export.contents import ExportContents
from lore_engine.export.registry import EXPORTERS
from lore_engine.server.http import application
from lore_engine.server.service import Service
from tests.conftest import Desk
from tests.secrets import plots
from tests.secrets.questions import ROUTES, Asker
from tests.secrets.test_non_interference import differences, exported, offered
from tests.worlds import answer

SEEDS = range(int(os.environ.get("LORE_TEST_PLOTS", "10")))
CAST = """
entities:
  - {name: Mira, type: Person}
  - {name: Tam, type: Person}
  - {name: Odile, type: Person}
  - {name: Watch, type: Faction}
"""


def book(desk, lore, scenes="", config="calendar: gregorian", kind="chapters: [Book]", word="Chapter"):
    files = {f"Book/{n}.md": f"# {word} {n}\n\nThe bell rang, canary{n}.\n" for n in range(1, 7)}
    files |= {
        "lore.yaml": f"{kind}\n{config}",
        "cast.yaml": CAST,
        "scenes.yaml": f"scenes: [{scenes}]",
        "bible.yaml": lore,
    }
    assert desk.write(files)["errors"] == []
    return desk.world


def relations(world, who, at=None):
    return {fact["relation"]: fact for fact in world.viewed_as(who, at=at).call("find_facts")["facts"]}


def read_by(world, who, at=None):
    hits = world.viewed_as(who, at=at).call("search_lore", query="bell")["hits"]
    return sorted(hit["text"][-2] for hit in hits if hit["kind"] == "passage")


def test_a_character_knows_what_has_begun_and_no_end_that_is_to_come(desk):
    world = book(
        desk,
        "facts: [{subject: Mira, relation: LOVES, object: Tam, valid_from: chapter 2, valid_until: chapter 4}]",
    )
    assert relations(world, "Odile", "chapter 1") == {}
    assert [relations(world, "Odile", f"chapter {n}")["LOVES"]["valid_until"] for n in (2, 3, 4)] == [
        None,
        None,
        "chapter 4",
    ]


def test_someone_born_in_a_later_chapter_is_unknown(desk):
    world = book(desk, "entities: [{name: Pim, born: chapter 4, relations: [{type: CHILD_OF, to: Mira}]}]")
    assert [bool(relations(world, "Odile", f"chapter {n}")) for n in (3, 4)] == [False, True]
    assert world.viewed_as("Odile", at="chapter 3").call("entity_context", name="Pim")["found"] is False


def test_a_secret_is_learned_by_those_present_from_then_on(desk):
    lore = """
    facts:
      - {subject: Watch, relation: KILLED, object: Reeve, at: 1790,
         secret: {learned_in: [chapter 3, chapter 5], except: [Tam]}}
    """
    world = book(
        desk, lore, "{scene: chapter 3, pov: Mira, present: [Tam]}, {scene: chapter 5, present: [Odile, Tam]}"
    )
    known = {
        who: [n for n in range(1, 7) if relations(world, who, f"chapter {n}")]
        for who in ("Mira", "Tam", "Odile")
    }
    assert known == {"Mira": [3, 4, 5, 6], "Tam": [], "Odile": [5, 6]}
    assert world.viewed_as(tier="mythic").call("find_facts")["facts"] == []


def test_since_takes_a_moment(desk):
    world = book(
        desk,
        "facts: [{subject: Mira, relation: LOVES, object: Tam, secret: {known_by: [{who: Odile, since: ch 4}]}}]",
    )
    assert [bool(relations(world, "Odile", f"chapter {n}")) for n in (3, 4)] == [False, True]


def test_a_former_member_keeps_the_secrets_of_their_chapters(desk):
    lore = """
    entities: [{name: Guild, type: Faction}]
    facts:
      - {subject: Tam, relation: MEMBER_OF, object: Watch, valid_until: chapter 2}
      - {subject: Tam, relation: MEMBER_OF, object: Guild, valid_until: chapter 4}
      - {subject: Mira, relation: LOVES, object: Odile, at: chapter 2, secret: {of: Watch}}
      - {subject: Mira, relation: HATES, object: Odile, at: chapter 3, secret: {of: Watch}}
      - {subject: Mira, relation: FEARS, object: Odile, at: chapter 3, secret: {of: Guild}}
      - {subject: Mira, relation: PITIES, object: Odile, at: chapter 5, secret: {of: Guild}}
    """
    assert set(relations(book(desk, lore), "Tam", "chapter 6")) == {"MEMBER_OF", "LOVES", "FEARS"}


def test_a_scenes_text_is_its_viewpoint_characters_alone(desk):
    world = book(
        desk, "facts: []", "{scene: chapter 2, pov: Mira, present: [Tam]}, {scene: chapter 5, pov: Mira}"
    )
    assert [read_by(world, "Mira", "chapter 4"), read_by(world, "Mira"), read_by(world, "Tam")] == [
        ["2"],
        ["2", "5"],
        [],
    ]


def test_a_hidden_viewpoint_does_not_give_the_scene_to_the_chapters(desk):
    world = book(desk, "facts: []", "{scene: chapter 2, pov: Mira}")
    text = "# Chapter 2\n\nThe bell rang, canary2.\n\n***\n\nThe bell rang, canary9.\n"
    desk.write({"Book/2.md": text, "GM/povs.yaml": "scenes: [{scene: chapter 2 scene 2, pov: Tam}]"})
    assert [read_by(world, "Mira"), read_by(world, "Tam")] == [["2"], ["9"]]


def test_a_sessions_text_is_for_the_party_and_its_members_then(desk):
    lore = "facts: [{subject: Tam, relation: MEMBER_OF, object: Watch, valid_from: session 3, valid_until: session 4}]"
    world = book(desk, lore, kind="sessions: [{path: Book, party: Watch}]", word="Session")
    assert [read_by(world, who) for who in ("Watch", "Tam", "Mira")] == [list("123456"), ["3", "4"], []]
    assert read_by(world, "Watch", "session 2") == ["1", "2"]


def test_a_campaigns_present_is_its_last_session_played(desk):
    lore = """
    facts:
      - {subject: Mira, relation: LOVES, object: Tam, valid_from: session 6}
      - {subject: Mira, relation: HATES, object: Tam, valid_from: session 7}
    """
    world = book(desk, lore, "{scene: session 7}", kind="sessions: [Book]", word="Session")
    assert world.call("list_worlds")["worlds"][0]["now"] == "session 6"
    assert [fact["relation"] for fact in world.viewed_as(tier="public").call("find_facts")["facts"]] == [
        "LOVES"
    ]


@pytest.mark.parametrize("config", ["calendar: gregorian", "calendar: {now: 1900}"])
def test_a_date_that_names_a_secret_shows_as_unknown(desk, config):
    lore = """
    entities:
      - {name: Black Pact, type: Event, started_at: 1700, ended_at: 1700, secret: true}
      - {name: Pim, born: after the Black Pact}
    facts: [{subject: Mira, relation: LOVES, object: Tam, valid_from: 3 days after the Black Pact}]
    """
    public = book(desk, lore, config=config).viewed_as(tier="public")
    answers = [public.call("find_facts"), public.call("entity_context", name="Pim", itemize=True)]
    assert answers[0]["facts"][0]["valid_from"] == answers[1]["properties"]["born"] == "unknown"
    assert "Pact" not in json.dumps(answers)
    with pytest.raises(LoreError, match='cannot read "the Black Pact" as a date'):
        public.call("state_at", entity="Mira", at_time="the Black Pact")


def test_the_facts_of_a_deleted_chapter_are_undated_reported_and_known_to_no_character(desk):
    world = book(desk, "facts: [{subject: Mira, relation: LOVES, object: Tam, valid_from: chapter 5}]")
    report = desk.write({"Book/5.md": None})
    assert report["ok"]
    assert any(line.startswith("bible.yaml:1") and "chapter 5" in line for line in report["warnings"])
    assert (
        desk.call("was_true_at", subject="Mira", relation="LOVES", object="Tam", at_time="chapter 1")[
            "verdict"
        ]
        == "possibly"
    )
    assert relations(world, "Odile", "chapter 6") == {}


HERO, PLACE = plots.PEOPLE[0], 4


class Storyteller(Random):
    """Makes the files of a book. With another `fate`, they differ in all that the hero cannot know at `PLACE`."""

    def files(self, fate):
        people, chapters = plots.PEOPLE[:5], range(1, fate.randint(PLACE + 1, PLACE + 4) + 1)
        entities = [{"name": name, "type": "Person"} for name in people]
        facts, scenes, files = [], [], {"lore.yaml": "chapters: [Book]"}
        secret_day = f"{fate.randint(1, 9)} days after chapter 1"
        entities.append(
            {
                "name": f"Pact {fate.choice(plots.WORDS)}",
                "id": "the_pact",
                "type": "Event",
                "secret": True,
                "when": secret_day,
            }
        )
        for n in chapters:
            own = self if n <= PLACE else fate
            pov, other, third = own.sample(people, 3)
            when = (
                "50 TA" if n == 1 else own.choice([None, "next morning", "a week later", "after chapter 1"])
            )
            when = f"{50 + n} TA" if n == chapters[-1] else when
            scenes.append(
                {"scene": f"chapter {n}", "pov": pov, "present": [other]} | ({"when": when} if when else {})
            )
            words = (own if pov == HERO else fate).sample(plots.WORDS, 3)
            title = own.choice(plots.WORDS).title()
            files[f"Book/{n}.md"] = (
                f"# Chapter {n}: {title}\n\n{pov} told {third} of the {' and '.join(words)}.\n"
            )
            end = {"valid_until": f"chapter {fate.choice(chapters[PLACE:])}"} if fate.random() < 0.5 else {}
            relation = own.choice(list(plots.RELATIONS))
            facts.append(
                {"subject": pov, "relation": relation, "object": third, "valid_from": f"chapter {n}"} | end
            )
            knower = own if HERO in (pov, other) and n <= PLACE else fate
            a, b = knower.sample(people, 2)
            facts.append(
                {"subject": a, "relation": "BETRAYED", "object": b, "secret": {"learned_in": f"chapter {n}"}}
            )
        entities[1] |= {
            "age": {"value": 20, "at": "chapter 2"},
            "died": f"chapter {fate.choice(chapters[PLACE:])}",
        }
        entities[2] |= {"age": {"value": fate.randint(9, 60), "at": f"chapter {chapters[-1]}"}}
        entities.append(
            {"name": fate.choice(plots.PLACEHOLDERS), "type": "Person", "born": f"chapter {PLACE + 1}"}
        )
        facts.append(
            {
                "subject": people[3],
                "relation": "RIVAL_OF",
                "object": people[4],
                "valid_from": "after the_pact",
            }
        )
        return files | {
            "bible.yaml": yaml.safe_dump({"entities": entities, "facts": facts, "scenes": scenes})
        }


class StoryAsker(Asker):
    def time(self):
        address = f"chapter {self.randint(1, 9)}"
        others = [
            f"before {address}",
            f"2 days after {address}",
            f"death of {plots.PEOPLE[1]}",
            "the_pact",
            "50 TA",
            "60 TA",
        ]
        return self.choice([address, address, address, "current", self.choice(plots.WORDS).title(), *others])


def everything_seen(seed, fate, root):
    desk = Desk(root)
    with desk.world:
        assert desk.write(Storyteller(seed).files(Random(fate)))["errors"] == []
        world = desk.world.viewed_as(HERO, at=f"chapter {PLACE}")
        calls = StoryAsker(seed).calls(offered(world), each=8)
        seen = [json.dumps(answer(world, tool, **arguments)) for tool, arguments in calls]
        with world._engine.access.views.snapshot(world._tools.viewer) as snapshot:
            seen += [exported(ExportContents(snapshot, root), exporter) for exporter in EXPORTERS.values()]
    app = application(Service(root, world._tools))
    requests = [
        request
        for path in dict.fromkeys(route.path for route in app.routes)
        for request in ROUTES[path](calls[::8])
    ]
    with TestClient(app, base_url="http://localhost") as client:
        seen += [client.request(method, path, **options).content for method, path, options in requests]
    return [*calls, *EXPORTERS, *requests], seen


def leaks(seed, folder):
    asked, ours = everything_seen(seed, 2 * seed + 1000, folder / "a" / "world")
    _, theirs = everything_seen(seed, 2 * seed + 1001, folder / "b" / "world")
    return differences(asked, ours, theirs)


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS)
def test_no_tool_page_or_export_tells_two_fates_apart(seed, tmp_path):
    assert leaks(seed, tmp_path)[:1] == []


@pytest.mark.long
@pytest.mark.parametrize(
    "guard", ["secrecy.access.CharacterAccess.has_read", "story.place.PlaceInStory._has_begun"]
)
def test_the_fates_differ_once_a_guard_is_off(guard, tmp_path, monkeypatch):
    monkeypatch.setattr(f"lore_engine.view.{guard}", lambda *_: True)
    assert leaks(0, tmp_path)
