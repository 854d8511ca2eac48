"""All the rules."""

from lore_engine.checks.rule import Rule
from lore_engine.checks.rules import anachronisms, contradictions, lineage, ontology, orphans, secrecy

RULES = {
    rule.id: rule
    for module in (contradictions, anachronisms, lineage, orphans, ontology, secrecy)
    for rule in vars(module).values()
    if isinstance(rule, Rule)
}
