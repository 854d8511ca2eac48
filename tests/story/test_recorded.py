"""What a tool records against a scene follows that scene, and no pin ever shows."""

import json

import pytest
from starlette.testclient import TestClient

from lore_engine import LoreError, World
from lore_engine.bridges.cognee.push import points
from lore_engine.bridges.copy import Copy
from lore_engine.bridges.neo4j.contents import contents as neo4j_contents
from lore_engine.export.contents import ExportContents
from lore_engine.export.registry import EXPORTERS
from lore_engine.model.secrecy import Viewer
from lore_engine.server.http import application
from lore_engine.server.service import Service
from lore_engine.story.address import PIN
from lore_engine.tools.registry import Toolbox
from tests.secrets.outlets import lore
from tests.secrets.players import lose_store
from tests.story.recorded import begin, link, record_everything, rewrite
from tests.worlds import findings

PAGES = [
    *("/", "/type", "/type/Person?sort=date", "/timeline", "/planes", "/problems", "/review", "/history"),
    *(
        "/list/job?sort=-due",
        "/list/toll",
        "/search?q=ferry",
        "/ties/Mira?relation=RULED",
        "/entity/the Wreck",
    ),
    *(
        f"/{page}/{name}"
        for page in ("entity", "family", "graph", "timeline")
        for name in ("Mira", "Saltmouth")
    ),
    *("/entity/Tam", "/entity/Pip", "/timeline/Pip"),
]


def membership(desk):
    (fact,) = desk.call("find_facts", relation="MEMBER_OF")["facts"]
    return fact


def knows(desk, character, relation, at):
    return bool(
        desk.world.viewed_as(character=character, at=at).call("find_facts", relation=relation)["facts"]
    )


def assert_follows(desk, two, three, four):
    """The arguments are the addresses that chapters 2, 3 and 4 now have."""
    fact, (job,) = membership(desk), desk.call("list_jobs")["jobs"]
    assert (fact["valid_from"], fact["valid_until"], fact["qualifiers"]["told"]) == (two, four, three)
    assert desk.call("find_facts", relation="RULED")["facts"][0]["valid_from"] == f"between {two} and {three}"
    assert desk.call("state_at", entity="Tam", at_time=two)["age"] == 30
    assert (job["started_at"], job["due"]) == (two, four)
    assert [
        (one["paid_at"], one.get("owed_at")) for one in desk.call("list_tolls", sort_by="paid_at")["tolls"]
    ] == [
        (two, None),
        (four, two),
    ]
    assert desk.call("compare_times", a=three, b=four)["days_between"] == [3, 3]
    assert desk.call("compare_times", a="now", b=four)["order"] == "overlaps"
    assert [knows(desk, "Mira", "OWNS", at) for at in (two, three)] == [False, True]
    assert [knows(desk, "Mira", "KILLED", at) for at in (three, four)] == [False, True]
    assert [knows(desk, "Tam", "OWNS", at) for at in (three, four)] == [False, True]


@pytest.mark.long
@pytest.mark.parametrize(
    ("order", "name", "numbers"),
    [
        ([0, 9, 1, 2, 3, 4], "Book/{}.md", (3, 4, 5)),
        ([0, 1, 2, 3, 4], "Book/Part of it {}.md", (2, 3, 4)),
        ([1, 2, 3, 4, 0], "Book/{}.md", (1, 2, 3)),
    ],
    ids=["inserted", "renamed", "renumbered"],
)
def test_what_was_recorded_follows_its_scene(desk, order, name, numbers):
    record_everything(begin(desk))
    assert rewrite(desk, order, name)["errors"] == []
    assert_follows(desk, *(f"chapter {number}" for number in numbers))
    assert f"chapter {numbers[1]}" in membership(desk)["sources"]
    lose_store(desk)
    desk.world.ingest()
    assert_follows(desk, *(f"chapter {number}" for number in numbers))


@pytest.mark.long
def test_a_deleted_chapter_leaves_its_facts_undated_and_reported(desk):
    record_everything(begin(desk))
    report = rewrite(desk, [0, 2, 3, 4])
    assert not PIN.search(json.dumps(report))
    for _ in range(2):
        fact = membership(desk)
        assert (fact["valid_from"], fact["valid_until"]) == ("a scene that is gone", "chapter 3")
        assert not knows(desk, "Odile", "MEMBER_OF", "chapter 2")
        unknown = [one["message"] for one in findings(desk.world) if one["rule"] == "unknown-moment"]
        assert any('what was "chapter 2"' in message for message in unknown)
        assert not PIN.search(str(unknown))
        lose_store(desk)
        desk.world.ingest()


def test_an_amended_fact_keeps_following(desk):
    record_everything(begin(desk))
    rewrite(desk, [0, 9, 1, 2, 3, 4])
    result = desk.call("amend_fact", id=membership(desk)["id"], valid_until="chapter 6")
    assert result["summary"].endswith("to valid_until: chapter 6")
    rewrite(desk, range(5))
    assert (membership(desk)["valid_from"], membership(desk)["valid_until"]) == ("chapter 2", "chapter 5")


@pytest.mark.parametrize(
    ("now", "written", "recorded"),
    [
        ("chapter 3", "now", "chapter 3"),
        ("chapter 3", "3 days ago", "3 days before chapter 3"),
        ("chapter 3", "1_year_ago", "1 year before chapter 3"),
        ("chapter 3", "between chapter 1 and now", "between chapter 1 and chapter 3"),
        ("412 TA", "between chapter 1 and now", "between chapter 1 and 3rd_age.year_412"),
    ],
)
def test_the_present_is_fixed_when_it_is_recorded(desk, now, written, recorded):
    begin(desk, f"calendar: {{now: {now}}}")
    desk.call("record_facts", facts=[link("Mira", "MEMBER_OF", "Watch", valid_from=written)])
    desk.call("set_now", time="chapter 5")
    assert membership(desk)["valid_from"] == recorded


def test_the_default_secret_takes_a_moment(desk):
    begin(desk, "writes: {secret: {known_by: [{who: Mira, since: chapter 3}]}}")
    desk.call("record_facts", facts=[link("Tam", "OWNS", "Saltmouth")])
    rewrite(desk, [0, 9, 1, 2, 3, 4])
    assert [knows(desk, "Mira", "OWNS", f"chapter {n}") for n in (3, 4)] == [False, True]


def test_a_write_against_an_unknown_scene_is_refused(desk):
    begin(desk)
    calls = {
        "record_facts": {"facts": [link("Tam", "OWNS", "Saltmouth", at="chapter 9")]},
        "log_toll": {"properties": {"paid_at": "chapter 1", "owed_at": "chapter 9"}},
        "log_job": {"code": "J", "properties": {"due": "chapter 9"}},
        "set_now": {"time": "chapter 9"},
    }
    for tool, arguments in calls.items():
        with pytest.raises(LoreError, match="chapter 5"):
            desk.call(tool, **arguments)


def test_a_passage_vouches_for_its_own_scene_and_no_other(desk):
    begin(desk)
    fact = link("Mira", "KNOWS", "Tam", quote="Mira walked down to the harbour. Tam mended the long nets.")
    with pytest.raises(LoreError, match="date"):
        desk.call("record_facts", facts=[fact | {"at": "chapter 2"}], source="Book/1.md:5")
    results = [
        desk.call("record_facts", facts=[fact | {"at": at}], source="Book/1.md:5")
        for at in ("ch. 1", "Harbour")
    ]
    assert [len(result.get("proposals", ())) for result in results] == [1, 0]


def test_a_token_s_place_follows_its_scene(desk):
    record_everything(begin(desk))
    lore(desk.root, "token", "create", "--as", "Mira", "--at", "chapter 3")
    rewrite(desk, [1, 2, 3, 4, 0])
    (token,) = desk.world._engine.tokens.all()
    theirs = World(desk.world._engine, token.viewer)
    assert [bool(theirs.call("find_facts", relation=name)["facts"]) for name in ("OWNS", "KILLED")] == [
        True,
        False,
    ]
    assert not PIN.search(json.dumps(lore(desk.root, "token", "list")))


@pytest.mark.long
@pytest.mark.parametrize("viewer", [Viewer(), Viewer("mira", "chapter 3")], ids=["author", "character"])
def test_every_page_works_and_shows_no_pin(desk, viewer):
    shown = [json.dumps(record_everything(begin(desk)))]
    with TestClient(application(Service(desk.root, Toolbox(viewer))), base_url="http://localhost") as client:
        for page in PAGES:
            for at in ("", "&at=chapter 3", "&at=now"):
                reply = client.get(f"{page}{'' if '?' in page else '?'}{at}")
                assert reply.status_code == 200 or (reply.status_code == 404 and not viewer.is_author), (
                    page,
                    at,
                )
                shown.append(reply.text)
        assert "chapter 2" in client.get("/entity/Pip").text
    assert not PIN.findall("".join(shown))


@pytest.mark.long
def test_no_answer_command_or_export_shows_a_pin(desk, tmp_path):
    record_everything(begin(desk))
    rewrite(desk, [0, 2, 3, 4])
    shown = [
        desk.call("entity_context", name=name, itemize=True) for name in ("Pip", "Tam", "Wreck", "job_J1")
    ]
    shown += [desk.call("timeline"), desk.call("list_scenes"), desk.call("recap", scene="chapter 2")]
    shown += [desk.call("who_knows", subject="Odile", relation=name) for name in ("OWNS", "KILLED")]
    shown += [
        desk.call("list_worlds"),
        lore(desk.root, "history"),
        lore(desk.root, "review"),
        findings(desk.world),
    ]
    for name in EXPORTERS:
        for viewer in (["--author"], ["--as", "Mira", "--at", "chapter 3"]):
            lore(
                desk.root,
                "export",
                "--format",
                name,
                "--out",
                tmp_path / "out" / f"{name}{len(viewer)}",
                *viewer,
            )
    files = (path for path in (tmp_path / "out").rglob("*") if path.is_file())
    text = json.dumps(shown) + "".join(path.read_text("utf-8", "replace") for path in files)
    assert "chapter 3" in text
    assert [text[pin.start() - 80 : pin.end()] for pin in PIN.finditer(text)] == []


@pytest.mark.parametrize("viewer", [Viewer(), Viewer("mira", "chapter 3")], ids=["author", "character"])
def test_the_copies_in_other_programs_keep_moments(desk, viewer):
    record_everything(begin(desk))
    with desk.world._engine.access.views.snapshot(viewer) as snapshot:
        for parts in (neo4j_contents, points):
            text = str(list(parts(ExportContents(snapshot, desk.root), Copy.of(desk.root, viewer, None))))
            assert ("chapter 2" in text, "chapter 4" in text) == (True, viewer.is_author)
            assert not PIN.search(text)


def test_the_last_session_played_is_the_present_of_a_write_and_of_an_export(desk, tmp_path):
    sessions = "sessions: [{path: A, story: Ash}, {path: B, story: Brine}]"
    fact = link("Mira", "MEMBER_OF", "Watch", valid_from="now")
    desk.write({"lore.yaml": sessions, "A/Session 1.md": "We met at the old inn, and drank."})
    desk.call("record_facts", facts=[fact])
    desk.write({"A/Session 2.md": "We left the town by night.", "B/Session 1.md": "Others sailed far away."})
    assert membership(desk)["valid_from"] == "Ash, session 1"
    with pytest.raises(LoreError, match="no one time"):
        desk.call("record_facts", facts=[fact])
    later = "scenes: [{scene: 'Ash, session 3'}]\n"
    later += "facts: [{subject: Mira, relation: KNOWS, object: Tam, at: 'Ash, session 3'}]"
    assert desk.write({"plan.yaml": later})["errors"] == []
    lore(desk.root, "export", "--format", "yaml", "--author", "--out", tmp_path / "copy")
    with World.open(tmp_path / "copy") as copy:
        assert copy.ingest()["errors"] == []
        assert [one["relation"] for one in copy.viewed_as(tier="public").call("find_facts")["facts"]] == [
            "MEMBER_OF"
        ]


@pytest.mark.long
def test_an_export_of_what_a_deleted_chapter_dated_still_goes_in(desk, tmp_path):
    record_everything(begin(desk))
    rewrite(desk, [0, 1, 3, 4])
    lore(desk.root, "export", "--format", "yaml", "--author", "--out", tmp_path / "copy")
    copy = type(desk)(tmp_path / "copy")
    with copy.world:
        assert copy.world.ingest()["failed"] == []
        assert membership(copy)["valid_until"] == "chapter 3"
        assert not knows(copy, "Mira", "OWNS", "chapter 3")


@pytest.mark.long
def test_an_export_keeps_every_moment(desk, tmp_path):
    record_everything(begin(desk))
    rewrite(desk, [0, 9, 1, 2, 3, 4])
    lore(desk.root, "export", "--format", "yaml", "--author", "--out", tmp_path / "copy")
    copy = type(desk)(tmp_path / "copy")
    with copy.world:
        assert copy.world.ingest()["errors"] == []
        assert_follows(copy, "chapter 3", "chapter 4", "chapter 5")


@pytest.mark.long
@pytest.mark.parametrize(
    "viewer", [["--as", "Mira", "--at", "chapter 3"], ["--tier", "public"]], ids=["mira", "tier"]
)
def test_a_player_s_export_names_no_later_scene_and_ingests(desk, tmp_path, viewer):
    record_everything(begin(desk))
    desk.call("set_now", time="chapter 3")
    lore(desk.root, "export", "--format", "yaml", "--out", tmp_path / "copy", *viewer)
    text = "".join(path.read_text("utf-8") for path in (tmp_path / "copy").rglob("*.yaml"))
    assert ("chapter 2" in text, "chapter 4" in text, "chapter 5" in text) == (True, False, False)
    with World.open(tmp_path / "copy") as copy:
        assert copy.ingest()["errors"] == []
        assert copy.call("find_facts", relation="MEMBER_OF")["facts"][0]["valid_from"] == "chapter 2"
