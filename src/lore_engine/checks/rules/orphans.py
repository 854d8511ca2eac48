"""Rules about references that name no one entity, and entities that nothing links to."""

from collections.abc import Iterator

from lore_engine.checks.rule import Kind, Violation, error, warning
from lore_engine.checks.subjects import UnboundReference, UnlinkedEntity
from lore_engine.model.binding import link_in
from lore_engine.model.template import LOG_ENTRY
from lore_engine.store.rows import Binding
from lore_engine.view.finding import Mention

_FOR_LINKS = "Put the folder of the one that is meant in the link."


@warning(Kind.ORPHAN)
def undefined_entity(reference: UnboundReference) -> Iterator[Violation]:
    """Something is referred to, and never defined. It answers questions as a placeholder."""
    if reference.binding == Binding.PLACEHOLDER:
        message = "{name} ({place}) is never defined.{hint} Define it under `entities:`, or correct the name."
        parts = {how: Mention(how, reference.key) for how in ("name", "place", "hint")}
        yield Violation(message, [reference.key], "", False, **parts)


@error(Kind.ORPHAN)
def ambiguous_reference(reference: UnboundReference) -> Iterator[Violation]:
    """A reference could mean several entities, so it is bound to none."""
    if reference.binding == Binding.AMBIGUOUS:
        message = '"{text}" ({place}) could mean {bearers}. '
        message += _FOR_LINKS if link_in(reference.text) else "Write the id of the one that is meant."
        yield _of_namesakes(message, reference, about=str(reference.key), entities=[])


@warning(Kind.ORPHAN)
def secret_namesake(reference: UnboundReference) -> Iterator[Violation]:
    """A reference could mean a public entity or a secret one. It is bound to the public one."""
    if reference.binding == Binding.CONTESTED:
        message = '"{text}" could mean {bearers}, and is taken as the public one. '
        message += _FOR_LINKS if link_in(reference.text) else "Write the id that is meant."
        yield _of_namesakes(message, reference, about="", entities=[reference.key])


@warning(Kind.ORPHAN)
def unlinked_entity(entity: UnlinkedEntity) -> Iterator[Violation]:
    """An entity has no relation to or from anything, and is in no scene."""
    if {"Setting", LOG_ENTRY}.isdisjoint(entity.types):
        message = "{name} ({place}) is linked to nothing. Give it a relation, or remove it."
        name, place = Mention("name", entity.key), Mention("place", entity.key)
        yield Violation(message, [entity.key], name=name, place=place)


def _of_namesakes(message: str, reference: UnboundReference, about: str, entities: list[int]) -> Violation:
    place, bearers = Mention("place", reference.key), Mention("bearers", reference.text)
    link = link_in(reference.text)
    text = f"[[{link.target}]]" if link else reference.text
    return Violation(message, entities, about, text=text, place=place, bearers=bearers)
