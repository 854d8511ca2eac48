import json
from itertools import pairwise

import pytest

from lore_engine.formats.chunks import count_tokens
from lore_engine.queries.render import rendered
from lore_engine.view.passages import is_of_chapter, passages_mentioning

CAST = """
entities:
  - {name: Ann Reed, born: 10}
  - {name: Bram, born: 10}
  - {name: Masked Lord, secret: true}
"""


def hits(world, query, **arguments):
    found = world.call("search_lore", query=query, **arguments)["hits"]
    return [hit for hit in found if hit["kind"] == "passage"]


def texts(world, query, **arguments):
    return sorted(hit["text"] for hit in hits(world, query, **arguments))


def test_a_chapter_is_a_source_and_no_entity(build):
    chapter = "---\nborn: 5\npov: Bram\n---\n# One\n\nThe bell woke Ann\nReed and [[Bram|the boy]]."
    desk = build(CAST, "chapters: One.md", One_md=chapter)
    assert hits(desk.world, "bell") == [
        {
            "kind": "passage",
            "heading": "One",
            "text": "The bell woke Ann\nReed and the boy.",
            "mentions": ["ann_reed", "bram"],
            "sources": ["One.md:7"],
        }
    ]
    assert desk.call("find_entities")["total"] == 3
    assert all(len(one["entities"]) == 1 for one in desk.call("find_orphans")["violations"])
    answer = desk.call("query_as_npc", npc_name="Bram", question="What of the bell?")
    assert [one["text"] for one in answer["passages"]] == ["The bell woke Ann\nReed and the boy."]


def test_lore_yaml_decides_what_is_a_chapter(build):
    desk = build(one_txt="A bell.", two_md="A bell too.")
    assert [hit.get("name") for hit in hits(desk.world, "bell")] == ["two"]
    report = desk.write({"lore.yaml": "chapters: [one.txt, two.md, three.txt]"})
    assert [hit.get("name") for hit in hits(desk.world, "bell")] == [None, None]
    assert "three.txt" in json.dumps(report["warnings"])
    desk.write({"lore.yaml": "chapters: [two.md]\nnotes: {drafts: [two.md]}"})
    assert hits(desk.world, "bell") == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_long_wrapped_prose_is_cut_at_sentences_with_an_overlap(build, newline):
    words = " ".join(f"Then Mr. Reed rang bell number {n} again." for n in range(200)).split()
    lines = [" ".join(words[start : start + 11]) for start in range(0, len(words), 11)]
    desk = build(config="chapters: book.txt", book_txt=newline.join(lines).encode("utf-8-sig"))
    passages = sorted((int(hit["sources"][0].split(":")[1]), hit["text"]) for hit in hits(desk.world, "bell"))
    assert all(450 <= count_tokens(text) <= 512 for _, text in passages[:-1])
    for line, text in passages:
        assert (text[:4], text[-6:]) == ("Then", "again.")
        assert lines[line - 1].endswith(text.partition("\n")[0])
    for (_, earlier), (_, later) in pairwise(passages):
        shared = next(later[:size] for size in range(len(later), 0, -1) if earlier.endswith(later[:size]))
        assert 48 <= count_tokens(shared) <= 64


@pytest.mark.parametrize(
    ("written", "heading"),
    [
        ("Chapter 3\n", "Chapter 3"),
        ("CHAPTER TWENTY-ONE: The Storm\n\n", "CHAPTER TWENTY-ONE: The Storm"),
        ("Part II\n\nChapter One\n\nChapter Two\n\n", "Part II > Chapter Two"),
        ("VII. THE STORM\n\nII.\n\n", "VII. THE STORM > II."),
        ("Prologue\n\n", "Prologue"),
        ("\nTHE STORM\n\n", "THE STORM"),
        ("The Storm\n=========\n\n", "The Storm"),
        ("Chapter one was the worst, she said.\n\n", ""),
        ("KEEP OUT\n\n", ""),
        ("1. Buy rope\n\n", ""),
        ("Book them.\n\n", ""),
    ],
)
def test_plain_headings(build, written, heading):
    desk = build(config="chapters: book.txt", book_txt=f"Before.\n\n{written}A bell.".encode())
    (hit,) = hits(desk.world, "bell")
    assert (hit["heading"], hit["text"] == "A bell.") == (heading, bool(heading))


def test_a_restricted_viewer_gets_no_secret_and_no_file_name(build):
    chapter = """
        A bell rang. %% A bell in a comment. %%

        > [!gm] A bell in a callout
        > A bell.

        ## GM notes
        A bell in a section.

        Chapter 2

        A bell that is still in that section.

        ## Later
        A bell for the Masked
        Lord.

        ## The Masked Lord returns
        A bell under his name.
    """
    desk = build(CAST, "chapters: twist.md", twist_md=chapter)
    assert len(hits(desk.world, "bell")) == 7
    assert hits(desk.world.viewed_as(tier="public"), "bell") == [
        {"kind": "passage", "heading": "", "text": "A bell rang.", "mentions": [], "sources": []}
    ]


def test_a_name_in_a_heading_hides_a_passage_once_it_is_secret(build):
    desk = build(config="chapters: one.md", one_md="# The Masked Lord\nA bell.")
    assert texts(desk.world.viewed_as(tier="public"), "bell") == ["A bell."]
    desk.write({"world.yaml": CAST})
    assert texts(desk.world.viewed_as(tier="public"), "bell") == []


def test_a_heading_with_a_secret_word_can_be_opened(build):
    desk = build()
    chapter = "Chapter 1: The Secret Door\n\nA bell.\n\n# GM notes\n\nA plan."
    (warning,) = desk.write({"lore.yaml": "chapters: one.txt", "one.txt": chapter})["warnings"]
    assert '{name: "Chapter 1: The Secret Door", secret: false}' in warning
    assert texts(desk.world.viewed_as(tier="public"), "bell") == []
    opened = "notes: {secret: {headings: [{name: The Secret Door, secret: false}]}}"
    assert desk.write({"lore.yaml": f"chapters: one.txt\n{opened}"})["warnings"] == []
    assert texts(desk.world.viewed_as(tier="public"), "bell") == ["A bell."]


def test_so_can_a_folder(desk):
    report = desk.write({"lore.yaml": "chapters: '*.txt'", "The Secret Garden/one.txt": "A bell."})
    assert "notes.secret.folders" in report["warnings"][0]
    opened = "notes: {secret: {folders: [{name: The Secret Garden, secret: false}]}}"
    assert desk.write({"lore.yaml": f"chapters: '*.txt'\n{opened}"})["warnings"] == []
    assert texts(desk.world.viewed_as(tier="public"), "bell") == ["A bell."]


def test_patterns_give_secrecy_and_time(build):
    povs = "scenes: [{scene: chapter 1, pov: Bram}, {scene: chapter 2, pov: Bram}]"
    config = 'chapters: [{path: "*.txt", at: 20}, {path: b.txt, at: 30}, {path: c.txt, secret: noble}]'
    world = build(CAST, config, a_txt="Bell a.", b_txt="Bell b.", c_txt="Bell c.", pov_yaml=povs).world
    assert texts(world, "bell", at_time="20") == ["Bell a.", "Bell c."]
    assert texts(world.viewed_as("Bram", at="25"), "bell") == ["Bell a."]
    assert texts(world.viewed_as("Bram", at="35"), "bell") == ["Bell a.", "Bell b."]
    assert len(texts(world.viewed_as(tier="noble"), "bell")) == 3


@pytest.mark.parametrize("mistake", ["secret: nobel", "secret: ", "at: someday", "setting: nowhere"])
def test_a_pattern_with_a_mistake_hides_its_chapters(build, mistake):
    desk = build(config="chapters: one.txt", one_txt="A bell.")
    assert desk.write({"lore.yaml": f"chapters: [{{path: one.txt, {mistake}}}]"})["warnings"]
    assert texts(desk.world, "bell") == ["A bell."]
    assert texts(desk.world.viewed_as(tier="noble"), "bell") == []


def test_chapters_are_secret_by_default_where_notes_are(build):
    config = "chapters: [a.txt, {path: b.txt, secret: false}]\nnotes: {default: secret}"
    world = build(config=config, a_txt="Bell a.", b_txt="Bell b.").world
    assert texts(world.viewed_as(tier="public"), "bell") == ["Bell b."]


@pytest.mark.long
def test_the_sample_worlds_chapters(mardonari):
    assert hits(mardonari.world, "dripping")[0]["heading"] == "Chapter Two: The Walls Run"
    assert texts(mardonari.world, "girl first night") != texts(
        mardonari.world.viewed_as("garrick"), "girl first night"
    )


def test_a_chapter_is_among_the_backlinks_of_those_it_names(build):
    desk = build(CAST, "chapters: one.txt", one_txt="Bram slept.")
    with desk.world._engine.access.views.snapshot() as snapshot:
        view = snapshot.view()
        (passage,) = passages_mentioning(view, view.entities.resolve("Bram").key)
        assert is_of_chapter(view, passage)
        assert rendered(view, [passage])[0]["sources"] == ["one.txt:1"]


@pytest.mark.parametrize(
    "scene",
    [
        "The bell rang twice.",
        "The bell rang.\nIt said one thing: get up now.",
        "The bell\nrang once more.\n\n* *",
    ],
)
@pytest.mark.parametrize("rest", ["", "\n---\n\nNobody came."])
def test_a_chapter_may_open_with_a_scene_break(desk, scene, rest):
    report = desk.write({"lore.yaml": "chapters: One.md", "One.md": f"---\n{scene}\n{rest}"})
    assert report["warnings"] == []
    assert texts(desk.world.viewed_as(tier="public"), "bell")[0].startswith("The bell")
    assert hits(desk.world, "bell")[0]["sources"][0].startswith("One.md:2")


@pytest.mark.parametrize("front", ["secret true", "gm only: [yes", "Hidden", "at:412"])
def test_damaged_front_matter_is_not_taken_for_a_scene(desk, front):
    chapter = f"---\nThis is where it ends.\n{front}\n---\nThe bell rang twice."
    (warning,) = desk.write({"lore.yaml": "chapters: One.md", "One.md": chapter})["warnings"]
    assert "the front matter cannot be read" in warning
    assert texts(desk.world.viewed_as(tier="public"), "bell") == []


@pytest.mark.parametrize("key", ["note to self", "Author's note"])
def test_a_sentence_under_a_long_key_is_still_front_matter(desk, key):
    chapter = f"---\n{key}: The duke is the real killer.\n---\nThe bell rang."
    desk.write({"lore.yaml": "chapters: One.md", "One.md": chapter})
    (hit,) = hits(desk.world.viewed_as(tier="public"), "bell duke")
    assert "duke" not in str(hit)
