"""CEL expressions. They can read the values that they are given, and do nothing else.

Each CEL library for Python needs a binary that some systems lack, so lark parses them and this package runs them.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from lore_engine.model.template import Expression, ExpressionError
from lore_engine.templates.cel.compiler import Compiler
from lore_engine.templates.cel.scope import Scope
from lore_engine.templates.cel.syntax import parse
from lore_engine.templates.cel.values import MixedNumbersError

LONGEST_EXPRESSION = 2000
"""Limit: Characters of a CEL expression."""


def compile_expression(text: str, known: Iterable[str]) -> Expression:
    """Compiles an expression that may read the `known` names. Any other name is an `ExpressionError`."""
    if len(text) > LONGEST_EXPRESSION:
        raise ExpressionError(f"it is over {LONGEST_EXPRESSION} characters")
    return _compiled(text, frozenset(known))


@lru_cache(maxsize=4096)
def _compiled(text: str, known: frozenset[str]) -> Expression:
    tree, compiler = parse(text), Compiler(known)
    exact, in_fractions = compiler.compile(tree).run, Compiler(known, fractions=True).compile(tree).run
    names = frozenset(compiler.used)

    def evaluate(values: Mapping[str, Any]) -> Any:
        variables = {name: values.get(name) for name in names}
        try:
            return exact(Scope(variables))
        except ExpressionError as error:
            # CEL will not multiply 2 by 1.5, and an author cannot know which of the two an average will be.
            has_numbers = any(type(value) in (int, float) for value in variables.values())
            if has_numbers or isinstance(error, MixedNumbersError):
                with suppress(ExpressionError):
                    return in_fractions(Scope(variables))
            raise

    return Expression(text, names, evaluate)
