"""Entities as the items of a source file."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from lore_engine.export.extract import Extract, Profile
from lore_engine.export.frames import Item
from lore_engine.export.telling import Telling, distinct, tellings
from lore_engine.export.yaml_text import Line
from lore_engine.formats.exported import VERBATIM
from lore_engine.formats.fields import LONGEST_NAME, is_free
from lore_engine.formats.marks import has_secret_word
from lore_engine.formats.shapes import ENTITY_KEYS, GUARDED_KEYS
from lore_engine.model.claim import ALIAS, EXISTENCE, ID, IDENTITY, NAME, OBSERVATION, PATH, TYPE
from lore_engine.model.names import slug
from lore_engine.model.passage import Passage
from lore_engine.view.fact import Fact
from lore_engine.view.prose import mentioned_in, nobody, passage, passages_of
from lore_engine.view.view import View

_KEYS = {ALIAS: "aliases", OBSERVATION: "observations"} | {
    key: key for key in (TYPE, NAME, "tier", *EXISTENCE)
}
_ALWAYS_LISTS = ("aliases", "observations", "passages", VERBATIM)
_MAY_BE_LISTS = (TYPE, NAME)
_NOT_FREE = (*ENTITY_KEYS, "valid_from", "valid_until", "<<")


class _Value(NamedTuple):
    key: str
    written: Any
    listed: bool = False


def entity_items(extract: Extract, view: View) -> Iterator[Item]:
    paths: dict[int, list[Fact]] = defaultdict(list)
    for fact in view.values_of(PATH) if extract.is_authors else ():
        paths[fact.subject].append(fact)
    for profile in extract.profiles(view):
        facts = [*profile.values, *sorted(paths[profile.entity.key], key=lambda fact: fact.value)]
        told = list(tellings(extract, view, facts))
        heads = [{ID: profile.entity.id} | one.frame for one in told if one.claim.predicate == ID]
        values = [_value(extract, one) for one in told if one.claim.predicate != ID]
        if extract.is_authors:
            values += _merged_ids(profile)
        prose = (_Value("passages", item, True) for item in _passage_items(extract, view, profile.passages))
        yield from _definitions(distinct(heads), distinct([*values, *prose]))


def _definitions(heads: list[Item], values: list[_Value]) -> list[Item]:
    """A key stands once in a definition, so one that comes again begins another, and the order is kept."""
    definitions = [dict(head) for head in heads]
    last = None
    for key, written, listed in values:
        current = definitions[-1]
        if last == (key, listed) and (listed or key in _MAY_BE_LISTS):
            current[key] = current[key] if isinstance(current[key], list) else [current[key]]
            current[key].append(written)
        else:
            if key in current:
                definitions.append(current := dict(heads[-1]))
            current[key] = [written] if listed else written
        last = key, listed
    return definitions


def _value(extract: Extract, told: Telling) -> _Value:
    claim, detail = told.claim, told.detail
    predicate = ALIAS if claim.merged and claim.predicate == NAME else claim.predicate
    # A date such as `1_year_ago` would mean another year in an export whose present is the viewer's.
    dated = told.fact.is_existence and claim.from_label and not extract.is_authors
    text = claim.from_label if dated else claim.value
    key = _KEYS.get(predicate) or (predicate if _is_plain_key(predicate) else "")
    too_long = predicate in (*IDENTITY, *EXISTENCE) and len(text) > LONGEST_NAME
    if key and text and text == text.strip() and not (detail.structured or too_long):
        written = Line({"value": text} | told.frame) if told.frame else text
        return _Value(key, written, key in _ALWAYS_LISTS or (detail.listed and key not in _MAY_BE_LISTS))
    flags = {
        flag: True for flag, is_set in (("listed", detail.listed), ("json", detail.structured)) if is_set
    }
    return _Value(VERBATIM, Line({"key": predicate, "value": text} | flags | told.frame), listed=True)


def _is_plain_key(key: str) -> bool:
    """Whether a key is read back as it is written. One such as `gm_notes` would hide a value that was revealed."""
    return is_free(key, _NOT_FREE, GUARDED_KEYS) and not has_secret_word(key)


def _merged_ids(profile: Profile) -> list[_Value]:
    """The id of an entity that was merged away lives on as an alias, so that it still resolves."""
    card = profile.entity.card
    names = set(map(slug, card.names))
    return [_Value("aliases", dropped, True) for dropped in card.ids[1:] if slug(dropped) not in names]


def chapter_items(extract: Extract, view: View) -> Iterator[Any]:
    """The passages of chapters, which belong to no entity."""
    passages = passages_of(view, [nobody(view)])
    extract.counts["passages"] += len(passages)
    yield from _passage_items(extract, view, passages)


def _passage_items(extract: Extract, view: View, passages: list[Fact]) -> Iterator[Any]:
    for told in tellings(extract, view, passages) if passages else ():
        if extract.is_authors:
            prose = Passage.stored(told.claim.value, told.detail.qualifiers)
        else:  # A link as written may hold a path, and so name a secret folder.
            mentioned = mentioned_in(view, [told.fact])[0]
            prose = passage(told.fact)._replace(links=[entity.card.ids[0] for entity in mentioned])
        lists = {"headings": prose.headings, "links": prose.links}
        more = {key: list(texts) for key, texts in lists.items() if texts} | told.frame
        yield {"value": prose.text} | more if more else prose.text
