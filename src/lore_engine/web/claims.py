"""Says in words what recorded claims state, and who may know them. It is for the author's desk."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from lore_engine.ingest.history import ever_proposed
from lore_engine.model.claim import (
    EXISTENCE,
    ID,
    NAME,
    NOBODY,
    RESERVED_PREFIX,
    SCENE,
    SCENE_KEY,
    SCENE_START,
    TIER,
    Claim,
)
from lore_engine.model.secrecy import PUBLIC_TIER, Audience, Grant, Secret
from lore_engine.queries import render
from lore_engine.story.telling.records import Stated
from lore_engine.time.date import DateError
from lore_engine.view.entity import Entity
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View
from lore_engine.web import labels


class Line(NamedTuple):
    text: str
    claim: Claim


class _Parts(NamedTuple):
    about: str
    key: str
    value: str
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
        """A line for each relation, and for each entity or scene its name and then its values."""
        names = {claim.subject: claim.object for claim in reversed(claims) if claim.predicate == NAME}
        heading, parts = None, (self._parts(claim, names) for claim in claims)
        for (about, key, _), alike in groupby(
            parts, lambda one: (one.about, one.key, one.claim.terms.audience)
        ):
            first, *others = alike
            if about and about != heading:
                yield Line(about, first.claim)
            heading = about
            if values := [one.value for one in (first, *others) if one.value]:
                yield Line((key and f"{key}: ") + ", ".join(values), first.claim)

    def _parts(self, claim: Claim, names: Mapping[str, str]) -> _Parts:
        view, key = self.view_of(claim), claim.predicate.removeprefix(RESERVED_PREFIX)
        if claim.predicate in (SCENE_KEY, SCENE_START):
            stated = Stated.stored(claim.object)
            scene = view.story.outline.unpinned(stated.target)
            value = self.name(view, view.story.reword("", stated.text or stated.starts)) or "none"
            return _Parts(
                scene[:1].upper() + scene[1:], labels.label(stated.key), value if stated.key else "", claim
            )
        subject = self.name(view, claim.subject)
        subject = names.get(subject, subject)
        if claim.terms.relation:
            said = f"{subject} {labels.phrase(key)} {self.name(view, claim.object)}{_terms(view, claim)}"
            return _Parts("", "", said, claim)
        if claim.predicate in (ID, SCENE) or (claim.predicate, claim.object) == (NAME, subject):
            value = ""
        elif claim.predicate in EXISTENCE:
            value = date(view, claim.valid_from or claim.object)
        else:
            value = render.clipped(view.story.reword(claim.predicate, claim.object)) + _terms(view, claim)
        return _Parts("" if claim.subject == NOBODY else subject, labels.label(key), value, claim)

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
