"""Verdicts, coverage and cutting, against an oracle that tries every reading of the dates day by day."""

from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from lore_engine.time.date import STRETCH, UNKNOWN, Date
from lore_engine.time.window import ALWAYS, Verdict, Window, best_verdict, covers, cut_to_lives, lives_from

DAYS = range(-1, 16)


def date(first, last=None):
    last = first if last is None else last
    return Date(f"{first}..{last}", first, last)


def days_of(period):
    return set(range(period.earliest, period.latest + 1))


def readings(window):
    """The days on which it holds, for each way of picking its two days."""
    starts = days_of(window.start) if window.start else [DAYS[0]]
    ends = days_of(window.end) if window.end else [DAYS[-1]]
    return [set(range(start, end + 1)) for start, end in product(starts, ends) if start <= end]


def oracle(held, period):
    overlaps = [bool(days & days_of(period)) for days in held]
    if not any(overlaps):
        return Verdict.NO
    return Verdict.YES if all(overlaps) else Verdict.POSSIBLY


def dates(slack):
    return st.builds(lambda first, more: date(first, first + more), st.integers(0, 11), st.integers(0, slack))


def windows(slack):
    return st.builds(Window, st.none() | dates(slack), st.none() | dates(slack))


@st.composite
def exact_lives(draw):
    days = [date(day) for day in sorted(draw(st.sets(st.integers(0, 11), min_size=1, max_size=5)))]
    ends = [None, *days] if draw(st.booleans()) else days
    ends += [None] * (len(ends) % 2)
    return tuple(map(Window, ends[::2], ends[1::2]))


def alive(lives):
    return set().union(*(days for life in lives for days in readings(life)))


@settings(max_examples=250)
@given(windows(3), dates(3))
def test_a_verdict_is_what_every_reading_agrees_on(window, period):
    assert window.verdict(period) is oracle(readings(window), period)


@settings(max_examples=300)
@given(st.lists(windows(2), min_size=1, max_size=3), dates(3))
def test_several_windows_are_judged_together(several, period):
    held = [set().union(*choice) for choice in product(*(readings(window) or [set()] for window in several))]
    assert best_verdict(several, period) is oracle(held, period)
    assert covers(several, period) == all(days_of(period) <= days for days in held)


@pytest.mark.long
@settings(max_examples=250)
@given(windows(0), st.lists(exact_lives(), min_size=1, max_size=2))
def test_an_open_window_holds_on_the_days_that_all_its_parties_exist(window, parties):
    assume(not (window.start and window.end))
    together = set.intersection(*map(alive, parties))
    assume(all(end.earliest in together for end in window if end))
    assert alive(cut_to_lives(window, parties)) == alive([window]) & together


@pytest.mark.long
@settings(max_examples=250)
@given(windows(2), st.lists(windows(2), min_size=1, max_size=2), dates(3))
def test_cutting_to_uncertain_lives_claims_no_more_than_the_readings_do(window, lives, period):
    assume(not (window.start and window.end))
    held = []
    for own, *lived in product(readings(window), *map(readings, lives)):
        written = {pick(own) for pick, end in zip((min, max), window, strict=True) if end}
        if (days := own.intersection(*lived)) and written <= days:
            held.append(days)
    assume(held)
    verdict = best_verdict(cut_to_lives(window, [(life,) for life in lives]), period)
    assert verdict in (oracle(held, period), Verdict.POSSIBLY)


@given(dates(3), dates(3), exact_lives())
def test_written_ends_are_never_moved(start, end, lives):
    assert cut_to_lives(Window(start, end), [lives]) == [Window(start, end)]
    assert cut_to_lives(Window(start, None), [lives])[0].start == start
    assert cut_to_lives(Window(None, end), [lives])[-1].end == end


def test_nothing_recorded_is_not_a_no():
    assert best_verdict([], date(1)) is Verdict.UNRECORDED


def test_a_plain_year_and_a_date_in_an_era_do_not_compare():
    assert Window(date(1), date(2)).verdict(date(STRETCH)) is Verdict.POSSIBLY


def test_a_party_without_dates_cuts_nothing():
    assert cut_to_lives(ALWAYS, [lives_from([], [], [])]) == [ALWAYS]


def test_a_window_that_starts_after_a_death_has_an_unknown_end():
    assert cut_to_lives(Window(date(9)), [(Window(date(1), date(5)),)]) == [Window(date(9), UNKNOWN)]


def test_a_revival_starts_another_life():
    lives = lives_from([date(0)], [date(9), date(3)], [date(5)])
    assert lives == (Window(date(0), date(3)), Window(date(5), date(9)))


def test_a_death_recorded_twice_does_not_end_the_next_life():
    lives = lives_from([date(0)], [date(2, 4), date(3)], [date(7)])
    assert lives == (Window(date(0), date(3)), Window(date(7), None))


def test_a_revival_implies_a_death_before_it():
    first, _ = lives_from([date(0)], [], [date(7)])
    assert [first.verdict(date(day)) for day in (0, 5, 8)] == [Verdict.YES, Verdict.POSSIBLY, Verdict.NO]


def test_births_that_disagree_leave_the_days_between_them_uncertain():
    (life,) = lives_from([date(6), date(2)], [], [])
    assert [life.verdict(date(day)) for day in (1, 4, 6)] == [Verdict.NO, Verdict.POSSIBLY, Verdict.YES]
