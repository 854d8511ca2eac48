"""Facts that an assistant records from a passage. They face the same guards as `lore extract`'s."""

import re
from collections.abc import Sequence
from typing import Any

from lore_engine.model.names import snake
from lore_engine.model.problem import BadItemsError, BadValueError
from lore_engine.prose.candidates import Candidate, DroppedError, Reason
from lore_engine.prose.excerpts import Excerpt, citations, excerpts
from lore_engine.prose.guards import Guards, Statement
from lore_engine.prose.proposing import Items, Proposer
from lore_engine.view.view import View
from lore_engine.view.views import Views

_PLACE = re.compile(r"(?:\./)?(?P<file>.+?)(?::(?P<line>\d{1,9})(?:[-–]\d+)?)?", re.DOTALL)
_PROSE_FILE = re.compile(r".*\.(md|markdown|txt)", re.IGNORECASE)


def guarded(
    views: Views, setting: str | None, source: str, entities: Sequence[Any], facts: Sequence[Any]
) -> tuple[Items, str] | None:
    """What is new among the facts, and the place to cite. None if the source is no passage."""
    with views.snapshot() as snapshot:
        view = snapshot.view(setting)
        passages = _cited(view, source, facts)
        if not passages:
            return None
        if entities or not facts:
            fix = "give only `facts`, with a subject_type or an object_type for each newcomer"
            raise BadValueError(f"with a passage as `source`, {fix}")
        return _borne_out(view, Proposer(snapshot, view), passages, facts)


def _cited(view: View, source: str, facts: Sequence[Any]) -> list[Excerpt]:
    """Those of the file that a source names, from the line that it gives. None unless it gives a line or a quote."""
    place = _PLACE.fullmatch(source.replace("\\", "/"))
    quotes = any(snake(key) == "quote" for fact in facts if isinstance(fact, dict) for key in fact)
    if not (place and (place["line"] or quotes)):
        return []
    file, line = place["file"], int(place["line"] or 0)
    found = excerpts(view, (claim for claim, cited in citations(view).items() if cited.source == file))
    if not found and place["line"] and _PROSE_FILE.fullmatch(file):
        raise BadValueError(f'"{file}" has no passages; give a `source` from read_passages')
    if not _PROSE_FILE.fullmatch(file) and not any(_covers(one, line) for one in found):
        return []  # A file of facts may be cited for those too.
    return sorted(found, key=lambda one: not _covers(one, line))


def _borne_out(
    view: View, proposer: Proposer, passages: Sequence[Excerpt], facts: Sequence[Any]
) -> tuple[Items, str]:
    guards = [(Guards(view, one.passage.text, one.context), one) for one in passages]
    items, lines, mistakes = Items(), [], []
    for index, fact in enumerate(facts):
        if isinstance(fact, dict) and (extra := set(map(snake, fact)) - Candidate.model_fields.keys()):
            mistakes.append(f"facts[{index}]: a passage cannot vouch for `{min(extra)[:50]}`; leave it out")
            continue
        try:
            statement, excerpt = _in_any(guards, fact)
            lines.append(excerpt.line_at(statement.offset))
            if not (proposer.is_canon(statement) or proposer.is_proposed(statement)):
                proposer.add(items, statement, excerpt)
        except DroppedError as dropped:
            mistakes.append(f"facts[{index}]: {dropped}; correct it, or leave it out")
    if mistakes:
        raise BadItemsError(mistakes)
    return items, f"{passages[0].file}:{min(lines)}"


def _in_any(guards: Sequence[tuple[Guards, Excerpt]], fact: Any) -> tuple[Statement, Excerpt]:
    failure = DroppedError(Reason.QUOTE_NOT_FOUND)
    for guard, excerpt in guards:
        try:
            return guard.fitting(fact), excerpt
        except DroppedError as dropped:
            if dropped.reason is not Reason.QUOTE_NOT_FOUND:
                failure = dropped
    raise failure


def _covers(excerpt: Excerpt, line: int) -> bool:
    return excerpt.line <= line < excerpt.line + excerpt.passage.lines
