"""Looks up the relations that a key, a label or an arrow may mean, in the words of vocabulary.yaml and labels.yaml."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from string import digits

from lore_engine.formats.notes.meanings import UNTYPED
from lore_engine.formats.notes.structure import words as structure
from lore_engine.model.config_sections import KeySpec
from lore_engine.model.ontology import relation_name
from lore_engine.onboarding.vocabulary import (
    ONTOLOGY,
    WORDS,
    Meaning,
    family,
    norm,
    singular,
    type_called,
    words_of,
)

# A key that is the name of a type, such as `region` or `guild`, means what these do.
_FAMILY_KEYS = {"Location": "location", "Plane": "location", "Faction": "faction", "Lineage": "faction"}
_BEINGS = ("Person", "Creature")
_PLURALS = ("people", "children", "henchmen")
_LONGEST_LABEL = 5


@lru_cache(maxsize=4096)
def field_meanings(key: str) -> Sequence[KeySpec]:
    """Returns what a key of the front matter may mean, the likeliest first."""
    if ONTOLOGY.relation(key)[0].declared:
        return [KeySpec(relation=relation_name(key))]
    words, is_former = _without_former(words_of(key.rstrip(digits)))  # As in `spouse2`.
    shared = list(_specs([*_of_kin(words), *_shared(norm(" ".join(words)))], is_former))
    return shared or [one for one in label_meanings(key) if one.relation]


@lru_cache(maxsize=2**14)
def label_meanings(label: str) -> Sequence[KeySpec]:
    """Returns what a label or a heading may mean. One that is to be ignored ends the search for its types."""
    words, is_former = _without_former(words_of(label.partition("(")[0].replace("&", " and ")))
    if not 0 < len(words) <= _LONGEST_LABEL or structure.is_doubtful(label):
        return ()
    is_former |= structure.has_any(label.partition("(")[2], structure.WORDS.former)
    is_plural = any(singular(word) != word or word in _PLURALS for word in words)
    for start, word in enumerate(words):
        if found := _of_label(words[start:], is_plural):
            return list(_specs(found, is_former))
        if word not in structure.WORDS.fillers or word == "other":
            break
    if "and" in words:  # `Inns and Taverns` means what both of its parts do.
        first, *others = map(label_meanings, " ".join(words).split(" and "))
        if others and not is_former and all(other == first for other in others):
            return first
    if any(norm(word) in WORDS.foreign for word in words):
        return ()
    kinds = [one for one in WORDS.labels if one.any_kind and is_plural and norm(words[-1]) in one.keys]
    return list(_specs(kinds, is_former))


def is_unheard_of(label: str) -> bool:
    """Whether a label is one of a vault's own, and neither a known one, a doubt, nor a pointer such as `See also`."""
    return not (label_meanings(label) or structure.is_doubtful(label) or _listed(norm(label), WORDS.labels))


def arrow_meanings(label: str) -> Sequence[KeySpec]:
    words, is_former = _without_former(words_of(label))
    if ONTOLOGY.relation(bare := " ".join(words))[0].declared:
        return [KeySpec(relation=relation_name(bare), former=is_former)]
    return list(_specs(_listed(norm(bare), WORDS.arrows), is_former)) or label_meanings(label)


def _without_former(words: list[str]) -> tuple[list[str], bool]:
    rest = [word for word in words if word not in structure.WORDS.former]
    return rest, rest != words


def _of_label(words: Sequence[str], is_plural: bool) -> list[Meaning]:
    name, written = norm(" ".join(words)), " ".join(words)
    own = [one for one in _listed(name, WORDS.labels) if is_plural or not one.plural] + _of_kin(words)
    if words[-1] in structure.WORDS.prepositions and ONTOLOGY.relation(written)[0].declared:
        return [*own, Meaning(keys=(), means=(relation_name(written),))]
    if any(one.stops for one in own):
        return [one for one in own if not one.stops]
    return [*own, *(_listed(name, WORDS.relations) or (() if own else _of_type_word(name, is_plural)))]


def _of_kin(words: Sequence[str]) -> list[Meaning]:
    """Returns what a word such as `mother` or `cousins` means, if it says more than `parent` or `sibling` would."""
    name = relation_name(" ".join(("has", *map(singular, words))))
    relation = ONTOLOGY.relation(name)[0]
    is_telling = relation.kinship and (relation.name not in ONTOLOGY.relations or any(relation.genders or ()))
    return [Meaning(keys=(), means=(name,), on=(*_BEINGS, UNTYPED), to=_BEINGS)] if is_telling else []


def _of_type_word(name: str, is_plural: bool) -> Sequence[Meaning]:
    """Returns what a label such as `Region` or `Guild` means. `Tavern` and `Regions` do not say what a note is in."""
    named = type_called(name) or ""
    if name.startswith("parent"):
        return _listed("parent", WORDS.relations)
    if named == "Nation" or family(named) in ("Location", "Plane"):
        is_small = any(ONTOLOGY.is_a(named, kind) for kind in ("Building", "Landmark"))
        return () if is_plural or is_small else _shared(name)
    if family(named) in ("Faction", "Lineage"):
        return _listed("group", WORDS.labels)
    return ()


def _shared(whole: str) -> Sequence[Meaning]:
    for name in (whole, *(whole.removeprefix(prefix) for prefix in WORDS.key_prefixes)):
        if found := _listed(name, WORDS.relations):
            return found
        # `parentRegion` is where a place lies, and `parentFaction` what a faction is a branch of.
        if name.startswith("parent"):
            return _listed("parent", WORDS.relations)
        named = type_called(name)
        if named == "Nation":
            return _listed("nation", WORDS.relations)
        if named and family(named) in _FAMILY_KEYS:
            return _listed(_FAMILY_KEYS[family(named)], WORDS.relations)
    return ()


def _listed(name: str, meanings: Sequence[Meaning]) -> list[Meaning]:
    return [meaning for meaning in meanings if name in meaning.keys]


def _specs(meanings: Sequence[Meaning], is_former: bool) -> Iterator[KeySpec]:
    for meaning in meanings:
        for name in meaning.means:
            yield KeySpec(
                relation=name, inverse=meaning.inverse, on=meaning.on, to=meaning.to, former=is_former
            )
        if not meaning.means:
            yield KeySpec(ignore=True, on=meaning.on)
