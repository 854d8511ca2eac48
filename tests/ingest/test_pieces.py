"""A large table is read again only where it has changed, and answers as if it had been read whole."""

import random
import shutil

import pytest

from lore_engine import World
from lore_engine.formats.tables import csv, pieces

HEADER = "subject,relation,object,valid_from,quote,secret\n"
CONFIG = "calendar: {eras: [{id: 3rd_age, name: Third Age, short: TA}]}\n"
ODD_LINES = [
    "\n",
    "# a remark\n",
    "P1,KNOWS\n",
    'P1,KNOWS,P2,,"one\nP3,KNOWS,P4,,two\n\nthree",\n',
    'P2,KNOWS,P3,,"never closed,\n',
    'closed at last",\n',
    "P3,KNOWS,P4,,,\rP4,KNOWS,P5,,,\r\n",
    "P5,KNOWS,Zoë,,,true\n",
    "P5,KNOWS,P6 %%in truth%%,,,\n",
    HEADER,
]


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_BYTES", 60)
    monkeypatch.setattr(pieces, "TOP_LINES", 3)


@pytest.fixture
def rows_read(monkeypatch):
    """The rows that have been made into claims."""
    read, claims = [], csv.Table.claims

    def counting(table, blocks):
        blocks = list(blocks)
        read.extend(row for block in blocks for row in block.cells)
        return claims(table, blocks)

    monkeypatch.setattr(csv.Table, "claims", counting)
    return read


def plain(count):
    return [f"P{number},KNOWS,P{number + 1},,,\n" for number in range(count)]


def table(lines, header=HEADER):
    return {"lore.yaml": CONFIG, "facts.csv": (header + "".join(lines)).encode()}


def facts(world):
    page, found = {"next_cursor": None}, []
    while "next_cursor" in page:
        cursor = {"cursor": page["next_cursor"]} if page["next_cursor"] else {}
        page = world.call("find_facts", limit=200, **cursor)
        found += page["facts"]
    return found


def assert_as_read_whole(desk, report, monkeypatch):
    fresh = desk.root.parent / "fresh"
    shutil.rmtree(fresh, ignore_errors=True)
    shutil.copytree(desk.root, fresh, ignore=shutil.ignore_patterns("lore.db*"))
    with monkeypatch.context() as patch, World.open(fresh) as whole:
        patch.setattr(pieces, "PIECE_BYTES", 10**9)
        expected = whole.ingest()
        assert (report["errors"], report["warnings"]) == (expected["errors"], expected["warnings"])
        assert facts(desk.world) == facts(whole)


def random_line(chance):
    if chance.random() < 0.06:
        return chance.choice(ODD_LINES)
    # Few enough that many rows repeat one in another piece, with another quote.
    first, second, quote = chance.randrange(25), chance.randrange(25, 45), chance.choice(("", "so", "thus"))
    return f"P{first},KNOWS,P{second},,{quote},\n"


def edit(lines, chance):
    at, other = (chance.choice((0, len(lines) - 1, *chance.sample(range(len(lines)), 4))) for _ in "ab")
    match chance.randrange(6):
        case 0:
            lines.insert(at + chance.randrange(2), random_line(chance))
        case 1:
            lines[at] = random_line(chance)
        case 2:
            del lines[at : at + chance.choice((1, 1, 12))]
        case 3:
            lines.insert(at, lines[other])
        case 4:
            lines.insert(at, lines.pop(other))
        case 5:
            lines[at:at] = lines[other : other + 12]


@pytest.mark.long
@pytest.mark.parametrize("seed", range(3))
def test_random_edits_give_the_facts_lines_and_warnings_of_a_whole_reading(
    desk, monkeypatch, rows_read, seed
):
    chance, in_part = random.Random(seed), 0
    lines = [random_line(chance) for _ in range(250)]
    desk.write(table(lines))
    for _ in range(10):
        for _ in range(chance.randint(1, 2)):
            edit(lines, chance)
        rows_read.clear()
        report = desk.write(table(lines))
        in_part += len(rows_read) < len(lines) / 2
        assert_as_read_whole(desk, report, monkeypatch)
    assert in_part >= 3


@pytest.mark.parametrize("at", [0, 150, 299])
@pytest.mark.parametrize("span", [(0, 1), (1, 1), (1, 0)], ids=["added", "changed", "removed"])
def test_one_line_costs_a_few_pieces(desk, monkeypatch, rows_read, at, span):
    lines, (removed, added) = plain(300), span
    desk.write(table(lines))
    lines[at : at + removed] = ["P1,KNOWS,P9,someday?,,\n"] * added
    rows_read.clear()
    report = desk.write(table(lines))
    assert len(rows_read) < 30
    assert (report["claims_added"], report["claims_removed"]) == (added, removed)
    assert_as_read_whole(desk, report, monkeypatch)


@pytest.mark.parametrize(
    "change",
    [
        table(plain(100), HEADER.replace("subject,relation,object", "object,relation,subject")),
        table(plain(100), "A title\n" + HEADER),
        table(plain(3)),
        {"facts.csv": (HEADER + "".join(plain(100)) + "Zoë,KNOWS,Renée,,,\n").encode("cp1252")},
        {"lore.yaml": CONFIG + "tables: {facts.csv: {empty: [P50]}}\n"},
    ],
    ids=["header", "title", "small", "encoding", "config"],
)
def test_a_change_that_bears_on_every_row_reaches_them_all(desk, monkeypatch, change):
    lines = plain(100)
    desk.write(table(lines))
    desk.write(table(["P1,KNOWS,P9,,,\n", *lines]))
    assert_as_read_whole(desk, desk.write(change), monkeypatch)
    assert_as_read_whole(desk, desk.write(table(lines)), monkeypatch)


def test_a_refused_version_leaves_the_pieces_of_the_last_good_one(desk, monkeypatch):
    lines = plain(100)
    desk.write(table(lines))
    assert desk.write(table(lines, HEADER.replace("quote", "subject")))["errors"]
    assert_as_read_whole(desk, desk.write(table(["P1,KNOWS,P9,,,\n", *lines])), monkeypatch)


def test_a_table_that_is_cut_short_before_its_last_mark_keeps_that_secret(desk, rows_read):
    lines = plain(300)
    desk.write(table([*lines, "Ann,KNOWS,Bo,,,true\n", "Bo,KNOWS,Cy,,,\n"]))
    rows_read.clear()
    desk.write(table([*lines, "Ann,KNOWS,Bo,,,"]))
    assert len(rows_read) < 30
    assert "Ann" not in str(facts(desk.world.viewed_as(tier="public")))
    assert "Ann" in str(facts(desk.world))
