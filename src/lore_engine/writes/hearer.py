"""What a character, a group or a tier knows at one state of the store, as the author is told it."""

from collections.abc import Collection, Iterator, Sequence

from lore_engine.ingest.holds.register import holds_in_force
from lore_engine.model.claim import OF_SCENES, PATH, TOLD
from lore_engine.model.secrecy import Grant
from lore_engine.model.template import LOG_PREFIX
from lore_engine.view.fact import Fact
from lore_engine.view.secrecy import access
from lore_engine.view.secrecy.hiding import Hiding
from lore_engine.view.snapshot import Snapshot


class Hearer:
    """Those whom a grant names. They are taken at the present, or at the grant's own date if that is later."""

    def __init__(self, snapshot: Snapshot, setting: str | None, grant: Grant) -> None:
        view = snapshot.view(setting)
        now, since = view.calendar.now, view.story.stated(grant.since) if grant.since else None
        at = since if now and since and now.certainly_before(since) else now
        self.entity = view.entities.resolve(grant.who) if grant.who else None
        self.access = (
            access.of_character(view, self.entity, at)
            if self.entity
            else access.of_tier(view, grant.tier, at)
        )
        self.author, self.view = snapshot.with_beliefs(view.setting), snapshot.uncached_view(self.access)
        self.hiding = Hiding(snapshot, self.author, self.access, holds_in_force(snapshot.revisions))

    def divided(self, claim_ids: Collection[int]) -> tuple[list[Fact], list[Fact]]:
        """Returns the facts that they know and those that they do not, in the author's words."""
        known = self.view.visible(claim_ids)
        facts = self.author.as_written(list(filter(is_lore, self.author.facts_of(claim_ids))))
        is_known = [any(claim.id in known for claim in fact.claims) for fact in facts]
        return (
            [fact for fact, knows in zip(facts, is_known, strict=True) if knows],
            [fact for fact, knows in zip(facts, is_known, strict=True) if not knows],
        )


def is_lore(fact: Fact) -> bool:
    return fact.predicate not in (PATH, TOLD, *OF_SCENES) and not fact.predicate.startswith(LOG_PREFIX)


def new_among(known: Sequence[Fact], before: Sequence[Fact]) -> Iterator[Fact]:
    """Yields the facts that were not known before. A piece of a known passage is no news."""
    earlier, texts = {fact[:5] for fact in before}, [fact for fact in before if fact.is_passage]
    for fact in (fact for fact in known if fact[:5] not in earlier):
        if not (
            fact.is_passage and any(one.subject == fact.subject and fact.value in one.value for one in texts)
        ):
            yield fact
