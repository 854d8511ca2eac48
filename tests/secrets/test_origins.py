"""Amendments, cited facts and accepted proposals are as secret as their origins are now."""

import shutil
from itertools import count
from pathlib import Path

import pytest

from lore_engine import World
from lore_engine.writes.review import decide

PEOPLE = "entities: [{name: Ida, type: Person}, {name: Osk, type: Person}]"
SECRET = "---\nsecret: true\n---\n"
WEIR = "Ida killed Osk at the weir, by night.\n"
KILLED = {"subject": "Ida", "relation": "KILLED", "object": "Osk"}
QUOTED = KILLED | {"quote": "Ida killed Osk at the weir"}
KILLING = "ida KILLED osk"
_copies = count()


def member(more="", subject="Ida", start=10):
    return (
        f"facts: [{{subject: {subject}, relation: MEMBER_OF, object: Herons, valid_from: {start}, {more}}}]"
    )


def facts(world, tier="public"):
    found = (world.viewed_as(tier=tier) if tier else world).call("find_facts")["facts"]
    words = ("{subject_id} {relation} {object_id}".format_map(fact) for fact in found)
    ends = (f" until {fact['valid_until']}" if fact.get("valid_until") else "" for fact in found)
    return sorted(map("".join, zip(words, ends, strict=True)))


def seen(desk, tier="public", ask=facts):
    """What a viewer gets. A store that is built afresh from the same folder must give the same."""
    answer = ask(desk.world, tier)
    if (desk.root / "lore-journal.yaml").exists():  # On PostgreSQL, the journal is in the database.
        copy = desk.root.parent / f"copy{next(_copies)}"
        shutil.copytree(desk.root, copy, ignore=shutil.ignore_patterns("lore.db*"))
        with World.open(copy) as world:
            world.ingest()
            assert ask(world, tier) == answer
    return answer


def about(name):
    def ask(world, tier):
        answer = world.viewed_as(tier=tier).call("entity_context", name=name)
        return "" if answer.get("found") is False else str(answer)

    return ask


def only_id(desk):
    (fact,) = desk.call("find_facts")["facts"]
    return fact["id"]


def cite(desk, source, fact=KILLED):
    return desk.call("record_facts", facts=[fact], source=source, propose=False)


def review(desk, accept, reject=()):
    desk.world._engine.writer.revise("review", None, lambda session, _: decide(session, accept, reject, ""))


@pytest.fixture
def desk(desk):
    desk.write({"lore.yaml": "calendar: {now: 50}", "people.yaml": PEOPLE})
    return desk


ENDED = "ida MEMBER_OF herons until year_20"


@pytest.mark.long
def test_amendments_of_amendments_hide_and_open_with_the_fact(desk):
    desk.write({"guild.yaml": member()})
    for end in ("23", "22", "21", "20"):
        desk.call("amend_fact", id=only_id(desk), valid_until=end)
    for mark, public, noble in [("true", [], []), ("noble", [], [ENDED]), ("false", [ENDED], [ENDED])]:
        desk.write({"guild.yaml": member(f"secret: {mark}")})
        assert (seen(desk), facts(desk.world, "noble"), seen(desk, None)) == (public, noble, [ENDED])


def test_an_amendment_opens_with_its_fact_but_keeps_what_the_file_has_dropped_to_itself(desk):
    desk.write({"guild.yaml": member("secret: true, note: She spies on them")})
    desk.call("amend_fact", id=only_id(desk), valid_until="20")
    desk.write({"guild.yaml": member()})
    assert (seen(desk), seen(desk, None)) == ([], [ENDED])
    desk.write({"guild.yaml": member("note: She spies on them")})
    assert seen(desk) == [ENDED]


def test_an_amendment_follows_its_file_into_a_secret_folder(desk):
    desk.write({"guild.yaml": member()})
    desk.call("amend_fact", id=only_id(desk), valid_until="20")
    desk.write({"guild.yaml": None, "GM/guild.yaml": member()})
    assert (seen(desk), seen(desk, None)) == ([], [ENDED])


def test_an_amended_value_follows_its_mark_and_leaves_its_entity_public(desk):
    desk.write({"rank.yaml": "entities: [{name: Ida, title: Reeve}]"})
    values = desk.call("entity_context", name="Ida", itemize=True)["values"]
    desk.call("amend_fact", id=next(one["id"] for one in values if one["value"] == "Reeve"), value="Warden")
    desk.write({"rank.yaml": "entities: [{name: Ida, title: {value: Reeve, secret: true}}]"})
    answer = seen(desk, ask=about("Ida"))
    assert "Ida" in answer
    assert "Warden" not in answer
    assert desk.call("entity_context", name="Ida")["properties"]["title"] == "Warden"


def test_an_amendment_that_changes_a_party_follows_the_former_one(desk):
    desk.write({"guild.yaml": member(subject="Sable")})
    desk.call("amend_fact", id=only_id(desk), subject="Ida")
    assert seen(desk) == ["ida MEMBER_OF herons"]
    desk.write({"Sable.md": SECRET})
    assert seen(desk) == []


def test_a_revealed_amendment_stays_open_and_an_undone_reveal_closes_it(desk):
    desk.write({"guild.yaml": member("secret: true")})
    reveal = desk.call("reveal", id=only_id(desk), to="public")["revision"]
    desk.call("amend_fact", id=only_id(desk), valid_until="20")
    assert seen(desk) == [ENDED]
    desk.call("undo", revision=reveal)
    assert seen(desk) == []
    desk.call("reveal", id=only_id(desk), to="public")
    desk.write({"guild.yaml": member("secret: mythic")})
    assert seen(desk) == [ENDED]


@pytest.mark.parametrize(
    "edit", [member("note: Sworn at the ford"), member("rank: novice"), member("confidence: 0.5", "ida")]
)
@pytest.mark.parametrize(
    ("tool", "arguments", "left"), [("amend_fact", {"valid_until": "20"}, [ENDED]), ("retract_facts", {}, [])]
)
def test_a_retraction_stands_until_the_dates_change(desk, edit, tool, arguments, left):
    desk.write({"guild.yaml": member("note: Sworn at teh ford")})
    desk.call(tool, **({"id": only_id(desk)} | arguments if arguments else {"ids": [only_id(desk)]}))
    desk.write({"guild.yaml": edit})
    assert seen(desk, None) == left
    desk.write({"guild.yaml": member(start=11)})
    assert seen(desk, None) == ["ida MEMBER_OF herons", *left]


def test_undoing_an_amendment_brings_back_the_reworded_fact(desk):
    desk.write({"guild.yaml": member("note: teh ford")})
    desk.call("amend_fact", id=only_id(desk), valid_until="20")
    desk.write({"guild.yaml": member("note: the ford")})
    undo = desk.call("undo")["revision"]
    assert seen(desk) == ["ida MEMBER_OF herons"]
    desk.call("undo", revision=undo)
    assert seen(desk) == [ENDED]


def test_a_reveal_stands_until_the_secrecy_changes(desk):
    desk.write({"guild.yaml": member("secret: true, note: teh ford")})
    desk.call("reveal", id=only_id(desk), to="public")
    desk.write({"guild.yaml": member("secret: true, note: the ford")})
    assert seen(desk) == ["ida MEMBER_OF herons"]
    desk.write({"guild.yaml": member("secret: mythic, note: the ford")})
    assert seen(desk) == []


@pytest.mark.parametrize(
    "source",
    [
        *("GM/Old Plot.md", "Old Plot", "old plot.md", "GM\\Old Plot", "./GM/Old Plot.md", "Old Plot:1"),
        *("[[Old Plot|the plot]]", "Old Plot#Night", "see GM/Old Plot.md, line 1", "GM/Old Plot.md:1"),
    ],
)
def test_a_fact_is_as_secret_as_the_note_that_it_cites(desk, source):
    desk.write({"GM/Old Plot.md": WEIR})
    cite(desk, source, QUOTED if source.endswith(".md:1") else KILLED)
    assert (seen(desk), facts(desk.world, None)) == ([], [KILLING])


@pytest.mark.parametrize(
    ("name", "text", "source"),
    [
        ("GM/deaths.yaml", "facts: [{subject: Ida, relation: KNOWS, object: Osk}]", "deaths.yaml"),
        (
            "deaths.yaml",
            f"{PEOPLE}\nfacts: [{{subject: Ida, relation: KNOWS, object: Osk, secret: true}}]",
            "deaths.yaml:2",
        ),
        ("GM/mill.csv", "name,job\nMiller,spy", "mill"),
        ("Заговор.md", SECRET + "Ида убила Оска.", "заговор"),
        ("Weir.md", "The weir is old.\n\n## Secrets\n\nIda killed Osk.", "Weir"),
        ("Ida.md", "She keeps bees.\n\n%%She drowned Osk.%%", "Ida.md"),
    ],
)
def test_other_files_and_the_secret_parts_of_public_ones_hide_what_cites_them(desk, name, text, source):
    desk.write({name: text})
    cite(desk, source)
    assert seen(desk) == []


@pytest.mark.parametrize("source", ["Weir", "Weir.md", "Game night 4", "Towns/Plot.md"])
def test_a_secret_elsewhere_hides_nothing(desk, source):
    note = WEIR + "\n## Secrets\n\nIda and Osk were kin."
    desk.write({"Weir.md": note, "GM/Plot.md": "A lich.", "Towns/Plot.md": "A field."})
    cite(desk, source)
    assert seen(desk) == [KILLING]


@pytest.mark.parametrize(("source", "fact"), [("Weir.md:1", QUOTED), ("Weir", QUOTED), ("Weir", KILLED)])
@pytest.mark.parametrize(
    ("hiding", "opening"),
    [
        ({"Weir.md": SECRET + WEIR}, {"Weir.md": WEIR}),
        ({"Weir.md": f"Fish.\n\n## Secrets\n\n{WEIR}"}, {"Weir.md": f"Fish.\n\n## Past\n\n{WEIR}"}),
        ({"Weir.md": None, "GM/Dam.md": WEIR, "GM/x.md": "X."}, {"GM/Dam.md": None, "Dam.md": WEIR}),
        ({"e.yaml": "entities: [{id: weir, secret: true}]"}, {"e.yaml": "entities: [{id: weir}]"}),
        ({"Weir.md": WEIR + "Sable paid.", "Sable.md": SECRET}, {"Sable.md": "A merchant."}),
    ],
    ids=["mark", "section", "folder", "entity", "name"],
)
def test_a_cited_fact_hides_and_opens_with_its_passage(desk, source, fact, hiding, opening):
    desk.write({"Weir.md": WEIR})
    cite(desk, source, fact)
    assert facts(desk.world) == [KILLING]
    desk.write(hiding)
    assert seen(desk) == []
    desk.write(opening)
    assert seen(desk) == [KILLING]


@pytest.mark.parametrize("fact", [QUOTED | {"source": "Weir.md:1"}, KILLED | {"source": "Weir"}])
def test_a_fact_follows_a_source_of_its_own(desk, fact):
    desk.write({"Weir.md": WEIR})
    ruled = {"subject": "Ida", "relation": "RULED", "object": "Mill", "source": "Game night 4"}
    desk.call("record_facts", facts=[fact, ruled])
    assert seen(desk) == [KILLING, "ida RULED mill"]
    desk.write({"Weir.md": SECRET + WEIR})
    assert seen(desk) == ["ida RULED mill"]
    desk.write({"Weir.md": WEIR})
    assert seen(desk) == [KILLING, "ida RULED mill"]
    desk.write({"Weir.md": None, "GM/Weir.md": WEIR})
    assert seen(desk) == ["ida RULED mill"]
    desk.write({"GM/Weir.md": None})
    assert seen(desk) == ["ida RULED mill"]


def test_a_cited_fact_follows_writes_that_hide_and_reveal_a_name_in_its_passage(desk):
    desk.write({"Weir.md": WEIR + "Sable paid."})
    cite(desk, "Weir.md:1", QUOTED)
    desk.call("amend_fact", id=only_id(desk), confidence=0.5)
    desk.call("record_facts", entities=[{"name": "Sable", "secret": True}])
    assert seen(desk) == []
    desk.call("reveal", id="Sable", to="public")
    assert seen(desk) == [KILLING]


def test_a_fact_from_a_secret_passage_opens_when_its_note_is_revealed(desk):
    desk.write({"Weir.md": SECRET + WEIR})
    cite(desk, "Weir.md:4", QUOTED)
    desk.call("reveal", id="Weir", to="noble")
    assert (seen(desk), seen(desk, "noble")) == ([], [KILLING])


def test_a_fact_s_own_secrecy_outlasts_its_note_s(desk):
    desk.write({"Weir.md": SECRET + WEIR})
    cite(desk, "Weir", KILLED | {"secret": "noble"})
    desk.write({"Weir.md": WEIR})
    assert (seen(desk), seen(desk, "noble")) == ([], [KILLING])


def test_a_renamed_chapter_keeps_its_hold(desk):
    desk.write({"lore.yaml": "chapters: [Book]", "Book/1.md": WEIR})
    cite(desk, "Book/1.md")
    desk.write({"Book/1.md": None, "Book/One.md": SECRET + WEIR})
    assert seen(desk) == []
    desk.write({"Book/One.md": WEIR})
    assert seen(desk) == [KILLING]


def test_a_new_entity_follows_its_note_and_a_known_one_loses_only_the_addition(desk):
    desk.write({"Weir.md": SECRET + "Sable pays Ida, who is a spy."})
    desk.call("record_facts", entities=[{"name": "Sable"}, {"name": "Ida", "job": "spy"}], source="Weir")
    assert seen(desk, ask=about("Sable")) == ""
    assert "Ida" in (answer := seen(desk, ask=about("Ida")))
    assert "spy" not in answer
    desk.write({"Weir.md": "Sable pays Ida, who is a spy."})
    assert "Sable" in seen(desk, ask=about("Sable"))
    assert "spy" in str(desk.world.viewed_as(tier="public").call("entity_context", name="Ida")["properties"])


def test_a_newcomer_hides_with_its_passage_unless_public_prose_names_it(desk):
    desk.write({"Weir.md": "Sable killed Osk."})
    cite(
        desk,
        "Weir.md:1",
        KILLED | {"subject": "Sable", "subject_type": "Person", "quote": "Sable killed Osk"},
    )
    desk.write({"Weir.md": SECRET + "Sable killed Osk."})
    assert seen(desk, ask=about("Sable")) == ""
    desk.write({"Market.md": "Sable sells eels."})
    assert "Sable" in seen(desk, ask=about("Sable"))
    assert "Sable sells" in str(desk.world.viewed_as(tier="public").call("search_lore", query="eels"))
    assert seen(desk) == []


@pytest.mark.parametrize("gone", [None, "", "Nothing happened here."])
@pytest.mark.parametrize(("source", "fact"), [("Weir.md:5", QUOTED), ("Weir", KILLED)])
@pytest.mark.parametrize(("heading", "left"), [("Secrets", []), ("Past", [KILLING])])
def test_a_fact_whose_passage_is_gone_keeps_its_secrecy(desk, gone, source, fact, heading, left):
    desk.write({"Weir.md": f"Fish.\n\n## {heading}\n\n{WEIR}"})
    cite(desk, source, fact)
    desk.write({"Weir.md": gone})
    assert seen(desk) == left


def test_what_was_hidden_later_does_not_open_when_its_origin_goes(desk):
    desk.write({"guild.yaml": member()})
    desk.call("amend_fact", id=only_id(desk), valid_until="20")
    desk.write({"guild.yaml": member("secret: true")})
    desk.write({"guild.yaml": "facts: []"})
    assert seen(desk) == []
    desk.write({"guild.yaml": member()})
    assert seen(desk) == [ENDED]


SABLE = {"name": "Sable", "secret": "noble"}
BY_SABLE = KILLED | {"subject": "Sable"}


@pytest.mark.parametrize("rejected", [[], ["1.1"]])
@pytest.mark.parametrize("entity", [SABLE, {"id": "ida", "aliases": [{"value": "Sable", "secret": "noble"}]}])
def test_a_fact_accepted_without_its_secret_party_is_as_secret(desk, entity, rejected):
    desk.call("record_facts", entities=[entity], facts=[BY_SABLE], propose=True)
    review(desk, ["1.2"], rejected)
    desk.call(
        "record_facts", facts=[BY_SABLE | {"relation": "KNOWS"}], entities=[{"id": "osk", "foe": "Sable"}]
    )
    assert (seen(desk), seen(desk, "noble")) == ([], ["sable KILLED osk", "sable KNOWS osk"])
    assert "Sable" not in seen(desk, ask=about("Osk"))


def test_the_party_may_be_proposed_later_and_is_followed_once_accepted(desk):
    desk.call("record_facts", facts=[BY_SABLE], propose=True)
    desk.call("record_facts", entities=[SABLE], propose=True)
    review(desk, ["1.1"])
    assert seen(desk) == []
    review(desk, ["2.1"])
    desk.call("reveal", id="Sable", to="public")
    assert seen(desk) == ["sable KILLED osk"]


def test_a_waiting_proposal_hides_nothing_that_is_public(desk):
    desk.write({"guild.yaml": member(subject="Sable")})
    desk.call("record_facts", entities=[SABLE, {"name": "Ida", "secret": True}], propose=True)
    desk.call("record_facts", facts=[KILLED])
    assert seen(desk) == [KILLING, "sable MEMBER_OF herons"]


def test_entries_that_record_no_origin_follow_theirs_too(desk):
    def lore(fact="note: Sworn at teh ford", title="Reeve"):
        return f"entities: [{{name: Ida, type: Person, title: {title}}}]\n{member(fact)}"

    theft = "Osk stole the Bell from the chapel.\n"
    journal = Path(__file__).with_name("journal_without_origins.yaml").read_text()
    desk.write({"w.yaml": lore(), "Weir.md": WEIR, "Theft.md": SECRET + theft, "lore-journal.yaml": journal})
    assert seen(desk) == [KILLING, ENDED]
    desk.write({"w.yaml": lore("note: Sworn at the ford"), "Theft.md": theft})
    assert seen(desk) == [KILLING, ENDED, "osk POSSESSES bell", "osk STOLE bell"]
    desk.write({"w.yaml": lore("secret: true", "{value: Reeve, secret: true}"), "Weir.md": SECRET + WEIR})
    assert seen(desk) == ["osk POSSESSES bell", "osk STOLE bell"]
    assert "Warden" not in seen(desk, ask=about("Ida"))
    assert desk.call("entity_context", name="Ida")["properties"]["title"] == "Warden"


def test_a_source_that_is_only_a_label_keeps_no_amendment_shut(desk):
    desk.write({"guild.yaml": member("secret: true")})
    desk.call("amend_fact", id=only_id(desk), valid_until="20", source="Game night 4")
    desk.write({"guild.yaml": member()})
    assert seen(desk) == [ENDED]


def test_a_note_that_comes_after_its_citation_is_followed(desk):
    cite(desk, "Weir")
    desk.write({"GM/Weir.md": WEIR})
    assert seen(desk) == []
    desk.write({"GM/Weir.md": None})
    assert facts(desk.world) == []


def test_revealing_one_fact_of_a_secret_file_does_not_open_all_that_cites_the_file(desk):
    desk.write({"GM/guild.yaml": member()})
    desk.call("reveal", id=only_id(desk), to="public")
    cite(desk, "guild.yaml")
    assert seen(desk) == ["ida MEMBER_OF herons"]


def test_a_note_with_no_prose_hides_and_opens_what_cites_it(desk):
    desk.write({"Weir.md": "---\ndepth: 3\n---\n"})
    cite(desk, "Weir")
    desk.write({"Weir.md": "---\ndepth: 3\nsecret: true\n---\n"})
    assert seen(desk) == []
    desk.write({"Weir.md": "---\ndepth: 3\n---\n"})
    assert seen(desk) == [KILLING]


def test_undoing_the_proposal_of_a_secret_party_opens_nothing(desk):
    desk.call("record_facts", entities=[SABLE], propose=True)
    desk.call("record_facts", facts=[BY_SABLE])
    desk.call("undo", revision=1)
    assert seen(desk) == []
