"""Instants, which may have no known day, and whether one certainly comes before another."""

from enum import IntEnum
from typing import NamedTuple

from lore_engine.time.network import FAR, Network
from lore_engine.time.solver import CALENDAR, Constraint


class Side(IntEnum):
    """Where an instant lies in relation to its node: beside it, or at one end of a day."""

    DAWN = -2
    JUST_BEFORE = -1
    AT = 0
    JUST_AFTER = 1
    DUSK = 2


class Instant(NamedTuple):
    """A node of a network, or the dawn or dusk of a day that is counted from a node."""

    node: str
    side: Side = Side.AT
    days: int = 0
    network: Network | None = None
    """None for the calendar, and for an instant that is not yet placed."""

    @property
    def is_open(self) -> bool:
        return abs(self.days) >= FAR

    @property
    def is_within_day(self) -> bool:
        return Side.DAWN < self.side < Side.DUSK

    @property
    def bounds(self) -> tuple[int, int]:
        """Its earliest and latest day."""
        if self.node == CALENDAR:
            return self.days, self.days
        first, last = self.network.bounds(self.node) if self.network else (-FAR, FAR)
        return first + self.days * (first > -FAR), last + self.days * (last < FAR)

    @property
    def position(self) -> tuple[int, int, int]:
        """A sort key that never goes against what is certain."""
        day, rank = self.network.position(self.node) if self.network else (0, 0)
        return day + self.days, rank if self.is_within_day else self.side * FAR, self.side

    def on(self, network: Network) -> "Instant":
        return self._replace(network=network) if self.node != CALENDAR and self.node in network else self

    def moved(self, days: int, side: Side) -> "Instant":
        """Returns the dawn or dusk of the day so many after this one's."""
        return self if self.is_open else self._replace(side=side, days=self.days + days)

    def beside(self, later: bool) -> "Instant":
        """Returns the next instant, or the previous one."""
        if self.is_within_day:
            return self._replace(side=Side.JUST_AFTER if later else Side.JUST_BEFORE)
        return self.moved(1, Side.DAWN) if later else self.moved(-1, Side.DUSK)


NEVER_BEFORE, NEVER_AFTER = Instant(CALENDAR, Side.DAWN, -FAR), Instant(CALENDAR, Side.DUSK, FAR)


class Extreme(NamedTuple):
    """The later of two instants whose order is not known, or the earlier."""

    is_later: bool
    a: "Instant | Extreme"
    b: "Instant | Extreme"

    @property
    def is_open(self) -> bool:
        return False  # An open end has a known order against any other.

    @property
    def is_within_day(self) -> bool:
        return self.a.is_within_day or self.b.is_within_day

    @property
    def bounds(self) -> tuple[int, int]:
        first, last = map(max if self.is_later else min, self.a.bounds, self.b.bounds)
        return first, last

    @property
    def position(self) -> tuple[int, int, int]:
        return (max if self.is_later else min)(self.a.position, self.b.position)

    def on(self, network: Network) -> "Extreme":
        return Extreme(self.is_later, self.a.on(network), self.b.on(network))

    def moved(self, days: int, side: Side) -> "Extreme":
        return Extreme(self.is_later, self.a.moved(days, side), self.b.moved(days, side))

    def beside(self, later: bool) -> "Extreme":
        return Extreme(self.is_later, self.a.beside(later), self.b.beside(later))


Limit = Instant | Extreme


def identity(limit: Limit) -> tuple[object, ...]:
    """Returns what tells one limit from another, whatever network it is on."""
    return (limit.is_later, identity(limit.a), identity(limit.b)) if isinstance(limit, Extreme) else limit[:3]


def later_of(a: Limit, b: Limit) -> Limit:
    return a if precedes(b, a) else b if precedes(a, b) else Extreme(True, a, b)


def earlier_of(a: Limit, b: Limit) -> Limit:
    return a if precedes(a, b) else b if precedes(b, a) else Extreme(False, a, b)


def precedes(a: Limit, b: Limit, strictly: bool = False) -> bool:
    """Whether `a` is no later than `b` under every reading; with `strictly`, whether it is earlier."""
    if isinstance(a, Extreme) and (a.is_later or not isinstance(b, Extreme) or b.is_later):
        return (all if a.is_later else any)(precedes(one, b, strictly) for one in (a.a, a.b))
    if isinstance(b, Extreme):
        return (any if b.is_later else all)(precedes(a, one, strictly) for one in (b.a, b.b))
    assert isinstance(a, Instant)
    in_order = a.side < b.side or (a.side == b.side and not strictly)
    if not (a.is_within_day and b.is_within_day):
        return is_apart(a, b, 0 if in_order else 1)
    steps = a.network.steps(a.node, b.node) if a.network and a.network is b.network else None
    return steps == 1 or (in_order and (steps == 0 or a.node == b.node)) or is_apart(a, b, 1)


def is_apart(a: Instant, b: Instant, days: int) -> bool:
    """Whether `b`'s day is certainly at least so many after `a`'s."""
    if a.node == b.node:
        return b.days - a.days >= days
    if a.network and a.network is b.network:
        return a.network.at_least(a.node, b.node, days + a.days - b.days)
    return b.bounds[0] - a.bounds[1] >= days


def least_days(a: Limit, b: Limit) -> int:
    """Returns the fewest days from `a` to `b`. Where there is no limit, it is about `-FAR` or less."""
    if isinstance(a, Extreme):
        return (min if a.is_later else max)(least_days(one, b) for one in (a.a, a.b))
    if isinstance(b, Extreme):
        return (max if b.is_later else min)(least_days(a, one) for one in (b.a, b.b))
    if a.node == b.node:
        return b.days - a.days
    if a.network and a.network is b.network:
        return a.network.least(a.node, b.node) + b.days - a.days
    return b.bounds[0] - a.bounds[1]


def no_later(a: Limit, b: Limit) -> tuple[Constraint, ...]:
    """Returns the constraints by which `a` is no later than `b`. An open end needs none, and a choice gets none."""
    if isinstance(a, Extreme):
        return no_later(a.a, b) + no_later(a.b, b) if a.is_later else ()
    if isinstance(b, Extreme):
        return () if b.is_later else no_later(a, b.a) + no_later(a, b.b)
    if a.is_open or b.is_open:
        return ()
    steps = int(a.side > b.side) if a.is_within_day and b.is_within_day else None
    return (Constraint(a.node, b.node, a.days - b.days, steps),)


class Moment(NamedTuple):
    """A period or an uncertain time, from its first instant to its last."""

    first: Limit
    last: Limit
    scenes: tuple[int, ...] = ()
    """The indexes of the scenes that it is, if it is an address."""

    def on(self, network: Network) -> "Moment":
        return Moment(self.first.on(network), self.last.on(network), self.scenes)
