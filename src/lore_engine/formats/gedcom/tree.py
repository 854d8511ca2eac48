"""Indexes a GEDCOM file's records, and reads what people and families share: notes, events and privacy."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from lore_engine.formats.context import Context
from lore_engine.formats.gedcom.dates import Dates
from lore_engine.formats.gedcom.records import Record
from lore_engine.formats.notes.inline import unescaped, without_html
from lore_engine.formats.yaml.entities import passage_claims
from lore_engine.model.claim import OBSERVATION, Claim, Terms
from lore_engine.model.problem import Problems
from lore_engine.model.revision import UPLOAD_PREFIX
from lore_engine.model.secrecy import AUTHOR_ONLY
from lore_engine.time.calendar import Calendar
from lore_engine.time.spec import CalendarSpec

VOID = "VOID"
_LINE_BREAK = re.compile(r"</p>|<br\s*/?>", re.IGNORECASE)
_HTML_SIGN = re.compile(r"</(?:p|div|span|a|b|i|u|em|strong|li)>|<br\s*/?>", re.IGNORECASE)
_MOST_ESCAPES = 50
_UNRESTRICTED = ("", "locked", "none", "n", "no", "0")

_MOST_PARTNERS = 20
"""Limit: Partners in a GEDCOM family."""
_MOST_FROM_SHARED_NOTES = 100_000_000
"""Limit: Characters that GEDCOM's shared notes expand to."""
_NOTES = ("NOTE", "SNOTE")


class Tree:
    """One file's records, with the pointers between them."""

    def __init__(self, records: Sequence[Record], problems: Problems, context: Context) -> None:
        self.problems = problems
        self._clashing = context.clashing
        self._records: dict[str, Record] = {}
        for record in (record for record in records if record.xref):
            if (first := self._records.setdefault(record.xref, record)) is not record:
                cause = f"@{record.xref}@ is also on line {first.line}, and pointers lead there"
                problems.warn(record.line, f"{cause}; give this record another")
        self.people = [record for record in records if record.tag == "INDI"]
        self.families = [record for record in records if record.tag == "FAM"]
        header = records[0].first("GEDC")
        calendar = context.config.setting().calendar if context.config else Calendar(CalendarSpec())
        self.dates = Dates(calendar, problems, header.text_of("VERS") if header else "")

    def id_of(self, person: Record) -> str:
        source = self.problems.source
        file = PurePosixPath(source).with_suffix("")
        if self._records.get(person.xref) is not person:
            return f"{file}:line_{person.line}"
        # An upload is not compared with the folder, and nearly every tree has an I1.
        if person.xref in self._clashing or source.startswith(UPLOAD_PREFIX):
            return f"{file}:{person.xref}"
        return person.xref

    def follow(self, link: Record, *tags: str) -> Record | None:
        target = self._records.get(link.pointer)
        if target and target.tag in tags:
            return target
        if link.text and link.pointer != VOID:
            cause = f"{link.tag} points to {link.text[:40]}, and the file has no such {tags[0]}"
            self.problems.warn(link.line, f"{cause}; export the whole tree, or delete this line")
        return None

    def restricted(self, terms: Terms, *records: Record) -> Terms:
        """Returns the terms as author-only if any record has a restriction that is not known to be harmless."""
        marks = (mark for record in records for mark in record.all("RESN", "_PRIV", "_PRIVATE"))
        words = (word.strip().lower() for mark in marks for word in (mark.text or "y").split(","))
        return terms if all(word in _UNRESTRICTED for word in words) else replace(terms, audience=AUTHOR_ONLY)

    def notes(self, owner: str, record: Record, terms: Terms, since: str = "") -> Iterator[Claim]:
        for link in record.all(*_NOTES):
            note = self.follow(link, *_NOTES) if link.pointer else link
            if note:
                own = self.restricted(terms, link, note)
                yield from passage_claims(owner, _prose(note), link.line, own, since)

    def observation(self, owner: str, what: str, event: Record, terms: Terms, since: str) -> Claim:
        """Returns an event with no predicate of its own as an observation, unknown to anybody before `since`."""
        kind = event.text_of("TYPE")
        if event.tag in ("EVEN", "FACT") and kind and not self.dates.era_in(kind):
            what, kind = kind, ""
        details = (detail_of(event), kind, " ".join(event.text_of("DATE").split()), place_of(event))
        told = "; ".join(filter(None, details))
        return Claim(owner, OBSERVATION, f"{what}: {told}" if told else what, since, "", terms, event.line)


def _prose(note: Record) -> str:
    """Returns a note's text. MyHeritage writes notes in HTML, and escapes that again at each export."""
    text, media_type = note.text, note.text_of("MIME")
    for depth in range(_MOST_ESCAPES):
        if _HTML_SIGN.search(text) or (media_type == "text/html" and not depth):
            lines = without_html(_LINE_BREAK.sub("\n", text)).split("\n")
            text = "\n".join(map(str.strip, lines))
        elif media_type == "text/plain":
            break
        text, escaped = unescaped(text), text
        if text == escaped:
            break
    return text.strip()


def detail_of(event: Record) -> str:
    return "" if event.text.upper() == "Y" else event.text


def place_of(event: Record) -> str:
    parts = (part.strip() for part in event.text_of("PLAC", "ADDR").replace("\n", ",").split(","))
    return ", ".join(filter(None, parts))


def happened(event: Record) -> bool:
    """Whether an event took place. Some programs write a bare `DEAT` for the living, and `DIV N` for no divorce."""
    if event.text.upper() in ("N", "NO"):
        return False
    return bool(event.text) or any(child.text or child.children for child in event.children)


def check_limits(records: Sequence[Record], problems: Problems) -> None:
    """Refuses a small file that would expand vastly, through a family's partners or through shared notes."""
    for family in (record for record in records if record.tag == "FAM"):
        if len(family.all("HUSB", "WIFE")) > _MOST_PARTNERS:
            problems.error(family.line, f"this family has over {_MOST_PARTNERS} partners; split it")
    sizes = {record.xref: len(record.value) for record in records if record.tag in _NOTES and record.xref}
    if sizes and _expanded(records, sizes) > _MOST_FROM_SHARED_NOTES:
        cause = f"shared notes expand to over {_MOST_FROM_SHARED_NOTES:,} characters"
        problems.error(0, f"{cause}; attach the long ones to fewer people")


def _expanded(records: Sequence[Record], sizes: dict[str, int]) -> int:
    return sum(
        sizes.get(record.pointer, 0) if record.tag in _NOTES else _expanded(record.children, sizes)
        for record in records
    )
