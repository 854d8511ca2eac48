"""CEL's grammar, and the values of its literals."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from lore_engine.model.template import ExpressionError
from lore_engine.templates.cel.values import signed, unsigned

if TYPE_CHECKING:
    from lark import Lark

DEEPEST = 32
"""Limit: Levels of a CEL expression."""

Node = Any
"""A lark tree, whose `data` is the name of a rule below."""

_GRAMMAR = r"""
?start: either | either "?" either ":" start -> choice
?either: both ("||" both)*
?both: relation ("&&" relation)*
!?relation: sum | relation ("<" | "<=" | ">" | ">=" | "==" | "!=" | "in") sum -> binary
!?sum: product | sum ("+" | "-") product -> binary
!?product: signed | product ("*" | "/" | "%") signed -> binary
!?signed: member | ("!" | "-") signed -> unary
?member: LITERAL -> literal
    | NAME -> name
    | NAME "(" _items? ")" -> function
    | member "." (NAME | QUOTED_NAME) -> field
    | member "." NAME "(" _items? ")" -> method
    | member "[" start "]" -> index
    | "(" start ")" -> brackets
    | "[" _items? ","? "]" -> list
    | "{" _entries? ","? "}" -> map
_items: start | _items "," start
_entries: start ":" start | _entries "," start ":" start

LITERAL.2: /[bB]?[rR]("{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"[^"\n]*"|'[^'\n]*')/
    | /[bB]?("{3}(\\.|[^\\])*?"{3}|'{3}(\\.|[^\\])*?'{3}|"(\\.|[^\\"\n])*"|'(\\.|[^\\'\n])*')/
    | /[0-9]*\.[0-9]+([eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+|(0[xX][0-9a-fA-F]+|[0-9]+)[uU]?/
    | /(true|false|null)\b/
NAME: /[A-Za-z_][A-Za-z0-9_]*/
QUOTED_NAME: /`[\w.\/ -]+`/
%ignore /\s+|\/\/[^\n]*/
"""
_WORDS = {"true": True, "false": False, "null": None}
_TEXT = re.compile(r"""([bBrR]*)("{3}|'{3}|"|')(.*)\2""", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:([0-3][0-7]{2})|[xX]([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))")
_ESCAPED = dict(zip("abfnrtv\\?\"'`", "\a\b\f\n\r\t\v\\?\"'`", strict=True))


def parse(text: str) -> Node:
    from lark import UnexpectedCharacters, UnexpectedToken

    try:
        tree = _parser().parse(text)
    except UnexpectedCharacters as error:
        raise ExpressionError(f"`{error.char}` is not expected at character {error.column}") from None
    except UnexpectedToken as error:
        if not error.token:
            raise ExpressionError("it ends too soon") from None
        raise ExpressionError(f"`{error.token}` is not expected at character {error.column}") from None
    _check_depth(tree, 0, 0)
    return tree


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def _check_depth(node: Node, operations: int, brackets: int) -> None:
    if max(operations, brackets) > DEEPEST:
        raise ExpressionError(f"it nests more than {DEEPEST} deep")
    is_brackets = node.data == "brackets"
    for child in node.children:
        if not isinstance(child, str):
            _check_depth(child, operations + (not is_brackets), brackets + is_brackets)


def literal(text: str, sign: int = 1) -> Any:
    """Returns a literal's value. It takes the sign, as the least whole number has no positive twin."""
    if text in _WORDS:
        return _WORDS[text]
    if quoted := _TEXT.fullmatch(text):
        return _unquoted(quoted[1].lower(), quoted[3])
    is_hexadecimal = text[:2] in ("0x", "0X")
    if not is_hexadecimal and not text.rstrip("uU").isdigit():
        return sign * float(text)
    number = sign * int(text.rstrip("uU"), 16 if is_hexadecimal else 10)
    return unsigned(number) if text[-1] in "uU" else signed(number)


def _unquoted(prefix: str, text: str) -> str | bytes:
    if "b" in prefix:  # One character for each byte, which is what an escape there stands for.
        text = text.encode().decode("latin-1")
    try:
        text = text if "r" in prefix else _ESCAPE.sub(_unescaped, text)
        return text.encode("latin-1") if "b" in prefix else text.encode().decode()
    except (KeyError, ValueError, OverflowError):
        raise ExpressionError("a text has an unknown escape; write a backslash as \\\\") from None


def _unescaped(escape: re.Match[str]) -> str:
    if escape[5]:
        return _ESCAPED[escape[5]]
    return chr(int(escape[1], 8) if escape[1] else int(escape[2] or escape[3] or escape[4], 16))
