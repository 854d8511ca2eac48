"""CEL's types, as Python's, and what it means for two values to be equal."""

from datetime import datetime, timedelta
from types import NoneType
from typing import Any

from lore_engine.model.template import ExpressionError


class Uint(int):
    """CEL's unsigned whole number."""


class MixedNumbersError(ExpressionError):
    """Arithmetic on a whole number and a fraction."""


NUMBERS = (int, Uint, float)
TYPES: dict[str, type] = {
    "bool": bool,
    "uint": Uint,
    "int": int,
    "double": float,
    "string": str,
    "bytes": bytes,
    "list": list,
    "map": dict,
    "null_type": NoneType,
    "timestamp": datetime,
    "duration": timedelta,
    "type": type,
}
NAMES = {kind: name for name, kind in TYPES.items()}
ANY = tuple(NAMES)

Kinds = tuple[type, ...]
"""The types that a value may have."""


def type_of(value: Any) -> type:
    if type(value) in NAMES:
        return type(value)
    for kind in NAMES:
        if isinstance(value, kind):
            return kind
    raise ExpressionError(f"it cannot read a {type(value).__name__}")


def described(kinds: Kinds) -> str:
    if set(kinds) == set(ANY):
        return "a value"
    return " or ".join(NAMES[kind].removesuffix("_type") for kind in kinds)


def expect(wanted: Kinds, found: Kinds, taker: str) -> None:
    if set(wanted).isdisjoint(found):
        raise ExpressionError(f"{taker} needs {described(wanted)}, and has {described(found)}")


def signed(number: int) -> int:
    if not -(2**63) <= number < 2**63:
        raise ExpressionError("a whole number is too large")
    return number


def unsigned(number: int) -> Uint:
    if not 0 <= number < 2**64:
        raise ExpressionError("a uint is out of range")
    return Uint(number)


def equal(left: Any, right: Any) -> bool:
    """Compares as Python does, but that `true` is not 1, at any depth."""
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(equal, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return len(left) == len(right) and all(
            has_key(right, key) and equal(value, right[key]) for key, value in left.items()
        )
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def has_key(mapping: dict[Any, Any], key: Any) -> bool:
    if isinstance(key, str):
        return key in mapping
    return any(equal(key, other) for other in mapping)


def truth(value: Any) -> bool:
    if not isinstance(value, bool):
        expect((bool,), (type_of(value),), "a condition")
    return bool(value)
