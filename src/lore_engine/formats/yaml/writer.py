"""Writing YAML through the emitter's events, which is several times faster than `yaml.dump`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import yaml

_ODD_LINE_BREAKS = re.compile("[\r\x85\u2028\u2029]")
_WHOLE_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)")
_RESOLVER = yaml.resolver.Resolver()


class Line(dict[str, Any]):
    """A mapping that is written on one line."""


def dump(data: Any) -> str:
    events = (
        *(yaml.StreamStartEvent(), yaml.DocumentStartEvent()),
        *_events(data),
        *(yaml.DocumentEndEvent(), yaml.StreamEndEvent()),
    )
    text: str = yaml.emit(events, Dumper=yaml.CSafeDumper, allow_unicode=True, width=-1)
    return text


def _events(data: Any) -> Iterator[yaml.Event]:
    if isinstance(data, str):
        yield _text(data)
    elif isinstance(data, dict):
        yield yaml.MappingStartEvent(None, None, True, flow_style=isinstance(data, Line))
        for key, value in data.items():
            yield _text(key)
            yield from _events(value)
        yield yaml.MappingEndEvent()
    elif isinstance(data, list | tuple):
        yield yaml.SequenceStartEvent(None, None, True, flow_style=False)
        for item in data:
            yield from _events(item)
        yield yaml.SequenceEndEvent()
    else:
        yield yaml.ScalarEvent(None, None, (True, False), "null" if data is None else str(data).lower())


@lru_cache(maxsize=4096)
def _text(text: str) -> yaml.ScalarEvent:
    style = None
    # A block that keeps its blank lines ends the document, and pieces of one document are written apart.
    if _ODD_LINE_BREAKS.search(text) or text.endswith("\n\n") or text.isspace():
        style = '"'
    elif "\n" in text:
        style = "|"
    return yaml.ScalarEvent(None, None, (_may_stand_bare(text), True), text, style=style)


def _may_stand_bare(text: str) -> bool:
    """Other programs would read `No` as false, and `0212` as 138."""
    tag = _RESOLVER.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
    return tag == _RESOLVER.DEFAULT_SCALAR_TAG or bool(_WHOLE_NUMBER.fullmatch(text))
