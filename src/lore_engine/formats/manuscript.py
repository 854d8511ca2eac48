"""Parses a chapter or a draft, which may open with a scene break and have plain headings such as `Prologue`."""

import re
from collections.abc import Callable, Iterator, Sequence

from lore_engine.formats.notes.note import CLOSING, OPENING, Note, read_note
from lore_engine.formats.notes.outline import Line, Scope, Section
from lore_engine.formats.scenes.labels import CHINESE_NAMED
from lore_engine.formats.secrecy.marks import has_secret_word, means_to_hide
from lore_engine.model.problem import Problems
from lore_engine.model.words import UNSPACED
from lore_engine.story.numerals import CHINESE, IN_WORDS

_SENTENCE = re.compile(r"""\w[ ,]+\w+ \w+[.!?…]['"’”]?(?:\s|$)|[。\uff01\uff1f]""")
_FIELD = re.compile(r"""[\s{-]*["']?[\w-]+(?: [\w-]+)?["']? *[:=]""")
_LONG_FIELD = re.compile(r"\s*[^:\n]{1,60}: ")
_FIRST_WORD = re.compile(r"\w+")

_ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_IN_WORDS = (
    r"(?i:(?:the )?(?:(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)[- ])?"
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|first|second|third|last|\w+(?:teen|ty|th)))"
)
_NUMBER = rf"(?:\d{{1,4}}[a-z]?|{_ROMAN}|{_IN_WORDS}|(?i:{IN_WORDS}))"
_TITLE = r"(?:[.:]|\s*[.:—–-]+\s*\S.*| [A-Z\"“].*[^.,])?"
_PART, _CHAPTER, _SCENE = range(3)

_LABELLED = (
    (_PART, re.compile(rf"(?i:part|book|volume|act) {_NUMBER}{_TITLE}")),
    (
        _CHAPTER,
        re.compile(rf"(?i:chapter|session|chapitre|kapitel|cap[ií]tulo|capitolo|глава) {_NUMBER}{_TITLE}"),
    ),
    (_CHAPTER, re.compile(rf"(?i:prologue|epilogue|interlude|preface|afterword){_TITLE}")),
    (_PART, re.compile(rf"(?:第 ?{CHINESE} ?[卷部篇]|卷{CHINESE})(?:[ \uff1a:][^。]*)?")),
    (_CHAPTER, re.compile(rf"第 ?{CHINESE} ?[章回](?!合)(?:[ \uff1a:].*|[^。\uff0c]{{0,25}})")),
    (_CHAPTER, re.compile(rf"{CHINESE_NAMED.pattern}[^。]*")),
    (_SCENE, re.compile(rf"(?!\d){CHINESE}")),
)
# These could as well be the first line of a paragraph, or an item in a list.
_STANDING_ALONE = (
    (_CHAPTER, re.compile(rf"[A-Z]{{3,}} (?:\d{{1,3}}|{_ROMAN})[.:](?: [^a-z]+)?")),
    (_CHAPTER, re.compile(rf"(?:\d{{1,3}}|{_ROMAN})[.:] [^a-z]*[A-Z]{{2}}[^a-z]*")),
    (_SCENE, re.compile(rf"(?:\d{{1,3}}|{_ROMAN})\.?")),
)
_LONGEST = 100


def without_opening_break(text: str) -> str:
    """Rewrites a leading `---` as `***` if it is surely a scene break. Damaged front matter must still hide."""
    opening = OPENING.match(text)
    if not opening:
        return text
    closing = CLOSING.search(text, opening.end())
    scene = text[opening.end() : closing.start() if closing else None]
    has_fields = (closing and _LONG_FIELD.match(scene)) or any(map(_could_be_a_field, scene.split("\n")))
    if has_fields or not _SENTENCE.search(scene):
        return text
    return f"{text[: opening.start(1)]}***{text[opening.end(1) :]}"


def _could_be_a_field(line: str) -> bool:
    word = _FIRST_WORD.search(line)
    return bool(_FIELD.match(line) or (word and (has_secret_word(word[0]) or means_to_hide(word[0]))))


def read_manuscript(
    text: str, problems: Problems, is_secret_key: Callable[[str], bool] = has_secret_word
) -> Note:
    """Parses a manuscript as a note with no name, so that no heading is dropped for repeating the file's."""
    note = read_note(without_opening_break(text), problems, is_secret_key)
    found = list(_under_plain_headings(note.lines, text.split("\n")))
    lines = [one for one in found if isinstance(one, Line)]
    sections = [*note.sections, *(one for one in found if isinstance(one, Section))]
    return note._replace(name="", lines=lines, sections=sorted(sections, key=lambda section: section.line))


def _under_plain_headings(lines: Sequence[Line], written: Sequence[str]) -> Iterator[Line | Section]:
    """Yields the plain headings, and each other line under those. They lie within any of Markdown's and end none.

    `written` is the lines of the file.
    """
    marked: Scope = ()
    plain: Scope = ()
    for line in lines:
        if all(section.kind == "heading" for section in line.scope):
            if line.scope != marked:
                marked, plain = line.scope, ()
            if (rank := _rank(line, written)) is not None:
                heading = Section(
                    "heading", line.inline.text, line.inline, line.number, rank=rank, form="plain"
                )
                plain = (*(section for section in plain if section.rank < rank), heading)
                yield heading
                continue
        yield line._replace(scope=(*line.scope, *plain)) if line.scope[: len(marked)] == marked else line


def _rank(line: Line, written: Sequence[str]) -> int | None:
    text = line.inline.text.strip("*_")
    # Chinese has a paragraph to each line, with no blank one between.
    if not (line.opens_paragraph or UNSPACED.match(text)) or len(text) > _LONGEST:
        return None
    above = written[max(0, line.number - 3) : line.number - 1]
    below = written[line.number : line.number + 1]
    is_alone = not any(map(str.strip, below))
    for rank, pattern in (*_LABELLED, *(_STANDING_ALONE if is_alone else ())):
        if pattern.fullmatch(text) and (is_alone or len(text) < _LONGEST // 2):
            return rank
    is_set_apart = is_alone and not any(map(str.strip, above))
    return _CHAPTER if is_set_apart and text.isupper() and text[0].isalnum() and text[-1].isalnum() else None
