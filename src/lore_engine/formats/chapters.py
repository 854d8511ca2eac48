"""A chapter's claims: its passages, and nothing else.

Headings as a manuscript has them, with no Markdown: `Chapter 3`, `IV. THE STORM`, `Prologue`.

Telling a scene break at the top of a manuscript from the `---` that opens front matter.

Which files are chapters, and what lore.yaml says of each.

A draft as a file: its prose, and what its front matter says of the scene.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from lore_engine.formats.context import Context
from lore_engine.formats.notes.hidden_text import next_aside
from lore_engine.formats.notes.meanings import is_draft, is_under
from lore_engine.formats.notes.note import CLOSING, OPENING, Note, read_front_matter, read_note
from lore_engine.formats.notes.outline import Line, Scope, Section
from lore_engine.formats.notes.reader import passages_in
from lore_engine.formats.notes.secrecy import audience_of, secrecy_under, strictest
from lore_engine.formats.secrecy.marks import has_secret_word, means_to_hide
from lore_engine.formats.text import open_text
from lore_engine.model.claim import NOBODY, Batch, Terms
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.config_sections import CHAPTER_ENDINGS, ChapterSpec
from lore_engine.model.names import snake
from lore_engine.model.problem import Problem, Problems, UnknownNameError
from lore_engine.model.secrecy import AUTHOR_ONLY, Audience
from lore_engine.time.date import DateError

_SENTENCE = re.compile(r"""\w[ ,]+\w+ \w+[.!?…]['"’”]?(?:\s|$)|[。\uff01\uff1f]""")
_FIELD = re.compile(r"""[\s{-]*["']?[\w-]+(?: [\w-]+)?["']? *[:=]""")
_LONG_FIELD = re.compile(r"\s*[^:\n]{1,60}: ")
_FIRST_WORD = re.compile(r"\w+")


def without_opening_break(text: str) -> str:
    """Of the same length. Front matter that is merely damaged must still hide its chapter, so doubt keeps it."""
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


_ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_IN_WORDS = (
    r"(?i:(?:the )?(?:(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)[- ])?"
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|first|second|third|last|\w+(?:teen|ty|th)))"
)
_NUMBER = rf"(?:\d{{1,3}}|{_ROMAN}|{_IN_WORDS})"
_TITLE = r"(?:[.:]|\s*[.:—–-]+\s*\S.*| [A-Z\"“].*[^.,])?"
_PART, _CHAPTER, _SCENE = range(3)

_LABELLED = (
    (_PART, re.compile(rf"(?i:part|book|volume|act) {_NUMBER}{_TITLE}")),
    (_CHAPTER, re.compile(rf"(?i:chapter|chapitre|kapitel|cap[ií]tulo|capitolo|глава) {_NUMBER}{_TITLE}")),
    (_CHAPTER, re.compile(rf"(?i:prologue|epilogue|interlude|preface|afterword){_TITLE}")),
    (_CHAPTER, re.compile(r"第[\d一二三四五六七八九十百千零]+[章回].*")),
)
# These could as well be the first line of a paragraph, or an item in a list.
_STANDING_ALONE = (
    (_CHAPTER, re.compile(rf"[A-Z]{{3,}} (?:\d{{1,3}}|{_ROMAN})[.:](?: [^a-z]+)?")),
    (_CHAPTER, re.compile(rf"(?:\d{{1,3}}|{_ROMAN})[.:] [^a-z]*[A-Z]{{2}}[^a-z]*")),
    (_SCENE, re.compile(rf"(?:\d{{1,3}}|{_ROMAN})\.?")),
)
_LONGEST = 100


def read_manuscript(
    text: str, problems: Problems, is_secret_key: Callable[[str], bool] = has_secret_word
) -> Note:
    """It is read as a note is, but has no name, so that no heading is dropped for repeating its file's."""
    note = read_note(without_opening_break(text), problems, is_secret_key)
    lines = list(_under_plain_headings(note.lines, text.split("\n")))
    sections = dict.fromkeys([*note.sections, *(section for line in lines for section in line.scope)])
    return note._replace(name="", lines=lines, sections=list(sections))


def _under_plain_headings(lines: Sequence[Line], written: Sequence[str]) -> Iterator[Line]:
    """Puts each line under the plain headings above it, which lie within any of Markdown's and end none.

    `written` is the lines of the file.
    """
    marked: Scope = ()
    plain: Scope = ()
    for line in lines:
        if all(section.kind == "heading" for section in line.scope):
            if line.scope != marked:
                marked, plain = line.scope, ()
            if (rank := _rank(line, written)) is not None:
                heading = Section("heading", line.inline.text, line.inline, line.number, rank=rank)
                plain = (*(section for section in plain if section.rank < rank), heading)
                continue
        yield line._replace(scope=(*line.scope, *plain)) if line.scope[: len(marked)] == marked else line


def _rank(line: Line, written: Sequence[str]) -> int | None:
    text = line.inline.text.strip("*_")
    if not line.opens_paragraph or len(text) > _LONGEST:
        return None
    above = written[max(0, line.number - 3) : line.number - 1]
    below = written[line.number : line.number + 1]
    is_alone = not any(map(str.strip, below))
    for rank, pattern in (*_LABELLED, *(_STANDING_ALONE if is_alone else ())):
        if pattern.fullmatch(text) and (is_alone or len(text) < _LONGEST // 2):
            return rank
    is_set_apart = is_alone and not any(map(str.strip, above))
    return _CHAPTER if is_set_apart and text.isupper() and text[0].isalnum() and text[-1].isalnum() else None


def rules_for(path: str, config: Config) -> list[ChapterSpec]:
    return [rule for rule in config.spec.chapters if _matches(rule, path)]


def is_chapter(path: str, config: Config) -> bool:
    return bool(rules_for(path, config)) and not is_draft(path, config)


def audiences_under(rules: Iterable[ChapterSpec], config: Config) -> Iterator[Audience]:
    """A time keeps a chapter from characters who live earlier, so one that is wrong must hide it too."""
    for rule in rules:
        if mistake_in(rule, config):
            yield AUTHOR_ONLY
        elif "secret" in rule.model_fields_set:
            yield audience_of(rule, config)[0]


def mistake_in(rule: ChapterSpec, config: Config) -> str:
    start, end = rule.window
    try:
        setting = config.setting(rule.setting)
        for written, as_end in ((start, False), (end, True)):
            if written:
                setting.parse(written, as_end)
    except UnknownNameError as error:
        return str(error)
    except DateError as error:
        return f'cannot read the date "{written}": {error}'
    return audience_of(rule, config)[1] if rule.secret else "`secret` is empty; set it to true or false"


def mistakes_in_chapters(paths: Collection[str], config: Config) -> list[Problem]:
    problems = Problems(CONFIG_FILE)
    for index, rule in enumerate(config.spec.chapters):
        for message in _warnings(rule, paths, config):
            problems.warn(config.line_of(("chapters", index)), message)
    return problems.all()


def _warnings(rule: ChapterSpec, paths: Collection[str], config: Config) -> Iterator[str]:
    if not any(_matches(rule, path) for path in paths):
        yield f'"{rule.path}" matches no Markdown or text file; check its spelling'
    if mistake := mistake_in(rule, config):
        yield f'only the author sees what "{rule.path}" matches: {mistake}'


def _matches(rule: ChapterSpec, path: str) -> bool:
    return path.lower().endswith(CHAPTER_ENDINGS) and is_under(rule.path, path)


OVERLAP_TOKENS = 64


def read_chapter(data: bytes, problems: Problems, context: Context) -> Batch:
    """Of the patterns that match it, every one's secrecy holds, and the last one's time and setting."""
    config, path = context.config, problems.source
    assert config is not None
    secrecy, text = secrecy_under(config), open_text(data, problems).read()
    note = read_manuscript(text, problems, secrecy.is_secret_key)

    rules = rules_for(path, config)
    whole = secrecy.of_note(note, problems, list(audiences_under(rules, config)))
    latest_first = [rule for rule in reversed(rules) if not mistake_in(rule, config)]
    window = next((rule.window for rule in latest_first if any(rule.window)), ("", ""))
    setting = next((rule.setting for rule in latest_first if rule.setting), "")

    secrecy.warn_of_titles(note, whole, problems)

    claims = []
    for passage, line, scope in passages_in(note, path.rpartition("/")[0], OVERLAP_TOKENS):
        terms = Terms(setting=setting, audience=strictest(whole, secrecy.of_scope(scope)))
        claims.append(passage.claim(NOBODY, line, terms, *window))
    return Batch(claims, problems, strict=False, lines=text.count("\n"))


_TIME_KEYS = ("at_time", "at", "time")


class DraftFile(NamedTuple):
    text: str
    """With its front matter and comments blanked, so that all else keeps its place."""
    at: str | None
    pov: str | None


def read_draft(text: str, problems: Problems) -> DraftFile:
    found = Problems(problems.source)
    front = read_front_matter(without_opening_break(text), found)
    for problem in found.all():
        problems.error(problem.line, f"the front matter cannot be read: {problem.message.partition(': ')[2]}")
    said = {snake(key): node.value for key, node in front.fields.items() if isinstance(node.value, str)}
    pieces, done = [_blank(text[: front.length])], front.length
    while (aside := next_aside(text, done, len(text))) and aside.closed:
        pieces += [text[done : aside.start], _blank(text[aside.start : aside.end])]
        done = aside.end
    at = next((said[key] for key in _TIME_KEYS if key in said), None)
    return DraftFile("".join([*pieces, text[done:]]), at, said.get("pov"))


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
