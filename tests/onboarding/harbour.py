"""A small vault's calendar, as Calendarium saves it."""

import json

CALENDAR = ".obsidian/plugins/calendarium/data.json"


def event(name, year=None, month=None, day=None, **more):
    return {"name": name, "date": {"year": year, "month": month, "day": day}, "note": None} | more


def calendar(*events):
    eras = [
        {"name": name, "date": {"year": year, "month": 0, "day": 1}}
        for name, year in (("Age of Oars", -900), ("Age of Sails", 300))
    ]
    saved = {
        "name": "Tides",
        "static": {
            "months": [{"name": one, "length": 30} for one in ("Thaw", "Bloom", "Reap", "Frost")],
            "eras": eras,
        },
        "current": {"year": 812, "month": 1, "day": 9},
        "categories": [{"id": "1", "name": "GM only"}, {"id": "2", "name": "Feasts"}],
        "events": events,
    }
    return {CALENDAR: json.dumps({"calendars": [saved]}, indent=1)}


def timeline(asked, entity=None):
    """Each event's date, and its text or else its subject or scene."""
    events = asked.call("timeline", limit=100, **({"entity": entity} if entity else {}))["events"]
    return [
        (one["date"].replace("absolute.", ""), one.get("text") or one.get("subject") or one["scene"])
        for one in events
    ]


def players(desk):
    return desk.world.viewed_as(tier="public")
