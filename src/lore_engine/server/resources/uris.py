"""The URIs of resources, such as `lore://entity/Old%20Keep?at=385%20TA`."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode

from lore_engine.model.names import unknown
from lore_engine.model.problem import BadCallError

SCHEME = "lore://"

_LONGEST = 10_000
_OPTIONS = ("at", "setting", "cursor")
# Clients do not all escape what is typed, so a name may have a bare slash, `#` or `?`. A query has an `=`.
_SHAPE = re.compile(rf"{SCHEME}(?P<kind>(?:diagram/)?\w+)(?:/(?P<name>.*?))?(?:\?(?P<query>\w+=.*))?", re.S)


class Uri(NamedTuple):
    """A kind of resource, the entity or scene that it is of, and any options."""

    kind: str
    name: str = ""
    options: Mapping[str, str] = {}

    @classmethod
    def parse(cls, text: str) -> "Uri":
        if len(text) > _LONGEST or not (parts := _SHAPE.fullmatch(text)):
            raise BadCallError(f'"{text[:100]}" is no resource; write one such as {SCHEME}entity/NAME')
        pairs = parse_qsl(parts["query"] or "", keep_blank_values=True)
        for key, _ in pairs:
            if key not in _OPTIONS:
                raise BadCallError(unknown("option", key[:100], _OPTIONS))
        name = unquote(parts["name"] or "").strip()
        return cls(parts["kind"], name, {key: value for key, value in pairs if value})

    def __str__(self) -> str:
        name = self.name and f"/{quote(self.name, safe='')}"
        query = urlencode(self.options, quote_via=quote)
        return f"{SCHEME}{self.kind}{name}{query and f'?{query}'}"

    def continued(self, cursor: str) -> "Uri":
        return self._replace(options={**self.options, "cursor": cursor})
