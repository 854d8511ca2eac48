import random
from itertools import permutations, product

import pytest

from lore_engine.story.routes import Route, Routes, in_words, least_hours
from lore_engine.time.calendar import Calendar
from lore_engine.time.spec import CalendarSpec


@pytest.mark.parametrize(
    ("takes", "hours"),
    [
        ("5 days", 120),
        ("Five Days", 120),
        ("5d", 120),
        ("a fortnight", 336),
        ("half a day", 12),
        ("90 minutes", 1.5),
        ("1 day and 6 hours", 30),
        ("two or three days", 48),
        ("2-3 weeks", 336),
        ("about 4 hours", 4),
        ("three days' ride", 72),
        ("a day’s march", 24),
        ("9 days on foot, 3 days by sea", 72),
        ("at least 2 days (in summer)", 48),
        ("less than a day", 0),
        ("5", None),
        ("umpteen days", None),
        ("a long time", None),
        ("", None),
    ],
)
def test_how_long_a_route_takes(takes, hours):
    assert least_hours(takes, Calendar(CalendarSpec())) == hours


def test_a_time_in_words():
    assert [in_words(hours) for hours in (120, 25, 0.5)] == ["5 days", "1 day and 1 hour", "30 minutes"]


@pytest.mark.parametrize("seed", range(20))
def test_the_quickest_way_is_that_of_trying_every_stop(seed):
    chance, places = random.Random(seed), range(1, 8)
    routes = [Route(*chance.sample(places, 2), chance.randint(1, 50), claim) for claim in range(8)]
    best = dict.fromkeys(product(places, places), float("inf"))
    for a, b, hours, _ in routes:
        best[a, b] = best[b, a] = min(hours, best[a, b])
    for stop, a, b in product(places, repeat=3):
        best[a, b] = min(best[a, b], best[a, stop] + best[stop, b])
    network = Routes(routes, lambda _: set())
    for a, b in permutations(places, 2):
        way = network.quickest(a, b)
        assert (way.hours if way else float("inf")) == best[a, b]


def test_a_place_uses_the_routes_of_what_it_is_in():
    inn, dock, town, city, realm, isle = range(1, 7)
    around = {inn: {town, realm}, dock: {town, realm}, town: {realm}, city: {realm}}
    network = Routes(
        [Route(town, city, 120, 1), Route(realm, isle, 10, 2)], lambda key: around.get(key, set())
    )
    assert network.quickest(inn, city).hours == 120, "not by way of the isle"
    assert network.quickest(isle, dock).hours == 10
    assert network.quickest(inn, dock) is None
