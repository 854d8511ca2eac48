"""One setting's names, secret and public, laid out for finding them in texts. A write mends only those it changes."""

from collections.abc import Collection, Hashable
from typing import Generic, TypeVar

from lore_engine.model.name_finder import NameFinder, is_common_noun, name_parts, roots
from lore_engine.model.names import slug
from lore_engine.model.ontology import Ontology
from lore_engine.model.words import WORD, forms
from lore_engine.store.session import Session
from lore_engine.store.write.mentions import Mentions, NameRow

K = TypeVar("K", bound=Hashable)
V = TypeVar("V", bound=Hashable)


class _Groups(dict[K, set[V]], Generic[K, V]):
    """Sets of values by key. A key goes with its last value."""

    def put(self, key: K, value: V, is_member: bool) -> None:
        if is_member:
            self.setdefault(key, set()).add(value)
        elif key in self:
            self[key].discard(value)
            if not self[key]:
                del self[key]


class _Names:
    """A set of names, and a finder of just those."""

    def __init__(self, any_case: bool = False) -> None:
        self.texts: set[str] = set()
        self.finder = NameFinder((), any_case)

    def put(self, text: str, is_member: bool) -> bool:
        """Returns whether that changed the set."""
        if is_member == (text in self.texts):
            return False
        self.texts ^= {text}
        (self.finder.add if is_member else self.finder.remove)(text)
        return True


class NameIndex:
    """The public names are read only by `load_all`, since most texts need only the few secret ones."""

    def __init__(self, session: Session, setting: str, ontology: Ontology) -> None:
        self._setting, self._ontology = setting, ontology
        self._secret_rows: _Groups[int, NameRow] = _Groups()
        self.secret: _Groups[str, NameRow] = _Groups()
        """The bearers of each secret name."""
        self.parts: _Groups[str, NameRow] = _Groups()
        """The secret names that each given name or surname is a part of."""
        self.of_parts = _Names()
        self.rough = _Names(any_case=True)
        """Each secret name, and each part of one that may stand for it."""
        self._by_root: _Groups[str, str] = _Groups()

        self._has_all = False
        self._public_rows: _Groups[int, str] = _Groups()
        self.public: _Groups[str, int] = _Groups()
        """The bearers of each public name."""
        self.public_slugs: _Groups[str, str] = _Groups()
        self.every = _Names()
        """All names but the common nouns that only secret rules notes bear."""
        self.with_word: _Groups[str, str] = _Groups()
        """Those, by each form of each of their words."""
        self._read_secret(Mentions(session), None)

    def load_all(self, store: Mentions) -> "NameIndex":
        if not self._has_all:
            self._sort_out(store, self._read_public(store, None) | self.secret.keys())
            self._has_all = True
        return self

    def follow(self, session: Session, entities: Collection[int]) -> None:
        store = Mentions(session)
        texts = self._read_secret(store, entities)
        if self._has_all:
            self._sort_out(store, texts | self._read_public(store, entities))

    def secrets_within(self, words: Collection[str]) -> set[str]:
        """Returns the secret names and parts that are made only of these words."""
        held, texts = set(words), (text for word in words for text in self._by_root.get(word, ()))
        return {text for text in texts if any(map(held.issuperset, roots(text)))}

    def types(self, row: NameRow) -> list[str]:
        return [kind for name in row.types.split("|") if name for kind in self._ontology.ancestry(name)]

    def _read_secret(self, store: Mentions, entities: Collection[int] | None) -> set[str]:
        """Returns the secret names that the entities had, or now have."""
        old = {row for entity in entities or () for row in self._secret_rows.get(entity, ())}
        new = set(store.secret_names(self._setting, entities))
        for row in old ^ new:
            parts = name_parts(row.text, self.types(row))
            self._secret_rows.put(row.entity, row, row in new)
            self.secret.put(row.text, row, row in new)
            for part in parts:
                self.parts.put(part, row, row in new)
                self.of_parts.put(part, part in self.parts)
            for text in (row.text, *parts):
                if self.rough.put(text, text in self.secret or text in self.parts):
                    for words in roots(text):
                        self._by_root.put(max(words, key=len), text, text in self.rough.texts)
        return {row.text for row in old | new}

    def _read_public(self, store: Mentions, entities: Collection[int] | None) -> set[str]:
        """Returns the names that any of the entities has gained or lost in public."""
        old = {(entity, text) for entity in entities or () for text in self._public_rows.get(entity, ())}
        new = {
            (entity, text)
            for entity, text in store.open_names(self._setting, entities)
            if not any(row.is_of_secret_entity for row in self._secret_rows.get(entity, ()))
        }
        for entity, text in old ^ new:
            self._public_rows.put(entity, text, (entity, text) in new)
            self.public.put(text, entity, (entity, text) in new)
            self.public_slugs.put(slug(text), text, text in self.public)
        return {text for _, text in old ^ new}

    def _sort_out(self, store: Mentions, texts: Collection[str]) -> None:
        rows = [row for text in texts if text not in self.public for row in self.secret.get(text, ())]
        paths = store.paths({row.entity for row in rows})
        telling = {
            row.text for row in rows if not is_common_noun(row.text, self.types(row), paths[row.entity])
        }
        for text in texts:
            if self.every.put(text, is_member := text in self.public or text in telling):
                for word in {form for written in WORD.findall(text) for form in forms(written)}:
                    self.with_word.put(word, text, is_member)
