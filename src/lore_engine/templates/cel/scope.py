"""The variables of one evaluation, and the limits that stop it from running away."""

from typing import Any, TypeVar

from lore_engine.model.template import ExpressionError

MOST_STEPS = 10_000
"""Cap: Turns of the loops in a CEL expression, after which it fails."""
MOST_VALUES = 1_000_000
"""Cap: Values that a CEL expression builds, after which it fails."""

_CHARACTERS_IN_A_VALUE = 16

T = TypeVar("T")


class Scope:
    """The variables that an expression can read, and how much work it has done."""

    __slots__ = ("_steps", "_values", "variables")

    def __init__(self, variables: dict[str, Any]) -> None:
        self.variables = variables
        self._steps = self._values = 0

    def step(self) -> None:
        """Counts one turn of a macro's loop."""
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise ExpressionError(f"it loops more than {MOST_STEPS:,} times")

    def built(self, value: T) -> T:
        """Counts all that a new value holds, and returns it. A few steps could otherwise fill the memory."""
        waiting: list[Any] = [value]
        while waiting:
            part = waiting.pop()
            if isinstance(part, str | bytes):
                self._values += len(part) // _CHARACTERS_IN_A_VALUE
            elif isinstance(part, list | dict):
                self._values += len(part)
                waiting += [*part, *part.values()] if isinstance(part, dict) else part
            if self._values > MOST_VALUES:
                raise ExpressionError(f"it builds more than {MOST_VALUES:,} values")
        return value
