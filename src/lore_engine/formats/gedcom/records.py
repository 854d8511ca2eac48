"""GEDCOM's lines, as a tree of tagged records."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from lore_engine.formats.text import open_text
from lore_engine.model.problem import Problems

_LINE = re.compile(r"\s*(\d{1,2})\s+(?:@([^@]+)@\s+)?([A-Za-z_]\w*)(?:\s(.*))?")
_POINTER = re.compile(r"@([^@#][^@]*)@")
_CHARACTER_SET = re.compile(rb"[\r\n]\s*1\s+CHAR\s+([^\r\n]+)")
_VERSION_7 = re.compile(r"1\s+GEDC\s+2\s+VERS\s+7")
_CODECS = {
    "ANSEL": "gedcom",
    "IBMPC": "cp437",
    "MSDOS": "cp850",
    "MACINTOSH": "mac_roman",
    **{f"WINDOWS-{page}": f"cp{page}" for page in range(1250, 1259)},
    **{f"ISO-8859-{part}": f"iso8859_{part}" for part in (2, 5, 7, 9, 15)},
}
# The standard lets UTF-16 go without a byte-order mark, as every file begins with "0".
_WIDE_STARTS = {b"0\0": "utf-16-le", b"\x000": "utf-16-be"}
# Some programs break a line inside a letter of UTF-8, or between an ANSEL accent and its letter.
_LETTER_AT_A_BREAK = re.compile(rb"([\xc0-\xff]{1,3}[\x80-\xbf]{0,2})([\r\n]\s*\d\d?[ \t]+(?i:CONC) )")


@dataclass(slots=True)
class Record:
    """One GEDCOM line, with the lines nested under it."""

    tag: str
    value: str
    line: int
    xref: str = ""
    children: list["Record"] = field(default_factory=list)

    @property
    def pointer(self) -> str:
        """The xref of the record that this one points to, if it does."""
        found = _POINTER.fullmatch(self.value.strip())
        return found[1] if found else ""

    @property
    def text(self) -> str:
        return self.value.strip()

    def all(self, *tags: str) -> list["Record"]:
        return [child for child in self.children if child.tag in tags]

    def first(self, *tags: str) -> "Record | None":
        return next(iter(self.all(*tags)), None)

    def text_of(self, *tags: str) -> str:
        """The text under one of these tags."""
        return next((child.text for child in self.all(*tags) if child.text), "")


def decode(data: bytes, problems: Problems) -> str:
    """Returns a GEDCOM file's text, in the character set that it declares if it is not UTF-8."""
    data = _LETTER_AT_A_BREAK.sub(rb"\2\1", data)
    declared = _CHARACTER_SET.search(data[:10_000])
    name = declared[1].decode("ascii", "replace").strip().upper() if declared else ""
    codec = _WIDE_STARTS.get(data[:2])
    if not codec and name in _CODECS:
        # An editor that saves the file again leaves its declaration as it was.
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
        codec = _CODECS[name]
    if not codec:
        return open_text(data, problems).read()
    if codec == "gedcom":
        import ansel

        ansel.register()
    text = data.decode(codec, "replace")
    if "\ufffd" in text:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        problems.warn(line, f"some letters are not valid {name or codec}; export the tree as UTF-8")
    return unicodedata.normalize("NFC", text)  # ANSEL writes an accent apart from its letter.


def read_records(text: str, problems: Problems) -> list[Record]:
    root = Record("", "", 0)
    open_records = [(-1, root)]
    continued: dict[int, tuple[Record, list[str]]] = {}
    for level, record in _lines(text, problems):
        while level is not None and open_records[-1][0] >= level:
            open_records.pop()
        parent = open_records[-1][1]
        if level is None or record.tag in ("CONT", "CONC"):
            _, parts = continued.setdefault(parent.line, (parent, [parent.value]))
            parts.append(record.value if record.tag == "CONC" else "\n" + record.value)
        else:
            parent.children.append(record)
            open_records.append((level, record))
    for record, parts in continued.values():
        record.value = "\n".join(line.rstrip() for line in "".join(parts).split("\n"))
    return root.children


def _lines(text: str, problems: Problems) -> Iterator[tuple[int | None, Record]]:
    """Yields each line's level and record. A line with no level continues a note that lacks its `CONT`."""
    in_note, is_modern = False, _VERSION_7.search(text[:10_000])
    for number, line in enumerate(re.split(r"\r\n|\n\r(?!\n)|\r|\n", text), 1):
        if found := _LINE.fullmatch(line):
            level, xref, tag, value = found.groups("")
            in_note = tag.upper() in ("NOTE", "SNOTE", "TEXT", "CONT", "CONC")
            # Before version 7 every @ was doubled, and since then only a leading one is.
            unescaped = value.replace("@@", "@", int(value.startswith("@@")) if is_modern else -1)
            yield int(level), Record(tag.upper(), unescaped, number, xref)
        elif line.strip(" \t\x1a\0") and in_note:
            yield None, Record("CONT", line, number)
        elif line.strip(" \t\x1a\0"):
            problems.warn(number, "this line is left out, as it does not begin with a level and a tag")
