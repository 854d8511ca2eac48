"""The shortcuts change nothing: rechecking a change, and narrowing a full check in SQL."""

import os
import shutil
from contextlib import suppress
from itertools import combinations
from random import Random

import pytest

from lore_engine import LoreError, World
from lore_engine.checks import scope
from lore_engine.checks.rules import continuity, order
from lore_engine.checks.runner import RULES
from lore_engine.store.scan.rules import RuleScan
from tests import worlds
from tests.length import mostly_long

SEEDS = int(os.environ.get("LORE_TEST_SEEDS", "20"))
IDS = ["ann", "bo", "cy", "di", "elf"]
YEARS = [1, 5, 12, 13, 20, 40, 41, 42, 70, 100, 140, 200]
NAMES = ["Wren", "Elf", "Human", "Ann"]
RELATIONS = [
    *["PARENT_OF"] * 6,
    *("CHILD_OF", "ANCESTOR_OF", "SIBLING_OF", "SPOUSE_OF", "SPOUSE_OF", "KILLED", "KILLED", "OF_SPECIES"),
    *("RULED", "POSSESSES", "POSSESSES", "BORN_IN", "BORN_IN", "ALLIED_WITH", "AT_WAR_WITH", "LOCATED_IN"),
    *("FOUNDED", "WON", "CAUSED", "PRECEDED", "KNOWS", "HAUNTS"),
]
KIN = [
    *["PARENT_OF", "FATHER_OF", "MOTHER_OF", "SON_OF", "SISTER_OF", "SIBLING_OF", "WIFE_OF"] * 3,
    *["SPOUSE_OF"] * 9,
    *(
        "HALF_BROTHER_OF",
        "COUSIN_OF",
        "AUNT_OF",
        "GRANDSON_OF",
        "STEPSON_OF",
        "ADOPTED_BY",
        "SISTER_IN_LAW_OF",
    ),
]
SECRETS = [True, "noble", {"known_by": ["bo"]}, {"of": "elf"}]
CHECKS = [
    "",
    "checks: {species: {Elf: {longest_life: 30, youngest_parent: 40, most_parents: 1, oldest_father: 20}}}",
    "checks: {off: [cycle, mixed-dates], limits: {youngest_spouse: 30}}",
    "ontology: {relations: {SPOUSE_OF: {exclusive: both}, HAUNTS: {needs_existence: object, excludes: KNOWS}}}",
]


class Author:
    """Writes carelessly about the same few entities."""

    def __init__(self, seed, relations=RELATIONS):
        self.relations = relations
        self.random = Random(seed)
        self.pick = self.random.choice

    def date(self, years=YEARS):
        year = self.pick(years)
        usual = [f"{year} TA"] * 24
        vague = [
            f"c. {year} TA",
            f"before {year + 1} TA",
            f"after {year} TA",
            f"between {year} TA and {year + 30} TA",
        ]
        rare = [str(year), f"{year} SA", "3rd_age", "current"]
        return self.pick([*usual, *vague, *vague, "unknown", self.pick(rare)])

    def some(self, chance, **choices):
        return {key: value for key, value in choices.items() if self.random.random() < chance}

    def window(self):
        return self.some(0.35, valid_from=self.date(), valid_until=self.date())

    def secrecy(self):
        return self.some(0.2, secret=self.pick(SECRETS)) or self.some(0.05, believed_by=[self.pick(IDS)])

    def value(self, choices):
        return {"value": self.pick(choices)} | self.window() | self.secrecy()

    def entity(self, id):
        return (
            {"id": id}
            | self.some(0.65, born=self.date(YEARS[:-2]), died=self.date(YEARS[3:]))
            | self.some(0.25, gender=self.pick(["female", "female", "male"]), name=self.pick(NAMES))
            | self.some(0.25, type=self.pick(["Person", "Person", "NPC", "City", "House", "Elf"]))
            | self.some(0.15, revived=self.date(YEARS[-3:]))
            | self.some(0.07, started_at=self.date(), species="Elf", secret=True)
            | self.some(0.2, **{key: self.value("xy") for key in ("rank", "Rank")})
            | self.some(0.15, aliases=[{"value": self.pick(NAMES), "secret": self.pick(SECRETS)}])
            | self.some(0.15, aliases=[self.value([f"Bane of {name}" for name in NAMES])])
            | self.some(0.15, tier=self.pick(["noble", "nobel"]))
        )

    def fact(self):
        subject, target = (self.pick([*IDS * 4, *NAMES]) for _ in range(2))
        triple = {"subject": subject, "relation": self.pick(self.relations), "object": target}
        return triple | self.window() | self.secrecy()

    def document(self, entities, facts):
        return {
            "entities": list(map(self.entity, self.random.sample(IDS * 2, self.random.randint(1, entities)))),
            "facts": [self.fact() for _ in range(self.random.randint(1, facts))],
        }

    def config(self):
        return f"calendar: {{now: {self.pick([50, 90])} TA}}\n{self.pick(CHECKS)}"

    def edit(self, desk):
        name = self.pick(["a.yaml", "b.yaml"])
        files = [{name: worlds.as_yaml(self.document(4, 14))}] * 3 + [
            {name: ""},
            {"lore.yaml": self.config()},
        ]
        assert desk.write(self.pick(files))["errors"] == []

    def use_a_tool(self, desk):
        fact = self.pick([one["id"] for one in desk.call("find_facts")["facts"]] or ["none"])
        calls = [
            ("record_facts", self.document(1, 2)),
            ("record_facts", {"entities": [self.entity(self.pick(IDS))]}),
            ("record_facts", {"facts": [self.fact()]}),
            ("amend_fact", {"id": fact, self.pick(["valid_from", "valid_until"]): self.date()}),
            ("retract_facts", {"ids": [fact]}),
            ("reveal", {"id": self.pick([fact, fact, *IDS]), "to": self.pick([*IDS, "noble", "public"])}),
            ("merge_entities", {"keep": self.pick(IDS), "drop": self.pick(IDS), "confirm": True}),
            ("undo", self.some(0.5, revision=self.random.randint(1, 4))),
        ]
        tool, arguments = self.pick(calls)
        with suppress(LoreError):
            desk.call(tool, **arguments)


class Novelist(Author):
    """Dates most things by chapters and events, and keeps moving those."""

    def __init__(self, seed, relations=RELATIONS):
        super().__init__(seed, relations)
        self.texts = [f"Tale {n} opens thus. Bell {n} rang twice. Crow {n} flew off." for n in range(6)]

    def date(self, years=YEARS):
        chapter = f"chapter {self.random.randint(1, 6)}"
        offsets = [
            f"{self.pick([2, 20, 90])} years {self.pick(['before', 'after'])} {chapter}",
            f"by {chapter}",
        ]
        named = ["the Long Siege", f"after death of {self.pick(IDS)}", f"birth of {self.pick(IDS)}"]
        return self.pick([*[chapter] * 6, *offsets, self.pick(named), super().date(years)])

    def entity(self, id):
        return super().entity(id) | self.some(0.2, age={"value": self.pick([9, 30]), "at": self.date()})

    def config(self):
        return f"chapters: [Book]\n{super().config()}"

    def book(self):
        self.texts.insert(self.random.randrange(6), self.texts.pop())
        texts = [*self.texts[:5], self.pick([self.texts[5], self.texts[5], None])]
        return {f"Book/{n}.md": f"# Chapter {n}\n\n{text}" if text else "" for n, text in enumerate(texts, 1)}

    def plan(self):
        whens = ["next morning", "30 years later", self.date(), f"{self.pick(YEARS)} TA"]
        scenes = [
            {"scene": f"chapter {n}"}
            | self.some(0.25, when=self.pick(whens))
            | self.some(0.1, flashback=True, thread="north")
            for n in range(1, 6)
        ]
        siege = {"name": "the Long Siege", "type": "Event"} | self.some(0.6, started_at=self.date())
        return {"plan.yaml": worlds.as_yaml({"scenes": scenes, "entities": [siege]})}

    def begin(self, desk, entities, facts):
        lore = worlds.as_yaml(self.document(entities, facts))
        desk.write({"lore.yaml": self.config(), "a.yaml": lore} | self.book() | self.plan())

    def edit(self, desk):
        desk.write(self.pick([self.book(), self.plan(), {"b.yaml": worlds.as_yaml(self.document(3, 8))}]))


def afresh(desk, folder):
    shutil.copytree(desk.root, folder, ignore=shutil.ignore_patterns("lore.db*"))
    with World.open(folder) as world:
        errors = world.ingest()["errors"]
        assert errors == [] or (folder / "Book").is_dir()  # A moment may name nothing.
        return worlds.findings(world)


@pytest.mark.parametrize("seed", mostly_long(range(SEEDS)))
def test_findings_after_any_edits_are_those_of_a_fresh_store(desk, tmp_path, seed):
    author = Author(seed)
    desk.write({"lore.yaml": author.config(), "a.yaml": worlds.as_yaml(author.document(6, 14))})
    for stage in range(3):
        for _ in range(5):
            author.pick([author.edit, author.use_a_tool, author.use_a_tool, author.use_a_tool])(desk)
        assert worlds.findings(desk.world) == afresh(desk, tmp_path / str(stage))


@pytest.mark.long
@pytest.mark.parametrize("seed", range(SEEDS))
def test_findings_about_kin_follow_changes_far_up_the_tree(desk, tmp_path, seed):
    author, people = Author(seed, KIN), [*IDS, *"fghijklm"]

    def tie():
        a, b = author.random.sample(people, 2)
        return {"subject": a, "relation": author.pick(KIN), "object": b} | author.some(
            0.3, valid_from=author.date()
        )

    facts = [tie() for _ in range(22)]
    desk.write({"lore.yaml": author.config(), "a.yaml": worlds.as_yaml(author.document(4, 2))})
    for stage in range(4):
        for _ in range(3):
            facts[author.random.randrange(len(facts))] = tie()
            assert desk.write({"kin.yaml": worlds.as_yaml({"facts": facts})})["errors"] == []
        author.use_a_tool(desk)
        assert worlds.findings(desk.world) == afresh(desk, tmp_path / str(stage))


@pytest.mark.long
@pytest.mark.parametrize("seed", range(SEEDS))
def test_findings_follow_a_story_whose_scenes_move(desk, tmp_path, seed):
    author = Novelist(seed)
    author.begin(desk, 6, 20)
    for stage in range(3):
        for _ in range(3):
            author.pick([author.edit, author.use_a_tool])(desk)
        assert worlds.findings(desk.world) == afresh(desk, tmp_path / str(stage))


@pytest.mark.parametrize("seed", mostly_long(range(SEEDS)))
def test_a_full_check_of_a_story_misses_no_link(desk, tmp_path, monkeypatch, seed):
    Novelist(seed).begin(desk, 7, 36)
    monkeypatch.setattr(scope, "everything", studying_everything(scope.everything))
    assert worlds.findings(desk.world) == afresh(desk, tmp_path / "again")


def studying_everything(narrowed):
    def exhaustive(view, survey):
        wanted, links = narrowed(view, survey), list(view.links())
        wanted.parties = {fact.subject for fact in view.values_of("id")}
        wanted.pairs = {tuple(sorted((fact.subject, fact.object))) for fact in links}
        wanted.relatives = {key for pair in wanted.pairs for key in pair}
        for fact in links:
            symmetric = view.ontology.relation(fact.predicate)[0].spec.symmetric
            sides = ["subject"] if symmetric else ["subject", "object"]
            wanted.roles |= {
                (key, fact.predicate, side) for key in (fact.subject, fact.object) for side in sides
            }
        return wanted

    return exhaustive


@pytest.mark.long
def test_a_full_check_misses_nothing_that_studying_everything_finds(desk, tmp_path, monkeypatch):
    narrowed, reached = scope.everything, set()
    exhaustive = studying_everything(narrowed)
    for seed in range(SEEDS * 4):
        author = Author(seed, RELATIONS if seed < SEEDS * 3 else KIN)
        config, lore = author.config(), worlds.as_yaml(author.document(7, 36))
        results = []
        for survey in (narrowed, exhaustive):
            monkeypatch.setattr(scope, "everything", survey)
            # Any change to `checks:` brings a full check.
            desk.write(
                {"lore.yaml": config.split("\n")[0] + "\nchecks: {limits: {longest_life: 7}}", "a.yaml": lore}
            )
            assert desk.write({"lore.yaml": config})["errors"] == []
            results.append(worlds.findings(desk.world))
        assert results[0] == results[1], seed
        reached.update(finding["rule"] for finding in results[0])
    # These worlds have no scenes or routes: test_continuity.py and test_on_moments.py have those.
    of_stories = [*vars(continuity).values(), *vars(order).values()]
    expected = {name for name, rule in RULES.items() if rule not in of_stories}
    assert len(reached & expected) >= len(expected) - 2, expected - reached
    assert reached >= {rule for rule in RULES if "secret" in rule or "tier" in rule}
    assert reached >= {"wrong-kin", "two-spouses"}


@pytest.mark.long
def test_clearing_one_end_at_a_time_leaves_the_suspects_that_both_ends_give(desk, monkeypatch):
    suspects, compared = RuleScan.suspect_pairs, []

    def comparing(scan, wanted, around):
        if around is None:
            keys = {key for name in scan.predicates() for edge in scan.edges(name) for key in edge}
            compared.append((set(suspects(scan, wanted, None)), set(suspects(scan, wanted, keys))))
        return suspects(scan, wanted, around)

    monkeypatch.setattr(RuleScan, "suspect_pairs", comparing)
    author, ids = Author(1), [f"p{number}" for number in range(60)]
    facts = [
        {"subject": subject, "relation": author.pick(RELATIONS), "object": target}
        | author.some(0.6, valid_from=author.date(), valid_until=author.date())
        for subject, target in combinations(ids, 2)
    ]
    lore = worlds.as_yaml({"entities": list(map(author.entity, ids)), "facts": facts})
    config = f"calendar: {{now: 90 TA}}\n{CHECKS[-1]}"
    assert desk.write({"lore.yaml": config, "a.yaml": lore})["errors"] == []
    [(by_ends, by_both)] = compared
    assert by_ends == by_both
    assert 100 < len(by_both) < len(facts) - 100
