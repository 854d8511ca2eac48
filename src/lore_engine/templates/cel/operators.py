"""CEL's operators, but for those that may leave an operand unread."""

import math
import operator
from collections.abc import Callable
from datetime import datetime, timedelta
from types import NoneType
from typing import Any

from lore_engine.model.template import ExpressionError
from lore_engine.templates.cel.overloads import Function, Overload
from lore_engine.templates.cel.values import ANY, NUMBERS, Kinds, Uint, equal, has_key, signed, unsigned

_KEYS = (str, bool, *NUMBERS)
_ORDERED = (NUMBERS, bool, str, bytes, datetime, timedelta)

Binary = Callable[[Any, Any], Any]


def _quotient(left: int, right: int) -> int:
    """Divides toward zero, where Python would round down."""
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def _remainder(left: int, right: int) -> int:
    return left - right * _quotient(left, right)


def _ratio(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


def _item(items: list[Any], index: float) -> Any:
    if not 0 <= index < len(items) or index != int(index):
        raise ExpressionError(f"a list of {len(items)} has no item {index}")
    return items[int(index)]


def _entry(mapping: dict[Any, Any], key: Any) -> Any:
    if not has_key(mapping, key):
        raise ExpressionError(f"there is no key `{key}`")
    return mapping[key]


def _whole(function: Binary) -> list[Overload]:
    return [
        Overload((int, int), int, lambda left, right: signed(function(left, right))),
        Overload((Uint, Uint), Uint, lambda left, right: unsigned(function(left, right))),
    ]


def _arithmetic(fractions: bool) -> list[Function]:
    def numeric(whole: Binary, fractional: Binary) -> list[Overload]:
        if fractions:
            return [Overload((NUMBERS, NUMBERS), NUMBERS, lambda left, right: fractional(float(left), right))]
        return [*_whole(whole), Overload((float, float), float, fractional)]

    add, subtract = operator.add, operator.sub
    return [
        Function(
            "+",
            *numeric(add, add),
            *(Overload((kind, kind), kind, add) for kind in (str, bytes, list, timedelta)),
            Overload((datetime, timedelta), datetime, add),
            Overload((timedelta, datetime), datetime, add),
        ),
        Function(
            "-",
            *numeric(subtract, subtract),
            *(Overload((kind, kind), timedelta, subtract) for kind in (datetime, timedelta)),
            Overload((datetime, timedelta), datetime, subtract),
            Overload((int,), int, lambda number: signed(-number)),
            Overload((float,), float, operator.neg),
        ),
        Function("*", *numeric(operator.mul, operator.mul)),
        Function("/", *numeric(_quotient, _ratio)),
    ]


def _comparison(name: str, function: Binary) -> Function:
    return Function(name, *(Overload((kind, kind), bool, function) for kind in _ORDERED))


_OTHERS = [
    _comparison("<", operator.lt),
    _comparison("<=", operator.le),
    _comparison(">", operator.gt),
    _comparison(">=", operator.ge),
    Function("==", Overload((ANY, ANY), bool, equal)),
    Function("!=", Overload((ANY, ANY), bool, lambda left, right: not equal(left, right))),
    Function("!", Overload((bool,), bool, operator.not_)),
    Function("%", *_whole(_remainder)),
    Function(
        "in",
        Overload((ANY, list), bool, lambda wanted, items: any(equal(wanted, item) for item in items)),
        Overload((_KEYS, dict), bool, lambda key, mapping: has_key(mapping, key)),
    ),
    Function("[]", Overload((list, NUMBERS), ANY, _item), Overload((dict, _KEYS), ANY, _entry)),
]
EXACT = {one.name: one for one in (*_arithmetic(fractions=False), *_OTHERS)}
IN_FRACTIONS = EXACT | {one.name: one for one in _arithmetic(fractions=True)}


def can_be_equal(left: Kinds, right: Kinds) -> bool:
    """Says whether values of some types are worth comparing."""
    alike = {*left, *NUMBERS} if set(left) & set(NUMBERS) else set(left)
    return NoneType in (*left, *right) or not alike.isdisjoint(right)
