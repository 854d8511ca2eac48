"""One setting's names, and which of them a text gives away."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from lore_engine.model.binding import entity_key
from lore_engine.model.everyday import is_common_noun, is_everyday, is_name_in_key, name_parts, telling_parts
from lore_engine.model.name_finder import NameFinder, personal_names, telling_words
from lore_engine.model.names import key_of, slug, split_key
from lore_engine.model.ontology import Ontology
from lore_engine.model.words import WORD, forms
from lore_engine.store.mentions import Mentions, NameRow


class Use(NamedTuple):
    """A reference that a text makes, by a whole name or by a part of one."""

    reference: str
    part: int = 0
    """A key for the part. Each name that has the part gets a use with this key."""


class KnownNames:
    """Nothing is read until it is needed: most texts name no secret, and need only the few secret names."""

    def __init__(self, store: Mentions, setting: str, ontology: Ontology) -> None:
        self._store, self._setting, self._ontology = store, setting, ontology
        self._sharing: dict[str, list[Use]] = {}
        self._in_keys: dict[str, list[Use]] = {}

    @cached_property
    def secret_texts(self) -> set[str]:
        """Each secret name, and each part of one that may stand for it."""
        return {*self._secret, *self._parts}

    def in_prose(self, text: str) -> Iterator[Use]:
        """Yields the uses of every name, secret or not."""
        whole = list(self._finder.find_all(text))
        yield from (Use(name) for found in whole for name in found.names)
        for found in self._part_finder.find_all(text) if self._parts else ():
            if not any(one.start <= found.start and found.end <= one.end for one in whole):
                yield from (use for part in found.names for use in self._uses_of_part(part))

    def in_value(self, text: str, is_tag: bool = False) -> Iterator[Use]:
        """Yields the uses of secret names. A value that is just a name counts in lower case too."""
        if not self.may_be_in(text):
            return
        if text.islower() and len(WORD.findall(text)) == 1 and (is_tag or not is_everyday(text)):
            text = text.title()
        yield from (use for use in self.in_prose(text) if use.part or self._is_secret(use.reference))

    def in_key(self, key: str) -> list[Use]:
        """Returns the uses of secret names in a key or an id, such as `Owes Orsk`, `owes_orsk` or `owesOrsk`."""
        if key not in self._in_keys:
            spellings = [
                text for text in {key.replace("_", " "), split_key(key)} if self.may_be_in(text.title())
            ]
            uses = (use for text in spellings for use in self.in_prose(self._as_prose(text)))
            self._in_keys[key] = [use for use in uses if use.part or self._is_secret(use.reference)]
        return self._in_keys[key]

    def _as_prose(self, key: str) -> str:
        """Returns a key with capitals on just the words that may be names."""
        is_alone = len(WORD.findall(key)) == 1

        def cased(word: str) -> str:
            found = self._rough_finder.names_in(word.title())
            rows = (
                row for text in found for row in (*self._secret.get(text, ()), *self._parts.get(text, ()))
            )
            is_person = any("Person" in self._types(row) for row in rows)
            return word.title() if is_name_in_key(word, is_alone, is_person) else word.lower()

        return WORD.sub(lambda word: cased(word[0]), key)

    def may_be_in(self, text: str) -> bool:
        """Whether a text has the words of a secret name, in any case."""
        return any(self._rough_finder.find_all(text))

    def _is_secret(self, name: str) -> bool:
        return name in self._secret and slug(name) not in self._public_slugs

    def _uses_of_part(self, part: str) -> list[Use]:
        """Returns a use of each name that has the part, or none if a public name or id does."""
        if part not in self._sharing:
            words, finder = telling_words(part), NameFinder([part], any_case=True)
            names = [
                name
                for name in self._with_word[words[0]]
                if finder.names_in(name) or part in personal_names(name)
            ]
            bearers = (row for row in self._parts[part] if row.text in self._every)
            is_public_id = self._store.is_public(entity_key(self._setting, slug(part)))
            is_shared = is_public_id or not self._public.isdisjoint(names)
            tells = not is_shared and any(
                part in telling_parts(row.text, self._types(row)) for row in bearers
            )
            self._sharing[part] = [Use(name, key_of("part", *words)) for name in names if tells]
        return self._sharing[part]

    def _types(self, row: NameRow) -> list[str]:
        return [kind for name in row.types.split("|") if name for kind in self._ontology.ancestry(name)]

    @cached_property
    def _secret(self) -> dict[str, list[NameRow]]:
        return _by_text((row.text, row) for row in self._store.secret_names(self._setting))

    @cached_property
    def _parts(self) -> dict[str, list[NameRow]]:
        rows = (row for bearers in self._secret.values() for row in bearers)
        return _by_text((part, row) for row in rows for part in name_parts(row.text, self._types(row)))

    @cached_property
    def _every(self) -> set[str]:
        """All names but the common nouns that only secret rules notes bear."""
        rows = [row for name, bearers in self._secret.items() if name not in self._public for row in bearers]
        paths = self._store.paths({row.entity for row in rows})
        telling = (
            row.text for row in rows if not is_common_noun(row.text, self._types(row), paths[row.entity])
        )
        return self._public.union(telling)

    @cached_property
    def _public(self) -> set[str]:
        hidden = {row.entity for rows in self._secret.values() for row in rows if row.is_of_secret_entity}
        return {name for entity, name in self._store.open_names(self._setting) if entity not in hidden}

    @cached_property
    def _public_slugs(self) -> set[str]:
        return set(map(slug, self._public))

    @cached_property
    def _with_word(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name in self._every:
            for word in {form for written in WORD.findall(name) for form in forms(written)}:
                names[word].append(name)
        return names

    @cached_property
    def _finder(self) -> NameFinder:
        return NameFinder(self._every)

    @cached_property
    def _part_finder(self) -> NameFinder:
        return NameFinder(self._parts)

    @cached_property
    def _rough_finder(self) -> NameFinder:
        return NameFinder(self.secret_texts, any_case=True)


def _by_text(pairs: Iterable[tuple[str, NameRow]]) -> dict[str, list[NameRow]]:
    rows = defaultdict(list)
    for text, row in pairs:
        rows[text].append(row)
    return dict(rows)
