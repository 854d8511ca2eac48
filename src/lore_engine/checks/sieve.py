"""What the rules could object to in a link, put so that the store can look for it."""

from collections.abc import Iterable
from functools import lru_cache

from lore_engine.checks.rules.anachronisms import CAUSES
from lore_engine.checks.rules.contradictions import KILLED
from lore_engine.checks.rules.lineage import DESCENTS, SPOUSE_OF
from lore_engine.model.config import Config
from lore_engine.model.limits import Limits
from lore_engine.model.ontology import Ontology
from lore_engine.store.survey import Sieve
from lore_engine.view.view import View


def sieve_for(view: View, type_sets: Iterable[str], in_use: Iterable[str] | None = None) -> Sieve:
    """Every link is tried against it, so it leaves out the relations that are known not to be in use."""
    ontology = view.ontology
    names = frozenset(ontology.relations if in_use is None else in_use)
    misfits = {types: _misfits(ontology, types) for types in type_sets if types}
    subjects, objects = (
        frozenset(name + types for types, sides in misfits.items() for name in sides[end] & names)
        for end in (0, 1)
    )
    deeds = {name for name, relation in ontology.relations.items() if relation.spec.deed}
    needing_subject, needing_object = ontology.needing_existence
    return Sieve(
        subjects,
        objects,
        needing_subject & names,
        needing_object & names,
        always=names & {KILLED, *CAUSES, *deeds},
        descents=names.intersection(DESCENTS),
        youngest_parent=limit_in_days(view, "youngest_parent", least=False),
        oldest_parent=min(
            limit_in_days(view, name, least=True) for name in ("oldest_mother", "oldest_father")
        ),
        marriages=names & {SPOUSE_OF},
        youngest_spouse=limit_in_days(view, "youngest_spouse", least=False),
    )


def every_limit(view: View, name: str) -> list[int]:
    """One for each species that has it."""
    return [limit for limits in _all_limits(view.config) if (limit := getattr(limits, name)) is not None]


@lru_cache(maxsize=4)
def _all_limits(config: Config) -> list[Limits]:
    return config.spec.checks.all_limits()


def limit_in_days(view: View, name: str, least: bool) -> int:
    """It errs so as to let through whatever any species' limit could catch."""
    shortest = view.calendar.shortest_year
    if least:
        return (min(every_limit(view, name)) - 1) * shortest
    return (max(every_limit(view, name)) + 1) * (shortest + len(view.calendar.spec.leap_days) + 1)


@lru_cache(maxsize=1024)
def _misfits(ontology: Ontology, types: str) -> tuple[set[str], set[str]]:
    """The relations that an entity of these types cannot be the subject of, and the object of."""
    own, relations = types.split("|"), ontology.relations.values()
    return (
        {relation.name for relation in relations if not ontology.fits(own, relation.spec.subjects)},
        {relation.name for relation in relations if not ontology.fits(own, relation.spec.objects)},
    )
