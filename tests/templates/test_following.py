"""A table that follows writes gives what one read afresh would."""

import random
from contextlib import suppress

import pytest

from lore_engine import LoreError, World
from lore_engine.view.tables.template_tables import InstanceTable

JOB = """
template: job
temporal: true
fields:
  - {name: code, unique: true}
  - {name: pay, type: int}
relations: [{name: GIVEN_BY}]
tools: [list_jobs, log_job]
"""
LISTINGS = (
    {},
    {"filter_by": {"pay": {"gt": 2}}, "sort_by": "-pay"},
    {"filter_by": {"GIVEN_BY": {"exists": True}}, "sort_by": "name"},
    {"sort_by": "GIVEN_BY.rank"},
    {"filter_by": {"window": {"until": "20 TA"}}},
)


def filed(choose):
    jobs = "".join(
        f"  - {{code: J{number}, pay: {choose.randrange(6)}, started_at: {choose.randint(1, 60)} TA, "
        f"secret: {choose.choice(['false', 'false', 'noble', 'true'])}, relations: [{{type: GIVEN_BY, to: Bram}}]}}\n"
        for number in choose.sample(range(6), 4)
    )
    bram = f"{{name: Bram, rank: 1, secret: {choose.choice(['false', 'true'])}}}"
    return {"jobs.yaml": f"template: job\ninstances:\n{jobs}", "people.yaml": f"entities: [Ann, {bram}]"}


def change(desk, choose):
    one, other = (f"J{number}" for number in choose.sample(range(8), 2))
    writes = (
        lambda: desk.write(filed(choose)),
        lambda: desk.call("log_job", code=one, pay=choose.randrange(6)),
        lambda: desk.call("log_job", code=one, started_at=f"{choose.randint(1, 60)} TA"),
        lambda: desk.call("reveal", id=f"job_{one}", to="public"),
        lambda: desk.call("merge_entities", keep=one, drop=other, confirm=True),
        lambda: desk.call("undo"),
    )
    with suppress(LoreError):  # It may name a job that is not there.
        choose.choice(writes)()


def listings(world):
    viewers = (world, world.viewed_as(tier="noble"), world.viewed_as("Ann", at="40 TA"))
    return [viewer.call("list_jobs", **asked) for viewer in viewers for asked in LISTINGS]


@pytest.fixture
def guild(desk):
    files = {"lore.yaml": "calendar: {now: 50 TA}", "templates/job.yaml": JOB}
    assert desk.write(files | filed(random.Random(0)))["errors"] == []
    return desk


@pytest.mark.long
@pytest.mark.parametrize("seed", range(4))
def test_after_any_writes_each_viewer_gets_what_a_new_process_would_give(guild, seed):
    choose = random.Random(seed)
    with World.open(guild.root) as follower:
        listings(follower)
        for _ in range(25 if seed else 6):
            for _ in range(choose.randint(1, 3)):
                change(guild, choose)
            with World.open(guild.root) as fresh:
                assert listings(follower) == listings(fresh)


def test_a_write_does_not_have_the_table_read_again(guild, monkeypatch):
    before = guild.call("list_jobs")["total"]
    monkeypatch.delattr(InstanceTable, "read")
    guild.call("log_job", code="J9", pay=1)
    guild.call("record_facts", facts=[{"subject": "Ann", "relation": "FRIEND_OF", "object": "Bram"}])
    assert guild.call("list_jobs")["total"] == before + 1


def test_a_table_forgets_what_a_rebuilt_store_no_longer_holds(guild):
    assert guild.call("list_jobs")["total"] == 4
    (guild.root / "jobs.yaml").unlink()
    writer = guild.world._engine.writer
    with writer.locked() as session:
        writer.rebuild(session)
    assert guild.call("list_jobs")["total"] == 0


def test_a_write_keeps_one_whose_type_has_ended(guild):
    guild.write({"old.yaml": "entities: [{name: Errand, type: {value: Job, valid_until: 30 TA}}]"})
    assert guild.call("list_jobs")["total"] == 5
    guild.call("record_facts", entities=[{"name": "Errand", "observations": ["It rained."]}])
    assert guild.call("list_jobs")["total"] == 5
