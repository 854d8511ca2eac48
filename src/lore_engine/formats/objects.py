"""Another program's JSON, with the line on which each of its objects begins."""

import json
import re
from collections.abc import Iterator
from typing import Any

_BRACE_OR_STRING = re.compile(r'[{}\n]|"[^"\\]*(?:\\.[^"\\]*)*"')


class Object(dict[str, Any]):
    line = 1

    def text(self, *keys: str) -> str:
        """The text under the first of these keys that has any."""
        texts = (as_text(self.get(key)) for key in keys)
        return next(filter(None, texts), "")

    def child(self, key: str) -> "Object":
        found = self.get(key)
        return found if isinstance(found, Object) else Object()


def as_text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    # JSON can hold half of a character, and the store cannot.
    return str(value).encode(errors="replace").decode().replace("\r\n", "\n").strip()


def parse(text: str) -> Object:
    """Empty unless the text is an object. Raises `JSONDecodeError` if it is not JSON."""
    lines = _opening_lines(text)

    def located(pairs: list[tuple[str, Any]]) -> Object:
        found = Object(pairs)
        found.line = next(lines)
        return found

    try:
        document = json.loads(text, object_pairs_hook=located, strict=False)
    except json.JSONDecodeError:
        raise
    except (ValueError, RecursionError):  # A number or a nesting past what Python reads.
        return Object()
    return document if isinstance(document, Object) else Object()


def _opening_lines(text: str) -> Iterator[int]:
    """In the order in which the objects close, which is the order in which the parser makes them."""
    line, opened = 1, []
    for token in _BRACE_OR_STRING.finditer(text):
        line += token[0].count("\n")
        if token[0] == "{":
            opened.append(line)
        elif token[0] == "}":
            yield opened.pop()
