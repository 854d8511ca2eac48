"""Reads the claims that a draft makes, and finds what canon has of each."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from lore_engine.formats.yaml.terms import WINDOW_KEYS, window_key
from lore_engine.model.names import snake
from lore_engine.model.problem import BadValueError
from lore_engine.model.words import as_compared, folded_words, stem, word_list
from lore_engine.prose.drafts.text import Draft, Span
from lore_engine.prose.extractor import LIFE_EVENTS
from lore_engine.queries import render
from lore_engine.time.date import Date
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.story.chronology import AGE, years_in
from lore_engine.view.view import View
from lore_engine.writes.dry_run import CLAIMS
from lore_engine.writes.facts import fixed

_SHAPES = "{subject, relation, object}, {subject, property, value} or {subject, knows: {...}}"
_LONGEST_QUOTE = 240


class Sort(Enum):
    """What a claim asserts."""

    LINK = auto()
    LIFE_EVENT = auto()
    VALUE = auto()
    KNOWLEDGE = auto()


class Asserted(NamedTuple):
    """One claim of a draft. `shape` has its keys in their usual spelling."""

    number: int
    sort: Sort
    shape: dict[str, Any]
    quote: str
    spans: list[Span]

    def said(self, key: str) -> str:
        return str(self.shape.get(key, "")).strip()

    def parties(self, view: View) -> list[Entity]:
        """Returns its subject and object, where canon has just one of the name."""
        found = (view.entities.matching(name) for name in (self.said("subject"), self.said("object")) if name)
        return [meant[0] for meant in found if len(meant) == 1]

    @property
    def is_dated(self) -> bool:
        return not self.shape.keys().isdisjoint(WINDOW_KEYS)

    def time(self, view: View, drafts: Date | None) -> Date | None:
        """Returns when the claim first holds: its own date, or else the draft's."""
        written = self.said("at") or self.said("valid_from") or self.said("valid_until")
        try:
            return view.date(written) if written else drafts
        except BadValueError as error:
            raise mistake(self.number, str(error)) from None

    @property
    def known(self) -> "Asserted":
        """What the subject is said to know."""
        return self._replace(
            sort=_sort(self.number, self.shape["knows"], whole=False), shape=self.shape["knows"]
        )


def mistake(index: int, cause: str) -> BadValueError:
    return BadValueError(f"{CLAIMS}[{index}]: {cause}")


def read_claims(view: View, draft: Draft, claims: Sequence[Any]) -> list[Asserted]:
    return [read_claim(view, draft, claim, index) for index, claim in enumerate(claims)]


def read_claim(view: View, draft: Draft, claim: Any, index: int) -> Asserted:
    shape = _shape(index, fixed(view, claim))
    if "knows" in shape:
        shape["knows"] = _shape(index, shape["knows"])
    quote = str(shape.get("quote", "")).strip()
    found = quote and re.search(r"\s+".join(map(re.escape, quote.split())), draft.text)
    spans = [found.span()] if found else []
    return Asserted(
        index, _sort(index, shape), shape, render.clipped(quote or _in_words(shape), _LONGEST_QUOTE), spans
    )


def _shape(index: int, claim: Any) -> dict[str, Any]:
    if not isinstance(claim, dict):
        raise mistake(index, f"this must be an object: {_SHAPES}")
    usual = {key: "at" if snake(key) in ("time", "at_time") else window_key(key, claim) for key in claim}
    return {usual[key] or snake(key): value for key, value in claim.items() if value != ""}


def _sort(index: int, shape: Mapping[str, Any], whole: bool = True) -> Sort:
    """`whole` is false for what someone knows, which may name a property and leave out its value."""
    if "subject" not in shape:
        raise mistake(index, f"this has no `subject`; write it as {_SHAPES}")
    if "knows" in shape and whole:
        return Sort.KNOWLEDGE
    if "property" in shape:
        if whole and not isinstance(shape.get("value"), str | int | float):
            raise mistake(index, "a `property` needs one `value`: a word, a phrase or a number")
        return Sort.VALUE
    if snake(str(shape.get("relation", ""))).upper() in LIFE_EVENTS and "object" not in shape:
        return Sort.LIFE_EVENT
    if missing := [key for key in ("relation", "object") if key not in shape]:
        raise mistake(index, f"this has no `{missing[0]}`; write it as {_SHAPES}")
    return Sort.LINK


def _in_words(shape: Mapping[str, Any]) -> str:
    words = [
        str(shape[key]) for key in ("subject", "relation", "object", "property", "value") if key in shape
    ]
    return " ".join([*words, "knows:", _in_words(shape["knows"])] if "knows" in shape else words)


def in_canon(view: View, one: Asserted) -> list[Fact]:
    """Returns the facts of canon that say what a claim does, at any time."""
    subjects = view.entities.matching(one.said("subject"))
    if len(subjects) != 1:
        return []
    if one.sort is Sort.LINK:
        relation, inverted = view.ontology.relation(one.said("relation"))
        objects = view.entities.matching(one.said("object"))
        first, second = (objects, subjects) if inverted else (subjects, objects)
        return list(view.links(first[0].key, relation, second[0].key)) if len(objects) == 1 else []
    facts = under_key(view, subjects[0].key, one.said("property") or one.said("relation"))
    if snake(one.said("property")) == AGE and (years := years_in(one.said("value"))) is not None:
        return [fact for fact in facts if years_in(fact.value) == years]
    return [fact for fact in facts if fact.is_existence or agree(fact.value, one.said("value"))]


def under_key(view: View, entity: int, key: str) -> list[Fact]:
    """Returns an entity's values for a key, however canon words it: `eyes` is also `Eye Colour`."""
    values = view.values([entity])
    exact = [fact for fact in values if snake(fact.predicate) == snake(key)]
    return exact or [fact for fact in values if gist(fact.predicate) == gist(key)]


def gist(key: str) -> set[str]:
    """Returns the words that tell one key from another."""
    words = key_words(snake(key).replace("_", " "))
    return words - {"colour"} or words


def agree(ours: str, theirs: str) -> bool:
    """Whether two values may be one: `grey` is `pale gray`, told in fewer words."""
    a, b = key_words(ours), key_words(theirs)
    return not theirs or (bool(a and b) and (a <= b or b <= a)) or as_compared(ours) == as_compared(theirs)


def key_words(text: str) -> set[str]:
    return {stem(word) for word in folded_words(as_compared(text)) if word not in word_list("common")}
