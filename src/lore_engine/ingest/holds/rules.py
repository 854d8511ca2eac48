"""Keeps the rules of lore.yaml and of templates in force when their files go missing."""

from collections.abc import Collection, Iterator

from lore_engine.ingest.configuring import has_lost
from lore_engine.ingest.holds.register import Register
from lore_engine.ingest.templating import guard_lines, templates_in
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.hold import HeldRules, Hold
from lore_engine.store.session import Session
from lore_engine.templates.catalog import Shelf
from lore_engine.templates.document import library


def hold_rules(session: Session, register: Register, written: str | None) -> bool:
    """Brings the holds and the store's last good rules into step, and returns whether those have changed.

    `written` is the text of lore.yaml, or None if it cannot be used just now.
    """
    state = session.state()
    config, shelf = state.config or "", Shelf.from_json(state.templates)
    for hold in list(register.in_force.values()):
        match hold.rules:
            case HeldRules(template="", text=text) if written is None or has_lost(written, text):
                config = text if config == written else config
            case HeldRules(file=file, text=text, template=name) if name and name not in templates_in(
                shelf.files
            ):
                shelf.retired.setdefault(name, (file, text))
            case HeldRules():
                register.lift(hold)
    needed = list(_needed("" if written in (None, config) else config, shelf))
    for rules in _released(needed, register.released):
        if rules.template:
            del shelf.retired[rules.template]
        else:
            config = ""
    register.add(*needed)
    if (config, shelf.as_json()) == (state.config, state.templates):
        return False
    session.set_state(config=config, templates=shelf.as_json())
    return True


def _needed(config: str, shelf: Shelf) -> Iterator[Hold]:
    if config:
        why = f"{CONFIG_FILE} is missing, empty or cut short, and its last rules may have hidden things"
        yield Hold(why=why, rules=HeldRules(file=CONFIG_FILE, text=config))
    for name, (file, text) in shelf.retired.items():
        shipped = (str(one.root.plain()) for one in library() if one.id == name)
        if any(map(guard_lines, [text, *shipped])):
            why = f'the template "{name}" is gone from {file}, and it hid things'
            yield Hold(why=why, rules=HeldRules(file=file, text=text, template=name))


def _released(holds: Collection[Hold], released: Collection[str]) -> list[HeldRules]:
    return [hold.rules for hold in holds if hold.rules and hold.id in released]
