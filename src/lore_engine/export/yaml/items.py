"""Writes entities, passages, log entries and images as YAML items."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

from lore_engine.export.contents import ExportContents, Profile
from lore_engine.export.yaml.facts import (
    ExportedFact,
    Item,
    audience_keys,
    distinct,
    exported_facts,
    told_key,
)
from lore_engine.formats.secrecy.marks import has_secret_word
from lore_engine.formats.yaml.entities import ENTITY_KEYS, GUARDED_KEYS, VERBATIM
from lore_engine.formats.yaml.fields import LONGEST_NAME, is_free
from lore_engine.formats.yaml.writer import Line
from lore_engine.model.claim import ALIAS, EXISTENCE, ID, IDENTITY, NAME, OBSERVATION, PATH, TYPE, Passage
from lore_engine.model.image import Image
from lore_engine.model.names import slug
from lore_engine.model.template import Field, Template
from lore_engine.store.rows import read_detail
from lore_engine.store.session import batches
from lore_engine.view.fact import Fact
from lore_engine.view.images import VisibleImage, every_image
from lore_engine.view.passages import mentioned_in, nobody, passage, passages_of
from lore_engine.view.tables.template_tables import LogTable
from lore_engine.view.view import View

_KEYS = {ALIAS: "aliases", OBSERVATION: "observations"} | {
    key: key for key in (TYPE, NAME, "tier", *EXISTENCE)
}
_ALWAYS_LISTS = ("aliases", "observations", "passages", VERBATIM)
_MAY_BE_LISTS = (TYPE, NAME)
_NOT_FREE = (*ENTITY_KEYS, "valid_from", "valid_until", "<<")
_AT_ONCE = 1000


class _Value(NamedTuple):
    key: str
    written: Any
    listed: bool = False


def entity_items(contents: ExportContents, view: View) -> Iterator[Item]:
    paths: dict[int, list[Fact]] = defaultdict(list)
    for fact in view.values_of(PATH) if contents.is_authors else ():
        paths[fact.subject].append(fact)
    for profile in contents.profiles(view):
        facts = [*profile.values, *sorted(paths[profile.entity.key], key=lambda fact: fact.value)]
        exported = list(exported_facts(contents, view, facts))
        heads = [{ID: profile.entity.id} | one.terms for one in exported if one.claim.predicate == ID]
        values = [_value(contents, one) for one in exported if one.claim.predicate != ID]
        if contents.is_authors:
            values += _merged_ids(profile)
        prose = (_Value("passages", item, True) for item in passage_items(contents, view, profile.passages))
        yield from _definitions(distinct(heads), distinct([*values, *prose]))


def _definitions(heads: list[Item], values: list[_Value]) -> list[Item]:
    """Packs values into definitions in order. A mapping holds a key once, so a repeat begins another."""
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


def _value(contents: ExportContents, exported: ExportedFact) -> _Value:
    claim, detail = exported.claim, exported.detail
    predicate = ALIAS if claim.merged and claim.predicate == NAME else claim.predicate
    # A date such as `1_year_ago` would mean another year in an export whose present is the viewer's.
    dated = exported.fact.is_existence and claim.from_label and not contents.is_authors
    text = claim.from_label if dated else claim.value
    key = _KEYS.get(predicate) or (predicate if _is_plain_key(predicate) else "")
    too_long = predicate in (*IDENTITY, *EXISTENCE) and len(text) > LONGEST_NAME
    if key and text and text == text.strip() and not (detail.structured or too_long):
        written = Line({"value": text} | exported.terms) if exported.terms else text
        return _Value(key, written, key in _ALWAYS_LISTS or (detail.listed and key not in _MAY_BE_LISTS))
    flags = {
        flag: True for flag, is_set in (("listed", detail.listed), ("json", detail.structured)) if is_set
    }
    return _Value(VERBATIM, Line({"key": predicate, "value": text} | flags | exported.terms), listed=True)


def _is_plain_key(key: str) -> bool:
    """Whether a key is read back as written. One such as `gm_notes` would hide a revealed value."""
    return is_free(key, _NOT_FREE, GUARDED_KEYS) and not has_secret_word(key)


def _merged_ids(profile: Profile) -> list[_Value]:
    """The ids of entities that were merged into this one, as aliases, so that they still resolve."""
    known_as = profile.entity.known_as
    names = set(map(slug, known_as.names))
    return [_Value("aliases", dropped, True) for dropped in known_as.ids[1:] if slug(dropped) not in names]


def chapter_items(contents: ExportContents, view: View, in_scenes: Container[int]) -> Iterator[Any]:
    """The passages that belong to no entity, and to no scene."""
    found = passages_of(view, [nobody(view)])
    others = (fact._replace(claims=[one for one in fact.claims if one.id not in in_scenes]) for fact in found)
    passages = [fact for fact in others if fact.claims]
    contents.counts["passages"] += len(passages)
    yield from passage_items(contents, view, passages)


def passage_items(contents: ExportContents, view: View, passages: list[Fact]) -> Iterator[Any]:
    for exported in exported_facts(contents, view, passages) if passages else ():
        if contents.is_authors:
            prose = Passage.stored(exported.claim.value, exported.detail.qualifiers)
        else:  # A link as written may hold a path, and so name a secret folder.
            mentioned = mentioned_in(view, [exported.fact])[0]
            prose = passage(exported.fact)._replace(links=[entity.known_as.ids[0] for entity in mentioned])
        lists = {"headings": prose.headings, "links": prose.links}
        more = {key: list(texts) for key, texts in lists.items() if texts} | exported.terms
        yield {"value": prose.text} | more if more else prose.text


class Log(NamedTuple):
    """The entries of one log template that a view can see."""

    view: View
    entries: LogTable

    @property
    def template(self) -> Template:
        return self.entries.template


def logs_of(contents: ExportContents, view: View) -> list[Log]:
    """The logs that have an entry for this viewer."""
    templates = (view.config.templates.get(name) for name in sorted(contents.snapshot.templates_in_use))
    logs = (
        Log(view, LogTable(view, one, None)) for one in templates if one and one.is_log and not one.retired
    )
    return [log for log in logs if log.entries.rows]


def event_items(contents: ExportContents, log: Log) -> Iterator[Item]:
    for rows in batches(log.entries.rows, _AT_ONCE):
        contents.counts["log entries"] += len(rows)
        facts = log.view.facts_of(rows) if contents.is_authors else ()
        claims = {claim.id: claim for fact in facts for claim in fact.claims}
        for row in rows:
            item = Line(
                {name: texts[0] if len(texts) == 1 else texts for name, texts in _fields(contents, log, row)}
            )
            if claim := claims.get(row):
                contents.counts["secrets"] += bool(claim.audience)
                item |= audience_keys(contents, claim.audience) | told_key(read_detail(claim.detail))
            yield item


def _fields(contents: ExportContents, log: Log, row: int) -> Iterator[tuple[str, list[str]]]:
    """An entry's fields. One that the template dropped may have been secret, so is the author's alone."""
    for name, texts in log.entries.as_written(row).items():
        if contents.is_authors or (contents.may_export(name) and log.template.field(name)):
            yield name, texts


def bare_template(contents: ExportContents, logs: list[Log]) -> Item:
    """Enough of a template to list some logs' entries. The real one would reveal tiers and hidden fields."""
    template = logs[0].template
    shown = {name for log in logs for row in log.entries.rows for name, _ in _fields(contents, log, row)}
    properties = [
        Line(name=one.shown, type=_bare_type(one)) for one in template.fields.values() if one.name in shown
    ]
    return {
        "template": Line(id=template.id),
        "log": {"time": template.time, "properties": properties},
        "tools": [f"list_{template.id}"],
    }


def _bare_type(field: Field) -> str:
    kind = "string" if field.type == "enum" else field.type
    return f"list<{kind}>" if field.many else kind


def image_items(contents: ExportContents, view: View) -> Iterator[Item]:
    for shown in every_image(view):
        contents.counts["images"] += 1
        for claim in shown.fact.claims if contents.is_authors else shown.fact.claims[:1]:
            detail = read_detail(claim.detail)
            image = Image.stored(detail.qualifiers)
            if contents.is_authors:
                terms = audience_keys(contents, claim.audience) | told_key(detail)
                yield Line(_item(shown, image.id, image.depicts) | terms)
            else:
                parties = map(view.entities.__getitem__, shown.entities)
                yield _item(
                    shown, image.id, [one.known_as.ids[0] if one.defined else one.name() for one in parties]
                )


def _item(shown: VisibleImage, image_id: str, depicts: Sequence[str]) -> Line:
    """An image's item. The file is named by its hash, since its own name may reveal a secret."""
    fields = {
        "id": image_id,
        "entity": list(depicts),
        "caption": shown.caption,
        "era": shown.era,
        "tags": shown.tags,
    }
    return Line({"file": f"images/{shown.blob}"} | {key: value for key, value in fields.items() if value})
