"""Builds the edits for the author's decisions: accept, reject, release and undo."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from lore_engine.formats.journal import Entry
from lore_engine.ingest.history import Proposal, history, proposals
from lore_engine.ingest.holds.register import holds_in_force
from lore_engine.model.problem import BadValueError, UnknownNameError
from lore_engine.model.revision import HOLD, SPLIT, as_hex
from lore_engine.store.session import Session
from lore_engine.store.write.findings import Findings
from lore_engine.store.write.revisions import Revisions
from lore_engine.view.snapshot import stored_config
from lore_engine.view.view import View
from lore_engine.writes.edits import Edit
from lore_engine.writes.waiting import Waiting

_FINDING = re.compile(r"[0-9a-f]{6,16}")


def decide(session: Session, accept: Sequence[str], reject: Sequence[str], reason: str) -> Edit:
    """Returns the edit that accepts or rejects proposals (`12.3`, or `12` for all of those), or accepts findings."""
    waiting = {proposal.id: proposal for proposal in proposals(Revisions(session), stored_config(session))}
    fields: dict[str, list[dict[str, Any]]] = {"accept": [], "reject": [], "dismiss": []}
    decision = _decider(session)
    for verb, ids in (("accept", accept), ("reject", reject)):
        for wanted in dict.fromkeys(ids):
            if chosen := _among(waiting, wanted):
                fields[verb] += (decision(waiting.pop(one)) for one in chosen)
            elif verb == "accept" and _FINDING.fullmatch(wanted):
                fields["dismiss"].append(_dismissal(session, wanted, reason))
            else:
                raise UnknownNameError(f'no proposal "{wanted}" is waiting; `lore review` lists them')
    words = {"accept": "proposals accepted", "reject": "proposals rejected", "dismiss": "findings accepted"}
    return Edit(
        ", ".join(f"{words[verb]}: {len(done)}" for verb, done in fields.items() if done), dict(fields)
    )


class Group(NamedTuple):
    """The proposals that fit all that is given of a chapter, a character and some ids."""

    chapter: str | None = None
    character: str | None = None
    ids: Sequence[str] = ()


@dataclass
class GroupDecision:
    """Accepts or rejects a group. Those that must stay do not hold back the rest, and are `left`, each with why."""

    verb: str
    group: Group
    decided: int = 0
    left: dict[str, str] = field(default_factory=dict)

    def edit(self, session: Session, view: View) -> Edit | None:
        """Returns None if there is nothing to decide, as when the same form is sent twice."""
        waiting, (chapter, character, ids) = Waiting(Revisions(session), view), self.group
        chosen = {
            one.id: one
            for one in (waiting.group(chapter, character) if chapter or character else waiting.every)
        }
        if ids:
            chosen = {one: chosen[one] for wanted in ids for one in _among(chosen, wanted)}
        decided = (self._acceptable if self.verb == "accept" else self._rejectable)(waiting, chosen)
        self.decided, decision = len(decided), _decider(session)
        which = "".join(f", of {one}" for one in (chapter, character) if one)
        summary = f"proposals {self.verb}ed: {len(decided)}{which}"
        summary += f"; left waiting: {len(self.left)}" * bool(self.left)
        in_order = [decision(one) for one in waiting.every if one.id in decided]
        return Edit(summary, {self.verb: in_order}) if decided else None

    def _acceptable(self, waiting: Waiting, chosen: Mapping[str, Proposal]) -> set[str]:
        """A newcomer comes with the facts that name them."""
        accepted: set[str] = set()
        own = {one.id for one in waiting.proposals}
        for proposal in chosen.values():
            together = [proposal, *waiting.needs(proposal)] if proposal.id in own else []
            if why := next(filter(None, map(waiting.obstacle, together)), ""):
                self.left[proposal.id] = why
            else:
                accepted.update([proposal.id], (one.id for one in together))
        return accepted

    def _rejectable(self, waiting: Waiting, chosen: Mapping[str, Proposal]) -> set[str]:
        """A newcomer stays while other chapters name them, unless it is they who are rejected."""
        others = () if self.group.character else (one for one in waiting.proposals if one.id not in chosen)
        for other in others:
            for needed in (one for one in waiting.needs(other) if one.id in chosen):
                self.left.setdefault(needed.id, f"proposal {other.id} needs it")
        return chosen.keys() - self.left.keys()


def _among(waiting: Collection[str], wanted: str) -> list[str]:
    if "." in wanted:
        return [wanted] * (wanted in waiting)
    return [one for one in waiting if wanted in ("all", one.partition(".")[0])]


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


def _decider(session: Session) -> Callable[[Proposal], dict[str, Any]]:
    """Returns a function from a proposal to its item in the journal. It reads each long entry only once."""

    @cache
    def entry_id(number: str) -> str:
        row = Revisions(session).get(int(number))
        assert row is not None
        return Entry(row.line, row.text).id

    def decision(proposal: Proposal) -> dict[str, Any]:
        decided = {"proposal": proposal.id, "proposed_in": entry_id(proposal.id.partition(".")[0])}
        return decided | {"what": proposal.what[:200], "claims": proposal.claims}

    return decision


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
