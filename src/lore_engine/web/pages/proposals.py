"""What proposals say, with names in place of ids."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from lore_engine.ingest.history import ever_proposed
from lore_engine.model.claim import EXISTENCE, ID, NAME, RESERVED_PREFIX, Claim
from lore_engine.queries import render
from lore_engine.time.date import DateError
from lore_engine.view.view import View
from lore_engine.view.views import Snapshot
from lore_engine.web import words


def wordings(snapshot: Snapshot, ids: Collection[str]) -> dict[str, list[str]]:
    """A line for each claim of these proposals."""
    proposed = dict(ever_proposed(snapshot.revisions, snapshot.config)) if ids else {}
    # A proposed entity is in no view yet, but the facts that were proposed with it use its id.
    names = {
        claim.subject: claim.object
        for claims in proposed.values()
        for claim in claims
        if claim.predicate == NAME
    }
    return {one: _lines(snapshot, proposed[one], names) for one in ids}


def _lines(snapshot: Snapshot, claims: list[Claim], names: Mapping[str, str]) -> list[str]:
    if not claims:
        return []
    setting = claims[0].terms.setting
    view = snapshot.view(setting if setting in snapshot.config.settings else None)

    def name_of(reference: str) -> str:
        found = [entity for entity in view.cast.matching(reference) if entity.defined]
        return found[0].name() if len(found) == 1 else names.get(reference, reference)

    lines, described = [], None
    for claim in claims:
        label = words.label(claim.predicate.removeprefix(RESERVED_PREFIX))
        if claim.terms.relation:
            lines.append(
                f"{name_of(claim.subject)} {label.lower()} {name_of(claim.object)}{_when(view, claim)}"
            )
            continue
        if claim.subject != described:
            described = claim.subject
            lines.append(name_of(described))
        if claim.predicate in EXISTENCE:
            lines.append(f"{label}: {_date(view, claim.valid_from or claim.object)}")
        elif claim.predicate != ID and (claim.predicate, claim.object) != (NAME, name_of(claim.subject)):
            lines.append(f"{label}: {render.clipped(claim.object)}{_when(view, claim)}")
    return lines


def _when(view: View, claim: Claim) -> str:
    start, end = (_date(view, date) for date in (claim.valid_from, claim.valid_until))
    if start and start == end:
        return f" in {start}"
    return (start and f" from {start}") + (end and f" until {end}")


def _date(view: View, written: str) -> str:
    with suppress(DateError):
        if written and (date := view.setting.parse(written)):
            return words.date(view, date)
    return written
