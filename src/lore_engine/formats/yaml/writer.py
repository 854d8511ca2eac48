"""Writes YAML, with one set of quoting rules for exports, the journal and a proposed lore.yaml."""

import re
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import yaml

_ODD_LINE_BREAKS = re.compile("[\r\x85\u2028\u2029]")
_WHOLE_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)")
_RESOLVER = yaml.resolver.Resolver()
_STRING = _RESOLVER.DEFAULT_SCALAR_TAG


class Line(dict[str, Any]):
    """A mapping that is written on one line."""


class Dumper(yaml.CSafeDumper):
    """A PyYAML dumper with these quoting rules and no aliases, for callers that lay out the nodes themselves."""

    def ignore_aliases(self, data: object) -> bool:
        return True


Dumper.add_representer(str, lambda dumper, text: dumper.represent_scalar(_STRING, text, _style(text)))


def dump(data: Any) -> str:
    """Returns a YAML document. Sending events to the emitter is several times faster than `yaml.dump`."""
    return _emit(_events(data), Dumper, width=-1)


def inline_scalar(value: object) -> str:
    """Returns a scalar on one line, quoted so that it can stand inside `[ ]` or `{ }`."""
    (event,) = _events(value)
    if isinstance(value, str) and _style(value):
        event = yaml.ScalarEvent(None, None, (False, True), value, style='"')
    in_list = (yaml.SequenceStartEvent(None, None, True, flow_style=True), event, yaml.SequenceEndEvent())
    # People edit this text, and the C emitter would turn their emoji into escapes.
    return _emit(in_list, yaml.SafeDumper, width=sys.maxsize)[1:-2]


def _emit(events: Iterable[yaml.Event], dumper: type, width: int) -> str:
    start, end = (
        (yaml.StreamStartEvent(), yaml.DocumentStartEvent()),
        (yaml.DocumentEndEvent(), yaml.StreamEndEvent()),
    )
    text: str = yaml.emit((*start, *events, *end), Dumper=dumper, allow_unicode=True, width=width)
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
    return yaml.ScalarEvent(None, None, (_may_stand_bare(text), True), text, style=_style(text))


def _style(text: str) -> str | None:
    """Returns a block or an escaping style for text with line breaks, which must not reach the margin."""
    # A block that keeps its blank lines would end the document, to which more may be appended.
    if _ODD_LINE_BREAKS.search(text) or text.endswith("\n\n") or text.isspace():
        return '"'
    return "|" if "\n" in text else None


def _may_stand_bare(text: str) -> bool:
    """Whether text needs no quotes. Other programs would read `No` as false, and `0212` as 138."""
    tag = _RESOLVER.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
    return tag == _STRING or bool(_WHOLE_NUMBER.fullmatch(text))
