import pytest

from lore_engine import LoreError

REIGNS = """
    entities:
      - {name: Ann, born: 10, died: 40, title: {value: Queen, valid_from: 21}}
      - {name: Bo, born: 30, died: unknown}
    facts:
      - {subject: Bo, relation: RULED, object: Vale, valid_from: 40}
      - {subject: Ann, relation: RULED, object: Vale, valid_from: 20, valid_until: 40}
      - {subject: Vale, relation: RULED_BY, object: Ann, valid_from: 20, valid_until: 40}
      - {subject: Bo, relation: KILLED, object: Ann, at: 40}
"""


def told(timeline):
    return [f"{event['date']} {event['subject']} {event['event']}" for event in timeline["events"]]


def test_an_entitys_timeline(build):
    assert told(build(REIGNS).call("timeline", entity="Ann")) == [
        "year_10 Ann born",
        "year_20 Ann began",
        "year_21 Ann began",
        "year_40 Ann ended",
        "year_40 Bo happened",
        "year_40 Ann died",
    ]


def test_the_worlds_timeline_between_two_dates(build):
    timeline = build(REIGNS).call("timeline", since=30, until=40)
    assert told(timeline) == [
        "year_30 Bo born",
        "year_40 Ann ended",
        "year_40 Bo happened",
        "year_40 Bo began",
        "year_40 Ann died",
    ]
    assert timeline["events"][1]["sources"] == ["world.yaml:7", "world.yaml:8"]


def test_dates_in_the_wrong_order_are_refused(build):
    with pytest.raises(LoreError, match="swap"):
        build(REIGNS).call("timeline", since=40, until=30)
