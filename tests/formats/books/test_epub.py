import pytest

from tests.formats.books.making import PROSE, epub, hits, scenes, shelve, who_finds

TWO = [("chapter 1", "The Storm", "Mira ran."), ("chapter 2", "The Calm", "Tam slept.")]
ONE, OTHER = f"<p>Mira <i>ran</i>. {PROSE}</p>", f"<p>Tam&nbsp;slept.\n{PROSE}</p>"
APART = {
    "z.html": f"<h2>Chapter I.<br/>The Storm</h2>{ONE}",
    "a.html": f"<h2>II</h2><h3>The Calm</h3>{OTHER}",
}
GUTENBERG = f"""
    <p>The Project Gutenberg eBook of a walrus</p><p>*** START OF THE PROJECT GUTENBERG EBOOK 1 ***</p>
    <h1 id="t">The Salt Road</h1><h2>by A. Walrus</h2><h2 id="c">Contents</h2>
    <table><tr><td><a href="#one">CHAPTER I. The Storm</a></td></tr></table>
    <h2><a id="one"/>CHAPTER I.<br/>The Storm</h2>{ONE}<hr/><div id="two"/><h2>CHAPTER II.<br/>The Calm</h2>{OTHER}
    <p>*** END OF THE PROJECT GUTENBERG EBOOK 1 ***</p><h2 id="l">THE FULL LICENSE</h2><p>A walrus. {PROSE * 9}</p>
"""
IN_GUTENBERG = [
    ("The Salt Road", "a.html#t"),
    ("Contents", "a.html#c"),
    ("CHAPTER I. The Storm", "a.html#one"),
    ("CHAPTER II. The Calm", "a.html#two"),
    ("THE FULL LICENSE", "a.html#l"),
]


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(
    ("pages", "contents"),
    [
        (APART, [("Chapter 1", "z.html"), ("2. The Calm", "a.html")]),
        ({"z.html": ONE, "a.html": OTHER}, [("The Storm", "z.html"), ("The Calm", "a.html")]),
        (
            {"t.html": "<h1>The Salt Road</h1>", "z.html": ONE, "a.html": OTHER},
            [("The Salt Road", "t.html", ("The Storm", "z.html"), ("The Calm", "a.html"))],
        ),
        ({"a.html": GUTENBERG}, IN_GUTENBERG),
        ({"a.html": GUTENBERG}, []),
        (
            {"a.html": f'<p class="head">The Storm</p>{ONE}<p class="head">The Calm</p>{OTHER}'},
            [("Start", "a.html")],
        ),
        (
            {
                "a.html": f"<h1>The Storm</h1>{ONE}",
                "b.html": ONE,
                "c.html": f"<html><h1>The Calm</h1><br>{OTHER}".encode(),
            },
            [("The Storm", "a.html"), ("The Calm", "c.html")],
        ),
        (
            {
                "z": f'<p><a href="nav.xhtml">Chapter 1</a></p>{ONE}',
                "a": f"<h2>A caption.<br/>Chapter 2<br/>The Calm</h2>{OTHER}",
            },
            [("Part One", "z", ("Chapter 1: The Storm", "z"), ("A caption. Chapter 2", "a"))],
        ),
        (
            {
                "z": ONE.replace("Mira", '<img alt="M"/>ira'),
                "a": OTHER,
                "m": "<h1>Also by Her</h1><h2>Tusks</h2><p>A walrus.</p>",
            },
            [("The Storm", "z"), ("The Calm", "a"), ("Also by Her", "m")],
        ),
    ],
    ids=[
        "a page each",
        "no headings",
        "under its title",
        "one page",
        "no contents",
        "by class",
        "split",
        "links",
        "initial",
    ],
)
def test_chapters_come_from_the_spine_the_contents_and_the_headings(desk, pages, contents, version):
    shelve(desk, {"book.epub": epub(pages, contents, version)})
    assert scenes(desk) == TWO
    assert who_finds(desk, "walrus") == "nobody"


@pytest.mark.parametrize(("version", "body"), [(2, "text"), (3, "bodymatter")])
def test_landmarks_and_kinds_tell_a_publishers_matter(desk, version, body):
    long = f"<p>A walrus. {PROSE * 5}</p>"
    pages = {"f.html": f"<h1>A Life of the Author</h1>{long}", "z.html": ONE, "a.html": OTHER, "c.html": long}
    pages |= {"b.html": f'<section epub:type="backmatter">{long}</section>', "m.html": long}
    contents = [
        ("A Life", "f.html"),
        ("The Storm", "z.html"),
        ("The Calm", "a.html"),
        ("Also by Her", "m.html"),
    ]
    shelve(desk, {"book.epub": epub(pages, contents, version, {body: "z.html", "colophon": "c.html"})})
    assert scenes(desk) == TWO
    assert who_finds(desk, "walrus") == "nobody"


def test_parts_that_count_from_one_and_scenes(desk):
    pages = {name: f"<p>In {name}.</p>" for name in "abcde"} | {
        "p": "<p>Long ago.</p>",
        "e": f"{ONE}<hr/>{OTHER}",
    }
    contents = [("Prologue", "a"), ("Book One", "b", ("I", "b"), ("II", "c")), ("Book Two", "d", ("I", "e"))]
    shelve(desk, {"book.epub": epub(pages, contents, landmarks={"bodymatter": "b"})})
    assert [address for address, *_ in scenes(desk)] == [
        *(
            "prologue",
            "book 1, chapter 1",
            "chapter 2",
            "book 2, chapter 1 scene 1",
            "book 2, chapter 1 scene 2",
        ),
    ]


def test_entries_within_a_chapter_are_its_scenes_and_short_chapters_stay(desk):
    pages = {
        "a": f'<section epub:type="chapter"><h2>The Storm</h2>{ONE}<h3 id="s">Later</h3>{OTHER}</section>'
    }
    pages |= {"b": "<p>It calmed.</p>", "c": "<p>Years passed.</p>"}
    shelve(
        desk,
        {
            "book.epub": epub(
                pages, [("The Storm", "a", ("Later", "a#s")), ("The Calm", "b"), ("Epilogue", "c")]
            )
        },
    )
    assert [address for address, *_ in scenes(desk)] == [
        "chapter 1 scene 1",
        "chapter 1 scene 2",
        "chapter 2",
        "epilogue",
    ]


def test_a_book_in_chinese(desk):
    ruby = "<ruby>黛<rt>dai</rt></ruby>"
    pages = {
        "c": "<p>版权所有</p>",
        "a": f"<h2>第一回\u3000甄士隐</h2><p>林{ruby}玉进了贾府。</p>",
        "b": "<p>宝玉睡着了。</p>",
    }
    shelve(
        desk,
        {
            "书.epub": epub(
                pages, [("版权信息", "c"), ("第一回 甄士隐", "a"), ("第一百零二回 冷子兴", "b")], 2
            )
        },
    )
    assert [one[:2] for one in scenes(desk)] == [("chapter 1", "甄士隐"), ("chapter 102", "冷子兴")]
    assert hits(desk.world.viewed_as(upto="第一回"), "黛玉")[0]["text"] == "林黛玉进了贾府。"


@pytest.mark.parametrize(("locked", "errors"), [("O/z.html", 1), ("O/font.otf", 0)])
def test_drm_is_named_and_an_encrypted_font_is_none(desk, locked, errors):
    listing = f'<encryption><CipherReference URI="{locked}"/></encryption>'
    book = epub(APART, more={"META-INF/encryption.xml": listing})
    report = desk.write({"book.epub": book, "lore.yaml": "chapters: [book.epub]"})
    assert ["DRM" in str(error) for error in report["errors"]] == [True] * errors


def test_a_real_novel(desk, shared):
    shelve(desk, {"novel.epub": (shared / "data/manuscript/pride-and-prejudice.epub").read_bytes()})
    found = scenes(desk)
    assert (found[0], found[-1][0]) == (("chapter 1", "", "It is"), "chapter 61")
    assert who_finds(desk, "Ebooks") == "nobody"
