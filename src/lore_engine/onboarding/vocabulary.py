"""Loads the word lists in vocabulary.yaml, and normalises names to compare with them."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator

from lore_engine.formats.notes.note import NOTION_ID
from lore_engine.model.names import snake
from lore_engine.model.ontology import Ontology, OntologySpec
from lore_engine.model.spec import Spec

# The "01a" and "z_" that put folders in order.
_SORTING = re.compile(r"\d+[a-z]?|z+")
_PLURALS = (("ies", "y"), ("sses", "ss"), ("ches", "ch"), ("oes", "o"), ("ss", "ss"), ("s", ""))

ONTOLOGY = Ontology(OntologySpec())


def words_of(name: str) -> list[str]:
    name = NOTION_ID.sub("", name)
    spaced = snake(re.sub(r"(?<=[A-Z])s\b", "S", name))  # Or "NPCs" would be split like camelCase.
    return [word for word in re.findall(r"[^\W_]+", spaced) if not _SORTING.fullmatch(word)]


def singular(word: str) -> str:
    return next((word.removesuffix(many) + one for many, one in _PLURALS if word.endswith(many)), word)


@lru_cache(maxsize=2**14)
def norm(name: str) -> str:
    """Normalises a name: `03 Points of Interest`, `pointOfInterest` and `📍 point-of-interest` come out the same."""
    return "".join(map(singular, words_of(name)))


def _norms(names: Iterable[str]) -> tuple[str, ...]:
    # A name may be written without its spaces, and then only its last word can lose a plural.
    return tuple(form for name in names for form in (norm(name), norm(name.replace(" ", ""))))


Names = Annotated[tuple[str, ...], AfterValidator(_norms)]


class Meaning(Spec):
    """What some keys mean, on notes of the types in `on`."""

    keys: Names
    means: tuple[str, ...] = ()
    property: str = ""
    values: Names = ()
    on: tuple[str, ...] = ()
    to: tuple[str, ...] = ()
    inverse: bool = False
    plural: bool = False
    any_kind: bool = False
    stops: bool = False

    def is_for(self, note_type: str) -> bool:
        return not self.on or any(ONTOLOGY.is_a(note_type or "Untyped", wanted) for wanted in self.on)


class SecretWords(Spec):
    phrases: tuple[str, ...]
    names: Names
    headings: Names


class FolderWords(Spec):
    books: Names
    discarded: Names
    drafts: Names
    tooling: Names
    endings: Names
    attachments: Names


class Vocabulary(Spec):
    """The contents of vocabulary.yaml and labels.yaml."""

    types: dict[str, Names]
    type_keys: Names
    relations: tuple[Meaning, ...]
    labels: tuple[Meaning, ...]
    arrows: tuple[Meaning, ...]
    foreign: Names
    properties: Names
    names: Names
    relation_dates: dict[str, Names]
    key_prefixes: tuple[str, ...]
    dates: tuple[Meaning, ...]
    endings: tuple[Meaning, ...]
    hiding: tuple[Meaning, ...]
    publishing: Names
    housekeeping: Names
    picture_keys: Names
    secret: SecretWords
    folders: FolderWords
    not_prose: Names
    draft_tags: Names
    boilerplate: Names
    template_settings: dict[str, str]
    calendar_plugins: tuple[str, ...]
    common_era: frozenset[str]


def _load(name: str) -> Any:
    return yaml.load(files(__package__).joinpath(name).read_text(encoding="utf-8"), yaml.CBaseLoader)


WORDS = Vocabulary.model_validate(_load("vocabulary.yaml") | _load("labels.yaml"))


def type_called(name: str) -> str | None:
    return _types_by_name().get(norm(name))


@cache
def _types_by_name() -> dict[str, str]:
    # As the name of a folder, these mean something else.
    own = {norm(name): name for name in ONTOLOGY.types if name not in ("Setting", "LogEntry")}
    return own | {name: type_name for type_name, names in WORDS.types.items() for name in names}


def family(type_name: str) -> str:
    """Returns a type's most general supertype."""
    return ONTOLOGY.ancestry(type_name)[-1]
