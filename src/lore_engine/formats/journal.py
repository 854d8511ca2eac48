"""The text of the journal: a YAML list, read an entry at a time so that a damaged one spoils no other."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace
from io import StringIO
from itertools import chain
from typing import NamedTuple

from xxhash import xxh32_hexdigest

from lore_engine.formats.context import Context
from lore_engine.formats.memory import RecordReader
from lore_engine.formats.secrecy.text import hide_marked
from lore_engine.formats.yaml.fields import FieldReader, items, validated
from lore_engine.formats.yaml.nodes import Node, read_documents
from lore_engine.formats.yaml.reader import read_document
from lore_engine.formats.yaml.terms import read_secret
from lore_engine.formats.yaml.writer import Dumper
from lore_engine.model.claim import ID, Batch, Claim, Status, Terms
from lore_engine.model.config import Config
from lore_engine.model.problem import BadSourceError, Problem, Problems, StoreError
from lore_engine.model.revision import JOURNAL_FILE, RENAME, Revision

HEADER = """\
# Every change to this world that no other file holds: tool calls, uploads and review decisions.
# Keep it with your files; lore.db can be rebuilt from the two. `lore undo` takes a change back.
"""

_LISTS = ("entities", "facts", "scenes", "images", "instances", "events", "memory")
_AT_THE_MARGIN = re.compile(r"^(?=[^\s#])", re.MULTILINE)
_NOT_A_REMARK = re.compile(r"^(?!--- *$|\.\.\. *$)[^\S\n]*[^\s#]", re.MULTILINE)
_NUMBER = re.compile(r"^[- ] revision: *(\d{1,12}) *$", re.MULTILINE)
_ID = re.compile(r"""^[- ] id: *['"]?([\w-]{1,40})['"]? *$""", re.MULTILINE)
_AT = re.compile(r"""^[- ] at: *['"]?([^'"\n]*)""", re.MULTILINE)
_REFERENCE = re.compile(r"^[- ] (?:undo|accept|reject):", re.MULTILINE)
_HASH = re.compile(r"[0-9a-f]{8}")
_HEADLESS = re.compile(r"^  check: .*\n  [\w-]", re.MULTILINE)
_CHECK = re.compile(r"^[- ] check: *(\S+) *\n", re.MULTILINE)
_CONFLICT = re.compile(
    r"^<{7}.*\n(?P<ours>(?:.*\n)*?)(?:\|{7}.*\n(?:.*\n)*?)?={7}\n(?P<theirs>(?:.*\n)*?)>{7}.*\n", re.MULTILINE
)
_CODECS = {  # The mark of UTF-32 begins with that of UTF-16.
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
UTF_8 = "utf-8-sig"
_BAD_BYTE = re.compile("[\ud800-\udfff]")


class Entry(NamedTuple):
    """An entry's text, which may or may not be sound, and the line on which it begins."""

    line: int
    text: str

    @property
    def number(self) -> int:
        """The revision number as written, or 0."""
        found = _NUMBER.search(self.text)
        return int(found[1]) if found else 0

    @property
    def written_id(self) -> str:
        found = _ID.search(self.text)
        return found[1] if found else ""

    @property
    def id(self) -> str:
        """The written `id`, or one derived from the number and `check`, which a hand edit leaves alone."""
        if written := self.written_id:
            return written
        check = self.check
        return f"r{self.number}-{check if _HASH.fullmatch(check) else xxh32_hexdigest(self.at.encode())}"

    @property
    def check(self) -> str:
        found = _CHECK.search(self.text)
        return found[1] if found else ""

    @property
    def at(self) -> str:
        found = _AT.search(self.text)
        return _BAD_BYTE.sub("", found[1]) if found else ""

    @property
    def body(self) -> str:
        """The text without the revision number."""
        return _NUMBER.sub("", self.text)

    @property
    def has_references(self) -> bool:
        return bool(_REFERENCE.search(self.text))

    @property
    def is_finished(self) -> bool:
        """Whether the entry has its `check`, which is written last, and so was not cut short."""
        return bool(_CHECK.search(self.text))

    @property
    def is_edited(self) -> bool:
        found = _CHECK.search(self.text)
        return found is None or found[1] != _check(self.text)


class Item(NamedTuple):
    """One of a revision's entities or facts."""

    key: str
    place: int
    node: Node

    @property
    def name(self) -> str:
        """The item's name in messages: `facts[0]` is the first fact."""
        return f"{self.key}[{self.place}]"


class Reading(NamedTuple):
    """A valid journal entry, parsed into its revision and its YAML fields."""

    entry: Entry
    revision: Revision
    fields: dict[str, Node]
    targets: str = ""
    """The numbers of the revisions that it refers to, if a merge has made them other than as written."""

    def numbered(self, number: int, targets: str) -> "Reading":
        """Returns a copy with the entry's id, and the revision numbers that the store and its users go by."""
        revision = self.revision.model_copy(update={"revision": number, "id": self.entry.id})
        if targets:
            pairs = zip(targets.split(), revision.references, strict=True)
            revision = revision.referring_to([(int(target), entry_id) for target, (_, entry_id) in pairs])
        return self._replace(revision=revision, targets=targets)

    def batch(
        self, problems: Problems, config: Config, lenient: bool = True, only: Item | None = None
    ) -> Batch:
        """Returns the claims that the entry adds: all, or `only` those of one item."""
        terms = Terms(status=Status.PROPOSED if self.revision.propose else Status.CANON)
        if "secret" in self.fields:
            terms = replace(terms, audience=read_secret(FieldReader(problems), self.fields["secret"]))
        keys = ("setting_id", "template", *(() if only else _LISTS))
        document = {key: self.fields[key] for key in keys if key in self.fields}
        if only:
            document[only.key] = Node([only.node], only.node.line)
        remembered = self._remembered(items(document.pop("memory", None)), problems, terms)
        context = Context(config, lenient=lenient, partial=self.revision.partial)
        claims = read_document(Node(document, self.entry.line), problems, terms, context)
        if self.revision.action == RENAME:
            # It only adds names. To define the entity too would keep it alive, and public, without its note.
            # The exception is an id that the note keeps from a namesake.
            kept = self.revision.merge and self.revision.merge.drop
            claims = (claim for claim in claims if claim.predicate != ID or claim.object == kept)
        return Batch(hide_marked(chain(claims, remembered), config), problems, templates=context.used)

    def _remembered(self, lines: list[Node], problems: Problems, terms: Terms) -> Iterator[Claim]:
        reader = RecordReader(replace(terms, setting=self.revision.setting_id, setting_line=self.entry.line))
        for text, line in lines:
            yield from reader.journalled(str(text), line, problems)

    def items(self) -> list[Item]:
        return [
            Item(key, place, node)
            for key in _LISTS
            if key in self.fields and isinstance(listing := self.fields[key].value, list)
            for place, node in enumerate(listing)
        ]


def read_entry(entry: Entry) -> Reading:
    """Parses an entry. Raises `BadSourceError` if it is damaged, and `StoreError` if from a later version."""
    problems = Problems(JOURNAL_FILE)
    if bad := _BAD_BYTE.search(entry.text):
        problems.error(entry.line + entry.text.count("\n", 0, bad.start()), "this is not UTF-8; retype it")
        raise BadSourceError(problems.all())
    match read_documents(entry.text, problems, first_line=entry.line):
        case [Node([Node(dict() as fields) as node])] if not problems.failed:
            if revision := validated(Revision, node, problems):
                return Reading(entry, revision, fields)
            if not entry.is_edited:  # To pass it over might undo a retraction, or let out a secret.
                newer = "a newer Lore Engine wrote this entry, so nothing was changed. Upgrade Lore Engine"
                raise StoreError(f"{JOURNAL_FILE}:{entry.line}: {newer}")
    raise BadSourceError(problems.all() or [Problem(JOURNAL_FILE, entry.line, "begin it `- revision: N`")])


def codec_of(data: bytes) -> str:
    """Returns the encoding that the byte order mark names. A guess would let one bad byte change every entry."""
    return next((codec for mark, codec in _CODECS.items() if data.startswith(mark)), UTF_8)


def decode(data: bytes) -> str:
    codec = codec_of(data)
    text = data.decode(codec, "surrogateescape" if codec == UTF_8 else "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def split(text: str) -> list[Entry]:
    return list(_entries(text))


def sides(text: str) -> list[str]:
    """The journals in a text: two if it has git's conflict markers, which may share lines; otherwise one."""
    if conflicts(text):
        return [_CONFLICT.sub(rf"\g<{side}>", text) for side in ("ours", "theirs")]
    return [text]


def torn_end(text: str) -> Entry | None:
    """The last entry, if the text stops before it is whole."""
    start = text.rfind("\n-") + 1
    last = Entry(text.count("\n", 0, start) + 1, text[start:])
    if not last.text.startswith("-"):
        return None
    if not (found := _CHECK.search(last.text + "\n")):
        return last
    is_cut = found.end() > len(last.text) and not _BAD_BYTE.search(last.text)
    return last if is_cut and _check(last.text + "\n")[:-1].startswith(found[1]) else None


def as_remark(text: str) -> str:
    """Turns each line into a YAML comment, without the bad bytes and nulls that YAML forbids even there."""
    lines = _BAD_BYTE.sub("", text).replace("\0", "").removesuffix("\n").split("\n")
    return "".join(f"# {line}\n" for line in lines)


def is_interleaved(text: str) -> bool:
    """Whether an entry's lines follow another's `check`, as when a conflict's markers were simply deleted."""
    return bool(_HEADLESS.search(text))


def conflicts(text: str) -> list[int]:
    """The lines on which merge conflicts begin."""
    found = _CONFLICT.finditer(text) if "<<<<<<<" in text else ()
    return [text.count("\n", 0, conflict.start()) + 1 for conflict in found]


def _entries(text: str) -> Iterator[Entry]:
    """An entry runs from the margin to its `check`, so that damage after a good one cannot spoil it."""
    line = 1
    for part in _AT_THE_MARGIN.split(text):
        end = check.end() if (check := _CHECK.search(part)) else len(part)
        for piece in (part[:end], part[end:]):
            if first := _NOT_A_REMARK.search(piece):
                start = first.start()
                yield Entry(line + piece.count("\n", 0, start), piece[start:])
            line += piece.count("\n")


def dump(revision: Revision) -> str:
    """Returns a revision as a journal entry, ending in the checksum that shows later edits."""
    stream = StringIO()
    dumper = Dumper(stream, allow_unicode=True, sort_keys=False, width=-1)
    dumper.default_flow_style = None  # type: ignore[assignment]  # One line for what nests no further.
    node = dumper.represent_data([revision.model_dump(exclude_defaults=True)])
    node.value[0].flow_style = False
    for key, value in node.value[0].value:
        if key.value == "memory":  # A record is cited, and kept in order, by its line.
            value.flow_style = False
    dumper.open()
    dumper.serialize(node)
    text = stream.getvalue()
    return f"{text}  check: {_check(text)}\n"


def _check(text: str) -> str:
    # The number is left out, so that a renumbered entry is not an edited one.
    return xxh32_hexdigest(_CHECK.sub("", _NUMBER.sub("", text)).encode())
