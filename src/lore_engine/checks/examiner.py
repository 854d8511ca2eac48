"""Gathers each thing in a scope, and runs the rules that study its kind."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Any

from lore_engine.checks.graph import cyclic_groups, leads_back
from lore_engine.checks.registry import RULES
from lore_engine.checks.rule import Breach, Rule
from lore_engine.checks.scope import Ends, Scope
from lore_engine.checks.studies import (
    Counts,
    Link,
    Loops,
    Pair,
    Party,
    RelationWord,
    Role,
    TypeWord,
    Unbound,
    Unlinked,
)
from lore_engine.model.claim import TYPE
from lore_engine.model.names import key_of
from lore_engine.model.problem import Severity
from lore_engine.store.findings import FindingRow, Findings
from lore_engine.store.reader import Reader
from lore_engine.store.rows import Binding
from lore_engine.store.session import batches
from lore_engine.store.survey import Survey
from lore_engine.time.date import STRETCH
from lore_engine.view.entity import lives_of
from lore_engine.view.fact import Fact, fold
from lore_engine.view.finding import encode
from lore_engine.view.view import View

_AT_ONCE = 500
_MOST_EDGES_TRACED = 20


class Examiner:
    """Findings are filed under a unit and two keys, which say what was studied. Each step drops the
    findings of the things that it is about to study, and files what it finds now.
    """

    def __init__(self, view: View, reader: Reader, survey: Survey, findings: Findings) -> None:
        self._view, self._reader, self._survey, self._findings = view, reader, survey, findings
        self._rules: dict[type, list[Rule]] = defaultdict(list)
        for rule in RULES.values():
            if rule.id not in view.config.spec.checks.off:
                self._rules[rule.studies].append(rule)
        self._rows: dict[int, FindingRow] = {}
        self.dropped: set[int] = set()

    def examine(self, scope: Scope, may_mix_dates: bool) -> list[FindingRow]:
        self._parties(scope.parties)
        self._pairs(scope.pairs, scope.reshaped)
        self._roles(scope.roles)
        self._ends(scope.ends)
        for predicate, changed in scope.edges.items():
            self._loops(predicate, changed)
        self._words(scope.types, scope.relations)
        if may_mix_dates:
            self._counts()
        return list(self._rows.values())

    def _parties(self, keys: Collection[int]) -> None:
        self.dropped |= self._findings.drop_around("party", keys)
        for batch in batches(keys, _AT_ONCE):
            for party in self._load(batch).values():
                self._study("party", party.key, 0, [party])

    def _pairs(self, pairs: Collection[Ends], reshaped: Collection[int]) -> None:
        self.dropped |= self._findings.drop_around("pair", reshaped) | self._findings.drop("pair", pairs)
        for batch in batches(pairs, _AT_ONCE):
            parties = self._load(set(chain(*batch)))
            for pair in batch:
                links = [
                    Link(
                        fact,
                        self._view.ontology.relation(fact.predicate)[0],
                        parties[fact.subject],
                        parties[fact.object],
                    )
                    for fact in fold(list(self._reader.links_between(*pair)), self._view.ontology)
                ]
                self._study("pair", *pair, [*links, Pair(self._view, links)])

    def _roles(self, roles: Collection[tuple[int, str, str]]) -> None:
        self.dropped |= self._findings.drop("role", [(key, key_of(name, side)) for key, name, side in roles])
        for key, name, side in roles:
            relation = self._view.ontology.relation(name)[0]
            facts = list(
                self._view.links(key, relation)
                if side == "subject"
                else self._view.links(None, relation, key)
            )
            if facts and not self._view.cast.is_ambiguous(key):
                role = Role(self._view, key, relation, side, facts, partial(self._party, key))
                self._study("role", key, key_of(name, side), [role])

    def _ends(self, keys: Collection[int] | None) -> None:
        self.dropped |= self._findings.drop_around("end", keys or ())
        for key, types in self._survey.unlinked(keys):
            self._study("end", key, 0, [Unlinked(key, types.split("|"))])
        unbound: dict[int, list[Unbound]] = defaultdict(list)
        for key, binding, text in self._survey.unbound(keys):
            unbound[key].append(Unbound(key, Binding(binding), text))
        for key, references in unbound.items():
            self._study("end", key, 0, [min(references)])

    def _loops(self, predicate: str, changed: Collection[Ends] | None) -> None:
        place, step = self._place("loops", predicate), partial(self._survey.onward, predicate)
        few = (
            changed is not None
            and len(changed) <= _MOST_EDGES_TRACED
            and not self._findings.any_at("word", place)
        )
        if few and not any(leads_back(edge, step) for edge in changed or ()):
            return
        self.dropped |= self._findings.drop_around("word", [place])
        relation, ambiguous = self._view.ontology.relations[predicate], self._reader.ambiguous()
        edges = self._survey.edges(predicate)
        groups = cyclic_groups([edge for edge in edges if ambiguous.isdisjoint(edge)] if ambiguous else edges)
        for group in groups:
            facts = [fact for fact in self._view.links_to(group, [relation], None) if fact.subject in group]
            self._study("word", place, 0, [Loops(relation, facts)])

    def _words(self, types: Iterable[str], relations: Iterable[str]) -> None:
        view = self._view
        for name in (name for name in types if not view.ontology.declares(name)):
            self.dropped |= self._findings.drop_around("word", [place := self._place("type", name)])
            if (key := self._survey.first_of_type(name)) is not None:
                example = next(fact for fact in self._party(key).said(TYPE) if fact.value == name)
                self._study("word", place, 0, [TypeWord(view, example)])
        for relation in (
            view.ontology.relation(name)[0] for name in relations if name not in view.ontology.relations
        ):
            self.dropped |= self._findings.drop_around(
                "word", [place := self._place("relation", relation.name)]
            )
            if first := next(view.links(relation=relation), None):
                self._study("word", place, 0, [RelationWord(view, first)])

    def _counts(self) -> None:
        self.dropped |= self._findings.drop_around("word", [place := self._place("counts")])
        if self._view.mixes_dates():
            reach = -STRETCH // 2, STRETCH // 2
            dated = chain(self._view.dated("from", *reach), self._view.dated("until", *reach))
            example = next(fact for fact in dated if any(date and date.plain for date in fact.window))
            self._study("word", place, 0, [Counts(example)])

    def _place(self, *words: str) -> int:
        return key_of(self._view.setting.id, *words)

    def _party(self, key: int) -> Party:
        return self._load([key])[key]

    def _load(self, keys: Collection[int]) -> dict[int, Party]:
        values: dict[int, list[Fact]] = {key: [] for key in keys}
        for fact in fold(list(self._reader.values(keys)), self._view.ontology):
            values[fact.subject].append(fact)
        return {
            key: Party(self._view, key, facts, lives_of(fact.claims[0] for fact in facts))
            for key, facts in values.items()
        }

    def _study(self, unit: str, a: int, b: int, things: Sequence[Any]) -> None:
        found: dict[tuple[Rule, int], list[Breach]] = defaultdict(list)
        for thing in things:
            for rule in self._rules[type(thing)]:
                for breach in rule.test(thing):
                    who = map(str, sorted(set(breach.entities)))
                    found[rule, key_of(self._view.setting.id, rule.id, breach.about, *who) % 2**63].append(
                        breach
                    )
        for (rule, key), breaches in found.items():
            breaches.sort(key=lambda breach: breach.doubtful)
            severity = Severity.WARNING if breaches[0].doubtful else rule.severity
            said = encode(breaches[0].entities, [(breach.message, breach.parts) for breach in breaches])
            row = FindingRow(
                key, self._view.setting.id, rule.kind.value, severity.value, rule.id, unit, a, b, said
            )
            self._rows[key] = row
