import pytest
import yaml

from lore_engine.onboarding.proposal import propose
from tests.story.outlines import addresses

PROSE = "“Come in,” said Ann. The rain went on all day and half of the night. " * 20
NOVEL = f"CHAPTER I\n\n{PROSE}\n\nCHAPTER II\n\nIt ceased.\n"


def proposed(desk, files):
    for name, text in files.items():
        (desk.root / name).parent.mkdir(parents=True, exist_ok=True)
        (desk.root / name).write_text(text, encoding="utf-8")
    proposal = propose(desk.root)
    report = desk.write({"lore.yaml": proposal.text})
    assert (report["errors"], report["warnings"]) == ([], [])
    chapters = yaml.safe_load(proposal.text).get("chapters", [])
    assert ("chapters" in proposal.summary) == bool(chapters)
    return chapters


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"salt.txt": NOVEL, "LICENSE.txt": NOVEL, "notes.txt": NOVEL}, ["salt.txt"]),
        ({"Salt.md": "# Salt\n## Chapter 1\nRain fell.\n## Chapter 2\nIt ceased."}, ["Salt.md"]),
        ({"Manuscript/Arrival.md": "Rain.", "Manuscript/Battle.md": "Sun."}, ["Manuscript/**"]),
        (
            {"Manuscript/1.md": "A.", "Manuscript/2.md": "B.", "Manuscript/Notes/Ann.md": "C."},
            ["Manuscript/*.md"],
        ),
        ({"Manuscript/1.md": "A.", "Manuscript/2.md": "B.", "Manuscript/Old/1.md": "C."}, ["Manuscript/**"]),
        ({"Chapter 1.md": "Rain.", "Chapter 2.md": "Sun.", "Ann.md": "A sailor."}, ["Chapter *.md"]),
        ({"Salt/01 Rain.md": PROSE, "Salt/02 Sun.md": PROSE}, ["Salt/**"]),
        ({"Book/01 Rain.md": "Rain.", "Book/02 Sun.md": "Sun."}, ["Book/**"]),
        ({"Salt/01 Rain.md": "# Chapter 1\nRain.", "Salt/02 Sun.md": "# Chapter 2\nSun."}, ["Salt/**"]),
        ({"Salt/1.md": "---\npov: Ann\n---\nRain.", "Salt/2.md": "Sun.", "Ann.md": "A sailor."}, ["Salt/**"]),
        ({"Salt/Part 1/ch1.txt": "Rain.", "Salt/Part 2/ch2.txt": "Sun."}, ["Salt/**"]),
    ],
)
def test_one_book(desk, files, expected):
    assert proposed(desk, files) == expected
    assert addresses(desk) == ["chapter 1", "chapter 2"]


def test_several_books(desk):
    files = {
        f"Book {name}/Chapter 1.md": "Rain." for name in ("Two - The Glass Coast", "One - The Salt Road")
    }
    stories = [entry["story"] for entry in proposed(desk, files | {"Winter.txt": NOVEL})]
    assert stories == ["The Salt Road", "The Glass Coast", "Winter"]
    assert addresses(desk)[1] == "The Glass Coast, chapter 1"


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": NOVEL, "docs/README.txt": NOVEL, "Outline.md": NOVEL},
        {"Notes/Chapter 1.md": "Ideas.", "Notes/Chapter 2.md": "More."},
        {"Drafts/Chapter 1.md": PROSE, "Deleted Scenes/Duel.md": PROSE},
        {"Places/01 Keep.md": "A keep in [[Vale]].", "Places/02 Vale.md": "Green."},
        {"Books/01 Herbal.md": "A book of herbs.", "Books/02 Atlas.md": "A book of maps."},
        {"People/Ann.md": "## Chapter 1\nShe arrives.\n## Chapter 2\nShe leaves."},
        {"Play/Session 1.md": PROSE, "Play/Session 2.md": PROSE},
    ],
)
def test_what_is_no_book(desk, files):
    assert proposed(desk, files) == []


@pytest.mark.parametrize(
    ("months", "calendar"), [("July, October and November", "gregorian"), ("April, May and June", None)]
)
def test_a_book_that_names_our_months_gets_our_calendar(desk, months, calendar):
    proposed(desk, {"salt.txt": f"{NOVEL}\nSo passed {months}.\n"})
    assert yaml.safe_load((desk.root / "lore.yaml").read_text(encoding="utf-8")).get("calendar") == calendar


@pytest.mark.parametrize("start", ["---\nwhen: {}\n---\n", "%% pov: Ann; when: {} %%\n"])
@pytest.mark.parametrize("when", ["3 March 1871", "412 AR"])
def test_the_calendar_reads_the_dates_of_scenes(desk, start, when):
    files = {"Chapter 1.md": start.format(when) + "Rain.", "Ann.md": "---\ntype: person\n---\nA sailor."}
    assert proposed(desk, files | {"Chapter 2.md": start.format("3 days later") + "Sun."})


@pytest.mark.parametrize("when", ["1871", "3 March 1871, 9 PM"])
def test_a_bare_year_or_an_hour_leaves_a_book_our_calendar(desk, when):
    text = f"---\nwhen: {when}\n---\nSo passed July, October and November."
    (desk.root / "Chapter 1.md").write_text(text, encoding="utf-8")
    assert yaml.safe_load(propose(desk.root).text)["calendar"] == "gregorian"
