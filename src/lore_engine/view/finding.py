"""Encoding findings for the store, and turning stored ones into messages."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from lore_engine.model.claim import ID, Citation
from lore_engine.model.problem import Severity
from lore_engine.model.revision import as_hex
from lore_engine.store.write.findings import FindingRow as FindingRow
from lore_engine.time.window import Window
from lore_engine.view.fact import Fact
from lore_engine.view.passages import is_of_chapter
from lore_engine.view.view import View

_MOST_VIOLATIONS = 3
_MOST_CITED = 3
_LONGEST_VALUE = 80


class Mention(NamedTuple):
    """A part of a finding's message that is looked up only when the finding is read."""

    how: str
    """An entity's `name`, its `place`, or a `hint` of what it is a slip for; a name's `bearers`; an `entry`."""
    of: int | str | list[int]


class Finding(NamedTuple):
    """One case of a rule being broken, ready to show."""

    id: str
    kind: str
    rule: str
    severity: str
    message: str
    entities: list[str]
    citations: list[Citation]


def encode(entities: Sequence[int], violations: Iterable[tuple[str, Mapping[str, Any]]]) -> str:
    """Returns a finding as stored JSON: the first few violations' messages and parts, and a count of the rest."""

    def encoded(part: Any) -> Any:
        return ["fact", sorted(claim.id for claim in part.claims)] if isinstance(part, Fact) else part

    said = [(message, {name: encoded(part) for name, part in parts.items()}) for message, parts in violations]
    distinct = list({repr(violation): violation for violation in said}.values())
    return json.dumps([entities, distinct[:_MOST_VIOLATIONS], len(distinct[_MOST_VIOLATIONS:])])


def as_warning(row: FindingRow, reason: str) -> FindingRow:
    """Returns a finding as a warning, whose message ends with the reason that it is in doubt."""
    entities, violations, more = json.loads(row.breaches)
    violations[-1][0] += reason
    return row._replace(severity=Severity.WARNING.value, breaches=json.dumps([entities, violations, more]))


def span(window: Window) -> str:
    """Returns a window in words, with a leading space: ` from 380 until 384`."""
    start, end = window
    if start and start == end:
        return f" in {start.label}"
    return (f" from {start.label}" if start else "") + (f" until {end.label}" if end else "")


def describe_fact(view: View, fact: Fact) -> str:
    """Returns a fact as one line of text."""
    if fact.is_image:
        return f'the image "{" ".join(fact.value.split())[:_LONGEST_VALUE]}"'
    subject = "A scene" if is_of_chapter(view, fact) else view.entities[fact.subject].name()
    if fact.is_relation:
        return f"{subject} {fact.predicate} {view.entities[fact.object].name()}{span(fact.window)}"
    if fact.predicate == ID:
        return subject
    if fact.is_existence:
        return f"{subject} {fact.predicate} {fact.window.start.label if fact.window.start else fact.value}"
    value = fact.value if len(fact.value) <= _LONGEST_VALUE else fact.value[:_LONGEST_VALUE] + "…"
    what = "passage" if fact.is_passage else fact.predicate
    return f'{subject} has the {what} "{value}"{span(fact.window)}'


def read_finding(view: View, row: FindingRow, hints: bool = True) -> Finding:
    keys, violations, more = json.loads(row.breaches)
    formatter = _PartFormatter(view, keys, hints)
    sentences = [
        message.format_map(
            {
                name: formatter.format(*part) if isinstance(part, list) else part
                for name, part in parts.items()
            }
        )
        for message, parts in violations
    ]
    message = " ".join(dict.fromkeys(sentences)) + (f" And {more} more like it." if more else "")
    # A finding about a word names no entity in its id, so it goes by those of its example.
    ids = filter(None, (view.entities[key].id for key in dict.fromkeys(formatter.keys or formatter.examples)))
    citations = list(dict.fromkeys(formatter.citations))
    return Finding(as_hex(row.key), row.kind, row.rule, row.severity, message, list(ids), citations)


def facts_in(view: View, row: FindingRow) -> list[Fact]:
    """Returns the facts that a finding's message cites: for a contradiction, the two sides."""
    claims = dict.fromkeys(tuple(of) for how, of in _parts(row) if how == "fact")
    return [view.facts_of(ids)[0] for ids in claims]


def claims_in(row: FindingRow) -> set[int]:
    """Returns the ids of all the claims that a finding's message cites, a scene's keys among them."""
    return {claim for how, of in _parts(row) if how in ("fact", "entry") for claim in of}


def _parts(row: FindingRow) -> list[list[Any]]:
    _, violations, _ = json.loads(row.breaches)
    return [part for _, parts in violations for part in parts.values() if isinstance(part, list)]


class _PartFormatter:
    """Puts the parts of a message into words, and collects their entities and citations."""

    def __init__(self, view: View, keys: list[int], hints: bool) -> None:
        self._view = view
        self._hints = hints
        self.keys = list(keys)
        self.examples: list[int] = []
        self.citations: list[Citation] = []

    def format(self, how: str, of: Any) -> str:
        view = self._view
        match how:
            case "fact":
                (fact, *_) = view.facts_of(of)
                self.examples += [fact.subject, fact.object] if fact.is_relation else [fact.subject]
                return f"{describe_fact(view, fact)} ({self._cite([fact])})"
            case "place":
                definitions = [fact for fact in view.values([of]) if fact.predicate == ID]
                return self._cite(definitions or list(islice(view.links_of(of), _MOST_CITED)))
            case "entry":
                lines = {one.place: one for one in sorted(view.citations(of).values())}
                self.citations += islice(lines.values(), _MOST_CITED)
                return ", ".join(islice(lines, _MOST_CITED))
            case "bearers":
                bearers = view.entities.matching(of)[:10]
                self.keys += [entity.key for entity in bearers]
                return " or ".join(f"{entity.id} ({self.format('place', entity.key)})" for entity in bearers)
            case "hint":
                name = of if isinstance(of, str) else view.entities[of].name()
                near = view.entities.similar(name) if self._hints else ()
                return next((f' Did you mean "{entity.name()}"?' for entity in near if entity.defined), "")
        return view.entities[of].name()

    def _cite(self, facts: Sequence[Fact]) -> str:
        citations = sorted({one for cited in self._view.sources(facts) for one in cited})[:_MOST_CITED]
        self.citations += citations
        return ", ".join(dict.fromkeys(one.place for one in citations))
