"""All that the store holds, secrets included, read once for every reader until the next write."""

from collections import defaultdict

from lore_engine.ingest.holds.register import holds_in_force
from lore_engine.ingest.source import HELD_FOR
from lore_engine.model.claim import SCENE
from lore_engine.model.hold import HELD_SOURCE
from lore_engine.model.ontology import Ontology
from lore_engine.model.secrecy import EVERYBODY, Audience
from lore_engine.store.rows import Kind
from lore_engine.store.scan.telling import CitedClaim, every_claim, every_mention, every_reference
from lore_engine.store.session import Session
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.mentions import Mention
from lore_engine.store.write.revisions import MarkKind, Revisions
from lore_engine.store.write.sources import SourceWriter
from lore_engine.view.snapshot import Snapshot


class Stock:
    """The world's claims, in the order of their sources, with their references and mentions."""

    def __init__(self, session: Session, ontology: Ontology) -> None:
        self.ontology = ontology
        self.sources = {source.key: source for source in SourceWriter(session).all().values()}
        self.references = {reference.key: reference for reference in every_reference(session)}
        self._audiences = BindingWriter(session).audiences()
        self.mentions: dict[int, list[Mention]] = defaultdict(list)
        for mention in every_mention(session):
            self.mentions[mention.claim].append(mention)

        every = sorted(every_claim(session), key=self._as_written)
        self.claims = {claim.id: claim for claim in every if not claim.retracted}
        self.retracted = [claim for claim in every if claim.retracted]
        self.manuscripts = {claim.source for claim in self.claims.values() if claim.predicate == SCENE}
        """The sources that hold scenes' text."""
        self.barred = self._barred(session)
        """The claims that are in doubt, held, or hidden by a revision. No `told` opens them."""

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Stock":
        return snapshot.unfiltered("stock", lambda session: cls(session, snapshot.config.ontology))

    def audience(self, key: int) -> Audience:
        return self._audiences.get(key, EVERYBODY)

    def _as_written(self, claim: CitedClaim) -> tuple[int, str, int, str, str, int]:
        revision = claim.added if claim.kind == Kind.LOG_ENTRY else 0
        # A key depends on its entity's id, which may be untold, so it settles only what nothing else does.
        said = claim.predicate, claim.value or "", claim.key
        return revision, self.sources[claim.source].file, claim.position, *said

    def _is_closed_to_tiers(self, claim: CitedClaim) -> bool:
        return any(all(grant.who for grant in secret) for secret in self.audience(claim.audience))

    def _barred(self, session: Session) -> set[int]:
        keys = {int(key, 16) for hold in holds_in_force(Revisions(session)).values() for key in hold.claims}
        hidden = {mark.key for mark in Revisions(session).marks(MarkKind.HIDE)}
        files = {
            key for key, one in self.sources.items() if HELD_FOR in one.digest or one.name == HELD_SOURCE
        }
        return {
            claim.id
            for claim in self.claims.values()
            if claim.withheld is not None
            or claim.key in keys
            or claim.source in files
            or (claim.key in hidden and self._is_closed_to_tiers(claim))
        }
