"""CEL's standard functions and methods."""

import math
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from lore_engine.templates.cel import patterns, times
from lore_engine.templates.cel.overloads import Function, Overload
from lore_engine.templates.cel.values import ANY, NAMES, NUMBERS, Uint, signed, type_of, unsigned

_TRUTHS = {
    **dict.fromkeys(("1", "t", "true", "True", "TRUE"), True),
    **dict.fromkeys(("0", "f", "false", "False", "FALSE"), False),
}


def _bool(text: str) -> bool:
    if text not in _TRUTHS:
        raise ValueError(text)
    return _TRUTHS[text]


def _double_text(number: float) -> str:
    """Writes the fewest digits that give a number back, with an exponent from a million up."""
    if not math.isfinite(number):
        return str(number)
    digits = Decimal(repr(number)).normalize()
    if -4 <= digits.adjusted() < 6:
        return f"{digits:f}"
    return f"{digits.scaleb(-digits.adjusted()):f}e{digits.adjusted():+03}"


def _same(value: Any) -> Any:
    return value


def _conversion(kind: type, sources: dict[Any, Callable[[Any], Any]]) -> Function:
    every = {**sources, kind: _same}
    return Function(NAMES[kind], *(Overload((source,), kind, convert) for source, convert in every.items()))


_SIZE = Function("size", Overload(((str, bytes, list, dict),), int, len))
_MATCHES = Function("matches", Overload((str, str), bool, patterns.matches))
_FUNCTIONS = [
    _SIZE,
    _MATCHES,
    Function("dyn", Overload((ANY,), ANY, _same)),
    Function("type", Overload((ANY,), type, type_of)),
    _conversion(bool, {str: _bool}),
    _conversion(bytes, {str: str.encode}),
    _conversion(float, {(*NUMBERS, str): float}),
    _conversion(Uint, {(*NUMBERS, str): lambda value: unsigned(int(value))}),
    _conversion(
        int,
        {
            (*NUMBERS, str, bool): lambda value: signed(int(value)),
            datetime: lambda time: (time - times.EPOCH) // timedelta(seconds=1),
        },
    ),
    _conversion(
        str,
        {
            (int, Uint): str,
            float: _double_text,
            bool: lambda value: str(value).lower(),
            bytes: bytes.decode,
            datetime: times.timestamp_text,
            timedelta: times.duration_text,
        },
    ),
    _conversion(datetime, {str: times.timestamp, int: lambda count: times.EPOCH + timedelta(seconds=count)}),
    _conversion(timedelta, {str: times.duration}),
]
_METHODS = [
    _SIZE,
    _MATCHES,
    Function("contains", Overload((str, str), bool, str.__contains__)),
    Function("startsWith", Overload((str, str), bool, str.startswith)),
    Function("endsWith", Overload((str, str), bool, str.endswith)),
    *times.accessors(),
]
FUNCTIONS = {one.name: one for one in _FUNCTIONS}
METHODS = {one.name: one for one in _METHODS}
