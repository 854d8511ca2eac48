import io

import pytest
from docx import Document
from typer.testing import CliRunner

from lore_engine.cli.main import app
from tests.formats.books.making import (
    PROSE,
    bold,
    centred,
    docx,
    hits,
    paragraph,
    run,
    scenes,
    shelve,
    styled,
    who_finds,
)
from tests.story.outlines import keys, outline_of

TWO = [("chapter 1", "The Storm", "Mira ran."), ("chapter 2", "The Calm", "Tam slept.")]
ONE, OTHER = f"Mira ran. {PROSE}", f"Tam slept. {PROSE}"
NEW_PAGE = '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'


def field(step):
    return f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>'


@pytest.mark.parametrize(
    "paragraphs",
    [
        [styled("Chapter 1: The Storm"), ONE, styled("Chapter 2: The Calm", "Mine"), OTHER],
        [
            styled("The Salt Road", "Title"),
            "by A. Writer",
            styled("The Storm"),
            ONE,
            styled("The Calm"),
            OTHER,
        ],
        [bold("Chapter One"), bold("The Storm"), ONE, bold("CHAPTER TWO"), centred("The Calm"), OTHER],
        [
            centred("1"),
            centred("The Storm"),
            ONE,
            centred("2"),
            centred("The Calm"),
            OTHER,
            centred("THE END"),
        ],
        [centred("The Salt Road"), centred("by A. Writer"), bold("The Storm"), ONE, bold("The Calm"), OTHER],
        [styled("Chapter 1: The Storm"), ONE, bold("Chapter 2: The Calm"), OTHER],
        ["Chapter 1: The Storm", ONE, "Chapter 2: The Calm", OTHER],
        [NEW_PAGE, "The Storm", ONE, NEW_PAGE, "The Calm", OTHER],
        [
            paragraph("Chapter 1", "<w:r><w:br/></w:r>", "The Storm", properties='<w:outlineLvl w:val="0"/>'),
            ONE,
            styled("Chapter 2"),
            styled("The Calm"),
            OTHER,
        ],
    ],
    ids=["styles", "titles", "bold", "numbers", "bold titles", "mixed", "plain", "pages", "two lines"],
)
def test_chapters_are_found_however_they_are_marked(desk, paragraphs):
    shelve(desk, {"book.docx": docx(*paragraphs)})
    assert scenes(desk) == TWO


def test_a_bold_sentence_or_a_sign_begins_no_chapter(desk):
    book = docx(
        bold("Chapter 1: The Storm"),
        ONE,
        bold("Chapter two was worse."),
        PROSE,
        centred("NO ENTRY"),
        PROSE,
        bold("Chapter 2: The Calm"),
        OTHER,
    )
    shelve(desk, {"book.docx": book})
    assert scenes(desk) == TWO


def test_parts_breaks_and_comments_that_are_typed(desk):
    book = docx(
        *(bold("Prologue"), "Long ago.", bold("Part One"), bold("Chapter 1"), "%% pov: Mira %%", "Mira ran."),
        *(centred("#"), "She stopped.", centred("~ ❦ ~"), "She sat.", "……", "She rose."),
    )
    shelve(desk, {"book.docx": book})
    assert [address for address, *_ in scenes(desk)] == [
        "prologue",
        *(f"chapter 1 scene {n}" for n in (1, 2, 3)),
    ]
    assert keys(outline_of(desk).scenes[1])["pov"] == "Mira"


def test_tracked_changes_are_read_as_accepted(desk):
    deleted = "<w:del><w:r><w:delText>walrus </w:delText></w:r></w:del>"
    book = docx(
        styled("Chapter 1"),
        paragraph("The ", deleted, f"<w:ins>{run('heron ')}</w:ins>", properties="<w:rPr><w:del/></w:rPr>"),
        paragraph(f"<w:moveFrom>{run('narwhal ')}</w:moveFrom>", f"<w:moveTo>{run('flew.')}</w:moveTo>"),
        f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('A dugong.')}</w:tc></w:tr></w:tbl>",
    )
    shelve(desk, {"book.docx": book})
    assert hits(desk.world, "heron")[0]["text"] == "The heron flew."
    assert {who_finds(desk, word) for word in ("walrus", "narwhal", "dugong")} == {"nobody"}


def test_comments_and_hidden_text_are_the_authors_and_footnotes_are_told(desk):
    references = '<w:r><w:commentReference w:id="0"/><w:footnoteReference w:id="2"/></w:r>'
    hidden = run("walrus", "<w:vanish/>"), run(" narwhal", '<w:rStyle w:val="Unseen"/>')
    book = docx(
        *(styled("Chapter 1"), paragraph("Mira ran.", *hidden, references), styled("A dugong.", "Unseen")),
        comments=f'<w:comment w:id="0">{paragraph("pov: manatee --> %% #secret")}{paragraph("otter")}</w:comment>',
        footnotes=f'<w:footnote w:id="2">{paragraph("Like a heron.")}</w:footnote>',
    )
    shelve(desk, {"book.docx": book})
    assert {who_finds(desk, word) for word in ("walrus", "narwhal", "dugong", "manatee", "otter")} == {
        "author"
    }
    assert who_finds(desk, "heron") == "all"
    assert keys(outline_of(desk).scenes[0]) == {}


def test_the_contents_and_a_publishers_pages_are_left_out(desk):
    opening = field("begin"), '<w:r><w:instrText> TOC \\o "1-3"</w:instrText></w:r>', field("separate")
    book = docx(
        *("Copyright 2020 by a walrus. All rights reserved.", styled("Contents")),
        *(
            paragraph(*opening, "Chapter 1 narwhal"),
            paragraph("Chapter 2", field("end")),
            styled("dugong", "TOC1"),
        ),
        *(styled("Chapter 1: The Storm"), ONE, styled("Chapter 2: The Calm"), OTHER),
        *(styled("About the Author"), "She keeps a manatee."),
    )
    shelve(desk, {"book.docx": book})
    assert scenes(desk) == TWO
    assert {who_finds(desk, word) for word in ("walrus", "narwhal", "dugong", "manatee")} == {"nobody"}


@pytest.mark.parametrize(
    "line",
    [
        "# 5 was the heron.",
        "% of heron",
        "<Come, heron> it sent.",
        "Tam:: the heron",
        "```heron",
        "{{heron}} &amp; co",
    ],
)
def test_prose_is_no_markup(desk, line):
    shelve(desk, {"book.docx": docx(styled("Chapter 1"), line, "After.")})
    assert hits(desk.world.viewed_as(tier="public"), "heron")[0]["text"] == f"{line}\n\nAfter."


@pytest.mark.parametrize(
    "marked",
    [
        ["GM note: a walrus."],
        [styled("Spoilers", "Heading2"), "A walrus."],
        [bold("Secret"), "A walrus."],
        ["%%", "A walrus.", "%%"],
        ["He left. ||A walrus.||"],
        ["secret:: a walrus"],
    ],
)
def test_the_marks_of_notes_hide(desk, marked):
    shelve(
        desk, {"book.docx": docx(styled("Chapter 1"), "A heron.", *marked, styled("Chapter 2"), "An egret.")}
    )
    assert [who_finds(desk, word) == "all" for word in ("heron", "walrus", "egret")] == [True, False, True]


def test_a_warning_names_its_heading_and_its_advice_works(desk):
    (warning,) = shelve(
        desk, {"book.docx": docx(styled("The Secret Door"), "A heron.", styled("After"), ONE)}
    )["warnings"]
    assert warning.startswith('book.docx: warning: under "The Secret Door"')
    config = "chapters: [book.docx]\nnotes: {secret: {headings: [{name: The Secret Door, secret: false}]}}"
    assert desk.write({"lore.yaml": config})["warnings"] == []
    assert who_finds(desk, "heron") == "all"


def test_a_file_that_another_library_wrote(desk):
    document = Document()
    document.add_heading("The Salt Road", 0)
    for title, text in (("The Storm", ONE), ("The Calm", OTHER)):
        document.add_heading(title, 2)
        document.add_comment(document.add_paragraph(text).runs, "A walrus.")
    document.save(data := io.BytesIO())
    shelve(desk, {"Book.DOCX": data.getvalue()})
    assert scenes(desk) == TWO
    assert who_finds(desk, "walrus") == "author"


def test_a_citation_gives_the_chapter(desk):
    shelve(desk, {"book.docx": docx(styled("The Storm"), ONE, styled("The Calm"), "Tam served Odile.")})
    assert hits(desk.world, "Odile")[0]["sources"] == ["book.docx, chapter 2"]
    desk.call(
        "record_facts",
        facts=[{"subject": "Tam", "relation": "SERVES", "object": "Odile", "quote": "Tam served Odile."}],
        source="book.docx:7",
    )
    CliRunner().invoke(app, ["review", "accept", "1", "--world", str(desk.root)])
    asked = {"subject": "Tam", "relation": "SERVES", "object": "Odile", "at_time": "chapter 2"}
    assert "book.docx, chapter 2" in desk.call("was_true_at", **asked)["sources"]


def test_starts_and_the_reader_work_as_in_any_chapter(desk):
    book = docx(styled("The Storm"), "A heron. Later, an egret.", styled("The Calm"), "A walrus.")
    shelve(desk, {"book.docx": book, "scenes.yaml": "scenes: [{scene: chapter 1, starts: Later an egret}]"})
    reader = desk.world.viewed_as(upto="chapter 1 scene 1")
    assert [bool(hits(reader, word)) for word in ("heron", "egret", "walrus")] == [True, False, False]


def test_a_folder_of_chapters_with_a_lock_file_and_a_compiled_copy(desk):
    files = {
        "B/Chapter 10.docx": docx(OTHER),
        "B/Chapter 2.md": ONE,
        "B/~$apter 10.docx": b"x",
        "B/All.docx": docx(ONE),
    }
    (warning,) = shelve(desk, files, "B/**")["warnings"]
    assert [address for address, *_ in scenes(desk)] == ["chapter 2", "chapter 10"]
    assert "B/All.docx" in str(warning)


def test_a_book_in_chinese(desk):
    book = docx(
        centred("楔子"),
        "很久以前。",
        centred("第十一章\u3000风暴"),
        "林黛玉进了贾府。",
        centred("第十二章 平静"),
        "宝玉睡着了。",
    )
    shelve(desk, {"书.docx": book})
    assert [one[:2] for one in scenes(desk)] == [
        ("prologue", ""),
        ("chapter 11", "风暴"),
        ("chapter 12", "平静"),
    ]
    assert hits(desk.world, "黛玉")[0]["sources"] == ["书.docx, chapter 11"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (docx(ONE)[:300], "damaged"),
        (b"", "damaged"),
        (docx("<w:p>"), "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "password"),
    ],
    ids=["cut", "empty", "ill-formed", "locked"],
)
def test_a_damaged_file_is_refused_and_keeps_its_last_version(desk, content, cause):
    shelve(desk, {"book.docx": docx(styled("Chapter 1"), "A heron.")})
    (error,) = desk.write({"book.docx": content})["errors"]
    assert "book.docx" in str(error)
    assert cause in str(error)
    assert who_finds(desk, "heron") == "author"
