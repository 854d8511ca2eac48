"""The YAML at the top of a note."""

import re
from typing import NamedTuple

from lore_engine.formats.fields import LONGEST_NAME
from lore_engine.formats.nodes import Node, read_documents, values_under
from lore_engine.model.problem import Problems

OPENING = re.compile(r"\s*(---|\+\+\+)[ \t]*\n")
CLOSING = re.compile(r"^(---+|\.\.\.|\+\+\+)[ \t]*$\n?", re.MULTILINE)
_KEY = re.compile(r"^[\w\"'][^:=\n]{0,60}[:=]", re.MULTILINE)
_TAGS = re.compile(r"^tags? *:.*(\n[ \t-].*)*", re.MULTILINE | re.IGNORECASE)
_BARE_HASH = re.compile(r"(?<=[\s\[,])#(?=\w)")


class FrontMatter(NamedTuple):
    fields: dict[str, Node]
    length: int = 0
    """How much of the text it takes up."""
    readable: bool = True


def read_front_matter(text: str, problems: Problems) -> FrontMatter:
    opening = OPENING.match(text)
    if not opening:
        return FrontMatter({})
    first_line = opening[0].count("\n") + 1
    closing = CLOSING.search(text, opening.end())
    if not closing:
        if not _KEY.match(text[opening.end() :].lstrip()):
            return FrontMatter({})  # It was only a rule.
        return _unreadable(text, problems, first_line - 1, "it has no end; put `---` on a line below it")

    # To YAML, the tag in `tags: #secret` would be a comment.
    written = _TAGS.sub(lambda tags: _BARE_HASH.sub("", tags[0]), text[opening.end() : closing.start()])
    found = Problems(problems.source)
    root, *more = read_documents(written, found, first_line=first_line) or [Node({}, first_line)]
    if found.failed:
        return _unreadable(written, problems, found.all()[0].line, found.all()[0].message)
    if more or not isinstance(root.value, dict):
        return _unreadable(
            written, problems, first_line, "it must be `key: value` pairs, with a space after each colon"
        )
    return FrontMatter(root.value, closing.end())


def _unreadable(text: str, problems: Problems, line: int, cause: str) -> FrontMatter:
    cause += ". If the `---` at the top is only a break, write it as `***`"
    problems.warn(line, f"the front matter cannot be read, so only the author sees this note: {cause}")
    # Its other names must go on hiding what uses them.
    aliases = [
        Node(name, line) for name in values_under(("alias", "aliases"), text) if len(name) <= LONGEST_NAME
    ]
    return FrontMatter({"aliases": Node(aliases, line)} if aliases else {}, readable=False)
