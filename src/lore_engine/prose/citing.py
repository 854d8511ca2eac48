"""Records what a caller has found in a passage that it cites. A bad item is refused alone."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

from lore_engine.ingest.claim_writer import Counts
from lore_engine.ingest.report import Written
from lore_engine.model.config_sections import PROSE_ENDINGS
from lore_engine.model.problem import BadItemsError, BadValueError
from lore_engine.model.revision import EXTRACT
from lore_engine.prose.excerpts import Excerpt, citations, excerpts
from lore_engine.prose.extractor import DroppedError, Reason, filled
from lore_engine.prose.proposals import LISTS, Batch, Proposer
from lore_engine.view.snapshot import Views
from lore_engine.view.view import View
from lore_engine.writes.edits import EditBuilder
from lore_engine.writes.writer import Writer

_PLACE = re.compile(r"(?:\./)?(?P<file>.+?)(?::(?P<line>\d{1,9})(?:[-–]\d+)?)?", re.DOTALL)
_ITEM = re.compile(r"(?P<list>\w+)\[(?P<index>\d+)\]: (?P<cause>.*)", re.DOTALL)


class Guarded(NamedTuple):
    """What is left of a call after the guards, and a line for each item, or part of one, that they refused."""

    batches: list[Batch]
    refused: list[str]


def guarded(
    views: Views, setting: str | None, source: str, given: Mapping[str, Sequence[Any]]
) -> Guarded | None:
    """Checks a call's lists against the file that it cites. Returns None if it cites no passage."""
    with views.snapshot() as snapshot:
        view = snapshot.view(setting)
        passages = _cited(view, source, given["facts"])
        if not (passages and any(given.values())):
            return None
        proposer, refused = Proposer(snapshot, view, by_line=False), list[str]()
        for sort, name in LISTS.items():
            for index, item in enumerate(given[name]):
                extra = (
                    filled(item).keys() - sort.model_fields.keys() - {"quote"}
                    if isinstance(item, dict)
                    else ()
                )
                causes = [f"a passage cannot vouch for `{min(extra)[:50]}`; leave it out"] if extra else []
                causes = causes or [str(one) for one in proposer.take(sort, item, passages)]
                refused += (f"{name}[{index}]: {cause}"[:500] for cause in causes)
    batches = [batch for batch in proposer.batches.values() if any(batch.lists.values())]
    batches.sort(key=lambda batch: batch.line)
    if refused and not (batches or proposer.already):
        raise BadItemsError(refused)
    return Guarded(batches, refused)


def record_all(
    writer: Writer, setting: str | None, cited: Guarded, propose: bool
) -> tuple[Written, list[str]]:
    """Records each scene's items as one revision. Returns them as one, with all that was refused."""
    done, refused = [], list(cited.refused)
    for batch in cited.batches:
        written, refusals = record(writer, setting, batch, propose)
        done += [written] if written else []
        refused += map(str, refusals)
    if not done:
        return writer.revise(EXTRACT, setting, lambda *_: None), refused
    for earlier in done[:-1]:
        done[-1].findings.caused.update(earlier.findings.caused)
    whole = done[-1]._replace(
        summary="; ".join(one.summary for one in done),
        counts=Counts(*(sum(getattr(one.counts, key.name) for one in done) for key in fields(Counts))),
        claim_ids=[claim for one in done for claim in one.claim_ids],
        proposals=[proposal for one in done for proposal in one.proposals],
        warnings=[warning for one in done for warning in one.warnings],
    )
    return whole, refused


def record(
    writer: Writer, setting: str | None, batch: Batch, propose: bool
) -> tuple[Written | None, list[DroppedError]]:
    """Records a batch. An item that passed the guards may still be refused here, and the rest then go in."""
    lists, source, refusals = batch.lists, f"{batch.file}:{batch.line}", []
    while any(lists.values()):
        try:
            written = writer.revise(
                EXTRACT,
                setting,
                lambda session, view: EditBuilder(session, view).record(
                    lists["entities"], lists["facts"], source, propose, lists["scenes"]
                ),
            )
        except BadItemsError as error:
            if not (bad := next(filter(None, map(_ITEM.match, error.details["problems"])), None)):
                raise
            item = lists[bad["list"]].pop(int(bad["index"]))
            refusals.append(DroppedError(Reason.NOT_RECORDED, f"{bad['cause']}, in {str(item)[:200]}"))
        else:
            return written, refusals
    return None, refusals


def _cited(view: View, source: str, facts: Sequence[Any]) -> list[Excerpt]:
    """Returns the cited file's passages, from the cited line on and then the rest. It takes a line or a quote."""
    place = _PLACE.fullmatch(source.replace("\\", "/"))
    quotes = any("quote" in filled(fact) for fact in facts if isinstance(fact, dict))
    if not (place and (place["line"] or quotes)):
        return []
    file, line = place["file"], int(place["line"] or 0)
    found = excerpts(view, (claim for claim, cited in citations(view).items() if cited.source == file))
    if not found and place["line"] and file.lower().endswith(PROSE_ENDINGS):
        raise BadValueError(f'"{file}" has no passages; give a `source` from read_passages')
    is_prose = file.lower().endswith(PROSE_ENDINGS)
    if not is_prose and not any(_covers(one, line) for one in found):
        return []  # A file of facts may be cited for those too.
    return sorted(found, key=lambda one: one.line < line and not _covers(one, line))


def _covers(excerpt: Excerpt, line: int) -> bool:
    return excerpt.line <= line < excerpt.line + excerpt.passage.lines
