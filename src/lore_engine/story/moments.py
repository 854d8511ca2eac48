"""Reads a moment as people write it: `chapter 12`, `3 days after the Siege of Orr`, `next morning`."""

import re
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Literal, NamedTuple

from lore_engine.story.address import is_address
from lore_engine.story.lengths import Length, read_length
from lore_engine.story.outline import GONE
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import DateError
from lore_engine.time.instant import NEVER_AFTER, NEVER_BEFORE, Instant, Moment, Side
from lore_engine.time.phrases import LONGEST

Part = Literal["whole", "birth", "death"]

_SOME_TIME = Moment(Instant("start"), Instant("end"))
_MOST_WORDS = 30


class Anchor(NamedTuple):
    """A scene, an event, a birth or a death that a phrase names."""

    text: str
    moment: Moment
    entity: int | None = None


Find = Callable[[str, Part], Anchor | None]
"""Looks up an address or a name. It may raise a `DateError` that says why there is no such thing."""


class Phrase(NamedTuple):
    """What a text says of a time, before any network has placed it."""

    moment: Moment
    anchors: tuple[Anchor, ...] = ()
    approximate: bool = False
    offset: Length | None = None
    """How long after its anchor it is, if it says."""
    is_loose: bool = False
    """Its length has a tolerance."""


class UnknownMomentError(DateError):
    """A phrase in which `name` means nothing."""

    def __init__(self, name: str) -> None:
        super().__init__(f'no scene or event is called "{name}"')
        self.name = name


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_TIME_OF_DAY = r"(?:day|morning|afternoon|evening|night|dawn|noon|dusk)"
_DURING = _pattern(r"(?:at the same time as|at the time of|as of|during|in|at|on) (.+)")
_HEDGED = _pattern(r"(?:about|around|roughly|circa|probably) (.+)")
_LIFE: tuple[tuple[re.Pattern[str], Part], ...] = (
    (
        _pattern(
            r"(?:the )?(?:birth|founding|creation) of (.+)|(.+?)(?:['’]s? (?:birth|founding)| was born)"
        ),
        "birth",
    ),
    (_pattern(r"(?:the )?(?:death|destruction|dissolution) of (.+)|(.+?)(?:['’]s? death| die[ds])"), "death"),
)
_EDGE = _pattern(r"(?:the )?(start|beginning|end) of (.+)")
_BY = _pattern(r"(?:by|no later than|not after) (.+)|(.+) or (?:earlier|before)")
_FROM = _pattern(r"(?:no earlier than|not before) (.+)|(.+) or (?:later|after)")
_SAME_DAY = _pattern(rf"(?:the )?(?:same {_TIME_OF_DAY} as|{_TIME_OF_DAY} of) (.+)")
_OFFSET = _pattern(r"(?:(.*?) )?(before|after) (.+)")
_BETWEEN = _pattern(r"between (.+)")
_AND = _pattern(" and ")
_SOON = _pattern(r"|just|right|soon|shortly|immediately|directly|long|sometime|some time|a while|not long")
_NEXT = _pattern(r"(?:early |late )?(?:the )?(?:next|following) (week|month|year)")

# What a scene's `when` may say alone, as the phrase that it stands for.
_BEFORE = "the scene before"
_NAMING = _pattern(
    r"_|^(?:the|by|between|during) |(?:^| )(?:of|before|after) .|['’]s |\bago$|^(?:now|current|today)$"
)
_ALONE = (
    (_pattern(rf"(?:(?:early|late|on) )?(?:the )?(?:next|following) {_TIME_OF_DAY}|tomorrow"), "1 day after"),
    (_pattern(rf"(?:the )?(?:previous|preceding) {_TIME_OF_DAY}|yesterday"), "1 day before"),
    (_pattern(rf"(?:(?:later|earlier|on) )?(?:that|that same|the same|same) {_TIME_OF_DAY}"), "same day as"),
    (_pattern(r"meanwhile|(?:at the )?same time|simultaneously"), "during"),
    (_pattern(r"(.*?) ?\b(?:later|after|afterwards?|on)"), r"\1 after"),
    (_pattern(r"(.*?) ?\b(?:earlier|before|previously)"), r"\1 before"),
    (_pattern(r"\+ ?(.+)"), r"\1 after"),
)


def read_moment(text: str, calendar: Calendar, find: Find, previous: Moment | None = None) -> Phrase:
    """Reads a moment or a date, or raises `DateError`. An offset alone counts from `previous`."""
    if len(text) > 2 * LONGEST:
        raise DateError(
            f"a moment has at most {2 * LONGEST} characters, and this has {len(text)}; shorten it"
        )
    text = " ".join(text.split())
    if is_plain_address(text, calendar) and (anchor := find(text, "whole")):
        return Phrase(anchor.moment, (anchor,))
    return _Reader(calendar, find, previous).read(text)


def is_plain_address(text: str, calendar: Calendar) -> bool:
    """Whether a text is an address and no date. Most moments are, and the calendar is slow to refuse one."""
    return is_address(text) and not calendar.has_name_in(text)


def may_be_moment(text: str, calendar: Calendar, has_now: bool = False) -> bool:
    """Whether a text that is no date could name a moment, if only the world had the right scenes and events."""

    def find(name: str, _part: Part) -> Anchor | None:
        if name.casefold() in ("now", "current", "today"):
            return Anchor(name, _SOME_TIME) if has_now else None
        words = re.findall(r"[^\W\d_]+", name)
        is_numbered = any(map(str.isdigit, name))
        # "12 Frostmonth 412" and "3th_age" are mistyped dates, and "the Siege of 412" is a name.
        is_name = len(words) > 1 and name[0].isalpha() and "year_" not in name if is_numbered else bool(words)
        is_name &= not calendar.is_relative(name)
        return Anchor(name, _SOME_TIME) if is_name or is_address(name) else None

    try:
        return is_address(text) or bool(read_moment(text, calendar, find))
    except DateError:
        return False


def is_like_a_name(text: str) -> bool:
    """Whether a file's text that `may_be_moment` is taken for one. A bare `someday` is likelier a slip than a name."""
    return not text.islower() or bool(_NAMING.search(text)) or has_address(text) or GONE in text


def has_address(text: str) -> bool:
    """Whether some words of a text are an address, so that it is a moment even if it names no scene."""
    words = text.split()[:_MOST_WORDS]
    return any(
        is_address(" ".join(words[start:end])) for start, end in combinations(range(len(words) + 1), 2)
    )


class _Reader:
    def __init__(self, calendar: Calendar, find: Find, previous: Moment | None) -> None:
        self._calendar, self._find, self._previous = calendar, find, previous
        self._known: dict[str, Phrase | DateError] = {}

    def read(self, text: str) -> Phrase:
        """Returns the first reading that works. Each text is read once, however many ways lead to it."""
        if text not in self._known:
            self._known[text] = UnknownMomentError(text)
            for form in (self._dated, self._named, self._life, self._alone, self._compound):
                try:
                    if phrase := form(text):
                        self._known[text] = phrase
                        break
                except DateError as error:
                    self._known[text] = error
        if isinstance(known := self._known[text], DateError):
            raise known
        return known

    def _dated(self, text: str) -> Phrase | None:
        date = self._calendar.try_parse(text)
        return date and Phrase(date.moment or Moment(date.first, date.last), approximate=date.approximate)

    def _named(self, text: str, part: Part = "whole") -> Phrase | None:
        if text == _BEFORE and self._previous:
            return Phrase(self._previous)
        anchor = self._find(text, part)
        return anchor and Phrase(anchor.moment, (anchor,))

    def _life(self, text: str) -> Phrase | None:
        for pattern, part in _LIFE:
            if match := pattern.fullmatch(text):
                name = match[1] or match[2]
                if phrase := self._named(name, part):
                    return phrase
                raise DateError(f'nothing is called "{name}"')
        return None

    def _alone(self, text: str) -> Phrase | None:
        if match := _NEXT.fullmatch(text):
            # The next year may begin tomorrow, and end in nearly two.
            length = Length(match[1].lower(), 1, 1)
            most = round(2 * length.hours(self._calendar)[0] / 24)
            return self._shifted(self._base(text), Length("day", 1, most), later=True)
        for pattern, meaning in _ALONE:
            if (match := pattern.fullmatch(text)) and self._is_offset(match):
                self._base(text)
                return self._compound(f"{match.expand(meaning)} {_BEFORE}".strip())
        return None

    def _is_offset(self, match: re.Match[str]) -> bool:
        return not match.groups() or bool(_SOON.fullmatch(match[1]) or read_length(match[1], self._calendar))

    def _base(self, text: str) -> Phrase:
        if not self._previous:
            raise DateError(f'"{text}" has no scene to count from; name one, as in "2 days after chapter 3"')
        return Phrase(self._previous)

    def _compound(self, text: str) -> Phrase | None:
        if match := _BETWEEN.fullmatch(text):
            return self._between(match[1])
        if match := _DURING.fullmatch(text):
            return self.read(match[1])
        if match := _BY.fullmatch(text):
            base = self.read(match[1] or match[2])
            return base._replace(moment=Moment(NEVER_BEFORE, base.moment.last), offset=None, is_loose=False)
        if match := _FROM.fullmatch(text):
            base = self.read(match[1] or match[2])
            return base._replace(moment=Moment(base.moment.first, NEVER_AFTER), offset=None, is_loose=False)
        if phrase := self._offset(text):
            return phrase
        if match := _SAME_DAY.fullmatch(text):
            last = _closed(base := self.read(match[1]), later=True).last
            return base._replace(
                moment=Moment(last.moved(0, Side.DAWN), last.moved(0, Side.DUSK)), offset=None
            )
        if match := _EDGE.fullmatch(text):
            is_end = match[1].lower() == "end"
            first, last, scenes = _closed(base := self.read(match[2]), is_end)
            return base._replace(moment=Moment(last, last, scenes[-1:]) if is_end else Moment(first, first))
        match = _HEDGED.fullmatch(text)
        return match and self.read(match[1])._replace(approximate=True)

    def _offset(self, text: str) -> Phrase | None:
        if text.lower().endswith(" ago"):
            text = f"{text[:-4]} before now"
        if not (match := _OFFSET.fullmatch(text)):
            return None
        amount, later = match[1] or "", match[2].lower() == "after"
        length = read_length(amount, self._calendar)
        if not (length or _SOON.fullmatch(amount)):
            return None
        return self._shifted(self.read(match[3]), length, later)

    def _shifted(self, base: Phrase, length: Length | None, later: bool) -> Phrase:
        """An offset runs from the end of the earlier moment to the start of the later."""
        first, last, _ = _closed(base, later)
        edge, sign = (last, 1) if later else (first, -1)
        near_side, far_side = (Side.DAWN, Side.DUSK)[::sign]
        fewest, most = length.days(self._calendar) if length else (0, None)
        near = edge.moved(sign * fewest, near_side) if fewest else edge.beside(later)
        if length and not fewest and not edge.is_within_day:  # Some hours after a day may still be on it.
            near = edge.moved(0, near_side)
        far = (NEVER_AFTER if later else NEVER_BEFORE) if most is None else edge.moved(sign * most, far_side)
        rough = base.approximate or bool(length and length.about)
        moment = Moment(near, far) if later else Moment(far, near)
        is_loose = bool(fewest) and fewest != most
        return Phrase(moment, base.anchors, rough, length if later else None, is_loose)

    def _between(self, text: str) -> Phrase:
        failure = DateError(f'write "between {text} and ..." with a second moment')
        for start, end in _halves(text):
            try:
                a, b = self.read(start), self.read(end)
            except DateError as error:
                failure = error
            else:
                moment = Moment(a.moment.first, b.moment.last)
                return Phrase(moment, a.anchors + b.anchors, a.approximate or b.approximate)
        raise failure


def _halves(text: str) -> Iterator[tuple[str, str]]:
    return ((text[: joint.start()], text[joint.end() :]) for joint in _AND.finditer(text))


def _closed(base: Phrase, later: bool) -> Moment:
    if (base.moment.last if later else base.moment.first).is_open:
        raise DateError("that counts from a time which is open at that end; name a scene, an event or a date")
    return base.moment
