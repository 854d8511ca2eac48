"""The page that checks a draft, and marks its problems in the text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lore_engine.model.problem import BadValueError, LoreError
from lore_engine.prose.drafts.check import LONGEST_DRAFT, check
from lore_engine.prose.drafts.stage import DraftInput
from lore_engine.queries.paging import Json
from lore_engine.web.request import PageContent, PageRequest
from lore_engine.writes.dry_run import DryRun


class _Segment(NamedTuple):
    text: str
    problems: Sequence[int]  # The numbers of the problems that mark it.


def draft(request: PageRequest) -> PageContent:
    return _content("", "")


def checked(request: PageRequest, dry_run: DryRun, text: str, pov: str) -> PageContent:
    """The page for a checked draft. An error is shown beside the draft, so that the text is not lost."""
    text = text.replace("\r\n", "\n")
    try:
        if len(text) > LONGEST_DRAFT:
            raise BadValueError(f"this is over {LONGEST_DRAFT:,} characters; check a chapter at a time")
        given = DraftInput(text, request.at.label if request.at else None, pov.strip() or None)
        found = check(request.snapshot, request.view, dry_run, given)
    except LoreError as error:
        return _content(text, pov, mistake=str(error))
    return _content(text, pov, found=found, segments=list(_segments(text, found.problems)))


def _content(text: str, pov: str, **parts: object) -> PageContent:
    defaults = {"text": text, "pov": pov, "found": None, "mistake": ""}
    return PageContent("draft.html", "Check a draft", defaults | parts)


def _segments(text: str, problems: Sequence[Json]) -> Iterator[_Segment]:
    """Splits a draft into marked and unmarked runs. Spans that overlap make one mark."""
    spans = sorted((*span, number) for number, one in enumerate(problems, 1) for span in one["spans"])
    marks: list[tuple[int, int, set[int]]] = []
    for start, end, number in spans:
        if marks and start < marks[-1][1]:
            first, last, numbers = marks[-1]
            marks[-1] = first, max(last, end), numbers | {number}
        else:
            marks.append((start, end, {number}))
    done = 0
    for start, end, numbers in marks:
        yield _Segment(text[done:start], ())
        yield _Segment(text[start:end], sorted(numbers))
        done = end
    yield _Segment(text[done:], ())
