"""Follows the reveals that open only part of a note, as that note is edited.

A revealed name leaves a veil on all else that is said of its bearer. Revealed paragraphs are cut apart from the text
around them, so that they are passages of their own.
"""

import json
from collections import defaultdict

from lore_engine.checks.changes import Changes
from lore_engine.ingest.derived import Derived
from lore_engine.ingest.secrecy.lookup import ANY_FILE, Lookup
from lore_engine.ingest.secrecy.statements import secrecy_digest
from lore_engine.ingest.source import Source
from lore_engine.model.claim import ALIAS, ID, NAME, PASSAGE, PATH, TOLD, Passage
from lore_engine.model.config import Config
from lore_engine.model.hold import HELD_SOURCE
from lore_engine.model.names import slug
from lore_engine.model.paragraphs import consists_of
from lore_engine.model.revision import Reveal, RevealedText
from lore_engine.model.secrecy import PUBLIC_TIER, Audience, Grant
from lore_engine.store.rows import read_detail
from lore_engine.store.scan.origins import StoredClaim
from lore_engine.store.session import Session
from lore_engine.store.write.revisions import MarkKind, Revisions, last_hidden


def passages_with(lookup: Lookup, text: RevealedText) -> list[StoredClaim]:
    """Returns the passages that hold only revealed paragraphs, under the headings and marks that they had."""

    def headings(claim: StoredClaim) -> list[str]:
        return list(map(slug, Passage.stored("", read_detail(claim.detail).qualifiers).headings))

    return [
        claim
        for claim in lookup.about(lookup.with_id(text.of))
        if claim.predicate == PASSAGE
        and secrecy_digest(claim) == text.secrecy
        and headings(claim) == list(map(slug, text.headings))
        and consists_of(claim.value, text.paragraphs)
    ]


def paragraph_cuts(session: Session, config: Config) -> dict[str, tuple[tuple[int, str], ...]]:
    """Returns the `Context.cuts` of each note that has revealed paragraphs."""
    by_file: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for mark in Revisions(session).marks(MarkKind.PARAGRAPHS):
        name, owner, paragraphs = json.loads(mark.detail)
        if setting := config.settings.get(slug(name)) if name else config.setting():
            lookup = Lookup(session, config, setting, Derived(session, config, Changes()))
            notes = {claim.source for claim in lookup.values(lookup.with_id(owner), PATH)}
            for file in lookup.store.files(notes).values():
                by_file[file].add(tuple(paragraphs))
    return {
        file: tuple((number, one) for number, group in enumerate(sorted(groups)) for one in group)
        for file, groups in by_file.items()
    }


def veils_of(lookup: Lookup, reveal: Reveal) -> dict[int, Audience]:
    """Returns the audience that each claim about a name's bearer keeps, by the claim's key."""
    revisions, keys = Revisions(lookup.session), {int(key, 16) for key in reveal.claims}
    bearers = {lookup.with_id(reveal.name_of)}
    if heirs := revisions.heirs_of(keys):  # Its note has been renamed, and may have another id.
        bearers.update(claim.subject for claim in lookup.store.by_id(revisions.claims_with(heirs)))
        lookup.dependencies.add(ANY_FILE)
    veils: dict[int, Audience] = {}
    for entity in bearers:
        veil = _veil(lookup, entity, reveal.name_of, keys)
        said = (*lookup.about(entity), *lookup.images_of(entity)) if veil else ()
        names = [set(slug(one.value).split("_")) for one in lookup.identity(entity) if one.predicate == NAME]
        veils |= {claim.key: veil for claim in said if _tells_more(claim, names)}
    return veils


def _tells_more(claim: StoredClaim, names: list[set[str]]) -> bool:
    """Whether a claim says more than the words of a name do. `Black Gate` says no more than `The Black Gate`."""
    if claim.predicate == ALIAS:
        return not any(set(slug(claim.value).split("_")) - {"the"} <= words for words in names)
    return claim.predicate not in (ID, NAME, PATH, TOLD)


def _veil(lookup: Lookup, entity: int, entity_id: str, revealed: set[int]) -> Audience:
    """Returns who would know of an entity if its name alone had not been revealed."""
    definitions = [one for one in lookup.identity(entity) if one.predicate == ID and not one.retracted]
    grants: dict[str, set[Grant]] = defaultdict(set)
    marks = Revisions(lookup.session).marks_on({*revealed, *(one.key for one in definitions)})
    for mark in marks:
        if mark.kind in (MarkKind.REVEAL, MarkKind.REVEAL_NAME) and mark.revision > last_hidden(marks):
            grants[mark.kind].add(Grant(*json.loads(mark.detail)))
    whole, by_name = grants[MarkKind.REVEAL], grants[MarkKind.REVEAL_NAME] - grants[MarkKind.REVEAL]
    written = [one for one in definitions if one.source != Source(HELD_SOURCE, "").key]
    secrets = [
        secret - by_name.difference(*(own for own in lookup.audience(one.own_audience) if own <= secret))
        for one in written
        for secret in lookup.audience(one.audience)
    ]
    if not (written or Grant(tier=PUBLIC_TIER) in whole):  # Its note has gone, and its own secrecy with it.
        secrets = [frozenset(whole)]
    # An entity and its members know it however secret it is.
    itself = Grant(min((one.value for one in definitions), default=entity_id))
    return Audience(secret | {itself} for secret in secrets)
