import shutil

import anyio
import pytest
from mcp import Client

from tests.formats.books.making import Project, hits, rtf, scenes, shelve, who_finds, zipped
from tests.server.test_reloading import stdio
from tests.story.outlines import keys, outline_of

METADATA = """<LabelID>1</LabelID><CustomMetaData>
<MetaDataItem><FieldID>a</FieldID><Value>Tam, Odile</Value></MetaDataItem>
<MetaDataItem><FieldID>b</FieldID><Value>7</Value></MetaDataItem></CustomMetaData>"""
ANNOTATION = r"\{\\Scrv_annot \\color=\{\\R=1.0\\G=0.0\\B=0.0\} \\text=a walrus\par lies\\end_Scrv_annot\}"
LINK = r'{\field{\*\fldinst{HYPERLINK "scrivcmt://C1"}}{\fldrslt ran}}'


@pytest.fixture(params=[2, 3])
def files(request):
    project = Project(request.param)
    item, comment = (
        project.item,
        f'<Comments><Comment ID="C1"><![CDATA[{rtf("A narwhal")}]]></Comment></Comments>',
    )
    first = item(
        "Arrival",
        text=f"<$Scr_Ps::0>Mira {LINK}.{ANNOTATION} A heron.",
        metadata=METADATA,
        comments=comment,
        synopsis="Time: a dugong",
        notes=rtf("A manatee"),
    )
    draft = [
        item(
            "The Storm",
            first,
            item("Cut", text="An otter.", ticked=False),
            item("Scene", text=r"Ren\'e9e sat."),
            kind="Folder",
        ),
        item("The Calm", text=r"Tam slept.\par #\par Tam woke. \f1 \'f7\'ec\'d3\'f1"),
    ]
    return project.bound(
        draft,
        item(
            "Characters",
            item("Mira", text=r"Nickname: Wren\par A pilot.\par Secret: a selkie", synopsis="A beaver"),
            kind="Folder",
        ),
        item("Places", item("Orr"), kind="Folder"),
        item("Template Sheets", item("Character Sketch", text="A shark"), kind="Folder"),
        item(
            "Research",
            item("Tides", text="A porpoise."),
            item("Characters", item("Tam", text="A mink"), item("Vex"), kind="Folder"),
            kind="ResearchFolder",
        ),
        item("Trash", item("Old", text="A squid."), kind="TrashFolder"),
    ) | {
        "Salt.scriv/Snapshots/K1.snapshots/1.rtf": rtf("A kraken"),
        "Salt.scriv/Files/Data/K9/content.md": "A kraken",
    }


def test_the_binder_gives_order_chapters_scenes_and_their_keys(desk, files):
    assert shelve(desk, files, "Salt.scriv")["warnings"] == []
    assert scenes(desk) == [
        ("chapter 1 scene 1", "Arrival", "Mira ran."),
        ("chapter 1 scene 2", "The Storm", "Renée sat."),
        ("chapter 2 scene 1", "The Calm", "Tam slept."),
        ("chapter 2 scene 2", "The Calm", "Tam woke."),
    ]
    assert keys(outline_of(desk).scenes[0]) == {
        "pov": "Mira",
        "where": "Orr",
        "present": ["Mira", "Tam", "Odile"],
    }
    assert hits(desk.world, "黛玉")[0]["sources"] == ["Salt.scriv/Salt.scrivx, chapter 2"]


def test_what_is_the_authors_and_what_is_left_out(desk, files):
    shelve(desk, files, "Salt.scriv")
    own = ("walrus", "lies", "narwhal", "dugong", "manatee", "otter", "porpoise", "beaver", "selkie", "mink")
    assert {word: who_finds(desk, word) for word in own} == dict.fromkeys(own, "author")
    assert {who_finds(desk, word) for word in ("squid", "kraken", "shark", "Scr_Ps", "scrivcmt")} == {
        "nobody"
    }
    assert {who_finds(desk, word) for word in ("heron", "pilot")} == {"all"}
    assert not hits(desk.world.viewed_as(upto="chapter 2"), "pilot")


def test_sheets_are_entities(desk, files):
    shelve(desk, files, "Salt.scriv")
    found = {
        hit["name"]: hit["type"]
        for name in ("Wren", "Orr", "Tam", "Vex")
        for hit in hits(desk.world, name)
        if hit["kind"] == "entity"
    }
    assert found == {"Mira": "Person", "Orr": "Location", "Tam": "Person"}


def test_a_save_of_any_file_is_read_before_another_viewer_is_answered(desk, files):
    shelve(desk, files, "Salt.scriv")
    assert who_finds(desk, "heron") == "all"
    path = desk.root / next(name for name in files if "heron" in files[name])
    path.write_text(rtf(r"An egret. \{\\Scrv_annot \\text=A heron, never closed.\par An ibis."))
    assert [who_finds(desk, word) for word in ("heron", "ibis", "egret")] == ["author", "author", "all"]
    path.write_text(rtf("A crane.")[:-1])
    assert "Arrival" in str(desk.world.ingest()["errors"])


@pytest.mark.parametrize(
    "annotation",
    [
        r"\{\f0 \\Scrv_annot \\text=a walrus\\end_Scrv_annot\}",
        r"{\Scrv_annot \color={\R=1.0\G=0.0\B=0.0} \text=a walrus\end_Scrv_annot}",
        r"\{\\Scrv_fn=An egret.\\end_Scrv_fn\}" + ANNOTATION,
    ],
)
def test_an_annotation_in_any_form_is_the_authors(desk, annotation):
    project = Project(3)
    shelve(desk, project.bound([project.item("One", text=f"A{annotation} heron.")]), "Salt.scriv")
    assert who_finds(desk, "walrus") == "author"
    assert hits(desk.world, "heron")[0]["text"] in ("A heron.", "A heron.\n\nAn egret.")


@pytest.mark.long
def test_a_running_server_follows_a_save(desk, files):
    shelve(desk, files, "Salt.scriv")

    async def converse():
        with anyio.fail_after(60):
            async with Client(stdio(desk.root)) as client:
                await client.call_tool("list_scenes", {})
                (desk.root / next(name for name in files if "heron" in files[name])).write_text(
                    rtf("An egret.")
                )
                while not (
                    found := (await client.call_tool("search_lore", {"query": "egret"})).structured_content[
                        "hits"
                    ]
                ):
                    await anyio.sleep(0.2)
                return found[0]["text"]

    assert anyio.run(converse) == "An egret."


def test_one_file_of_a_project_can_be_named_to_ingest(desk, files):
    shelve(desk, files, "Salt.scriv")
    path = desk.root / next(name for name in files if "heron" in files[name])
    path.write_text(rtf("An egret."))
    desk.world.ingest(path)
    assert hits(desk.world, "egret")


def test_a_sheet_and_a_note_of_one_name_are_one_entity(desk, files):
    assert shelve(desk, files | {"Mira.md": "Tall."}, "Salt.scriv")["warnings"] == []
    assert [hit["id"] for hit in hits(desk.world, "pilot") + hits(desk.world, "Tall")] == ["mira", "mira"]


def test_what_is_the_authors_changes_no_byte_for_another_viewer(desk):
    answers = []
    for own in ({}, {"synopsis": "Mira dies.", "notes": rtf("Mira lied.")}):
        project = Project(3)
        draft = [project.item("One", text=f"Mira ran.{ANNOTATION * bool(own)}\\par She sat.", **own)]
        shelve(
            desk, project.bound(draft, *[project.item("Plan", text="Mira wins.")] * bool(own)), "Salt.scriv"
        )
        public = desk.world.viewed_as(tier="public")
        answers.append(
            [
                public.call("search_lore", query="Mira"),
                public.call("list_scenes"),
                public.call("recap", scene="chapter 1"),
            ]
        )
    assert answers[0] == answers[1]


def test_a_project_that_no_entry_names_gives_nothing(desk, files):
    assert desk.write(files)["errors"] == []
    assert who_finds(desk, "kraken") == "nobody"


def test_parts_and_a_zipped_project(desk):
    project = Project(3)
    item = project.item
    parts = [
        item(name, item("Chapter", item("Scene", text=f"In {name}."), kind="Folder"), kind="Folder")
        for name in ("Ebb", "Flow")
    ]
    shelve(desk, {"Salt.scriv.zip": zipped(project.bound(parts))})
    assert scenes(desk) == [("chapter 1", "", "In Ebb."), ("chapter 2", "", "In Flow.")]
    assert outline_of(desk).address(outline_of(desk).find("part 2")) == "chapter 2"


def test_a_real_project(desk, shared):
    shutil.unpack_archive(shared / "data/manuscript/Workflow.scriv.zip", desk.root)
    assert shelve(desk, {}, "Workflow.scriv")["warnings"] == []
    assert [one[:2] for one in scenes(desk)][1:3] == [
        ("chapter 2", "Introduction"),
        ("chapter 3 scene 1", "Data Recording"),
    ]
    assert who_finds(desk, "pandocomatic") == "author"
