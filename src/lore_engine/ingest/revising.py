"""Making a new revision: writing its entry, enacting it, and appending it to the journal."""

from collections.abc import Iterator
from datetime import UTC, datetime

from lore_engine.formats import journal as journal_text
from lore_engine.formats.journal import Entry, Reading
from lore_engine.ingest.drafts import Draft
from lore_engine.ingest.journal import Journal
from lore_engine.model.claim import Claim
from lore_engine.model.problem import (
    BadItemsError,
    BadSourceError,
    Problem,
    Problems,
    UnknownNameError,
)
from lore_engine.model.revision import JOURNAL_FILE, Revision
from lore_engine.view.view import View

_LONGEST_SUMMARY = 300


def enact(journal: Journal, view: View, action: str, draft: Draft) -> tuple[Entry, Reading]:
    """The draft is read back from its own text, so that what is enacted now is what a replay will find."""
    head = {
        "revision": journal.next_number,
        "at": datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%SZ"),
        "action": action,
        "summary": draft.summary[:_LONGEST_SUMMARY],
        "setting_id": "" if view.setting is view.config.setting() else view.setting.id,
    }
    entry = journal.entry_for(journal_text.dump(Revision.model_validate(head | draft.fields)))
    reading = None
    try:
        reading = entry.read(Problems(JOURNAL_FILE))
        if reading.revision.undo:
            journal.apply({reading.revision.revision: (entry, reading)})
            return entry, reading
        if ambiguous := list(_ambiguities(view, reading)):
            raise BadSourceError(ambiguous)
        journal.effects.enact(entry, reading, draft.claim_ids)
    except BadSourceError as error:
        if any(problem.source != JOURNAL_FILE for problem in error.problems):
            raise
        raise BadItemsError(by_item(reading, problem) for problem in error.problems) from None
    return entry, reading


def by_item(reading: Reading | None, problem: Problem) -> str:
    """A caller knows its arguments, and not the lines that they would have had."""
    if problem.source != JOURNAL_FILE:
        return str(problem)
    above = [name for name, node in (reading.items() if reading else {}).items() if node.line <= problem.line]
    return f"{above[-1]}: {problem.message}" if above else problem.message


def _ambiguities(view: View, reading: Reading) -> Iterator[Problem]:
    """A file may be left ambiguous for its author to settle. A caller is there to be asked."""
    claims: list[Claim] = list(reading.batch(Problems(JOURNAL_FILE)).claims)
    references = {
        text: claim.line
        for claim in reversed(claims)
        if claim.terms.relation
        for text in (claim.subject, claim.object)
    }
    for text in view.cast.shared_names(references):
        try:
            view.cast.find(text)
        except UnknownNameError as error:
            yield Problem(JOURNAL_FILE, references[text], str(error))
