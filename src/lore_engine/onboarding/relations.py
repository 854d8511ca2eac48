"""Proposes the relations that keys, labels and arrows mean, by trying each on the types at its two ends."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from lore_engine.formats.canvas import arrows_in, directed
from lore_engine.formats.notes.meanings import UNTYPED, first_fitting
from lore_engine.formats.notes.neighbours import Neighbours, Sort, notes_among
from lore_engine.formats.notes.note import Field, name_of
from lore_engine.formats.notes.properties import predicate_of
from lore_engine.formats.notes.structure.folders import folder_statements
from lore_engine.formats.notes.structure.relations import RelationReader, Sense
from lore_engine.formats.notes.structure.words import is_blank
from lore_engine.formats.registry import CANVAS, format_of
from lore_engine.model.claim import ALIAS
from lore_engine.model.config_sections import KeySpec
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import Problems
from lore_engine.onboarding.key_meanings import arrow_meanings, field_meanings, label_meanings
from lore_engine.onboarding.scan import FolderScan, NoteInfo, text_at
from lore_engine.onboarding.types.in_note import is_index
from lore_engine.onboarding.vocabulary import ONTOLOGY, family

_FITTING = 0.7

Uses = Sequence[tuple[NoteInfo, Field]]
Chosen = Mapping[str, Sequence[KeySpec]]
"""For each type of note that has a key, the meanings that the key has there."""


class FieldRelations:
    """Chooses the relations for the keys of front matter."""

    def __init__(self, notes: Sequence[NoteInfo], types: Mapping[str, str]) -> None:
        self._types = types
        aliases = (
            (value.text, note)
            for note in notes
            for field in note.fields
            if predicate_of(field.key) == ALIAS
            for value in field.values
        )
        names = (*aliases, *((name_of(note.path), note) for note in notes))
        self._indexes = {slug(name_of(note.path)) for note in notes if is_index(note)}
        self._by_name = {slug(name): types.get(note.path, "") for name, note in names}

    def names_notes(self, uses: Uses) -> bool:
        values = [value for _, field in uses for value in field.values if not is_blank(value.text)]
        naming = sum(bool(value.links) or slug(value.text) in self._by_name for value in values)
        return bool(values) and 2 * naming >= len(values)

    def choose(self, key: str, uses: Uses) -> Chosen:
        targets: dict[str, Counter[str]] = defaultdict(Counter)
        named = []
        for note, field in uses:
            written = (name for value in field.values for name in value.links or [value.text])
            named += (own := [slug(name_of(name.partition("#")[0])) for name in written])
            targets[self._types.get(note.path, "")].update(filter(None, map(self._by_name.get, own)))
        if self._indexes.issuperset(named):  # `parent: [[NPC Index]]` only files a note.
            return {owner: [] for owner in targets}
        return {owner: _for_owner(key, owner, targets[owner]) for owner in targets}


def _for_owner(key: str, owner: str, targets: Counter[str]) -> list[KeySpec]:
    """Returns the one meaning that suits most targets, or else one for each kind of target."""
    meanings = field_meanings(key)
    if ONTOLOGY.relation(key)[0].declared:
        return list(meanings)
    possible = [
        one for one in meanings if first_fitting([one], owner, str, ONTOLOGY) and _fits(one, owner, "")
    ]
    best = {target: next((one for one in possible if _fits(one, owner, target)), None) for target in targets}
    used = [one for one in possible if one in best.values()]
    for meaning in possible:
        fitting = [target for target in targets if _fits(meaning, owner, target)]
        if sum(targets[target] for target in fitting) >= _FITTING * targets.total():
            if all(target in fitting for target in targets if best[target]):
                return [meaning.model_copy(update={"to": ()})]
            break
    kinds = [tuple(sorted(target for target in targets if best[target] == one)) for one in used]
    return [one.model_copy(update={"to": to}) for one, to in zip(used, kinds, strict=True)]


def _fits(meaning: KeySpec, owner: str, target: str) -> bool:
    if not meaning.relation:
        return False
    relation, is_inverse = ONTOLOGY.relation(meaning.relation)
    own, others = (relation.spec.subjects, relation.spec.objects)[:: -1 if is_inverse else 1]
    return ONTOLOGY.fits([owner], own) and all(ONTOLOGY.fits([target], to) for to in (others, meaning.to))


class TextRelations:
    """Reads every note and canvas with all the meanings that its labels may have, and keeps those that hold."""

    def __init__(self, scan: FolderScan, types: Mapping[str, str]) -> None:
        self.spellings: dict[str, str] = {}
        self.paths: dict[str, set[str]] = defaultdict(set)
        """For each key in snake case, the files in which it states a relation."""
        self._used: dict[str, dict[str, dict[KeySpec, int]]] = defaultdict(lambda: defaultdict(dict))
        self._names = {slug(name_of(note.path)) for note in scan.notes}
        sorts = {note.path: Sort(types.get(note.path, "")) for note in scan.notes}
        neighbours = Neighbours(notes_among(sorts), sorts.__getitem__)
        for note in scan.notes:
            type_of = partial(neighbours.type_of, folder=note.path.rpartition("/")[0])
            reader = RelationReader(
                note.whole.name, sorts[note.path].type, ONTOLOGY, self._meanings, type_of, bool
            )
            in_folders = folder_statements(note.path, reader, neighbours.note_of)
            for said in (*in_folders, *reader.statements(note.entries)):
                for sense in (said.sense, *said.under):
                    self._note(sense, note.path)
        reader = RelationReader(
            "", "", ONTOLOGY, arrow_meanings, partial(neighbours.type_of, folder=""), bool
        )
        for path in (path for path in scan.files if format_of(path) is CANVAS):
            for arrow in arrows_in(text_at(scan.root, path, CANVAS.largest), Problems(path)).arrows:
                if stated := directed(arrow, reader):
                    self._note(stated.sense, path)

    def chosen(self, key: str) -> Chosen:
        return {owner: sorted(used, key=used.__getitem__) for owner, used in self._used[snake(key)].items()}

    def _meanings(self, label: str) -> Sequence[KeySpec]:
        """`Red Oars members` are of the Red Oars, whoever's note lists them."""
        return () if slug(label).rpartition("_")[0] in self._names else label_meanings(label)

    def _note(self, sense: Sense, path: str) -> None:
        key, possible = snake(sense.key), [*label_meanings(sense.key), sense.meaning]
        self.spellings.setdefault(key, sense.key)
        self.paths[key].add(path)
        self._used[key][sense.subject_type][sense.meaning] = possible.index(sense.meaning)


def written(chosen: Chosen, is_open_ended: bool) -> list[dict[str, Any]]:
    """Returns the shortest lore.yaml entries that give each type its meanings.

    `is_open_ended` is whether a meaning that all these types share may be left to hold for any other too.
    """
    meant = {owner: tuple(one.model_copy(update={"on": ()}) for one in own) for owner, own in chosen.items()}
    typed = {own for owner, own in meant.items() if owner or own}
    is_limited = any(one.on for own in chosen.values() for one in own)
    if len(typed) == 1 and is_open_ended and not is_limited:
        return [_entry(one, ()) for one in typed.pop()]
    owners: dict[tuple[KeySpec, ...], set[str]] = defaultdict(set)
    for owner in sorted(meant, reverse=True):
        owners[meant[owner]].add(_widest(owner, chosen, meant))
    # The first that fits holds, so a Kingdom must come before a Region.
    ranked = sorted(owners, key=lambda own: -max(len(ONTOLOGY.ancestry(one)) for one in owners[own]))
    return [_entry(one, sorted(owners[own])) for own in ranked for one in own]


def _widest(owner: str, chosen: Chosen, meant: Mapping[str, Sequence[KeySpec]]) -> str:
    """Returns the most general type to which an owner's meanings can be extended."""
    if not owner:
        return UNTYPED
    for kind in reversed(ONTOLOGY.ancestry(owner)):
        is_shared = all(meant[other] == meant[owner] for other in meant if ONTOLOGY.is_a(other, kind))
        if is_shared and all(first_fitting([one], kind, str, ONTOLOGY) for one in chosen[owner]):
            return kind
    return family(owner) if not chosen[owner] else owner


def _entry(meaning: KeySpec, on: Sequence[str]) -> dict[str, Any]:
    parts = {
        "relation": meaning.relation,
        "inverse": meaning.inverse,
        "on": on,
        "to": meaning.to,
        "former": meaning.former,
    }
    return dict(_tidied(parts))


def _tidied(parts: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, part in parts.items():
        if part:
            yield name, part[0] if isinstance(part, list | tuple) and len(part) == 1 else part
