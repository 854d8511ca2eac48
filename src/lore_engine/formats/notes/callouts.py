"""The types of callout that a page can draw."""

import re
from functools import lru_cache
from typing import NamedTuple

_TYPES = frozenset(
    re.findall(
        r"\w+",
        "note abstract summary tldr info todo tip hint important success check done question help faq warning "
        "caution attention failure fail missing danger error bug example quote cite recite infobox column",
    )
)
_TYPE = re.compile(r"(?:ad-)?([a-z]*)")


class Look(NamedTuple):
    """How a callout is drawn, and how many quotes it is within."""

    type: str
    fold: str
    quotes: int


@lru_cache(maxsize=256)
def look_of(written: str, fold: str, quotes: int) -> Look:
    """A type that its author made up is left out, since it could be a secret name."""
    found = _TYPE.match(written.strip().lower())
    return Look(found[1] if found and found[1] in _TYPES else "", fold if fold in ("+", "-") else "", quotes)
