"""Turns the relations that a note's structure or a canvas states into claims."""

from dataclasses import replace
from functools import lru_cache, partial

from lore_engine.formats.notes.inline import link_to
from lore_engine.formats.notes.meanings import meanings_of
from lore_engine.formats.notes.neighbours import Neighbours
from lore_engine.formats.notes.structure.relations import RelationReader, Statement
from lore_engine.model.claim import Claim, Terms
from lore_engine.model.config import Config
from lore_engine.model.problem import UnknownNameError
from lore_engine.time.date import DateError


def relation_reader(
    name: str, note_type: str, folder: str, config: Config, neighbours: Neighbours, setting: str = ""
) -> RelationReader:
    """Returns a reader that takes its meanings from lore.yaml."""

    def is_date(text: str) -> bool:
        try:
            return any(map(str.isdigit, text)) and bool(config.setting(setting).parse(text, False))
        except (DateError, UnknownNameError):
            return False

    meanings = partial(meanings_of, config=config, where="text")
    type_of = partial(neighbours.type_of, folder=folder)
    return RelationReader(name, note_type, config.ontology, meanings, type_of, is_date)


@lru_cache(maxsize=256)
def varied(terms: Terms, relation: bool = False, listed: bool = False) -> Terms:
    """Returns terms for a relation or a list. Claims share the record, and with it the work of its signature."""
    return replace(terms, relation=relation, listed=listed)


def claim_of(said: Statement, own_id: str, folder: str, terms: Terms, place: int) -> Claim:
    subject = link_to(said.subject, folder).reference if said.subject else own_id
    target, meaning = link_to(said.target, folder).reference, said.sense.meaning
    if meaning.inverse != said.sense.is_turned:
        subject, target = target, subject
    window = said.valid_from, said.valid_until
    return Claim(subject, meaning.relation, target, *window, varied(terms, relation=True), said.line, place)
