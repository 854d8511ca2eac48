"""A site whose visitor chooses their chapter. `tests/web/test_site_by_chapter.py` has it in a browser."""

import json
import re

import pytest

from lore_engine.export.site.pieces import Pieces
from tests.export.visiting import Visit, places_in, welcome_of
from tests.reader.tales import PLACE, Tale

STORIES = """
chapters: [{path: "One/**", story: The Salt Road}, {path: "Two/**", story: Mira's Grave}]
sessions: [{path: "Game/**", story: Embers}]
"""
PEOPLE = """
entities:
  - {name: Mira, type: Person}
  - {name: Corvin Ashe, type: Person, aliases: [the Ferryman]}
  - {name: Brannoch, type: Person}
facts: [{subject: Corvin Ashe, relation: PARENT_OF, object: Mira, secret: true, told: Unmasked}]
scenes: [{scene: "Mira's Grave, chapter 2", title: Still To Write}]
"""


def chapter(title, text, **keys):
    return (
        "---\n"
        + "".join(f"{key}: {value}\n" for key, value in {"title": title, **keys}.items())
        + f"---\n{text}"
    )


@pytest.fixture
def series(desk):
    files = {
        "One/1.md": chapter("The Ford", "Mira hired the Ferryman."),
        "One/2.md": chapter("Unmasked", "He was Corvin Ashe, and Mira knew him."),
        "One/3.md": chapter("Cut", "Nobody is to read this.", secret="true"),
        "Two/1.md": chapter("Ashes", "They buried Mira."),
        "Game/Session 1.md": "Brannoch lit the beacon.",
    }
    assert desk.write({"lore.yaml": STORIES, "world.yaml": PEOPLE} | files)["errors"] == []
    return desk


def offered(site):
    return re.findall(r'<optgroup label="([^"]+)|<option value="\w+"[^>]*>([^<]+)', welcome_of(site))


def everything_at(site, number):
    return b"".join(Visit(site, places_in(site)[number]).everything().values()).decode()


@pytest.mark.long
def test_chapters_are_offered_by_number_and_not_if_secret_or_unwritten(series, export):
    site = export("site", "site", "--by-chapter")
    assert ["".join(pair) for pair in offered(site)] == [
        *("The Salt Road", "Chapter 1", "Chapter 2"),
        *("Book 2", "Chapter 1"),
        *("Embers", "Session 1"),
    ]
    whole = "".join(file.read_text(encoding="utf-8") for file in site.rglob("*.js"))
    assert [words for words in ("Nobody is to", "Still To Write", "They buried") if words in whole] == [
        "They buried"
    ]


@pytest.mark.long
def test_the_author_is_told_how_far_the_site_goes_and_what_it_withholds(series, lore):
    said = lore("export", "--world", series.root, "--format", "site", "--by-chapter", "--dry-run").err
    assert "as far as: Book 2, chapter 1." in said
    assert "(chapters or sessions: 2)" in said


def test_a_place_has_nothing_of_a_later_one_or_of_another_course(series, export):
    site = export("site", "site", "--by-chapter")
    words = ("Ferryman", "Corvin", "Unmasked", "Grave", "Brannoch")
    assert [[word for word in words if word in everything_at(site, number)] for number in range(4)] == [
        ["Ferryman"],
        ["Ferryman", "Corvin", "Unmasked"],
        ["Ferryman", "Corvin", "Unmasked", "Grave"],
        ["Brannoch"],
    ]
    names = " ".join(file.name for file in site.rglob("*")).lower()
    assert [word for word in (*words, "Mira") if word.lower() in names] == []


def test_upto_is_the_last_place_and_nothing_further_is_written(series, export):
    site = export("site", "site", "--by-chapter", "--upto", "The Ford")
    assert len(places_in(site)) == 1
    whole = b"".join(file.read_bytes() for file in site.rglob("*.*"))
    assert [word for word in (b"Ferryman", b"Corvin", b"Book 2", b"Embers") if word in whole] == [b"Ferryman"]


@pytest.mark.long
def test_a_link_from_an_earlier_place_follows_a_new_name(series, export):
    site = export("site", "site", "--by-chapter")
    first, second = (Visit(site, place) for place in places_in(site)[:2])
    assert "<h1>the Ferryman</h1>" in first.page("entity-the_ferryman")
    assert "<h1>Corvin Ashe</h1>" in second.page("entity-the_ferryman")


def test_a_title_that_is_secret_until_later_is_not_among_those_read(desk, export):
    title = "{scene: chapter 1, title: The Traitor, secret: {tier: public, since: chapter 2}}"
    book = {"Book/1.md": "It began.", "Book/2.md": "It ended."}
    desk.write({"lore.yaml": "chapters: [Book/**]", "world.yaml": f"scenes: [{title}]"} | book)
    site = export("site", "site", "--by-chapter")
    assert ["Traitor" in everything_at(site, number) for number in range(2)] == [False, True]


def test_a_session_after_the_present_is_not_handed_out(desk, export):
    desk.write(
        {
            "lore.yaml": 'sessions: ["Game/**"]\ncalendar: {now: 20 TA}',
            "Game/Session 1.md": "---\nfc-date: 10 TA\n---\nThey set out.",
            "Game/Session 2.md": "---\nfc-date: 30 TA\n---\nThe ambush.",
        }
    )
    assert ["".join(pair) for pair in offered(export("site", "site", "--by-chapter"))] == ["Session 1"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--format", "yaml"], "only a site"),
        (["--format", "site", "--author"], "never the author"),
        (["--format", "site"], "no chapter or session"),
    ],
)
def test_what_cannot_be_read_by_chapter_is_refused(build, lore, tmp_path, options, cause):
    root = build("entities: [{name: Mira}]").root
    outcome = lore("export", "--world", root, "--by-chapter", "--out", tmp_path / "site", *options)
    assert (bool(outcome.code), cause in outcome.err) == (True, True)
    assert not (tmp_path / "site").exists()


def exported(lore, tale, root, *options):
    """Gives a tale's site, for the tier or the character that its reader follows."""
    if not root.exists():
        tale.staged(root).close()
    flags = {"tier": "--tier", "character": "--as"}
    viewer = [word for key in flags.keys() & tale.viewer for word in (flags[key], tale.viewer[key])]
    site = root.with_name(f"{root.name} {options[0]}")
    assert lore("export", "--world", root, "--format", "site", "--out", site, *viewer, *options).code == 0
    return site


def readers_place(site):
    """A campaign comes after any book in the list."""
    salt = welcome_of(site).partition('label="Salt"')[2] or welcome_of(site)
    return re.findall(r'<option value="(\w+)"', salt)[PLACE - 1]


@pytest.mark.long
@pytest.mark.parametrize("seed", range(6))
def test_no_file_that_a_place_names_depends_on_what_is_untold(seed, lore, tmp_path):
    sites = [exported(lore, Tale(seed, name), tmp_path / name, "--by-chapter") for name in ("one", "other")]
    one, other = (Visit(site, readers_place(site)).everything() for site in sites)
    assert one == other
    assert b"Salt" in b"".join(one.values())
    assert {file.name for file in sites[0].rglob("*")} != {file.name for file in sites[1].rglob("*")}


def without_the_place(html):
    controls = r'<details class="menu.*?</details>|<span class="menu.*?</span>|<a [^>]* data-read-on .*?</a>'
    return re.sub(controls, "", html, flags=re.DOTALL).split()


@pytest.mark.long
@pytest.mark.parametrize("seed", range(2, 5))
def test_each_page_is_the_one_that_a_reader_at_that_place_gets(seed, lore, tmp_path):
    tale, root = Tale(seed, "one"), tmp_path / "tale"
    site, whole = (
        exported(lore, tale, root, "--by-chapter"),
        exported(lore, tale, root, "--upto", tale.viewer["upto"]),
    )
    visit = Visit(site, readers_place(site))

    def as_files(text):
        return re.sub(r"\?page=([\w-]+)", r"\1.html", text)

    pages = {file.stem: file.read_text(encoding="utf-8") for file in whole.glob("*.html")}
    assert len(pages) > 10
    for name, html in pages.items():
        assert without_the_place(as_files(visit.page(name))) == without_the_place(html), name
    index = (whole / "search.js").read_text(encoding="utf-8").partition("=")[2].rstrip(";\n")
    assert json.loads(as_files(json.dumps(visit.index()))) == json.loads(index)


def test_a_text_that_grows_is_not_stored_again():
    pieces, stored = Pieces(), 0
    for chapters in range(1, 61):
        rows = (
            "".join(f"<td>Person {row} in chapter {one}</td>" for one in range(chapters)) for row in range(30)
        )
        pieces.add(text := "\n".join(rows))
        stored += sum(len(bundle) for _, bundle in pieces.bundled())
    assert stored < 10 * len(text)


def test_the_name_of_a_story_stays_text(desk, export):
    desk.write({"lore.yaml": """chapters: [{path: "*.md", story: '"><evil>'}]""", "1.md": "It began."})
    assert 'label="&#34;&gt;&lt;evil&gt;"' in welcome_of(export("site", "site", "--by-chapter"))
