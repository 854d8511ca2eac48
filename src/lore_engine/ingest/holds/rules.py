"""Keeps the rules of lore.yaml and of templates in force when their files go missing."""

from collections.abc import Collection, Iterator

from lore_engine.ingest.config import guard_lines, has_lost, templates_in
from lore_engine.ingest.holds.register import HoldRegister
from lore_engine.model.claim import TYPE
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.hold import HeldRules, Hold
from lore_engine.model.revision import LIFT, Revision
from lore_engine.store.session import Session
from lore_engine.store.write.revisions import MarkKind, Revisions
from lore_engine.templates.catalog import LastGoodTemplates
from lore_engine.templates.document import library


def hold_rules(session: Session, register: HoldRegister, written: str | None) -> bool:
    """Brings the holds and the store's last good rules into step, and returns whether those have changed.

    `written` is the text of lore.yaml, or None if it cannot be used just now.
    """
    state, revisions = session.state(), Revisions(session)
    config, catalog = state.config or "", LastGoodTemplates.from_json(state.templates)
    calendars = state.calendars
    for hold in list(register.in_force.values()):
        match hold.rules:
            case HeldRules(template="", text=text, calendars=held) if written is None or has_lost(
                written, text
            ):
                config, calendars = (text, held) if config == written else (config, calendars)
            case HeldRules(file=file, text=text, template=name) if name and name not in templates_in(
                catalog.files
            ):
                catalog.retired.setdefault(name, (file, text))
            case HeldRules():
                register.lift(hold)
    ended = {mark.key: mark.revision for mark in revisions.marks(MarkKind.RELEASE) if mark.detail != LIFT}
    for rules, revision in _guards(revisions).values():
        if rules.template not in templates_in(catalog.files) and revision > ended.get(
            int(Hold(rules=rules).id, 16), 0
        ):
            catalog.retired.setdefault(rules.template, (rules.file, rules.text))
    needed = list(_needed("" if written in (None, config) else config, calendars, catalog))
    for rules in _released(needed, register.released):
        if rules.template:
            del catalog.retired[rules.template]
        else:
            config = calendars = ""
    register.add(*needed)
    if (config, catalog.as_json()) == (state.config, state.templates):
        return False
    session.set_state(config=config, calendars=calendars, templates=catalog.as_json())
    return True


def guards_of(session: Session, config: Config, revision: Revision) -> dict[str, list[HeldRules]]:
    """Returns the field by which a new entry keeps the templates that hide its entities, if the journal lacks them.

    Without it, a clone that never saw such a template would publish what was recorded in secret.
    """
    types = {
        one.get(TYPE) for one in revision.entities if isinstance(one, dict) and isinstance(one.get(TYPE), str)
    }
    own = templates_in(LastGoodTemplates.from_json(config.template_files).files) if types else {}
    guards = [
        HeldRules(file=file, text=text, template=name)
        for name, (file, text) in own.items()
        if name in config.templates and _hides(name, text)
        if any(
            config.ontology.is_a(config.ontology.type(str(one)), config.templates[name].type) for one in types
        )
    ]
    known = [rules for rules, _ in _guards(Revisions(session)).values()] if guards else []
    return {"guards": new} if (new := [one for one in guards if one not in known]) else {}


def _guards(revisions: Revisions) -> dict[str, tuple[HeldRules, int]]:
    """Returns the latest text that the journal has of each template, with its revision."""
    kept = (
        (HeldRules.model_validate_json(one.detail), one.revision) for one in revisions.marks(MarkKind.GUARD)
    )
    return {rules.template: (rules, revision) for rules, revision in kept}


def _hides(name: str, text: str) -> bool:
    shipped = (str(one.root.plain()) for one in library() if one.id == name)
    return any(map(guard_lines, [text, *shipped]))


def _needed(config: str, calendars: str, catalog: LastGoodTemplates) -> Iterator[Hold]:
    if config:
        why = f"{CONFIG_FILE} is missing, empty or cut short, and its last rules may have hidden things"
        yield Hold(why=why, rules=HeldRules(file=CONFIG_FILE, text=config, calendars=calendars))
    for name, (file, text) in catalog.retired.items():
        if _hides(name, text):
            why = f'the template "{name}" is gone from {file}, and it hid things'
            yield Hold(why=why, rules=HeldRules(file=file, text=text, template=name))


def _released(holds: Collection[Hold], released: Collection[str]) -> list[HeldRules]:
    return [hold.rules for hold in holds if hold.rules and hold.id in released]
