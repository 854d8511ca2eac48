"""Reading typed values out of nodes, and reporting those of the wrong shape."""

from collections.abc import Collection

from lore_engine.formats.nodes import Node
from lore_engine.model.names import misspelling_of, snake, unknown
from lore_engine.model.problem import Problems

Fields = dict[str, Node]

LONGEST_NAME = 500
RESERVED_PREFIX = "lore_"

_SYNONYMS = {"alias": "aliases", "birth": "born", "death": "died", "resurrection": "revived"}


class FieldReader:
    def __init__(self, problems: Problems) -> None:
        self.problems = problems

    def mapping(self, node: Node, what: str, known: Collection[str], guarded: Collection[str] = ()) -> Fields:
        """A mapping's fields, the known ones under their usual spelling.

        Other keys are the author's own, unless they are a slip away from a guarded one.
        """
        if not isinstance(node.value, dict):
            self.problems.error(node.line, f"{what} must be `key: value` pairs, not {_described(node)}")
            return {}
        fields: Fields = {}
        for written, child in node.value.items():
            key = written if written in known else self._key(written, child.line, known, guarded)
            if key in fields:
                self.problems.error(child.line, f'"{key}" is given twice; keep one')
            elif child.value is not None:
                fields[key] = child
        return fields

    def closed_mapping(self, node: Node, what: str, known: Collection[str]) -> Fields:
        fields = self.mapping(node, what, known)
        for key in node.value if isinstance(node.value, dict) else ():
            if snake(key) not in known and not key.startswith((".", "_", "x-")):  # Those hold anchors.
                self.problems.error(node.line_of((key,)), unknown("key", key, known))
        return fields

    def _key(self, written: str, line: int, known: Collection[str], guarded: Collection[str]) -> str:
        usual = _SYNONYMS.get(snake(written), snake(written))
        if usual in known:
            return usual
        if usual.startswith(RESERVED_PREFIX):
            self.problems.error(line, f'keys that begin "{RESERVED_PREFIX}" are reserved; rename "{written}"')
        elif meant := misspelling_of(usual, guarded):
            self.problems.error(line, f'unknown key "{written}"; did you mean "{meant}"? If not, rename it')
        return written

    def text(self, node: Node | None, what: str) -> str:
        """One name, date or other short text; empty if it is absent."""
        if node is None or node.value is None:
            return ""
        if not isinstance(node.value, str):
            self.problems.error(
                node.line, f"{what} must be text, not {_described(node)}; give one, in quotes"
            )
        elif len(node.value) > LONGEST_NAME:
            self.problems.error(node.line, f"{what} is over {LONGEST_NAME} characters; shorten it")
        else:
            return node.value.strip()
        return ""

    def required(self, fields: Fields, key: str, what: str, line: int) -> str:
        text = self.text(fields.get(key), f"`{key}`")
        if not text and (key not in fields or not str(fields[key].value).strip()):
            self.problems.error(line, f"{what} has no `{key}`; add one")
        return text


def items(node: Node | None) -> list[Node]:
    """A list's items. One item may stand alone."""
    if node is None:
        return []
    return [
        item for item in (node.value if isinstance(node.value, list) else [node]) if item.value is not None
    ]


def _described(node: Node) -> str:
    if isinstance(node.value, str):
        return f'the text "{node.value[:40]}"'
    return "a list" if isinstance(node.value, list) else "a mapping"
