"""The elements of an SVG, kept as text. With ElementTree, writing a diagram costs more than laying it out."""

from functools import lru_cache
from html import escape


class Element:
    """An element with its attributes, and either text or children."""

    __slots__ = ("_attributes", "_parts", "_tag")

    def __init__(self, tag: str, attributes: str = "") -> None:
        self._tag, self._attributes = tag, attributes
        self._parts: list[str | Element] = []

    def set(self, name: str, value: str) -> None:
        """Adds an attribute that the element does not have yet."""
        self._attributes += attribute(name, value)

    def append(self, child: "Element") -> None:
        self._parts.append(child)

    def append_leaf(self, tag: str, attributes: str, text: str = "") -> None:
        """Adds a child that holds nothing, or only text."""
        self._parts.append(_written(tag, attributes, escape(text, quote=False)))

    def __str__(self) -> str:
        return _written(self._tag, self._attributes, "".join(map(str, self._parts)))


def _written(tag: str, attributes: str, content: str) -> str:
    return f"<{tag}{attributes}>{content}</{tag}>" if content else f"<{tag}{attributes} />"


def attribute(name: str, value: str) -> str:
    escaped = escape(value, quote=False).replace('"', "&quot;")
    return f' {name}="{escaped}"'


@lru_cache(maxsize=2**14)
def number(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}"
