"""The parts of CEL that decide what to evaluate: `&&`, `||`, and the macros that loop."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from lore_engine.model.template import ExpressionError
from lore_engine.templates.cel.scope import Scope
from lore_engine.templates.cel.values import expect, truth, type_of

Run = Callable[[Scope], Any]

MACROS = {"all": bool, "exists": bool, "exists_one": bool, "filter": list, "map": list}
"""The type of each one's result."""


def decide(decisive: bool, conditions: Iterable[Run], scope: Scope) -> bool:
    """Works out an "or" if true is `decisive`, or else an "and". An error counts only if nothing decides it."""
    failure = None
    for condition in conditions:
        try:
            if truth(condition(scope)) is decisive:
                return decisive
        except ExpressionError as error:
            failure = failure or error
    if failure:
        raise failure
    return not decisive


def loop(macro: str, source: Run, variable: str, bodies: Sequence[Run]) -> Run:
    """Builds a macro. Its last body is its condition or, for `map`, its value, which a condition may precede."""
    body = bodies[-1]

    def run(scope: Scope) -> Any:
        items = source(scope)
        expect((list, dict), (type_of(items),), f"`{macro}`")
        turns = _turns(items, variable, scope)
        match macro:
            case "all" | "exists":
                return decide(macro == "exists", (body for _ in turns), scope)
            case "exists_one":
                return sum(truth(body(scope)) for _ in turns) == 1
            case "filter":
                return [item for item in turns if truth(body(scope))]
        return [scope.built(body(scope)) for _ in turns if len(bodies) == 1 or truth(bodies[0](scope))]

    return run


def _turns(items: Iterable[Any], variable: str, scope: Scope) -> Iterator[Any]:
    for item in items:
        scope.step()
        scope.variables[variable] = item
        yield item
