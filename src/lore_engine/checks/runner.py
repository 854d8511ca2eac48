"""The registry of built-in rules, and running them on each subject in a scope."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from functools import partial
from itertools import chain, filterfalse
from typing import Any

from lore_engine.checks import story_scope
from lore_engine.checks.cast import Cast
from lore_engine.checks.cycles import cyclic_groups, leads_back
from lore_engine.checks.rule import Rule, Violation
from lore_engine.checks.rules import (
    anachronisms,
    continuity,
    contradictions,
    kin,
    lineage,
    ontology,
    order,
    orphans,
    secrecy,
)
from lore_engine.checks.scope import Ends, RolePlace, Scope
from lore_engine.checks.story_order import Clash, clashes_of
from lore_engine.checks.subjects import (
    CyclicFacts,
    Link,
    MixedDates,
    Pair,
    Party,
    Relative,
    Role,
    UnboundReference,
    UndeclaredRelation,
    UndeclaredType,
    UnlinkedEntity,
)
from lore_engine.model.claim import TYPE
from lore_engine.model.config_sections import ALL_RULES
from lore_engine.model.names import key_of
from lore_engine.model.problem import Severity
from lore_engine.store.rows import Binding
from lore_engine.store.scan.rules import RuleScan
from lore_engine.store.session import batches
from lore_engine.store.write.findings import FindingRow, Findings
from lore_engine.time.date import STRETCH
from lore_engine.time.window import Lives
from lore_engine.view.entity import lives_of
from lore_engine.view.fact import Fact, fold
from lore_engine.view.family import Family
from lore_engine.view.finding import Finding, encode, read_finding
from lore_engine.view.story.chronology import AGE
from lore_engine.view.story.unread_moments import unread_moments
from lore_engine.view.view import View

RULES = {
    rule.id: rule
    for module in (contradictions, anachronisms, continuity, order, lineage, kin, orphans, ontology, secrecy)
    for rule in vars(module).values()
    if isinstance(rule, Rule)
}


_AT_ONCE = 500
_FEW = 20
_MOST_EDGES_TRACED = 20


class RuleRunner:
    """Runs the rules on a scope. Findings are stored by subject (a unit and two keys), and replace its old ones."""

    def __init__(self, view: View, scan: RuleScan, findings: Findings) -> None:
        self._view, self._scan, self._findings = view, scan, findings
        self._reader = view.reader_for(view.visibility)
        if view.story.exists:
            self._reader.place_by(view.story.place, view.story.reword)
        self._rules = _in_force(view)
        self._rows: list[FindingRow] = []
        self.dropped: set[int] = set()

    def check(self, scope: Scope, may_mix_dates: bool) -> list[FindingRow]:
        if not scope.is_whole:
            self._forget(scope)
        self._parties(scope.parties)
        self._pairs(scope.pairs)
        self._roles(scope.roles)
        self._relatives(scope.relatives if self._rules[Relative] else ())
        self._ends(scope.ends)
        for predicate, changed in scope.edges.items():
            self._loops(predicate, changed)
        self._types(scope.types)
        self._relations(scope.relations)
        if scope.story:
            self._story()
        if may_mix_dates:
            self._mixed_dates(scope.subjects)
        return self._rows

    def check_order(self, clashes: Sequence[Clash]) -> list[FindingRow]:
        """Returns the findings about the story's network and moments. They cite claims that any write may replace."""
        view, place = self._view, self._place("order")
        self.dropped |= self._findings.drop_around("order", [place])
        claims: dict[tuple[str, str], list[int]] = defaultdict(list)
        unread = unread_moments(view)
        canon = self._reader.visible([one.claim for one in unread])
        for one in unread:
            claims[one.text, one.why] += [one.claim] if one.claim in canon else []
        unknown = [order.UnknownMoment(view, *why, sorted(set(ids))) for why, ids in claims.items() if ids]
        return list(_rows_of(view.setting.id, self._rules, "order", 0, place, [*clashes, *unknown]))

    def _forget(self, scope: Scope) -> None:
        findings = self._findings
        self.dropped.update(
            findings.drop_at("party", scope.parties),
            findings.drop_around("pair", scope.reshaped),
            findings.drop("pair", [pair for pair in scope.pairs if scope.reshaped.isdisjoint(pair)]),
            findings.drop("role", [(key, key_of(name, side)) for key, name, side in scope.roles]),
            findings.drop_at("kin", scope.relatives),
            findings.drop_at("end", scope.ends or ()),
        )

    def _parties(self, keys: Collection[int]) -> None:
        for batch in batches(keys, _AT_ONCE):
            for party in self._load(batch).values():
                self._run_rules("party", party.key, 0, [party])
                if not self._view.story.exists and any(any(age.window) for age in party.said(AGE)):
                    # Its id must be what it would be in a story.
                    clashes = list(clashes_of(self._view, party.key))
                    found = _rows_of(self._view.setting.id, self._rules, "party", 0, 0, clashes)
                    self._rows += (row._replace(a=party.key) for row in found)

    def _pairs(self, pairs: Collection[Ends]) -> None:
        ontology, relation = self._view.ontology, self._view.ontology.relation
        for batch in batches(pairs, _AT_ONCE):
            parties = self._load(set(chain(*batch)))
            for pair in batch:
                links = [
                    Link(fact, relation(fact.predicate)[0], parties[fact.subject], parties[fact.object])
                    for fact in fold(list(self._reader.links_between(*pair)), ontology)
                ]
                self._run_rules("pair", *pair, [*links, Pair(self._view, links)])

    def _roles(self, roles: Collection[RolePlace]) -> None:
        view = self._view
        for key, name, side in roles:
            relation = view.ontology.relation(name)[0]
            facts = view.links(key, relation) if side == "subject" else view.links(None, relation, key)
            role = Role(view, key, relation, side, list(facts), partial(self._party, key))
            self._run_rules("role", key, key_of(name, side), [role])

    def _relatives(self, keys: Collection[int]) -> None:
        for batch in batches(keys, _AT_ONCE):
            family = Family(self._view)
            if len(batch) > _FEW:
                family.load_around(batch, generations=3)
            for key in batch:
                self._run_rules("kin", key, 0, [Relative(family, key, partial(self._party, key))])

    def _ends(self, keys: Collection[int] | None) -> None:
        unlinked = list(self._scan.unlinked(keys))
        held = self._scan.held() if unlinked else set()  # The author has nothing to link or remove.
        in_use = held | story_scope.in_scenes(self._view, [key for key, _ in unlinked])
        for key, types in (one for one in unlinked if one[0] not in in_use):
            self._run_rules("end", key, 0, [UnlinkedEntity(key, types.split("|"))])
        unbound: dict[int, list[UnboundReference]] = defaultdict(list)
        for key, binding, text in self._scan.unbound(keys):
            unbound[key].append(UnboundReference(key, Binding(binding), text))
        # A chapter or session is no entity, but a note may well link to its file.
        for key in unbound.keys() - (self._scan.scenes.linked_as(self._view.setting.id) if unbound else ()):
            self._run_rules("end", key, 0, [min(unbound[key])])

    def _loops(self, predicate: str, changed: Collection[Ends] | None) -> None:
        place = self._place("loops", predicate)
        if changed is not None and not self._may_loop(predicate, changed, place):
            return
        self._forget_word(place)
        groups = cyclic_groups(edges := self._scan.edges(predicate))
        # An ambiguous name may mean a different entity each time, so no cycle runs through it.
        if groups and (ambiguous := self._reader.ambiguous()):
            groups = cyclic_groups([edge for edge in edges if ambiguous.isdisjoint(edge)])
        relation = self._view.ontology.relations[predicate]
        for group in groups:
            facts = [fact for fact in self._view.links_to(group, [relation], None) if fact.subject in group]
            self._run_rules("word", place, 0, [CyclicFacts(relation, facts)])

    def _may_loop(self, predicate: str, changed: Collection[Ends], place: int) -> bool:
        if len(changed) > _MOST_EDGES_TRACED or self._findings.any_at("word", place):
            return True
        return any(leads_back(edge, partial(self._scan.onward, predicate)) for edge in changed)

    def _types(self, names: Iterable[str]) -> None:
        for name in filterfalse(self._view.ontology.declares, names):
            self._forget_word(place := self._place("type", name))
            if (key := self._scan.first_of_type(name)) is not None:
                example = next(fact for fact in self._party(key).said(TYPE) if fact.value == name)
                self._run_rules("word", place, 0, [UndeclaredType(self._view, example)])

    def _relations(self, names: Set[str]) -> None:
        view = self._view
        for name in names - view.ontology.relations.keys():
            self._forget_word(place := self._place("relation", name))
            relation = view.ontology.relation(name)[0]
            if not relation.declared and (first := next(view.links(relation=relation), None)):
                self._run_rules("word", place, 0, [UndeclaredRelation(view, first)])

    def _story(self) -> None:
        """One date can move every scene, so all of them are checked again."""
        self._forget_word(place := self._place("story"))
        if self._view.story.exists and (scenes := self._view.story.outline.scenes):
            cast = Cast(self._view)
            self._run_rules("word", place, 0, cast.unclear_names(scenes))
            for key, appearances in cast.appearances().items():
                self._run_rules("word", place, 0, [cast.itinerary(key, appearances)])

    def _mixed_dates(self, changed: Collection[int] | None) -> None:
        was_mixed = self._forget_word(place := self._place("counts"))
        if (changed is None or was_mixed or self._scan.may_mix_dates(changed)) and self._view.mixes_dates():
            reach = -STRETCH // 2, STRETCH // 2
            dated = chain(self._view.dated("from", *reach), self._view.dated("until", *reach))
            example = next(fact for fact in dated if any(date and date.plain for date in fact.window))
            self._run_rules("word", place, 0, [MixedDates(example)])

    def _forget_word(self, place: int) -> bool:
        """Drops the findings stored under a key, and returns whether there were any."""
        dropped = self._findings.drop_at("word", [place])
        self.dropped |= dropped
        return bool(dropped)

    def _place(self, *words: str) -> int:
        return key_of(self._view.setting.id, *words)

    def _party(self, key: int) -> Party:
        return self._load([key])[key]

    def _load(self, keys: Collection[int]) -> dict[int, Party]:
        values: dict[int, list[Fact]] = {key: [] for key in keys}
        for fact in fold(list(self._reader.values(keys)), self._view.ontology):
            values[fact.subject].append(fact)
        return {key: Party(self._view, key, facts, self._lives(key, facts)) for key, facts in values.items()}

    def _lives(self, key: int, values: Sequence[Fact]) -> Lives:
        view = self._view
        is_placed = view.story.exists and key in view.story.chronology.entities
        return (is_placed and view.entities[key].lives) or lives_of(fact.claims[0] for fact in values)

    def _run_rules(self, unit: str, a: int, b: int, things: Sequence[Any]) -> None:
        self._rows += _rows_of(self._view.setting.id, self._rules, unit, a, b, things)


def findings_of(view: View, *things: Any) -> list[Finding]:
    """Returns what the rules find in some subjects that are no part of canon, such as a draft's."""
    return [read_finding(view, row) for row in _rows_of(view.setting.id, _in_force(view), "", 0, 0, things)]


def _in_force(view: View) -> dict[type, list[Rule]]:
    rules: dict[type, list[Rule]] = defaultdict(list)
    for rule in RULES.values():
        if {rule.id, ALL_RULES}.isdisjoint(view.config.spec.checks.off):
            rules[rule.subject_type].append(rule)
    return rules


def _rows_of(
    setting: str, rules: dict[type, list[Rule]], unit: str, a: int, b: int, things: Sequence[Any]
) -> Iterator[FindingRow]:
    found: dict[tuple[Rule, int], list[Violation]] = defaultdict(list)
    for thing in things:
        for rule in rules[type(thing)]:
            for violation in rule.test(thing):
                # `a` tells a child with three parents from one of them who has the other three as parents.
                who = map(str, (a, *sorted(set(violation.entities))))
                found[rule, key_of(setting, rule.id, violation.about, *who) % 2**63].append(violation)
    for (rule, key), violations in found.items():
        violations.sort(key=lambda violation: violation.doubtful)
        severity = Severity.WARNING if violations[0].doubtful else rule.severity
        said = encode(violations[0].entities, [(one.message, one.parts) for one in violations])
        yield FindingRow(key, setting, rule.kind.value, severity.value, rule.id, unit, a, b, said)
