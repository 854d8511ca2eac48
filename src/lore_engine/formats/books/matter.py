"""Leaves out a publisher's front and back matter: copyright, contents, thanks and advertisements."""

import re
from collections.abc import Iterator, Sequence

from lore_engine.formats.books.book import Block
from lore_engine.formats.scenes.labels import Sort, label_of

_TITLE = re.compile(
    r"(?:the |a )?(?:(?:front |back )?cover(?: page)?|(?:half[ -]?)?title ?page|half[ -]?title|imprint|colophon"
    r"|(?:un)?copyright(?: page| notice| information)?|(?:table of )?contents|dedication|acknowledge?ments?"
    r"|about the (?:authors?|publisher|translator|type)|(?:also|other (?:books|titles|works)|books|more) by .+"
    r"|by the same author|(?:advance )?praise for .+|list of illustrations|illustrations|newsletter(?: sign.?up)?"
    r"|transcriber['’]?s? notes?|.*project gutenberg.*|reading group guide|(?:front|back) matter"
    r"|封面|封底|扉页|书名页|目[录錄次]|版[权權](?:信息|页|頁|声明|聲明)?|致[谢謝]|[内內]容[简簡]介|作者[简簡]介|[关關][于於]作者"
    r"|出版[说說]明|制作说明)",
    re.IGNORECASE,
)
_NOTICE = re.compile(r"all rights reserved|^\W*copyright\b|©|\bISBN\b|版[权權]所有", re.IGNORECASE)
_GUTENBERG = re.compile(r"\W*(start|end) of (?:the |this )?project gutenberg", re.IGNORECASE)
_CREDIT = re.compile(r"(?:this )?(?:e-?text|e-?book)? ?(?:was )?(?:produced|prepared) by ", re.IGNORECASE)
_SPACED = re.compile(r"(?<=[\u2e80-\ud7ff])\s+")


def is_matter(title: str) -> bool:
    return bool(_TITLE.fullmatch(_SPACED.sub("", title).strip(" .:*_")))


def is_notice(blocks: Sequence[Block]) -> bool:
    """Whether some text is a page of copyright."""
    return any(_NOTICE.search(block.text) for block in blocks if not block.aside)


def gutenberg_span(blocks: Sequence[Block]) -> range:
    """Returns the places between Project Gutenberg's header and its licence; for any other book, all."""
    start = 0
    for place, block in enumerate(blocks):
        mark = None if block.aside else _GUTENBERG.match(block.text)
        if mark and mark[1].lower() == "end":
            return range(start, place)
        if mark or (start and place == start and _CREDIT.match(block.text)):
            start = place + 1
    return range(start, len(blocks))


def without_matter(blocks: Sequence[Block]) -> list[Block]:
    """Returns the blocks of a book whose headings alone tell its matter. The author's remarks on that stay."""
    span = gutenberg_span(blocks)
    sections = list(_sections(blocks[span.start : span.stop]))
    counted = [place for place, one in enumerate(sections) if label_of(_title(one)).sort > Sort.TITLE]
    told = [place for place, one in enumerate(sections) if _title(one) and not is_matter(_title(one))]
    first, last = ((counted or told or [0])[0], (counted or told or [len(sections)])[-1])
    kept: list[Block] = []
    for place, section in enumerate(sections):
        # Between two chapters, `Dedication` is a chapter.
        is_out = is_matter(_title(section)) and not first < place < last
        is_out |= place < first and is_notice(section) and not _is_long(section)
        kept += [block for block in section if block.aside or not is_out]
    return kept


def _sections(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """Yields each heading with its text. A chapter may also open with a line that has no style."""
    section: list[Block] = []
    for block in blocks:
        if section and _title([block]):
            yield section
            section = []
        section.append(block)
    yield section


def _title(section: Sequence[Block]) -> str:
    if not section or section[0].aside:
        return ""
    head = section[0]
    is_plain = len(head.text) < 60 and (label_of(head.text).sort is Sort.CHAPTER or is_matter(head.text))
    return head.text if head.level or is_plain else ""


def _is_long(section: Sequence[Block]) -> bool:
    return sum(len(block.text) for block in section if not block.aside) > 3000
