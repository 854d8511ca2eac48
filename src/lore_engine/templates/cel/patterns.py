"""The regular expressions of `matches`. CEL's are written for RE2, and are run here by Rust's engine.

That takes linear time, as CEL requires. Python's can be made to take years.
"""

import re
from functools import lru_cache

from pydantic_core import SchemaError, SchemaValidator, core_schema

from lore_engine.model.template import ExpressionError

_ESCAPE = r"\\[pPx]\{[^}]*\}|\\x\w\w|\\."
_PART = re.compile(
    rf"""\\Q(?P<quoted>.*?)(?:\\E|\Z)
    |(?P<opening>\[\^?)(?P<members>\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*+)\]
    |\{{\d+(?:,\d*)?\}}|{_ESCAPE}|\{{""",
    re.VERBOSE | re.DOTALL,
)
_MEMBER = re.compile(
    rf"(?P<set>\[:\^?[a-z]+:\]|\\[dswDSW]|\\[pP](?:\{{[^}}]*\}}|\w))|({_ESCAPE}|.)(?:-({_ESCAPE}|.))?",
    re.DOTALL,
)
_IN_RUST = {
    r"\d": "[0-9]",
    r"\D": "[^0-9]",
    r"\s": r"[\t\n\f\r ]",
    r"\S": r"[^\t\n\f\r ]",
    r"\w": "[[:word:]]",
    r"\W": "[^[:word:]]",
    r"\b": r"(?-u:\b)",
    r"\<": "<",
    r"\>": ">",
    "{": r"\{",
}
"""What means one thing to RE2, and another to Rust."""


def matches(text: str, pattern: str) -> bool:
    return _compiled(pattern).isinstance_python(text)


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> SchemaValidator:
    schema = core_schema.str_schema(pattern=_PART.sub(_part_in_rust, pattern), regex_engine="rust-regex")
    try:
        return SchemaValidator(schema)
    except SchemaError:
        raise ExpressionError(f'"{pattern[:60]}" is not a valid regular expression') from None


def _part_in_rust(part: re.Match[str]) -> str:
    if part["quoted"] is not None:
        return re.escape(part["quoted"])
    if part["opening"]:
        return f"{part['opening']}{_MEMBER.sub(_member_in_rust, part['members'])}]"
    return _IN_RUST.get(part[0], part[0])


def _member_in_rust(member: re.Match[str]) -> str:
    """Escapes each character of a class, as Rust takes `[`, `&&` and `--` there for operations on sets."""
    ends = filter(None, member.groups())
    return "-".join(re.escape(end) if len(end) == 1 else _IN_RUST.get(end, end) for end in ends)
