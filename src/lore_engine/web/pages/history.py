"""The history page, which says in words what each revision changed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from lore_engine.formats.journal import Reading
from lore_engine.ingest import history as past
from lore_engine.model.claim import Claim, Status
from lore_engine.model.problem import Problems
from lore_engine.model.revision import JOURNAL_FILE, Revision
from lore_engine.model.secrecy import Grant
from lore_engine.web import labels
from lore_engine.web.claims import ClaimWords, Line, date
from lore_engine.web.request import MissingError, PageContent, PageRequest, paginate
from lore_engine.web.wording import in_page_words

_PER_PAGE = 50
_MOST_CHANGES = 40
_CHANGES_PER_PAGE = 200
_OF_A_PASSAGE = re.compile(r'^([^"]+) has the passage (?=")')


class Change(NamedTuple):
    verb: str
    what: str


class Told(NamedTuple):
    """A revision, with its first changes. One that undoes another has the changes of that one."""

    revision: Revision
    undone: bool
    changes: Sequence[Change]
    has_more: bool
    restores: bool
    """Whether it undoes an undo, so that the changes are in force again."""


def history(request: PageRequest) -> PageContent:
    if "revision" in request.query:
        return _one_revision(request)
    paged = paginate(request, past.history(request.snapshot.revisions), _PER_PAGE)
    teller = _Teller(request)
    parts = {"paged": paged, "revisions": list(map(teller.told, paged.items)), "done": just_done(request)}
    return PageContent("history.html", "History", parts)


def _one_revision(request: PageRequest) -> PageContent:
    every, number = past.history(request.snapshot.revisions), request.query["revision"]
    if not (found := next((one for one in every if str(one.revision.revision) == number), None)):
        raise MissingError
    paged = paginate(request, _Teller(request).changes_of(found)[0], _CHANGES_PER_PAGE)
    parts = {"paged": paged, "revision": found.revision, "undone": found.undone, "done": None}
    return PageContent("desk/revision.html", f"Revision {number}", parts)


def just_done(request: PageRequest) -> past.PastRevision | None:
    """The revision that a form just made, for as long as it is the latest."""
    latest = past.latest_asked_for(request.snapshot.revisions) if "done" in request.query else None
    return latest if latest and str(latest.revision.revision) == request.query["done"] else None


def news(request: PageRequest) -> Told | None:
    """What a form has just changed, for the page that follows it."""
    done = just_done(request)
    return _Teller(request).told(done) if done else None


class _Teller:
    def __init__(self, request: PageRequest) -> None:
        self._snapshot, self._view = request.snapshot, request.view
        self._words = ClaimWords(request.snapshot)

    def told(self, one: past.PastRevision) -> Told:
        every, restores = self.changes_of(one)
        changes = list(islice(every, _MOST_CHANGES + 1))
        return Told(one.revision, one.undone, changes[:_MOST_CHANGES], len(changes) > _MOST_CHANGES, restores)

    def changes_of(self, one: past.PastRevision) -> tuple[Iterable[Change], bool]:
        """All of a revision's changes, and `Told.restores`."""
        reading, undos = self._reading(one.revision.revision), 0
        while reading and reading.revision.undo and reading.revision.action == "undo":
            is_earlier = reading.revision.undo < reading.revision.revision
            reading, undos = self._reading(reading.revision.undo) if is_earlier else None, undos + 1
        return self._changes(reading) if reading else (), bool(undos) and not undos % 2

    def _reading(self, number: int) -> Reading | None:
        row = self._snapshot.revisions.get(number)
        return past.read_row(row) if row else None

    def _changes(self, reading: Reading) -> Iterator[Change]:
        revision, view = reading.revision, self._view
        if (
            revision.merge or revision.undo
        ):  # The names that a merge keeps, or a split gives back, are no news.
            yield Change(
                "Parted" if revision.undo else "Merged" if revision.action == "merge" else "Renamed",
                self._plain(revision.summary),
            )
            return
        was, now = ("Was", "Now") if revision.retract and revision.has_claims else ("Withdrew", "Added")
        yield from (Change(was, self._plain(one.what or revision.summary)) for one in revision.retract)
        for item in reading.items():
            claims = reading.batch(Problems(JOURNAL_FILE), self._snapshot.config, only=item).claims
            yield Change(
                "Proposed" if revision.propose else now, self._stated(list(claims)) or revision.summary
            )
        for verb, decisions in (("Accepted", revision.accept), ("Rejected", revision.reject)):
            for one in decisions:
                yield Change(
                    verb, self._stated(self._words.proposed.get(one.proposal, [])) or self._plain(one.what)
                )
        yield from (
            Change("Let stand", f"{labels.label(one.what)}: “{one.reason}”") for one in revision.dismiss
        )
        if reveal := revision.reveal:
            whom = self._words.either(view, frozenset([Grant(reveal.who, reveal.tier, reveal.since)]))
            yield Change("Revealed", f"{self._plain(reveal.what)}, to {whom}")
        if revision.hide:
            yield Change("Hid", self._plain(revision.hide.what))
        if revision.now:
            yield Change("Moved", f"the present to {date(view, revision.now.time)}")
        if revision.upload:
            yield Change("Took in", f"the file {revision.upload.name}")
        yield from (Change("Kept secret", f"because {self._plain(hold.why)}") for hold in revision.hold)
        if revision.release:
            yield Change("Released", f"what was kept secret because {self._plain(revision.summary)}")
        if revision.lift:
            yield Change("Opened", "what no longer needed to be kept secret")

    def _stated(self, claims: Sequence[Claim]) -> str:
        lines = list(self._words.lines(claims))
        said = [self._marked(line, lines[0]) for line in lines]
        return " — ".join(filter(None, (*said[:1], "; ".join(said[1:]))))

    def _marked(self, line: Line, first: Line) -> str:
        """A line with its secrecy, unless the first line has told of the same."""
        terms = line.claim.terms
        if not terms.audience or (line is not first and terms.audience == first.claim.terms.audience):
            return line.text
        kind = "a belief" if terms.status & Status.BELIEF else "secret"
        return f"{line.text} ({kind}: {self._words.knowers(self._words.view_of(line.claim), terms.audience)})"

    def _plain(self, text: str) -> str:
        return in_page_words(self._view, _OF_A_PASSAGE.sub(r"this text of \1: ", text))
