"""The network against a brute-force oracle, which tries every way that three scenes can fall in four days.

LORE_TEST_SEEDS=2000 tries that many timelines.
"""

import os
from dataclasses import replace
from itertools import combinations_with_replacement, permutations, product
from random import Random

import numpy as np
import pytest

from lore_engine.story import gaps
from lore_engine.story.chronology import Chronology, scene_moment
from lore_engine.story.moments import Anchor, read_moment
from lore_engine.story.scene import Said, Scene
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import Date
from lore_engine.time.spec import CalendarSpec
from lore_engine.time.window import Verdict, Window

SEEDS = range(int(os.environ.get("LORE_TEST_SEEDS", "150")))
CALENDAR = Calendar(CalendarSpec.model_validate("gregorian"))
FIRST_DAY = CALENDAR.parse("1 May 1800").earliest
SCENES, DAYS, TICKS = range(3), range(4), 100


@pytest.fixture(scope="module")
def readings():
    """A row for each timeline, with each scene's start and end in ticks. Two ticks of a day are never adjacent."""
    orders = (ranks for ranks in product(range(6), repeat=6) if len(set(ranks)) == max(ranks) + 1)
    rows = [
        [days[rank] * TICKS + 10 * rank + 10 for rank in ranks]
        for ranks in orders
        if all(ranks[2 * scene] <= ranks[2 * scene + 1] for scene in SCENES)
        for days in combinations_with_replacement(DAYS, max(ranks) + 1)
    ]
    return np.array(rows)


def dawn(ticks, days=0):
    return (ticks // TICKS + days) * TICKS


def dusk(ticks, days=0):
    return dawn(ticks, days + 1) - 1


def phrases():
    """Each text, with a function from timelines to the first and last tick that it allows."""
    found = {f"{day + 1} May 1800": lambda _, day=day: (day * TICKS, dusk(day * TICKS)) for day in DAYS}
    for scene in SCENES:
        a, b, name = 2 * scene, 2 * scene + 1, f"chapter {scene}"
        found |= {
            name: lambda t, a=a, b=b: (t[..., a], t[..., b]),
            f"before {name}": lambda t, a=a: (-(10**6), t[..., a] - 1),
            f"after {name}": lambda t, b=b: (t[..., b] + 1, 10**6),
            f"by {name}": lambda t, b=b: (-(10**6), t[..., b]),
            f"the same day as {name}": lambda t, b=b: (dawn(t[..., b]), dusk(t[..., b])),
            f"one day after {name}": lambda t, b=b: (dawn(t[..., b], 1), dusk(t[..., b], 1)),
            f"2 days before {name}": lambda t, a=a: (dawn(t[..., a], -2), dusk(t[..., a], -2)),
            f"1 or 2 days after {name}": lambda t, b=b: (dawn(t[..., b], 1), dusk(t[..., b], 2)),
        }
    return found


PHRASES = phrases()


def holds(timelines, scene, text):
    first, last = PHRASES[text](timelines)
    return (first <= timelines[..., 2 * scene]) & (timelines[..., 2 * scene + 1] <= last)


def find(text, _part):
    return Anchor(text, scene_moment(int(text[-1]))) if text[:-1] == "chapter " else None


def solved(random, stated):
    scenes = [
        Scene(n, n, flashback=random.random() < 0.2, thread=random.choice(["", "", "a", "b"])) for n in SCENES
    ]
    whens = [replace(scene, when=Said("between 1 May 1800 and 4 May 1800", -1)) for scene in scenes]
    whens += [replace(scenes[scene], when=Said(text, claim)) for claim, (scene, text) in enumerate(stated)]
    chronology = Chronology(CALENDAR, find, None, scenes, whens)
    return chronology, chronology.network()


def assuming(timelines, assumptions):
    for earlier, later in assumptions:
        kept = timelines[timelines[:, 2 * earlier + 1] < timelines[:, 2 * later]]
        timelines = kept if len(kept) else timelines
    return timelines


@pytest.mark.parametrize("seed", SEEDS)
def test_all_that_is_entailed_is_found_and_nothing_else(readings, seed):
    random = Random(seed)
    truth = readings[random.randrange(len(readings))]
    true = [(scene, text) for scene in SCENES for text in PHRASES if holds(truth, scene, text)]
    stated = random.sample(true, random.randint(0, 4))
    chronology, network = solved(random, stated)
    possible = readings[np.all([holds(readings, *one) for one in stated] or [[True] * len(readings)], axis=0)]
    assert network.conflicts == []

    for timelines, own in (
        (possible, network.unassuming),
        (assuming(possible, chronology.order.assumptions), network),
    ):
        dates = {text: Date.of(text, read_moment(text, CALENDAR, find).moment.on(own)) for text in PHRASES}
        spans = {text: PHRASES[text](timelines) for text in PHRASES}
        for scene in SCENES:
            date, (first, last) = dates[f"chapter {scene}"], spans[f"chapter {scene}"]
            assert (date.earliest - FIRST_DAY, date.latest - FIRST_DAY) == (
                first.min() // TICKS,
                last.max() // TICKS,
            )
        for a, b in permutations((f"chapter {scene}" for scene in SCENES), 2):
            days = spans[b][0] // TICKS - spans[a][1] // TICKS
            assert gaps.days_between(dates[a], dates[b]) == (days.min(), days.max())
        for a, b in random.sample(list(permutations(PHRASES, 2)), 60):
            is_before = bool(np.all(spans[a][1] < spans[b][0]))
            assert dates[a].certainly_before(dates[b]) == is_before, (a, b)
            assert not is_before or dates[a].order < dates[b].order, (a, b)
            assert Window(dates[a], None).verdict(dates[b]) is verdict(
                spans[a][1] <= spans[b][1], spans[a][0] > spans[b][1]
            )
            assert Window(None, dates[a]).verdict(dates[b]) is verdict(
                spans[a][0] >= spans[b][0], spans[a][1] < spans[b][0]
            )


def verdict(surely, surely_not):
    return Verdict.YES if np.all(surely) else Verdict.NO if np.all(surely_not) else Verdict.POSSIBLY


@pytest.mark.parametrize("seed", SEEDS)
def test_a_conflict_is_a_set_that_cannot_hold_and_has_nothing_to_spare(readings, seed):
    random = Random(seed)
    stated = [(random.choice(SCENES), random.choice(list(PHRASES))) for _ in range(4)]
    _, network = solved(random, stated)

    def can_hold(claims):
        return bool(np.all([holds(readings, *stated[claim]) for claim in claims] or [[True]], axis=0).any())

    assert bool(network.conflicts) != can_hold(range(len(stated)))
    for conflict in network.conflicts:
        claims = {reason.claim for reason in conflict}
        assert not can_hold(claims - {-1})
        if -1 not in claims and len(claims) < 3:  # More could need over four days to hold in.
            assert all(can_hold(claims - {spare}) for spare in claims if len(claims) > 1)
