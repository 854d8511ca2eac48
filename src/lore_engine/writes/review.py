"""Builds the edits for the author's decisions: accept, reject, release and undo."""

import re
from collections.abc import Sequence
from typing import Any

from lore_engine.formats.journal import Entry
from lore_engine.ingest.history import Proposal, history, proposals
from lore_engine.ingest.holds.register import holds_in_force
from lore_engine.model.problem import BadValueError, UnknownNameError
from lore_engine.model.revision import HOLD, SPLIT, as_hex
from lore_engine.store.session import Session
from lore_engine.store.write.findings import Findings
from lore_engine.store.write.revisions import Revisions
from lore_engine.view.snapshot import stored_config
from lore_engine.writes.edits import Edit

_FINDING = re.compile(r"[0-9a-f]{6,16}")


def decide(session: Session, accept: Sequence[str], reject: Sequence[str], reason: str) -> Edit:
    """Returns the edit that accepts or rejects proposals (`12.3`, or `12` for all of those), or accepts findings."""
    waiting = {proposal.id: proposal for proposal in proposals(Revisions(session), stored_config(session))}
    fields: dict[str, list[dict[str, Any]]] = {"accept": [], "reject": [], "dismiss": []}
    for verb, ids in (("accept", accept), ("reject", reject)):
        for wanted in dict.fromkeys(ids):
            if chosen := [one for one in waiting if wanted in ("all", one, one.partition(".")[0])]:
                fields[verb] += (_decision(session, waiting.pop(one)) for one in chosen)
            elif verb == "accept" and _FINDING.fullmatch(wanted):
                fields["dismiss"].append(_dismissal(session, wanted, reason))
            else:
                raise UnknownNameError(f'no proposal "{wanted}" is waiting; `lore review` lists them')
    words = {"accept": "proposals accepted", "reject": "proposals rejected", "dismiss": "findings accepted"}
    return Edit(
        ", ".join(f"{words[verb]}: {len(done)}" for verb, done in fields.items() if done), dict(fields)
    )


def release(session: Session, ids: Sequence[str]) -> Edit:
    """Returns the edit that releases the holds with these ids, or `all`."""
    holds = holds_in_force(Revisions(session))
    chosen = list(holds if "all" in ids else dict.fromkeys(ids))
    if missing := [one for one in chosen if one not in holds] or ["all"] * (not chosen):
        raise UnknownNameError(f'no hold "{missing[0]}" is in force; `lore review` lists them')
    return Edit("; ".join(holds[one].why for one in chosen), {"release": chosen})


def undo(session: Session, number: int | None) -> Edit:
    """Returns the edit that undoes a revision; by default the latest in force, so each undo goes further back."""
    for revision, _, undone in history(Revisions(session)):
        if revision.revision == number and undone:
            raise BadValueError(
                f"revision {number} is undone already; to redo it, undo the revision that undid it"
            )
        is_a_write = revision.action == SPLIT or not (revision.undo or revision.action == HOLD)
        if revision.revision == number or (number is None and is_a_write and not undone):
            summary = f"revision {revision.revision}: {revision.action} {revision.summary}"
            return Edit(summary, {"undo": revision.revision, "undo_id": revision.id})
    what = "nothing to undo" if number is None else f"no revision {number}"
    raise UnknownNameError(f"there is {what}. What a source file says is changed by editing that file")


def _decision(session: Session, proposal: Proposal) -> dict[str, Any]:
    row = Revisions(session).get(int(proposal.id.partition(".")[0]))
    assert row is not None
    decided = {"proposal": proposal.id, "proposed_in": Entry(row.line, row.text).id}
    return decided | {"what": proposal.what[:200], "claims": proposal.claims}


def _dismissal(session: Session, prefix: str, reason: str) -> dict[str, Any]:
    low, high = (min(int(prefix.ljust(16, digit), 16), 2**63 - 1) for digit in "0f")
    found = Findings(session).between(low, high)
    if len(found) != 1:
        raise UnknownNameError(
            f'{"more than one" if found else "no"} open finding has the id "{prefix}"; `lore review` lists them'
        )
    if not reason.strip():
        raise BadValueError("a finding is accepted with a reason; add --reason")
    return {"finding": as_hex(found[0].key), "what": found[0].rule, "reason": reason}
