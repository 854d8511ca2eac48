"""Keeps the `mentions` table in step with the world's texts and names. A text is as secret as what it mentions.

Passages and images record every name, since pages link them. Other claims record only the secret ones.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from lore_engine.checks.changes import Changes
from lore_engine.formats.notes.inline import link_to, read_links
from lore_engine.ingest.binder import Binder
from lore_engine.ingest.name_index import NameIndex
from lore_engine.model.binding import entity_key, name_in, reference_key
from lore_engine.model.claim import ALIAS, ID, NAME, TIER, Passage
from lore_engine.model.config import Config
from lore_engine.model.image import Image
from lore_engine.model.name_finder import (
    NameFinder,
    identifying_parts,
    is_everyday,
    is_name_in_key,
    name_words,
    personal_names,
    roots,
)
from lore_engine.model.names import key_of, slug, split_key
from lore_engine.model.template import LOG_PREFIX, real_setting
from lore_engine.model.words import WORD, forms
from lore_engine.store.kept import kept_index
from lore_engine.store.rows import Kind, read_detail
from lore_engine.store.session import Session, batches
from lore_engine.store.write.mentions import WHOLE_CLAIM, Mention, Mentions, TextRow
from lore_engine.store.write.sources import SourceWriter
from lore_engine.story.telling.records import Stated

_AT_ONCE = 2000
_TAGS = ("tag", "tags")


class Use(NamedTuple):
    """A reference that a text makes, by a whole name or by a part of one."""

    reference: str
    part: int = 0
    """A key for the part. Each name that has the part gets a use with this key."""


class KnownNames:
    """Finds one setting's names in texts, as they stand when it is made."""

    def __init__(self, session: Session, config: Config, setting: str) -> None:
        self._store, self._setting = Mentions(session), setting
        self._session, self._config = session, config
        self._sharing: dict[str, list[Use]] = {}
        self._in_keys: dict[str, list[Use]] = {}
        # Notes made from one template have their headings, and many passages, in common.
        self.in_passage = lru_cache(maxsize=2048)(lambda text: tuple(self.in_prose(text)))

    @cached_property
    def index(self) -> NameIndex:
        build = partial(NameIndex, self._session, self._setting, self._config.ontology)
        return kept_index(self._session, (NameIndex, self._setting), build, self._config)

    @cached_property
    def _all(self) -> NameIndex:
        return self.index.load_all(self._store)

    def in_prose(self, text: str) -> Iterator[Use]:
        """Yields the uses of every name, secret or not."""
        whole = list(self._all.every.finder.find_all(text))
        yield from (Use(name) for found in whole for name in found.names)
        for found in self.index.of_parts.finder.find_all(text) if self.index.parts else ():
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
            found = self.index.rough.finder.names_in(word.title())
            rows = (
                row
                for text in found
                for row in (*self.index.secret.get(text, ()), *self.index.parts.get(text, ()))
            )
            is_person = any("Person" in self.index.types(row) for row in rows)
            return word.title() if is_name_in_key(word, is_alone, is_person) else word.lower()

        return WORD.sub(lambda word: cased(word[0]), key)

    def may_be_in(self, text: str) -> bool:
        """Whether a text has the words of a secret name, in any case."""
        return any(self.index.rough.finder.find_all(text))

    def _is_secret(self, name: str) -> bool:
        return name in self.index.secret and slug(name) not in self._all.public_slugs

    def _uses_of_part(self, part: str) -> list[Use]:
        """Returns a use of each name that has the part, or none if a public name or id does."""
        if part not in self._sharing:
            words, finder = name_words(part), NameFinder([part], any_case=True)
            names = [
                name
                for name in self._all.with_word.get(words[0], ())
                if finder.names_in(name) or part in personal_names(name)
            ]
            bearers = (row for row in self.index.parts[part] if row.text in self._all.every.texts)
            is_public_id = self._store.is_public(entity_key(self._setting, slug(part)))
            is_shared = is_public_id or any(name in self._all.public for name in names)
            tells = not is_shared and any(
                part in identifying_parts(row.text, self.index.types(row)) for row in bearers
            )
            self._sharing[part] = [Use(name, key_of("part", *words)) for name in names if tells]
        return self._sharing[part]


FieldUses = set[tuple[str, Use]]
"""The uses in one claim, each with the field that it stands in."""


def find_mentions(session: Session, config: Config, changes: Changes) -> set[int]:
    """Reads the texts that are new, and those that hold a name which has come, gone or changed its secrecy.

    Returns the claims that it has read.
    """
    store = Mentions(session)
    known = {one.id: KnownNames(session, config, one.id) for one in config.settings.values()}
    stale = _all_stale(store, known) if changes.sweeping else _stale(store, known, changes)
    for batch in batches(stale, _AT_ONCE):
        found: dict[str, dict[int, FieldUses]] = defaultdict(dict)
        revalued, mentioning = [], store.having_any(batch)
        for row in store.texts(batch):
            if names := known.get(setting := real_setting(row.setting)):
                uses = set(_uses(row, names, config))
                if uses or row.id in mentioning:
                    found[setting][row.id] = uses
                    revalued += [row.id] * (Kind.RELATION <= row.kind < Kind.PASSAGE)
        for setting, by_claim in found.items():
            _replace(store, Binder(session, setting, config.ontology, changes), by_claim)
        # Readers cache an entity's values until it is touched.
        changes.note(SourceWriter(session).touches(revalued))
    return stale


def _all_stale(store: Mentions, known: Mapping[str, KnownNames]) -> set[int]:
    secrets = {text for names in known.values() for text in names.index.rough.texts}
    return store.every_passage() | store.every_mentioning() | _naming(store, secrets)


def _naming(store: Mentions, secrets: Collection[str]) -> set[int]:
    """Returns the claims that may name one of these secrets, other than in the text of a passage or caption."""
    if not secrets:
        return set()
    finder = NameFinder(secrets, any_case=True)

    def may_name(text: str) -> bool:
        return any(map(finder.names_in, {text, split_key(text).title()}))

    values = store.values_with({words for text in secrets for words in roots(text)})
    return (
        values | store.about_scenes(may_name) | store.with_keys(may_name) | store.with_placeholders(may_name)
    )


def _stale(store: Mentions, known: Mapping[str, KnownNames], changes: Changes) -> set[int]:
    stale, has_prose = store.unread(), store.any_passage()
    has_secrets = store.any_secret_name()
    if not (has_secrets or has_prose or store.any_mention()):
        return stale
    if has_secrets and changes.first_added:
        stale |= store.values_from(changes.first_added)
    # A reference may have become a placeholder, or ceased to be one.
    rebound = store.links_through(changes.rebound)
    stale |= rebound if has_secrets else store.having_any(rebound)
    for setting, touches in changes.by_setting.items():
        defining = [touch for touch in touches if touch.kind == Kind.IDENTITY]
        if not defining or setting not in known:
            continue
        # An entity's secrecy, type and folder all bear on what its names hide.
        changed = {touch.value for touch in defining if touch.predicate in (NAME, ALIAS)}
        changed |= store.names_of({touch.subject for touch in defining})
        stale |= store.referring_to([reference_key(setting, name) for name in changed])
        ids = {touch.value for touch in defining if touch.predicate == ID}
        secrets = _sharing_words(known[setting].index, changed | ids)
        stale |= _naming(store, secrets)
        if has_prose:
            wanted = {words for name in secrets | changed for words in roots(name)}
            stale = stale.union(*map(store.passages_with, wanted))
    return stale


def _sharing_words(index: NameIndex, names: Iterable[str]) -> set[str]:
    """Returns the secrets that lie within these names. A longer or public name shields them."""
    if not index.secret:
        return set()
    held = {form for name in names for word in WORD.findall(name) for form in forms(word)}
    held.update(word for name in names for words in roots(name) for word in words)
    return index.secrets_within(held)


def _replace(store: Mentions, binder: Binder, found: Mapping[int, FieldUses]) -> None:
    binder.bind({use.reference for uses in found.values() for _, use in uses})
    store.forget(found)
    store.add(
        [
            Mention(claim, binder.ends([use.reference])[1][0], use.part, field)
            for claim, uses in found.items()
            for field, use in uses
        ]
    )


def _uses(row: TextRow, names: KnownNames, config: Config) -> Iterator[tuple[str, Use]]:
    detail = read_detail(row.detail)
    for date in filter(None, (row.unread_start, row.unread_end)):
        yield from ((WHOLE_CLAIM, use) for use in names.in_value(date))
    if row.kind == Kind.SCENE:
        target, _, _, text = Stated.stored(row.value)
        for said in (target, text):
            yield from (
                (WHOLE_CLAIM, use) for use in (names.in_key(said) if "_" in said else names.in_value(said))
            )
        return
    if row.kind >= Kind.PASSAGE:
        if row.kind == Kind.IMAGE:
            links, texts = Image.stored(detail.qualifiers).links, [row.value]
        else:
            passage = Passage.stored(row.value, detail.qualifiers)
            # Its headings are shown with it, so a name in one counts.
            links, texts = passage.links, [passage.text, *passage.headings]
        yield from ((WHOLE_CLAIM, Use(link)) for link in links)
        yield from ((WHOLE_CLAIM, use) for text in texts for use in names.in_passage(text))
        return
    for field, key in _keys(row, config):
        yield from ((field, use) for use in names.in_key(key))
    for name in map(name_in, filter(None, (row.undefined_subject, row.undefined_object))):
        uses = names.in_key(name) if "_" in name else names.in_value(name)
        yield from ((WHOLE_CLAIM, use) for use in uses)
    for field, text in _fields(row, config):
        if names.may_be_in(text):
            yield from ((field, use) for use in names.in_value(text, (field or row.predicate) in _TAGS))
            linked = filter(names.may_be_in, read_links(text).links)
            yield from ((field, Use(link_to(target, "").reference)) for target in linked)


def _keys(row: TextRow, config: Config) -> Iterator[tuple[str, str]]:
    """Yields each key of a claim that its author made up, with the field that is withheld for it."""
    if row.kind == Kind.PROPERTY and row.predicate not in (TIER, *_TAGS):
        yield WHOLE_CLAIM, row.predicate
    elif row.kind == Kind.RELATION and not config.ontology.relation(row.predicate)[0].declared:
        yield WHOLE_CLAIM, row.predicate.lower()
    yield from ((field, field) for field, _ in read_detail(row.detail).qualifiers if field != TIER)


def _fields(row: TextRow, config: Config) -> Iterator[tuple[str, str]]:
    """Yields each text of a claim, with the qualifier or log field that is withheld if it names a secret."""
    if row.kind == Kind.LOG_ENTRY:
        template = config.templates.get(row.predicate.removeprefix(LOG_PREFIX))
        # A restricted reference is redacted whatever it holds, or its absence would tell of a secret.
        skipped = {ID, *(field.name for field in (template.references if template else ()) if field.min_tier)}
        entry = json.loads(row.value)
        yield from ((field, text) for field in entry.keys() - skipped for text in entry[field])
        return
    detail = read_detail(row.detail)
    # A tier is a rank even where a secret is named after it, and access depends on it.
    yield from ((field, text) for field, text in detail.qualifiers if field != TIER)
    if row.is_free_text and row.predicate != TIER:
        texts = _strings(json.loads(row.value)) if detail.structured else [row.value]
        yield from ((WHOLE_CLAIM, text) for text in texts)


def _strings(value: Any) -> Iterator[str]:
    """Yields the keys and texts of a structured value."""
    pending = [value]
    while pending:
        if isinstance(value := pending.pop(), str):
            yield value
        elif isinstance(value, dict):
            pending += [*value, *value.values()]
        elif isinstance(value, list):
            pending += value
