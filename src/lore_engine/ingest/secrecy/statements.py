"""Finds the claims that an entry retracted, amended or revealed, even after their file has reworded them.

A claim's key changes with any qualifier, so the entry also records what the claim stated: its parties, relation,
dates and secrecy. A claim in a file that states the same is its successor.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from lore_engine.formats.journal import Reading
from lore_engine.ingest.secrecy.lookup import ANY_FILE, Lookup, Secrecy, keys_touched, widest
from lore_engine.model.claim import ID, Claim, claim_keys
from lore_engine.model.names import key_of
from lore_engine.model.problem import Problems
from lore_engine.model.revision import AMEND, JOURNAL_FILE, Statement, as_hex
from lore_engine.model.secrecy import Audience
from lore_engine.store.rows import Kind, read_detail
from lore_engine.store.scan.origins import Origins, StoredClaim
from lore_engine.store.session import Session
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.revisions import Revisions
from lore_engine.view.view import View

_LEAST_SIMILARITY = 85
"""How like its old text a qualifier must be to count as corrected, and not as replaced."""
_ENDS_IN_A_DATE = re.compile(r" (in|from|until) [^\"]*(\d|unknown)[^\"]*$")


def statements_of(
    session: Session,
    view: View,
    claim_ids: Collection[int],
    copies: Mapping[int, int] | None = None,
    changed: Collection[str] = (),
) -> list[dict[str, Any]]:
    """Returns an entry's `stated`. For an amendment, `copies` has the item that restates each claim."""
    links, found = BindingWriter(session).as_written(claim_ids), {}
    for claim in Origins(session).by_id(claim_ids):
        is_editable = not claim.added and Kind.RELATION <= claim.kind < Kind.PASSAGE and claim.predicate != ID
        if not (is_editable or copies):
            continue
        subject, target = links[claim.id] if claim.object else (view.entities[claim.subject].id, "")
        said = {"claim": as_hex(claim.key), "subject": subject, "predicate": claim.predicate}
        said |= {"object": target, "gist": _gist(claim), "secrecy": secrecy_digest(claim)}
        kept = sorted({name for name, _ in read_detail(claim.detail).qualifiers}.difference(changed))
        found[claim.key] = said | ({"item": copies[claim.id], "kept": kept} if copies else {})
    return [found[key] for key in sorted(found)]


def secrecy_digest(claim: StoredClaim) -> str:
    return _digest(str(claim.own_audience))


def _gist(claim: StoredClaim) -> str:
    value = "" if claim.kind == Kind.EXISTENCE and claim.from_label else claim.value or ""
    return _digest(value, claim.from_label, claim.until_label, str(claim.is_belief))


def _digest(*parts: str) -> str:
    return f"{key_of(*parts) % 2**32:08x}"


class _Found(NamedTuple):
    """What has become of one stated claim."""

    same: list[StoredClaim]
    """The claim itself."""
    successors: list[StoredClaim]
    others: list[StoredClaim]
    """What else files say of the same parties and relation."""


class Statements:
    """Finds what has become of the claims that one entry retracted, amended or revealed."""

    def __init__(self, lookup: Lookup, reading: Reading) -> None:
        self._lookup, self._reading, self._revision = lookup, reading, reading.revision
        revision = self._revision
        self._named = revision.marked_keys
        self._is_amendment = revision.action == AMEND
        self._copies = self._copies_by_item() if self._is_amendment else []
        statements = revision.stated or list(self._inferred())
        self._found = [(statement, self._find(statement)) for statement in statements]

    def successors(self) -> list[StoredClaim]:
        """Returns the claims that the entry's retraction or reveal has passed to."""
        return [claim for _, found in self._found for claim in found.successors]

    def amended(self, written: Mapping[int, Audience]) -> Iterator[tuple[int, Secrecy]]:
        """Yields the secrecy of each copy that an amendment made, by its key. `written` is that in the entry."""
        for item, copies in enumerate(self._copies):
            for key, copy in copies.items():
                origins = [one for one in self._found if one[0].item in (item, None)]
                if not (origins and key in written):
                    continue
                each = [self._secrecy(copy, written[key], *origin) for origin in origins]
                known = [one.audience for one in each if not one.is_orphan]
                # An entry with no `stated` does not say which of several claims each copy was made from.
                floor = [written[key]] if len(self._copies) > 1 and not self._revision.stated else []
                audience = widest(known or (one.audience for one in each))
                yield key, Secrecy(Audience.strictest([audience, *floor]), not known)

    def _secrecy(self, copy: Claim, written: Audience, statement: Statement, found: _Found) -> Secrecy:
        lookup, origins = self._lookup, found.same or found.successors
        audiences = [lookup.audience(claim.audience) for claim in origins or found.others]
        hiding = [widest(audiences)] if audiences and not found.successors else audiences
        if statement.object:
            # The parties that the copy still has hide it by themselves.
            parties = {copy.subject, copy.object}
            hiding += map(lookup.of_reference, {statement.subject, statement.object} - parties)
        is_orphan = not origins or not all(_has_all(one, copy, statement.kept) for one in found.successors)
        return Secrecy(Audience.strictest([*hiding, written] if is_orphan else hiding), is_orphan)

    def _find(self, statement: Statement) -> _Found:
        lookup, key = self._lookup, int(statement.claim, 16)
        if statement.object:
            subject, target = map(lookup.meant_by, (statement.subject, statement.object))
            relation, inverse = lookup.config.ontology.relation(statement.predicate)
            subject, target = (target, subject) if inverse else (subject, target)
            claims = lookup.links(subject, relation.name, target)
        else:
            claims = lookup.values(lookup.with_id(statement.subject), statement.predicate)
        number = self._revision.revision
        if same := [claim for claim in claims if claim.key == key and claim.added < number]:
            return _Found(same, [], [])
        rest = [claim for claim in claims if not claim.added and claim.key not in self._named]
        alike = [claim for claim in rest if self._states(claim, statement)]
        successors = [claim for claim in alike if secrecy_digest(claim) == statement.secrecy]
        if self._is_amendment:  # Its copy takes on the new secrecy, so the original must stay retracted.
            successors = successors or alike
        if not (successors or statement.gist):
            return _Found(self._with_key(key), [], [])
        values = {copy.object for copies in self._copies for copy in copies.values()}
        return _Found([], successors, [one for one in rest if statement.object or one.value in values])

    def _states(self, claim: StoredClaim, statement: Statement) -> bool:
        if statement.gist:
            return _gist(claim) == statement.gist
        return not claim.is_belief and _is_described(claim, self._revision.retract[0].what)

    def _copies_by_item(self) -> list[dict[int, Claim]]:
        batches = (
            self._reading.batch(Problems(JOURNAL_FILE), self._lookup.config, only=item)
            for item in self._reading.items()
        )
        copies = ([claim for claim in batch.claims if claim.predicate != ID] for batch in batches)
        return [dict(zip(claim_keys(claims), claims, strict=True)) for claims in copies]

    def _inferred(self) -> Iterator[Statement]:
        """Yields what can be told of the claims of an amendment that has no `stated`, from its copy."""
        copies = [copy for copies in self._copies for copy in copies.values()]
        changes = self._revision.summary.rpartition("qualifiers: ")[2] * (
            "qualifiers: " in self._revision.summary
        )
        for copy in copies[:1]:
            for key in sorted(self._named):
                yield Statement(
                    claim=as_hex(key),
                    subject=copy.subject,
                    predicate=copy.predicate,
                    object=copy.object if copy.terms.relation else "",
                    kept=[name for name, _ in copy.terms.qualifiers if repr(name) not in changes],
                )

    def _with_key(self, key: int) -> list[StoredClaim]:
        """Returns a claim whose parties the amendment changed without recording them. It reads every citation."""
        lookup = self._lookup
        claims = lookup.store.by_id(Revisions(lookup.session).claims_with([key]))
        claims = [claim for claim in claims if claim.added < self._revision.revision]
        lookup.dependencies.update(*map(keys_touched, claims), [] if claims else [ANY_FILE])
        return claims


def _has_all(successor: StoredClaim, copy: Claim, kept: Sequence[str]) -> bool:
    """Whether a successor still has the qualifiers that the copy took. A dropped one may have been the secret."""
    own = read_detail(successor.detail).qualifiers
    return all(
        any(fuzz.ratio(text, other, score_cutoff=_LEAST_SIMILARITY) for _, other in own)
        for name, text in copy.terms.qualifiers
        if name in kept
    )


def _is_described(claim: StoredClaim, what: str) -> bool:
    """Whether an entry's `what` gives this claim's value and dates."""
    start, end = claim.from_label, claim.until_label
    if claim.kind == Kind.EXISTENCE:
        return what.endswith(f" {claim.predicate} {start or claim.value}")
    if claim.kind != Kind.RELATION and f'"{claim.value[:40]}' not in what:
        return False
    if not (start or end):
        return not _ENDS_IN_A_DATE.search(what)
    dates = f" in {start}" if start == end else f" from {start}" * bool(start) + f" until {end}" * bool(end)
    return what.endswith(dates)
