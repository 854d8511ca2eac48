import random

import pytest

from lore_engine.store import time_indexes
from lore_engine.store.sqlite.session import SqliteSession

CONFIG = "calendar: {now: 20}"
STARTS = ["", "", "", 3, 3, 7, 12, 25, "before 9", "unknown"]
MOMENTS = ["after the Siege", "before the Siege", "during the Flood", "after the Flood"]
EVENTS = "entities: [{name: the Siege, type: Event, start: 7, end: 7}, {name: the Flood, type: Event}]"
LISTS = [("find_facts", "facts"), ("timeline", "events")]


def table(count, starts=STARTS, people=6, ends=("", "", 30, "before 40")):
    choose = random.Random(1).choice
    names = [f"Person {number}" for number in range(people)]
    parts = names, ["KNOWS", "FRIEND_OF"], names, starts, ends, ["", "", "true"]
    rows = ([str(choose(part)) for part in parts] for _ in range(count))
    lines = (",".join(row) for row in rows if row[0] != row[2])
    return "\n".join(["subject,relation,object,valid_from,valid_until,secret", *lines])


def paged(world, tool, key, limit):
    page = world.call(tool, limit=limit)
    items = page[key]
    while "next_cursor" in page:
        page = world.call(tool, limit=limit, cursor=page["next_cursor"])
        items += page[key]
    return items


@pytest.fixture
def indexed(monkeypatch):
    monkeypatch.setattr(time_indexes, "FEWEST_CLAIMS", 0)


@pytest.mark.long
@pytest.mark.parametrize("starts", [STARTS, STARTS + MOMENTS], ids=["calendar", "moments"])
def test_resumed_pages_make_up_the_list_that_one_page_holds(build, indexed, starts):
    desk = build(EVENTS, CONFIG, one_csv=table(60, starts), two_csv=table(20, starts))
    for world in (desk.world, desk.world.viewed_as(tier="public")):
        for tool, key in LISTS:
            whole = world.call(tool, limit=500)
            assert len(whole[key]) > 15
            assert "next_cursor" not in whole
            assert paged(world, tool, key, 1) == paged(world, tool, key, 4) == whole[key]
        every = [fact["id"] for fact in world.call("find_facts", limit=500)["facts"]]
        assert world.call("find_facts", limit=1)["total"] == len(every)
        for relation in ("KNOWS", "FRIEND_OF"):
            some = [fact["id"] for fact in world.call("find_facts", relation=relation, limit=500)["facts"]]
            assert [one for one in every if one in some] == some


@pytest.mark.parametrize(("tool", "key"), LISTS)
def test_a_cursor_counts_in_the_list_as_a_write_has_left_it(build, indexed, tool, key):
    desk = build(config=CONFIG, one_csv=table(40))
    cursor = desk.call(tool, limit=20)["next_cursor"]
    desk.write({"two.csv": "subject,relation,object,valid_from\nAnn,KNOWS,Bram,1\nAnn,KNOWS,Cole,\n"})
    assert desk.call(tool, limit=5, cursor=cursor)[key] == desk.call(tool, limit=25)[key][20:]


def test_the_total_follows_each_write(build):
    desk, choose = build(config=CONFIG, one_csv=table(40)), random.Random(2).sample
    header, *rows = table(60).splitlines()
    for _ in range(6):
        desk.write({"one.csv": "\n".join([header, *choose(rows[:6], 3), *rows[6:40], *choose(rows[40:], 2)])})
        for world in (desk.world, desk.world.viewed_as(tier="public")):
            for asked in ({}, {"relation": "FRIEND_OF"}):
                listed = world.call("find_facts", **asked, limit=500)["facts"]
                assert world.call("find_facts", **asked, limit=1)["total"] == len(listed)


@pytest.mark.long
@pytest.mark.sqlite_only
@pytest.mark.parametrize(("tool", "key"), LISTS)
def test_no_page_reads_more_in_a_larger_world(desk, indexed, monkeypatch, tool, key):
    steps, execute = [], SqliteSession._execute

    def counted(session, *statement):
        session.driver.set_progress_handler(lambda: steps.append(None), 100)
        return execute(session, *statement)

    def most_for_a_page(count):
        years = count // 5
        facts = table(count, ["", *range(1, years)], years, ["", *range(years, 2 * years)])
        desk.write({"lore.yaml": "", "one.csv": facts})
        worst = 0
        for world in (desk.world, desk.world.viewed_as(tier="public")):
            page = world.call(tool, limit=20)
            while "next_cursor" in page:
                steps.clear()
                page = world.call(tool, limit=20, cursor=page["next_cursor"])
                worst = max(worst, len(steps))
        return worst

    monkeypatch.setattr(SqliteSession, "_execute", counted)
    small, large = most_for_a_page(100), most_for_a_page(1000)
    assert 0 < large < 3 * small
