"""Scans a note's body into lines that each know the headings, callouts and comments around them.

Regexes do this, not a Markdown parser. On a vault of 1,440 notes they took 2.9 s of CPU and markdown-it-py
10 s, and 72% of its lines differed (it drops list markers), which would change the keys of stored passages.
Where the text can be read in two ways, a line stays in its section, so that doubtful text stays hidden.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from lore_engine.formats.notes.callouts import Look, look_of
from lore_engine.formats.notes.hidden_text import may_hide, next_hidden_span
from lore_engine.formats.notes.inline import Inline, read_inline, without_tags
from lore_engine.formats.notes.labels import RULE, Label, Reach, label_by_rule, label_of
from lore_engine.model.layout import CELLS
from lore_engine.model.problem import Problems

_QUOTES = re.compile(r"(?:[ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)?>(?!!(?:.*!<|[^\[!])))+ ?")
_FENCE = re.compile(r"\s*(?:[-*+] +)?(`{3,}+(?!.*`)|~{3,})\s*([\w-]*)")
_HEADING = re.compile(
    r"(?P<indent>\s*(?:[-*+] +)?)"
    r"(?:(?P<marks>#{1,6})(?:\s|$)|(?P<unspaced>#{2,}+(?=.*\w))|<[hH](?P<rank>[1-6])\b[^<>]*>)"
)
_UNDERLINE = re.compile(r"[> ]*(=+|-{2,})[ \t]*")
_COULD_BE_A_TITLE = re.compile(r"(?![-*+] |\d+[.)] )[^|]{0,99}[^|.,]")
_CALLOUT = re.compile(r"\s*\[!(?:([^\[\]]+)\][+-]?|([^\s\[\]]+))")
_COLON_FENCE = re.compile(r"\s*(?:[-*+] +)?(:{3,}+)\s*(\{[^{}]*\}?|[^\s:\[{]+)(.*)")
_LINE_COMMENT = re.compile(r"%(?:%~|(?!%))%*")
"""As novelWriter writes a synopsis, a comment or a file's header."""
_OPENS_A_BLOCK = re.compile(r"#{1,6} |\[!|(`{3,}|~{3,}) *\w")
_BREAK = re.compile(r"(?:\\?[*_~=#•·◆◇❖—–-] *){3,}|\\?[#*⁂§❦]|<hr ?/?>")
_PROSE_FENCES = ("", "text", "txt", "plain", "plaintext", "md", "markdown")
_STATBLOCK_FENCES = ("statblock", "infobox", "character", "npc", "pf2e-stats", "sf2e-stats")
_ADMONITION = "ad-"
_LOWEST_RANK = 7
_DEEPEST = 50
"""Limit: Levels of headings, callouts and comments. The rest of the note is then the author's alone."""


Form = Literal["marked", "underlined", "unspaced", "plain"]
"""How a heading is written: `## Title`, over a rule, `##Title`, or in a manuscript with no mark at all."""


class Section(NamedTuple):
    """A heading, callout, comment or line under a secret key, with the position that decides where it ends."""

    kind: Literal["heading", "callout", "comment", "key"]
    name: str
    """What decides its secrecy. For a callout, its type and its title."""
    title: Inline
    line: int
    depth: int = 0
    """How many quotes and fences it is within. It ends with the innermost."""
    rank: int = 0
    form: Form = "marked"
    look: Look | None = None
    """For a callout that is drawn as one, which a label such as `GM note:` is not."""

    @property
    def level(self) -> int:
        return self.rank % _LOWEST_RANK


Scope = tuple[Section, ...]


Shape = tuple[int, int, str, bool]
"""The fields of a `layout.Row` that follow its line."""
_PLAIN: Shape = 0, 0, "", False


class Line(NamedTuple):
    """A line of a note's body, with the sections that it is in."""

    inline: Inline
    number: int
    scope: Scope
    opens_paragraph: bool
    shape: Shape = _PLAIN


class Written(NamedTuple):
    """A line with its marks of emphasis, lists and tables, but without what is hidden in it."""

    text: str
    number: int
    scope: Scope
    margin: int = 0
    kind: Literal["text", "heading", "code"] = "text"


class _Fence(NamedTuple):
    marks: str
    quotes: int
    line: int
    is_prose: bool
    is_statblock: bool = False


class _Labelled(NamedTuple):
    label: Label
    section: Section
    margin: int

    def takes(self, line: str, margin: int, runs_on: bool) -> bool:
        return margin > self.margin or (runs_on and self.label.runs_into(line) and not _HEADING.match(line))


class Outline:
    """Collects a note's `lines` and `sections` as `read` scans its body."""

    def __init__(
        self,
        problems: Problems,
        is_secret_key: Callable[[str], bool],
        scope: Scope = (),
    ) -> None:
        self.lines: list[Line] = []
        self.sections: list[Section] = []
        self.written: list[Written] = []
        self.breaks: list[Line] = []
        """The lines that may part two scenes, such as `***`."""
        self._problems, self._is_secret_key = problems, is_secret_key
        self._outer, self._scope = scope, scope
        self._fences: list[_Fence] = []
        self._quotes = self._number = 0
        self._runs_on = False
        """Whether the line above has anything in it."""
        self._table_head: Line | None = None
        self._is_in_table = False
        self._ruled: Scope | None = None
        """The scope of a rule that no text has yet followed."""
        self._labelled: _Labelled | None = None
        self._written = ""
        """The current line, with its indent and quote marks."""

    def read(self, text: str, first_line: int) -> None:
        start, self._number = 0, first_line
        while start < len(text):
            stop = _line_end(text, start)
            quotes, margin = _quotes_in(text[start:stop])
            begin = start + margin
            if not (self._fences and self._is_fenced_off(text[begin:stop], quotes)):
                self._written = text[start:stop]
                if comment := _LINE_COMMENT.match(self._written):
                    self._comment(self._written[comment.end() :], self._number)
                else:
                    stop = self._line(text, begin, stop, quotes)
            self._number += text.count("\n", start, stop) + 1
            start = stop + 1
        for fence in self._fences:
            if not (fence.quotes or fence.is_prose):
                self._problems.warn(fence.line, "this code block takes the rest of the note; close it")

    def _is_fenced_off(self, line: str, quotes: int) -> bool:
        """Whether a line is code, or closes a fence. A fence that is left open ends with its quote."""
        marks = line.strip()
        # Obsidian lets code run on without its quote marks, as text may.
        if quotes < self._fences[-1].quotes and marks and not _OPENS_A_BLOCK.match(marks):
            quotes = max(quotes, self._fences[-1].quotes)
        while self._fences and self._fences[-1].quotes > quotes:
            self._fences.pop()
        if not self._fences:
            return False
        fence = self._fences[-1]
        if marks.startswith(fence.marks) and not marks.strip(fence.marks) and quotes == fence.quotes:
            self._fences.pop()
            self._leave(quotes)
            return True
        if fence.is_statblock:
            self.written.append(Written(line, self._number, self._line_scope, kind="code"))
        return not fence.is_prose

    def _line(self, text: str, begin: int, stop: int, quotes: int) -> int:
        """Reads one line and returns where it ends, which is further on if a comment spans lines."""
        line, number = "", self._number
        comments: list[tuple[str, int]] = []
        is_marked = may_hide(text[begin:stop])
        while is_marked and (span := next_hidden_span(text, begin, stop)):
            comments.append(("" if span.is_code else span.text, number))
            if not span.closed:
                self._problems.warn(number, "this comment or tag takes the rest of the note; close it")
            line += text[begin : span.start]
            number += span.text.count("\n")
            begin, stop = span.end, stop if span.end <= stop else _line_end(text, span.end)
        line += text[begin:stop]
        if line.strip():
            self._block(line.rstrip(), quotes, text[stop + 1 : _line_end(text, stop + 1)], is_marked)
            self._runs_on = True
        elif not comments:
            self._runs_on, self._table_head, self._is_in_table = False, None, False
            self._leave(quotes)
        for comment, number in comments:
            self._comment(comment, number)
        return stop

    def _block(self, line: str, quotes: int, following: str, is_marked: bool) -> None:
        if self._labelled and not self._labelled.takes(line, _margin(self._written), self._runs_on):
            self._labelled = None
        if _BREAK.fullmatch(line.strip()) and not (quotes or self._fences):
            self._break()
        fence, colon_fence, heading, callout = _openings(line)
        if fence:
            self._leave(quotes)
            self._fence(fence[1], fence[2].lower(), line)
        elif colon_fence:
            self._leave(quotes)
            self._colon_fence(colon_fence[1], colon_fence[2], colon_fence[3].strip(": []"))
        elif heading and not line[heading.end() :].strip("# ") and heading["marks"]:
            self._leave(quotes)  # Writers use `#` alone as a break, so it ends no section.
        elif heading:
            self._leave(quotes)
            rank = min(int(heading["rank"] or len(heading["marks"] or heading["unspaced"])), _LOWEST_RANK - 1)
            if heading["indent"] not in ("", " "):  # In an outline, the indent outranks the marks.
                rank += _LOWEST_RANK * len(heading["indent"])
            title = line[heading.end() :].rstrip("# ")
            self._heading(title, rank, "unspaced" if heading["unspaced"] else "marked")
        elif callout:
            self._leave(quotes or 1)
            name = callout[1] or callout[2]
            self._open(
                "callout", name, line[callout.end() :], look=look_of(name, callout[0][-1], self._quotes)
            )
            if not following.strip():  # Its title is all that it has to say.
                self._text(line[callout.end() :])
        else:
            opens_quote = quotes > self._quotes
            # Until a blank line, a quote runs on without its marks.
            self._leave(max(quotes, self._quotes) if self._runs_on else quotes)
            underline = _underline(following)
            if underline and _COULD_BE_A_TITLE.fullmatch(line) and "::" not in line:
                self._heading(line, 1 if "=" in underline[1] else 2, "underlined")
            else:
                if is_marked and not self._labelled and (label := label_of(line, following)):
                    self._label(label, opens_quote)
                elif not self._labelled and (label := label_by_rule(line, self._is_secret_key)):
                    self._label_paragraph("key", label)
                self._text(line)

    def _break(self) -> None:
        above = self.sections[-1] if self.sections else None
        if not (above and above.form == "underlined" and above.line == self._number - 1):
            self.breaks.append(Line(Inline(""), self._number, self._line_scope, True))
            self._ruled = self._line_scope

    def _label(self, label: Label, opens_quote: bool) -> None:
        """Opens a label's section as a callout, so that the rules for callouts say who may read it."""
        if opens_quote:
            self._open("callout", label.name, "")
        elif label.reach is Reach.SECTION:
            self._open("callout", label.name, "", _LOWEST_RANK)
        else:
            self._label_paragraph("callout", label)

    def _label_paragraph(self, kind: Literal["callout", "key"], label: Label) -> None:
        section = Section(kind, label.name, Inline(""), self._number)
        self.sections.append(section)
        self._labelled = _Labelled(label, section, _margin(self._written))

    @property
    def _line_scope(self) -> Scope:
        return (*self._scope, self._labelled.section) if self._labelled else self._scope

    def _leave(self, quotes: int) -> None:
        """Ends the sections that lie deeper than a line with this many quote marks."""
        self._quotes, depth = quotes, quotes + len(self._fences)
        while len(self._scope) > len(self._outer) and self._scope[-1].depth > depth:
            self._scope = self._scope[:-1]

    def _fence(self, marks: str, language: str, line: str) -> None:
        is_prose = language in _PROSE_FENCES or language.startswith(_ADMONITION)
        is_prose &= len(self._fences) < _DEEPEST
        self._fences.append(
            _Fence(marks, self._quotes, self._number, is_prose, language in _STATBLOCK_FENCES)
        )
        if language.startswith(_ADMONITION):
            self._open("callout", line.strip("`~ "), "", look=look_of(language, "", self._quotes))

    def _colon_fence(self, marks: str, name: str, title: str) -> None:
        """`::: name` or `::: {.name}`, as Pandoc and site generators have it, is a callout up to its `:::`."""
        self._fences.append(_Fence(marks, self._quotes, self._number, len(self._fences) < _DEEPEST))
        self._open(
            "callout", f"{name.strip('{.}')} {title}", "", look=look_of(name.strip("{.}"), "", self._quotes)
        )
        self._text(title)

    def _heading(self, title: str, rank: int, form: Form) -> None:
        depth = self._quotes + len(self._fences)
        while len(self._scope) > len(self._outer):
            last = self._scope[-1]
            # A line over a rule, or `##word`, may be a heading by accident, which must end no secret.
            if last.depth < depth or last.rank < rank or form not in ("marked", last.form):
                break
            self._scope = self._scope[:-1]
        self._open("heading", "", title, rank, form)
        self.written.append(Written(title, self._number, self._scope, kind="heading"))

    def _open(
        self,
        kind: Literal["heading", "callout"],
        word: str,
        title: str,
        rank: int = 0,
        form: Form = "marked",
        look: Look | None = None,
    ) -> None:
        inline = read_inline(title, self._is_secret_key)
        name = f"{word} {without_tags(inline.text or title)}".strip()
        depth = self._quotes + len(self._fences)
        section = Section(kind, name, inline, self._number, depth, rank, form, look)
        self.sections.append(section)
        self._scope += (section,)
        if len(self._scope) > _DEEPEST:
            cause = f"sections nest more than {_DEEPEST} deep, so only the author sees the rest of the note"
            self._problems.warn(self._number, f"{cause}; flatten them")
            self._scope = self._outer = (Section("comment", "", Inline(""), self._number),)
        if inline.tags or inline.fields or inline.embeds or inline.pictures:
            self.lines.append(Line(inline._replace(text="", links=()), self._number, self._line_scope, True))

    def _text(self, text: str) -> None:
        if self._fences and text.lower().startswith("title:") and self._is_in_admonition():
            self._open("callout", "", text.partition(":")[2], look=self._scope[-1].look)
        elif "|" in text and "-" in text and RULE.fullmatch(text):
            # The head of a table is kept only if a row is.
            if self.lines and self.lines[-1].number == self._number - 1:
                head = self.lines.pop()
                self._table_head = head._replace(shape=(*head.shape[:2], _alignments(text), head.shape[3]))
            self._is_in_table = True
            if self.written and self.written[-1].number == self._number - 1:
                self._keep(text)
        elif any(inline := read_inline(text, self._is_secret_key)):
            self.lines += [self._table_head] if self._table_head else []
            shape = self._shape(text) if inline.text else _PLAIN
            self.lines.append(Line(inline, self._number, self._line_scope, not self._runs_on, shape))
            self._table_head = None
            if inline.text and not inline.fields:
                self._keep(text)
        elif "<t" in text or "</t" in text or "</d" in text:
            self._keep(text)

    def _shape(self, text: str) -> Shape:
        """The quote marks that make a callout are not counted."""
        quotes = self._quotes and self._quotes - max(
            (section.look.quotes for section in self._scope if section.look), default=0
        )
        indent = _margin(text) if text[:1].isspace() else 0
        if follows_rule := self._ruled == self._line_scope:
            self._ruled = None
        return indent, max(quotes, 0), CELLS if self._is_in_table and "|" in text else "", follows_rule

    def _keep(self, text: str) -> None:
        self.written.append(Written(text, self._number, self._line_scope, _margin(self._written)))

    def _is_in_admonition(self) -> bool:
        return bool(self._scope) and self._scope[-1].name.lower().startswith(_ADMONITION)

    def _comment(self, text: str, number: int) -> None:
        if len(self._outer) < _DEEPEST and text.strip():
            scope = (*self._scope, Section("comment", "", Inline(""), number))
            inner = Outline(self._problems, self._is_secret_key, scope)
            inner.read(text, number)
            self.lines += inner.lines
            self.written += inner.written


# Notes made from one template have most of their lines in common, so what is known of a line alone is cached.
_underline = lru_cache(maxsize=4096)(_UNDERLINE.fullmatch)


@lru_cache(maxsize=4096)
def _quotes_in(line: str) -> tuple[int, int]:
    """Returns how many quotes a line is in, and where their marks end."""
    quoted = _QUOTES.match(line)
    return (quoted[0].count(">"), quoted.end()) if quoted else (0, 0)


@lru_cache(maxsize=4096)
def _openings(line: str) -> tuple[re.Match[str] | None, ...]:
    return tuple(pattern.match(line) for pattern in (_FENCE, _COLON_FENCE, _HEADING, _CALLOUT))


@lru_cache(maxsize=256)
def _alignments(rule: str) -> str:
    cells = (cell.strip() for cell in rule.strip("> |").split("|"))
    return "".join("l" if not cell.endswith(":") else "c" if cell.startswith(":") else "r" for cell in cells)


def _margin(line: str) -> int:
    spaced = line.expandtabs(4)
    return len(spaced) - len(spaced.lstrip(" >"))


def _line_end(text: str, start: int) -> int:
    end = text.find("\n", start)
    return len(text) if end < 0 else end
