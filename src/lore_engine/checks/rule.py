"""A rule is a function from one thing under study to the ways in which it is wrong."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from lore_engine.model.problem import Severity
from lore_engine.time.date import Date
from lore_engine.time.window import Window
from lore_engine.view.fact import Fact
from lore_engine.view.finding import Mention


class Kind(StrEnum):
    CONTRADICTION = "contradiction"
    ANACHRONISM = "anachronism"
    ORPHAN = "orphan"
    ONTOLOGY = "ontology"


class Violation:
    """One way in which a rule is broken. The finding's id comes from `entities` and `about`.

    The message is a format string. Names and lines change without the rule running again, so each
    `Fact` and `Mention` among the parts is put into words only when the finding is read.
    """

    def __init__(
        self,
        message: str,
        entities: Sequence[int],
        about: str = "",
        doubtful: bool = False,
        **parts: Fact | Mention | str | int,
    ) -> None:
        self.message = message
        self.entities = entities
        self.about = about
        self.doubtful = doubtful
        """It is only a warning, whatever the rule's own severity."""
        self.parts = parts


Test = Callable[[Any], Iterable[Violation]]


@dataclass(frozen=True)
class Rule:
    kind: Kind
    severity: Severity
    test: Test

    @cached_property
    def id(self) -> str:
        return self.test.__name__.replace("_", "-")

    @property
    def description(self) -> str:
        return " ".join((self.test.__doc__ or "").split())

    @cached_property
    def studies(self) -> type:
        """The type of its one parameter. It decides which changes make the rule run again."""
        (parameter,) = inspect.signature(self.test).parameters.values()
        studied: type = parameter.annotation
        return studied


def error(kind: Kind) -> Callable[[Test], Rule]:
    """For what is wrong under every reading of the dates."""
    return lambda test: Rule(kind, Severity.ERROR, test)


def warning(kind: Kind) -> Callable[[Test], Rule]:
    return lambda test: Rule(kind, Severity.WARNING, test)


def rough(*dates: Date | None) -> bool:
    return any(date.approximate for date in dates if date)


def is_backwards(window: Window) -> bool:
    return window.outer[0] > window.outer[1]


def listing(facts: Sequence[Fact], most: int) -> tuple[str, dict[str, Fact]]:
    """The piece of a message that tells the first few facts, and its parts."""
    parts = {f"fact{number}": fact for number, fact in enumerate(facts[:most])}
    return "; ".join(f"{{{name}}}" for name in parts) + ("; and more" if facts[most:] else ""), parts


def certainly_overlap(a: Window, b: Window) -> bool:
    """Meeting at their ends is not overlapping: one reign may end on the day that the next begins."""
    if is_backwards(a) or is_backwards(b):
        return False
    comparable = all(a.compares_with(date) for date in b if date)
    return comparable and a.inner[0] < b.inner[1] and b.inner[0] < a.inner[1]
