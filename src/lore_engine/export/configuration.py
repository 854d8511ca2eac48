"""The lore.yaml, templates and journal that an exported world is read under."""

from collections.abc import Iterator, Sequence

from lore_engine.export.extract import Extract
from lore_engine.export.frames import Item
from lore_engine.export.logs import Log, bare_template
from lore_engine.export.yaml_text import Line, dump
from lore_engine.formats import journal
from lore_engine.model.claim import TYPE
from lore_engine.model.config import CONFIG_FILE, TEMPLATE_FOLDER, Setting
from lore_engine.model.names import snake
from lore_engine.model.ontology import Ontology, OntologySpec
from lore_engine.model.revision import JOURNAL_FILE, Revision
from lore_engine.model.secrecy import Tiers
from lore_engine.store.revisions import MarkKind
from lore_engine.templates.catalog import Shelf
from lore_engine.view.standing import MEMBER_OF, TIER
from lore_engine.view.view import View

_LASTING = {"tiers", "ontology", "checks", "writes"}
"""The rest of lore.yaml is about files that an export no longer has."""
_OF_AN_ACCEPTANCE = {"at", "action", "summary", "setting_id", "dismiss"}
_ONLY_FOR_CHECKS = {"subjects", "objects", "excludes", "description"}


def world_files(extract: Extract, views: Sequence[View], logs: Sequence[Log]) -> dict[str, str]:
    config = extract.snapshot.config
    if extract.is_authors:
        rest = config.spec.model_dump(mode="json", by_alias=True, exclude_unset=True, include=_LASTING)
        others = Shelf.from_json(config.shelf).files | _journal(extract)
    else:
        rest = {"tiers": _ranks(views), "ontology": _ontology(views)}
        others = {
            f"{TEMPLATE_FOLDER}/{snake(name)}.yaml": dump(
                bare_template(extract, [log for log in logs if log.template.id == name])
            )
            for name in sorted({log.template.id for log in logs})
        }
    said = _settings([view.setting for view in views]) | {key: part for key, part in rest.items() if part}
    return {CONFIG_FILE: dump(said)} | others


def _journal(extract: Extract) -> dict[str, str]:
    """Accepted findings are all that revisions leave which a source file cannot say."""
    revisions = extract.snapshot.revisions
    rows = map(revisions.get, dict.fromkeys(mark.revision for mark in revisions.marks(MarkKind.DISMISS)))
    made = (journal.read_entry(journal.Entry(row.line, row.text)).revision for row in rows if row)
    entries = [
        journal.dump(Revision(revision=number, **revision.model_dump(include=_OF_AN_ACCEPTANCE)))
        for number, revision in enumerate(made, 1)
    ]
    return {JOURNAL_FILE: journal.HEADER + "".join(entries)} if entries else {}


def _settings(settings: Sequence[Setting]) -> Item:
    default = settings[0]
    if len(settings) == 1 and default.name == default.id:
        return {"setting": default.id, "calendar": _calendar(default)}
    listed = [{"id": one.id, "name": one.name, "calendar": _calendar(one)} for one in settings]
    return {"setting": default.id, "settings": listed}


def _calendar(setting: Setting) -> Item:
    """Spelled out, though it came from a file, and with `now` where the journal or the viewer puts it."""
    calendar = setting.calendar
    said = calendar.spec.model_dump(mode="json", exclude_defaults=True, exclude={"file", "name", "now"})
    for key, value in said.items():
        if isinstance(value, list):
            said[key] = list(map(Line, value))
    return ({"now": calendar.now.label} if calendar.now else {}) | said


def _ranks(views: Sequence[View]) -> list[list[str]]:
    """The world's own tiers that visible memberships name, which would otherwise be errors."""
    memberships = (fact for view in views for fact in view.links(None, view.ontology.relations[MEMBER_OF]))
    named, usual = {snake(tier) for fact in memberships for tier in fact.qualifiers.get(TIER, ())}, Tiers()
    return [[tier] for tier in sorted(named) if tier not in usual]


def _ontology(views: Sequence[View]) -> Item:
    """Only what visible lore uses: the mere name of another type or relation may be a spoiler."""
    usual = Ontology(OntologySpec())
    types = {name: spec for view in views for name, spec in _types(view) if not usual.declares(name)}
    relations = {}
    for view in views:
        for name in view.relations_in_use():
            if (relation := view.ontology.relation(name)[0]) != usual.relation(name)[0]:
                relations[name] = Line(relation.spec.model_dump(exclude_unset=True, exclude=_ONLY_FOR_CHECKS))
    parts = {"types": types, "relations": relations}
    return {key: dict(sorted(part.items())) for key, part in parts.items() if part}


def _types(view: View) -> Iterator[tuple[str, Line]]:
    for name in filter(view.ontology.declares, {fact.value for fact in view.values_of(TYPE)}):
        *kinds, root = chain = view.ontology.ancestry(name)
        yield from ((kind, Line(is_a=parent)) for kind, parent in zip(kinds, chain[1:], strict=True))
        yield root, Line()
