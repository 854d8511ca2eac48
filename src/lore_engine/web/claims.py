"""Says in words what recorded claims state, and who may know them. It is for the author's desk."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from lore_engine.ingest.history import ever_proposed, in_words
from lore_engine.model.claim import (
    EXISTENCE,
    ID,
    NAME,
    OF_SCENES,
    RESERVED_PREFIX,
    SCENE_KEY,
    SCENE_START,
    Claim,
)
from lore_engine.model.secrecy import PUBLIC_TIER, Audience, Grant, Secret
from lore_engine.queries import render
from lore_engine.time.date import DateError
from lore_engine.view.entity import Entity
from lore_engine.view.secrecy.access import TIER
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View
from lore_engine.web import labels


class Line(NamedTuple):
    text: str
    claim: Claim


class ClaimWords:
    """Words claims as a revision wrote them, with names in place of ids."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    @cached_property
    def proposed(self) -> dict[str, list[Claim]]:
        """The claims of every proposal, by its id."""
        return dict(ever_proposed(self._snapshot.revisions, self._snapshot.config))

    @cached_property
    def _newcomers(self) -> dict[str, str]:
        """A proposed entity is in no view yet, but the facts that were proposed with it use its id."""
        claims = (claim for own in self.proposed.values() for claim in own)
        return {claim.subject: claim.object for claim in claims if claim.predicate == NAME}

    def view_of(self, claim: Claim) -> View:
        setting = claim.terms.setting
        return self._snapshot.view(setting if setting in self._snapshot.config.settings else None)

    def name(self, view: View, reference: str) -> str:
        found = defined(view, reference)
        return found.name() if found else self._newcomers.get(reference, reference)

    def lines(self, claims: Sequence[Claim]) -> Iterator[Line]:
        """A line for each relation, and for each entity its name and then its values."""
        described = None
        names = {claim.subject: claim.object for claim in claims if claim.predicate == NAME}
        for claim in claims:
            view = self.view_of(claim)
            subject = self.name(view, claim.subject)
            subject = names.get(subject, subject)
            label = labels.label(claim.predicate.removeprefix(RESERVED_PREFIX))
            if claim.terms.relation:
                target = self.name(view, claim.object)
                yield Line(f"{subject} {label.lower()} {target}{_terms(view, claim)}", claim)
            elif claim.predicate in (SCENE_KEY, SCENE_START):
                yield Line(view.story.outline.unpinned(in_words([claim])), claim)
            elif claim.predicate not in OF_SCENES:
                if claim.subject != described:
                    described = claim.subject
                    yield Line(subject, claim)
                if claim.predicate in EXISTENCE:
                    yield Line(f"{label}: {date(view, claim.valid_from or claim.object)}", claim)
                elif claim.predicate != ID and (claim.predicate, claim.object) != (NAME, subject):
                    value = render.clipped(view.story.reword(claim.predicate, claim.object))
                    yield Line(f"{label}: {value}{_terms(view, claim)}", claim)

    def knowers(self, view: View, audience: Audience) -> str:
        """Who is allowed every secret of an audience, as in `Ann, or the noble tier`."""
        if not all(audience):
            return "only you"
        each = [self.either(view, secret) for secret in sorted(audience, key=sorted)]
        return "; and of those, only ".join(each) or "anyone"

    def either(self, view: View, secret: Secret, joint: str = " or ") -> str:
        return joint.join(self._grantee(view, grant) for grant in sorted(secret))

    def _grantee(self, view: View, grant: Grant) -> str:
        if grant.is_learned:
            absent = ", ".join(self.name(view, one) for one in grant.excepted)
            return f"those present in {date(view, grant.since)}" + (absent and f" except {absent}")
        tier = "anyone" if grant.tier == PUBLIC_TIER else f"the {labels.label(grant.tier).lower()} tier"
        who = self.name(view, grant.who) if grant.who else ""
        whom = f"{tier} of {who}" if who and grant.tier else who or tier
        return whom + (grant.since and f" from {date(view, grant.since)}")


def defined(view: View, reference: str) -> Entity | None:
    found = [entity for entity in view.entities.matching(reference) if entity.defined]
    return found[0] if len(found) == 1 else None


def date(view: View, written: str) -> str:
    with suppress(DateError):
        if written and (parsed := view.setting.parse(written)):
            return labels.date(view, parsed)
    return view.story.reword("", written)


def _terms(view: View, claim: Claim) -> str:
    """When a claim holds, and the tier that it confers, which opens that tier's secrets."""
    start, end = (date(view, one) for one in (claim.valid_from, claim.valid_until))
    when = (
        f" in {start}" if start and start == end else (start and f" from {start}") + (end and f" until {end}")
    )
    tiers = (labels.label(value).lower() for key, value in claim.terms.qualifiers if key == TIER)
    return when + "".join(f", at the {tier} tier" for tier in tiers)
