"""A name that was proposed as secret keeps that secrecy while its proposal waits, and after it is rejected.

It reaches what tools wrote with the proposal or after it, and other proposals. It has no say over files.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from lore_engine.ingest.secrecy.lookup import Lookup, Secrecy
from lore_engine.model.binding import name_in
from lore_engine.model.claim import ALIAS, ID, IDENTITY, NAME, Claim, Status
from lore_engine.model.name_finder import NameFinder
from lore_engine.model.names import key_of, slug
from lore_engine.model.revision import Revision
from lore_engine.model.secrecy import EVERYBODY, Audience
from lore_engine.store.scan.origins import StoredClaim

PROPOSING_SECRETS = key_of("proposes a secret name")
"""A dependency of every revision that proposes a secret name, so that they can all be found."""


class ProposedName(NamedTuple):
    revision: int
    setting: str
    name: str
    slug: str
    audiences: frozenset[int]
    is_waiting: bool

    @property
    def key(self) -> int:
        return key_of("proposed name", *map(str, (*self[:4], sorted(self.audiences), self.is_waiting)))


def proposals_key(revision: int) -> int:
    """Returns the dependency on the secret names that a revision proposes."""
    return key_of("proposals of", str(revision))


def proposed_names(claims: Iterable[StoredClaim]) -> list[ProposedName]:
    """Returns the secret ids and names among a revision's claims that have not been accepted."""
    names = [claim for claim in claims if claim.predicate in (ID, NAME, ALIAS) and claim.is_unaccepted]
    entities = {claim.subject: claim.own_audience for claim in names if claim.predicate == ID}
    return [
        ProposedName(
            claim.added,
            claim.setting,
            claim.value,
            slug(claim.value),
            hiding,
            not claim.status & Status.REJECTED,
        )
        for claim in names
        if (hiding := frozenset((claim.own_audience, entities.get(claim.subject, 0))) - {0})
    ]


def on_proposed_names(
    lookup: Lookup, revision: Revision, claims: Mapping[int, Claim], names: Iterable[ProposedName]
) -> Iterator[tuple[int, Secrecy]]:
    """Yields the secrecy that each claim takes from the proposed names that it uses, by its key."""
    number = revision.revision
    reaching = [
        one
        for one in names
        if one.setting == lookup.setting.id and (one.revision <= number or revision.propose)
    ]
    by_slug = defaultdict(list)
    for one in reaching:
        by_slug[one.slug].append(one)
    finder = cache(lambda: NameFinder(one.name for one in reaching))
    for key, claim in claims.items() if reaching else ():
        is_identity = claim.predicate in IDENTITY and not claim.terms.relation
        used = {claim.subject}
        if claim.terms.relation:
            used.add(claim.object)
        elif not is_identity:
            used |= finder().names_in(claim.object)
        for one in (one for text in used for one in by_slug.get(slug(name_in(text)), ())):
            lookup.dependencies.add(proposals_key(one.revision))
            if _reaches(lookup, one, number, is_identity):
                yield key, Secrecy(Audience.strictest(map(lookup.audience, one.audiences)))


def on_undefined_names(lookup: Lookup, claims: Mapping[int, Claim]) -> Iterator[tuple[int, Secrecy]]:
    """Yields as orphans the relations with a party that nothing defines, whose proposal may have been undone."""
    for key, claim in claims.items():
        parties = set(map(lookup.meant_by, (claim.subject, claim.object))) if claim.terms.relation else set()
        if parties - lookup.store.entity_audiences(parties).keys():
            yield key, Secrecy(EVERYBODY, is_orphan=True)


def _reaches(lookup: Lookup, proposed: ProposedName, number: int, is_identity: bool) -> bool:
    if proposed.revision == number:
        return not is_identity
    definitions = [
        claim.added
        for claim in lookup.identity(lookup.meant_by(proposed.name))
        if claim.predicate == ID and not claim.is_unaccepted
    ]
    if any(added < proposed.revision for added in definitions):
        return False
    # After a rejection, whoever defines the name anew says how secret it is.
    if is_identity:
        return proposed.is_waiting and proposed.revision < number
    return not definitions
