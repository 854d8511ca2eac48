"""What was asked, which tools were called, and what was answered."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lore_engine.queries.paging import Json


class Call(NamedTuple):
    tool: str
    args: Any
    """An object; or the model's own text, if that was none."""
    result: Json
    failed: bool


class Trace(NamedTuple):
    question: str
    answer: str
    tools_called: Sequence[Call]
    sources: Sequence[str]
    unsupported: Sequence[str]
    """The names and years in the answer that no tool result holds."""
    warnings: Sequence[str]
    model: str
    tokens: int

    def as_json(self) -> Json:
        return self._asdict() | {"tools_called": [call._asdict() for call in self.tools_called]}


def records(value: Any) -> Iterator[Json]:
    """Every object in a result, however deep."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from records(inner)
