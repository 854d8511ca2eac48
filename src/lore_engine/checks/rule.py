"""What a rule is: a function that takes one subject (see subjects.py) and yields its violations."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from lore_engine.model.problem import Severity
from lore_engine.time.date import Date
from lore_engine.view.fact import Fact
from lore_engine.view.finding import Mention

ASSUMED = (
    " This takes scenes to happen in the order that they are told; "
    "if one does not, give it `flashback: true` or a `when`."
)


class Kind(StrEnum):
    """The categories of finding."""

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
        """The finding is only a warning, whatever the rule's own severity."""
        self.parts = parts


Test = Callable[[Any], Iterable[Violation]]


@dataclass(frozen=True)
class Rule:
    """A rule's function, with the kind and severity of its findings."""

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
    def subject_type(self) -> type:
        """The type of the function's one parameter, which decides what changes make the rule run again."""
        (parameter,) = inspect.signature(self.test).parameters.values()
        subject_type: type = parameter.annotation
        return subject_type


def error(kind: Kind) -> Callable[[Test], Rule]:
    """Declares a rule for what is wrong however the dates are read."""
    return lambda test: Rule(kind, Severity.ERROR, test)


def warning(kind: Kind) -> Callable[[Test], Rule]:
    return lambda test: Rule(kind, Severity.WARNING, test)


def rough(*dates: Date | None) -> bool:
    """Whether any of these dates is approximate."""
    return any(date.approximate for date in dates if date)


def listing(facts: Sequence[Fact], most: int) -> tuple[str, dict[str, Fact]]:
    """Returns a format string that lists the first few facts, and the parts that fill it."""
    parts = {f"fact{number}": fact for number, fact in enumerate(facts[:most])}
    return "; ".join(f"{{{name}}}" for name in parts) + ("; and more" if facts[most:] else ""), parts
