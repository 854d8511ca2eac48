"""A viewer's present, and which dates have come by then."""

from typing import NamedTuple

from lore_engine.story.outline import Outline
from lore_engine.time.date import BEGINNING, END, Date
from lore_engine.time.instant import Limit, Moment, precedes


class Clock(NamedTuple):
    """The time that a viewer is bound to. With none, everything has come."""

    at: Date | None = None
    lenient: bool = False
    """A date that may or may not have passed counts as past. That is so at the world's `now`, since
    what an author has written is past; in the world's past, it would be a spoiler."""

    @property
    def today(self) -> int:
        """The last day that counts as past."""
        at = self.at
        if at is None or not at.moment:
            return at.latest if at else END
        if self.lenient:  # An undated session after a dated one does not bring all the future with it.
            return at.latest if at.latest < END or at.earliest == BEGINNING else last_whole_day(at.last) + 1
        return max(last_whole_day(at.last), at.earliest - 1, BEGINNING)

    def has_come(self, date: Date) -> bool:
        if self.at is None:
            return True
        if self.lenient:
            return date.earliest <= self.today and not (date.moment and self.at.certainly_before(date))
        if date.moment and precedes(counts_from(date), self.at.last):
            return True
        day = date.earliest if date.latest == END and (not date.moment or date.last.is_open) else date.latest
        return day <= self.today and (not date.moment or day > BEGINNING)

    def has_passed(self, period: Date) -> bool:
        """Whether all of a period has come, so that it may be asked about."""
        if self.at and self.lenient and period.moment and not period.last.is_open:
            return self.has_come(period) and (period.latest == END or period.latest <= self.today)
        return self.at is None or period.ends_by(self.at) or period.latest <= self.today

    def is_ahead(self, moment: Moment, outline: Outline) -> bool:
        """Whether a scene is still to be told or played. It has then not come, though dates may leave that open."""
        at = self.at
        if not (at and moment.scenes and (scene := outline.at(moment.scenes[0]))):
            return False
        reached = map(outline.at, at.moment.scenes if at.moment else ())
        last = max((one.index for one in reached if one and one.campaign == scene.campaign), default=END)
        is_ahead = scene.index > last or (scene.planned and scene.campaign is not None)
        return is_ahead and not precedes(moment.first, at.last)

    def is_past(self, end: Date) -> bool:
        """Whether an end may have been reached."""
        if self.at and (end.moment or self.at.moment):
            return not self.at.certainly_before(end)
        return end.earliest <= self.today


def counts_from(date: Date) -> Limit:
    """Returns the instant from which a date is past: its last, or its first if it is only `after` something."""
    return date.first if date.last.is_open else date.last


def last_whole_day(limit: Limit) -> int:
    """Returns the last day that is certainly over by an instant."""
    return max(limit.bounds[0] - limit.is_within_day, BEGINNING)
