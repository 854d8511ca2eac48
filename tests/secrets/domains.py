"""Two templates, random records of them, and which of those a viewer may know."""

import json
from typing import NamedTuple

from tests.secrets.oracle import GROUPS, Secret, Years

HEIST = """
template: {id: heist, noun: heist}
entity:
  temporal: true
  properties:
    - {name: code, unique: true, required: true}
    - {name: status, type: enum, values: [planned, done]}
    - {name: secrecy}
    - {name: started_at, type: time_ref}
    - {name: crew, type: int}
    - {name: haul, type: int}
    - {name: method, type: text}
relations: [{name: AIMED_AT}, {name: BACKED_BY}, {name: PLANNED_BY}]
npc_knowledge:
  default_tier: DEFAULT
  of: OF
  field_overrides:
    - {field: haul, min_tier: inner_circle}
    - {field: method, min_tier: outer_circle}
    - {field: PLANNED_BY, min_tier: inner_circle}
tools:
  - list_heists
  - get_heist
  - log_heist
  - heists_by_method
  - heists_in_era
  - name: heist_report
    description: Sums over heists.
    params: [status]
    keywords: [report]
    query:
      where: {status: $status}
      totals: {crews: {sum: crew}, hauls: {sum: haul}, rich: {count: true, where: {haul: {gt: 2}}}}
      lists: {planners: {group_by: PLANNED_BY}, marks: {group_by: AIMED_AT}, best: {sort: -haul, limit: 2}}
      compute: {share: hauls + crews}
  - name: heist_methods
    description: Heists by how they are done.
    min_tier: noble
    query: {group_by: method, totals: {most: {max: haul}}}
"""
TITHE = """
template: {id: tithe, noun: tithe}
log:
  time: paid_at
  properties:
    - {name: payer, type: ref}
    - {name: guild, type: ref}
    - {name: paid_at, type: time_ref}
    - {name: secrecy}
    - {name: sacks, type: int}
    - {name: bribe, type: int}
    - {name: broker, type: ref}
    - {name: method, type: text, embedded: true}
npc_knowledge:
  default_tier: DEFAULT
  of: OF
  field_overrides:
    - {field: bribe, min_tier: outer_circle}
    - {field: method, min_tier: outer_circle}
    - {field: broker, min_tier: inner_circle}
tools:
  - list_tithes
  - tithes_by_payer
  - name: tithe_report
    description: Sums over tithes.
    query:
      totals: {all_sacks: {sum: sacks}, bribes: {avg: bribe}, latest: {last: payer}}
      lists: {brokers: {group_by: broker}, payers: {group_by: payer, totals: {paid: {sum: bribe}}}}
"""
TEMPLATES = {"heist": HEIST, "tithe": TITHE}
BACKER = {"heist": "BACKED_BY", "tithe": "guild"}
REFERENCES = ("AIMED_AT", "BACKED_BY", "PLANNED_BY", "payer", "guild", "broker")
RESTRICTED = {
    **dict.fromkeys(("method", "bribe"), "outer_circle"),
    **dict.fromkeys(("haul", "PLANNED_BY", "broker"), "inner_circle"),
}
CODES = [f"H-{number}" for number in range(8)]


class Record(NamedTuple):
    template: str
    year: int
    secret: Secret | None
    fields: dict


class Domain(NamedTuple):
    default_tier: str
    faction: str
    """Whose own tiers count. Without one, it is whoever backs each record."""
    records: list[Record]

    def known_to(self, oracle):
        return self._replace(records=[kept for one in self.records if (kept := self._known(oracle, one))])

    def _known(self, oracle, record):
        group = self.faction or record.fields.get(BACKER[record.template], "")

        def holds(tier, start=None):
            ways = Secret(tier=tier), Secret(group, tier)
            return tier == "public" or any(oracle.is_in_on(way, start) for way in ways)

        date, tiers = Years(record.year, record.year), (self.default_tier, record.fields["secrecy"])
        let_in = oracle.is_in_on(record.secret, date) and all(holds(tier, date) for tier in tiers)
        cleared = {key: value for key, value in record.fields.items() if holds(RESTRICTED.get(key, "public"))}
        seen = {
            key: value for key, value in cleared.items() if key not in REFERENCES or oracle.knows_of(value)
        }
        # An entry is one claim, so a hidden party hides it all. An instance loses only that relation.
        is_whole = seen == cleared or record.template == "heist"
        return record._replace(fields=seen) if oracle.has_come(date) and let_in and is_whole else None


def random_domain(random, people, words, secret):
    def record(template, **fields):
        some = {key: value for key, value in fields.items() if key == "code" or random.random() < 0.8}
        secrecy = random.choice(["public", "public", "public", "noble", "outer_circle", "inner_circle"])
        return Record(
            template, random.choice([10, 20, 20, 40, 60, 90]), secret(0.2), some | {"secrecy": secrecy}
        )

    def heist(code):
        parties = {"AIMED_AT": pick(people), "PLANNED_BY": pick(people), "BACKED_BY": pick(GROUPS)}
        numbers = {"crew": pick(range(5)), "haul": pick(range(5))}
        return record(
            "heist", code=code, status=pick(["planned", "done"]), method=pick(words), **parties, **numbers
        )

    def tithe(**more):
        paid = record("tithe", sacks=pick(range(5)), bribe=pick(range(5)), **more)
        return paid._replace(fields=paid.fields | {"method": words[paid.year // 10 % len(words)]})

    pick = random.choice
    records = [*map(heist, CODES), *(tithe(id=f"T-{number}") for number in range(3))]
    records += [tithe(payer=pick(people), guild=pick(GROUPS), broker=pick(people)) for _ in range(24)]
    return Domain(pick(["public", "public", "noble"]), pick(["", "", *GROUPS]), records)


def write_domain(domain, root, secrecy):
    (root / "templates").mkdir()
    for name, text in TEMPLATES.items():
        filled = text.replace("DEFAULT", domain.default_tier).replace("OF", domain.faction or BACKER[name])
        (root / "templates" / f"{name}.yaml").write_text(filled)
        items = [_item(record, secrecy) for record in domain.records if record.template == name]
        # All on one line, where only their order tells entries of one date apart.
        source = {"template": name, "instances" if name == "heist" else "events": items}
        (root / f"{name}s.json").write_text(json.dumps(source))


def _item(record, secrecy):
    item = {key: value for key, value in record.fields.items() if not key.isupper()}
    if relations := [{"type": key, "to": value} for key, value in record.fields.items() if key.isupper()]:
        item["relations"] = relations
    item["started_at" if record.template == "heist" else "paid_at"] = f"{record.year} TA"
    return item | ({"secret": secrecy(record.secret)} if record.secret else {})
