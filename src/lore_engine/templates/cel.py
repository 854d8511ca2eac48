"""CEL expressions. They can read the values that they are given, and do nothing else."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from lore_engine.model.template import Expression, ExpressionError

LONGEST_EXPRESSION = 2000

_NAME = re.compile(r"(?<![\w.])[A-Za-z_]\w*")
_WHOLE = re.compile(r"""["](?:\\.|[^"])*"|'(?:\\.|[^'])*'|(?<![\w.])(\d+)(?![\w.])""")
_REASON = re.compile(r"(?:ERROR: <input>:\S+ |^[A-Z_]+: (?!ERROR))(.*?)(?: \(in container.*)?$", re.MULTILINE)


def compile_expression(text: str, known: Iterable[str]) -> Expression:
    if len(text) > LONGEST_EXPRESSION:
        raise ExpressionError(f"it is over {LONGEST_EXPRESSION} characters")
    exact = _compiled(text, frozenset(_NAME.findall(text)).intersection(known))

    def evaluate(values: Mapping[str, Any]) -> Any:
        try:
            return exact.evaluate(values)
        except ExpressionError:
            # CEL will not multiply 2 by 1.5, and an author cannot know which of the two an average will be.
            if not any(type(values.get(name)) in (int, float) for name in exact.names):
                raise
            with suppress(ExpressionError):
                return _in_fractions(exact, values)
            raise

    return exact._replace(evaluate=evaluate)


def _in_fractions(expression: Expression, values: Mapping[str, Any]) -> Any:
    text = _WHOLE.sub(lambda found: f"{found[1]}.0" if found[1] else found[0], expression.text)
    widened = {name: float(value) if type(value) is int else value for name, value in values.items()}
    return _compiled(text, expression.names).evaluate(widened)


@lru_cache(maxsize=4096)
def _compiled(text: str, names: frozenset[str]) -> Expression:
    from cel_expr_python import cel

    try:
        # Any value may be null, so all are dynamic. A name that is not declared still fails here.
        program = cel.NewEnv(variables=dict.fromkeys(names, cel.Type.DYN)).compile(text)
    except RuntimeError as error:
        raise ExpressionError(_reason(str(error))) from None

    def evaluate(values: Mapping[str, Any]) -> Any:
        try:
            result = program.eval(data={name: values.get(name) for name in names})
        except (RuntimeError, OverflowError) as error:
            raise ExpressionError(_reason(str(error))) from None
        # A failure comes back as a value, whose text would pass for true.
        if result.type() == cel.Type.ERROR:
            raise ExpressionError(_reason(str(result.value())))
        return result.plain_value()

    return Expression(text, names, evaluate)


def _reason(message: str) -> str:
    if deepest := re.search(r"recursion limit exceeded\. limit: (\d+)", message):
        return f"it nests more than {deepest[1]} deep"
    found = _REASON.search(message)
    return found[1] if found else message.partition("\n")[0]
