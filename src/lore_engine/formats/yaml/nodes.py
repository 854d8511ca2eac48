"""YAML and JSON as trees that keep their line numbers, and their scalars as written.

A YAML loader would turn `No` into false, `0212` into 138 and `380.10` into 380.1, so the trees are
built from the parser's events.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import yaml

from lore_engine.model.problem import Problems

DEEPEST = 50
"""Limit: Levels of YAML, JSON and front matter. A deeper note is kept for the author alone."""
_MOST_FROM_ALIASES = 1_000_000
"""Limit: Values that YAML aliases expand to. Every 100 characters count as one more."""

_SURROGATE_PAIR = re.compile(r"(?<!\\)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", re.IGNORECASE)

# The parser's messages seldom say what to do, but the line that it stopped on often shows it.
_ADVICE = [
    (re.compile(r"^\s*```"), "delete the ``` lines around the text"),
    (re.compile(r"^\s*(//|/\*)"), "delete this comment"),
    (re.compile(r"(^ *|[:-])\xa0"), "replace the no-break spaces with plain ones"),
    (re.compile(r"^ *\t"), "indent with spaces, not tabs"),
    (re.compile(r"[:,\[-] *[*@%`]"), "put quotes around text that begins with * @ % or `"),
]
_BROKEN_VALUE = r"""(\[[^\]\n]*|"[^"\n]*|(?:\r?\n[ \t]*-.*)+|[^,}\n]*)"""
_BETWEEN_VALUES = re.compile(r"""\w+:\s|[\n,\[\]{}"]|(?:^|\s)[-#']|'(?:\s|$)""")
_CHARACTERS_PER_VALUE = 100
_TOO_DEEP = f"this nests more than {DEEPEST} deep; flatten it"


class Node(NamedTuple):
    """A YAML value, and the line that it is on."""

    value: "str | list[Node] | dict[str, Node] | None"
    line: int

    def plain(self) -> Any:
        """Returns the tree as plain dicts, lists and strings."""
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value

    def line_of(self, path: tuple[str | int, ...]) -> int:
        """The line of the deepest node that a path reaches."""
        node = self
        for step in path:
            if isinstance(node.value, dict) and step in node.value:
                node = node.value[str(step)]
            elif isinstance(node.value, dict | list) and isinstance(step, int) and step < len(node.value):
                node = list(node.value.values() if isinstance(node.value, dict) else node.value)[step]
        return node.line


class _TooBigError(Exception):
    """A document nests too deep, or its aliases expand too far."""


def read_documents(text: str, problems: Problems, is_json: bool = False, first_line: int = 1) -> list[Node]:
    """Parses YAML or JSON into a tree for each document, reporting mistakes to `problems`."""
    if is_json:
        # JSON is YAML, but for characters that it escapes in two halves, and for tabs at the margin.
        text = _SURROGATE_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text).strip("\t")
    builder = _Builder(yaml.parse(text, yaml.CBaseLoader), problems, first_line)
    try:
        return list(builder.documents())
    except yaml.MarkedYAMLError as error:
        problems.error(*_syntax_error(error, text, is_json, first_line - 1))
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + first_line
        problems.error(line, "this holds a control character; delete it")
    except _TooBigError as error:
        problems.error(*error.args)
    return []


def values_under(keys: Iterable[str], text: str) -> Iterator[str]:
    """Yields what seems to be written under some keys, in YAML or JSON that cannot be parsed."""
    key = rf"""(?:^[ \t-]*|[{{,][ \t]*)["']?(?:{"|".join(keys)})\b["']?[ \t]*[:=]?[ \t]*"""
    for found in re.finditer(key + _BROKEN_VALUE, text, re.IGNORECASE | re.MULTILINE):
        yield from filter(None, map(str.strip, _BETWEEN_VALUES.split(found[1])))


def _syntax_error(error: yaml.MarkedYAMLError, text: str, is_json: bool, above: int) -> tuple[int, str]:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    if "nesting depth" in str(error.problem):  # The parser reads ahead, and can reach its own limit first.
        return line + above, _TOO_DEEP
    begun = error.context_mark.line + 1 if error.context_mark else line
    context = f" ({error.context} from line {begun + above})" if begun != line else ""
    lines = text.split("\n", line)
    suspects = [*lines[line - 1 : line], *lines[begun - 1 : begun], *lines[line - 2 : line - 1]]
    if is_json:
        rules, otherwise = _ADVICE[:2], "check the brackets, commas and quotes"
    else:
        rules, otherwise = _ADVICE, "check the indentation and brackets, and quote text that holds `: `"
    advice = (advice for suspect in suspects for sign, advice in rules if sign.search(suspect))
    return line + above, f"{error.problem}{context}; {next(advice, otherwise)}"


class _Builder:
    def __init__(self, events: Iterator[Any], problems: Problems, first_line: int) -> None:
        self._first_line = first_line
        self._events = events
        self._problems = problems
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._nodes = self._from_aliases = self._deepest = 0

    def documents(self) -> Iterator[Node]:
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                document = self._node(next(self._events), depth=0)
                if document.value is not None:
                    yield document

    def _node(self, event: Any, depth: int) -> Node:
        line = event.start_mark.line + self._first_line
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), line, depth)
        before, deepest_before, self._deepest = self._nodes, self._deepest, 0
        self._count(1, depth, line)
        if event.tag and event.tag.startswith("!"):
            self._problems.error(
                line, f"{event.tag} is a YAML tag; put quotes around text that begins with !"
            )
        if isinstance(event, yaml.ScalarEvent):
            node = Node(self._scalar(event), line)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node([self._node(item, depth + 1) for item in self._until(yaml.SequenceEndEvent)], line)
        else:
            node = Node(self._mapping(depth + 1, bool(event.flow_style)), line)
        if event.anchor:
            self._anchors[event.anchor] = node, self._nodes - before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _value(self, event: Any, depth: int) -> "str | list[Node] | dict[str, Node] | None":
        """Returns an event's value, skipping the checks for plain text, which most keys and values are."""
        if depth <= self._deepest and type(event) is yaml.ScalarEvent and not (event.anchor or event.tag):
            self._nodes += 1
            return self._scalar(event)
        return self._node(event, depth).value

    def _scalar(self, event: yaml.ScalarEvent) -> str | None:
        self._nodes += len(event.value) // _CHARACTERS_PER_VALUE  # Long text also expands.
        return None if not event.style and event.value in ("", "~", "null") else event.value

    def _alias(self, name: str, line: int, depth: int) -> Node:
        if name not in self._anchors:
            self._problems.error(line, f"*{name} has no anchor; put &{name} above, or quote the text")
            return Node(None, line)
        node, size, height = self._anchors[name]
        self._from_aliases += size
        self._count(size, depth + height, line)
        return node

    def _count(self, nodes: int, depth: int, line: int) -> None:
        self._nodes += nodes
        self._deepest = max(self._deepest, depth)
        if depth > DEEPEST:
            raise _TooBigError(line, _TOO_DEEP)
        if self._from_aliases > _MOST_FROM_ALIASES:
            raise _TooBigError(line, f"aliases expand to over {_MOST_FROM_ALIASES:,} values; use fewer")

    def _mapping(self, depth: int, in_braces: bool) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        own: dict[str, Node] = {}
        for key_event in self._until(yaml.MappingEndEvent):
            key, line = self._value(key_event, depth), key_event.start_mark.line + self._first_line
            value_event = next(self._events)
            node = Node(self._value(value_event, depth), line)
            if not isinstance(key, str):
                self._problems.error(line, "a key must be a word; put quotes around text in { } or [ ]")
            elif in_braces and value_event.start_mark.index == key_event.end_mark.index:
                fix = "put a space after each colon, and quotes around text that holds a comma"
                self._problems.error(line, f'"{key}" has no value; inside {{ }}, {fix}')
            elif key == "<<":
                merged = self._merged(node) | merged
            elif key in own:
                first = own[key].line
                self._problems.error(
                    line, f'"{key}" is given twice (also on line {first}); keep one, or make a list'
                )
            else:
                own[key] = node
        return merged | own if merged else own

    def _merged(self, node: Node) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        for part in node.value if isinstance(node.value, list) else [node]:
            if isinstance(part.value, dict):
                merged = part.value | merged
            else:
                self._problems.error(node.line, "`<<` takes a mapping, such as `<<: *name`")
        return merged

    def _until(self, end: type[yaml.Event]) -> Iterator[Any]:
        while not isinstance(event := next(self._events), end):
            yield event
