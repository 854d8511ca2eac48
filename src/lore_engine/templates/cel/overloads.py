"""What an operator or a function does for each of the types that it takes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from operator import contains
from typing import Any, NamedTuple

from lore_engine.model.template import ExpressionError
from lore_engine.templates.cel.values import NUMBERS, Kinds, MixedNumbersError, described, type_of


class Overload(NamedTuple):
    """One meaning of a name: the types that each argument may have, and those of the result."""

    takes: Sequence[type | Kinds]
    gives: type | Kinds
    function: Callable[..., Any]

    def signatures(self) -> Iterator[tuple[type, ...]]:
        return product(*map(_each, self.takes))


class Function:
    """An operator or function, which picks an overload by its arguments' types."""

    def __init__(self, name: str, *overloads: Overload) -> None:
        self.name = name
        self._overloads = {signature: one for one in overloads for signature in one.signatures()}

    def result(self, arguments: Sequence[Kinds]) -> Kinds:
        """Returns the types that the result may have. Arguments that can never fit are an error."""
        results = dict.fromkeys(
            kind
            for signature, overload in self._overloads.items()
            if len(signature) == len(arguments) and all(map(contains, arguments, signature))
            for kind in _each(overload.gives)
        )
        if not results:
            raise ExpressionError(self._misfit(arguments))
        return tuple(results)

    def __call__(self, *arguments: Any) -> Any:
        kinds = tuple(map(type_of, arguments))
        if (overload := self._overloads.get(kinds)) is None:
            error = MixedNumbersError if set(kinds) <= set(NUMBERS) else ExpressionError
            raise error(self._misfit([(kind,) for kind in kinds]))
        try:
            return overload.function(*arguments)
        except ExpressionError:
            raise
        except (ArithmeticError, ValueError):
            shown = " and ".join(repr(argument)[:60] for argument in arguments)
            raise ExpressionError(f"`{self.name}` has no result for {shown}") from None

    def _misfit(self, arguments: Sequence[Kinds]) -> str:
        return f"`{self.name}` cannot take {' and '.join(map(described, arguments)) or 'nothing'}"


def _each(kinds: type | Kinds) -> Kinds:
    return kinds if isinstance(kinds, tuple) else (kinds,)
