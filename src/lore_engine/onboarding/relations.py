"""Which of the ontology's relations a key means, given what stands at its two ends."""

from collections import Counter
from collections.abc import Sequence
from string import digits

from lore_engine.model.ontology import relation_name
from lore_engine.onboarding.vocabulary import ONTOLOGY, WORDS, Meaning, family, gist, type_called

# A key that is the name of a type, such as `region` or `guild`, means what these do.
_FAMILY_KEYS = {"Location": "location", "Plane": "location", "Faction": "faction", "Lineage": "faction"}
_FITTING = 0.7


def relation_for(key: str, owner: str, targets: Counter[str]) -> str | None:
    """The first of a key's meanings that a note of this type can have with most of these."""
    if ONTOLOGY.relation(key)[0].declared:
        return relation_name(key)
    for meaning in _meanings(gist(key.rstrip(digits))):  # As in `spouse2`.
        if meaning.is_for(owner):
            for name in meaning.means:
                if _fits(name, owner, targets):
                    return name
    return None


def _meanings(whole: str) -> Sequence[Meaning]:
    for name in (whole, *(whole.removeprefix(prefix) for prefix in WORDS.key_prefixes)):
        if found := _listed(name):
            return found
        # `parentRegion` is where a place lies, and `parentFaction` what a faction is a branch of.
        if name.startswith("parent"):
            return _listed("parent")
        named = type_called(name)
        if named == "Nation":  # It is a place too, for what cannot be a member of it.
            return _listed("faction") + _listed("location")
        if named and family(named) in _FAMILY_KEYS:
            return _listed(_FAMILY_KEYS[family(named)])
    return ()


def _listed(name: str) -> list[Meaning]:
    return [meaning for meaning in WORDS.relations if name in meaning.keys]


def _fits(name: str, owner: str, targets: Counter[str]) -> bool:
    relation, is_inverse = ONTOLOGY.relation(name)
    own, others = relation.spec.subjects, relation.spec.objects
    if is_inverse:
        own, others = others, own
    fitting = sum(count for target, count in targets.items() if ONTOLOGY.fits([target], others))
    return ONTOLOGY.fits([owner], own) and fitting >= _FITTING * targets.total()
