"""Errors. Problems in a source file are collected as values; other failures are raised as `LoreError`."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple

from lore_engine.model.extras import unbuilt_for

MOST_PROBLEMS = 1000
"""Cap: Problems that are reported of one file."""


class Severity(StrEnum):
    """How serious a problem is. An error stops its source from being written."""

    ERROR = "error"
    WARNING = "warning"


class Problem(NamedTuple):
    """An error or warning at one line of a source."""

    source: str
    line: int
    message: str
    severity: Severity = Severity.ERROR

    def __str__(self) -> str:
        place = f"{self.source}:{self.line}" if self.line else self.source
        return f"{place}: {'warning: ' if self.severity is Severity.WARNING else ''}{self.message}"


class Problems:
    """Collects the problems of one source, so that they are reported together."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.failed = False
        self._found: dict[Problem, None] = {}
        self._left_out = 0

    def error(self, line: int, message: str) -> None:
        self._add(Problem(self.source, line, message))
        self.failed = True

    def warn(self, line: int, message: str) -> None:
        self._add(Problem(self.source, line, message, Severity.WARNING))

    def take(self, other: "Problems") -> None:
        """Adds what was found when the same source was looked at earlier."""
        self._found |= other._found
        self._left_out += other._left_out
        self.failed |= other.failed

    def _add(self, problem: Problem) -> None:
        first_error = problem.severity is Severity.ERROR and not self.failed
        if len(self._found) < MOST_PROBLEMS or first_error:
            self._found[problem] = None
        else:
            self._left_out += 1

    def all(self) -> list[Problem]:
        found = sorted(self._found, key=lambda problem: problem.line)
        if self._left_out:
            found.append(Problem(self.source, 0, f"and {self._left_out:,} more problems", Severity.WARNING))
        return found


def needs_extra(what: str, extra: str) -> str:
    if system := unbuilt_for(extra):
        return f"{what} needs the `{extra}` extra, which has no build for {system}"
    return (
        f'{what} needs the `{extra}` extra; install Lore Engine again as "lore-engine[{extra}] @ WHEEL_OR_URL", '
        f'or in a clone as ".[{extra}]"'
    )


class LoreError(Exception):
    """A failure whose message is meant for the caller: it names the cause and the fix."""

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.details = details

    def as_json(self) -> dict[str, Any]:
        return {"error": str(self), **self.details}


class BadCallError(LoreError):
    """The arguments do not fit the tool."""


class UnknownToolError(BadCallError):
    """No tool of that name is available."""


class BadValueError(LoreError):
    """An argument has the right shape, but cannot be read: a date, a path or a cursor."""


class UnknownNameError(LoreError):
    """A question names something that the world does not hold."""


class StoreError(LoreError):
    """The store cannot be opened, read or written."""


class BadSourceError(LoreError):
    """A source has errors, so none of it was written."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        lines = [str(problem) for problem in self.problems]
        super().__init__("\n".join(lines), problems=lines)


class BadItemsError(LoreError):
    """A write has bad items, so none of it was written."""

    def __init__(self, problems: Iterable[str]) -> None:
        lines = list(problems)[:50]
        super().__init__("nothing was written:\n" + "\n".join(lines), problems=lines)


class ViewerError(LoreError):
    """The viewer is unknown to the world, or is not allowed to do this."""


class RestrictedError(LoreError):
    """A template keeps a field from this viewer, so it cannot be filtered, sorted or totalled on."""

    def __init__(self, field: str, tier: str) -> None:
        message = f"`{field}` needs the tier {tier}, so it cannot be used here; leave it out"
        super().__init__(message, answer="no_access", required_tier=tier)
        self.tier = tier
