"""The entries of a log template. Each is one claim, whose value is its fields as JSON."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from lore_engine.formats.fields import Fields
from lore_engine.formats.fitting import Fitter, texts
from lore_engine.formats.guarding import Guard
from lore_engine.formats.terms import read_secret
from lore_engine.model.claim import ID, NAME, TYPE, Claim, Terms
from lore_engine.model.names import slug
from lore_engine.model.template import LOG_ENTRY, LOG_PREFIX

_UNDATED = "unknown"


def entry_id(log: str, given: str) -> str:
    return given if slug(given).startswith(f"{slug(log)}_") else f"{log}_{given}"


class EntryReader:
    def __init__(self, fitter: Fitter, repeats: Counter[int]) -> None:
        self._fitter, self._template, self._guard = fitter, fitter.template, Guard(fitter)
        self._repeats = repeats
        self._references = tuple(one.name for one in fitter.template.references)
        self._logged: dict[tuple[object, ...], Terms] = {}
        self._line = self._place = 0

    def claims(self, fields: Fields, line: int) -> Iterator[Claim]:
        values = {name: texts(node) for name, node in fields.items() if name != "secret"}
        time = next(iter(values.pop(self._template.time, ())), _UNDATED)
        terms = self._terms(fields)
        for name in () if self._fitter.partial else values.get(ID, ()):
            yield from self._definition(name, time, terms, line)
        filed_under = next(iter(values.get(self._references[0], ())), "") if self._references else ""
        predicate, text = LOG_PREFIX + self._template.id, self._text(values, time)
        yield Claim(filed_under, predicate, text, time, time, self._marked(terms), line, self._place_on(line))

    def _terms(self, fields: Fields) -> Terms:
        shapes, hop = self._fitter.shapes, self._guard.hop
        terms = shapes.terms
        if "secret" in fields:
            terms = replace(terms, audience=read_secret(shapes, fields["secret"]))
        return self._guard.whole(terms, fields, texts(fields.get(hop.name)) if hop else ())

    def _definition(self, name: str, time: str, terms: Terms, line: int) -> Iterator[Claim]:
        """An entry with an id is an entity too. It is dated, so that nobody knows of it before it comes."""
        entity_id = entry_id(self._template.id, name)
        said = {ID: entity_id, NAME: name, TYPE: LOG_ENTRY} | (
            {} if time == _UNDATED else {"started_at": time}
        )
        return (Claim(entity_id, key, text, "", "", terms, line) for key, text in said.items())

    def _text(self, values: dict[str, list[str]], time: str) -> str:
        """The same thing can happen twice, and equal claims would be one, so each repeat gets one more space."""
        text = json.dumps(values, ensure_ascii=False, sort_keys=True)
        key = hash((self._template.id, time, text))
        repeats = self._repeats[key]
        self._repeats[key] = repeats + 1
        return text + " " * repeats

    def _marked(self, terms: Terms) -> Terms:
        """A misfit is noted on its claim, so that a check need not read every entry."""
        marks = tuple(("misfit", message) for message in self._fitter.misfits[:1])
        if (logged := self._logged.get(key := (terms.signature, terms.imposed, marks))) is None:
            logged = self._logged[key] = replace(terms, references=self._references, qualifiers=marks)
        return logged

    def _place_on(self, line: int) -> int:
        """Entries on one line keep their order. Ordered by content, they would betray restricted fields."""
        self._line, self._place = line, self._place + 1 if line == self._line else 0
        return self._place
