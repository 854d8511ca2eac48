"""Turns a chapter's or session's file into claims: its scenes, what it states of them, and their passages."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lore_engine.formats.notes.note import Note, name_of
from lore_engine.formats.notes.outline import Line, Scope
from lore_engine.formats.notes.reader import passages_in
from lore_engine.formats.notes.secrecy import secrecy_under, strictest
from lore_engine.formats.scenes import keys
from lore_engine.formats.scenes.division import Divider, Division, Piece, is_comment
from lore_engine.formats.scenes.labels import Label, Sort, label_of_name, names_a_scene
from lore_engine.formats.scenes.sessions import date_of_session, in_one_scene
from lore_engine.model.claim import NOBODY, Claim, Passage, Terms
from lore_engine.model.config import Config
from lore_engine.model.names import snake
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import EVERYBODY, Audience
from lore_engine.story.address import CHAPTER, SESSION
from lore_engine.story.numerals import NUMBER, number_in
from lore_engine.story.telling.pins import marks_of
from lore_engine.story.telling.records import OWN, TITLE, WHEN, Stated, Stretch, own_chapter, own_scene
from lore_engine.story.telling.starts import offset_of

_OVERLAP_TOKENS = 64
_LONGEST_OVERLAP = 8 * _OVERLAP_TOKENS
_NUMBER = re.compile(NUMBER, re.IGNORECASE)
_NUMBER_KEYS = (CHAPTER, SESSION, "chapter_number", "session_number", "sessionnum", "session_num")


class Manuscript(NamedTuple):
    """A parsed file, with what lore.yaml says of it."""

    note: Note
    stretch: Stretch
    """What all its scenes have in common."""
    audience: Audience
    setting: str
    window: tuple[str, str]
    is_book: bool
    """Whether it is the only file of its story."""
    cuts: Sequence[tuple[int, str]]


class SceneReader:
    def __init__(self, manuscript: Manuscript, config: Config, problems: Problems) -> None:
        self._manuscript, self._config, self._problems = manuscript, config, problems
        self._note, self._secrecy = manuscript.note, secrecy_under(config)
        self._path = problems.source
        self._folder = self._path.rpartition("/")[0]
        self._folders = [label_of_name(name) for name in self._folder.split("/") if name]
        self._name = self._label_of_file()
        self._seen: set[Claim] = set()

    def _label_of_file(self) -> Label:
        label = label_of_name(name_of(self._path))
        fields = (one for one in self._note.fields if one.is_front_matter and snake(one.key) in _NUMBER_KEYS)
        if stated := next(
            filter(_NUMBER.fullmatch, (value.text for one in fields for value in one.values)), ""
        ):
            return label._replace(sort=Sort.CHAPTER, word="", number=number_in(stated))
        return label._replace(sort=Sort.SCENE) if self._is_in_a_chapters_folder(label) else label

    def _is_in_a_chapters_folder(self, name: Label) -> bool:
        is_labelled = bool(self._folders) and self._folders[-1].sort is Sort.CHAPTER
        return is_labelled and (name.sort < Sort.CHAPTER or name[1:3] == self._folders[-1][1:3])

    def claims(self) -> list[Claim]:
        """Returns the claims in the order of their positions, which tells whose each passage is."""
        divider = Divider(self._note, self._name, self._manuscript.is_book, self._is_secret)
        runs = [[claim] for claim, _ in self._passages(divider.outside)]
        said = list(self._of_the_file(is_one_chapter=len(divider.chapters) == 1))
        ordinal = 0
        for place, chapter in enumerate(divider.chapters):
            if self._manuscript.stretch.is_session:
                chapter.scenes = in_one_scene(chapter.scenes)
            stretch, title = self._chapter(chapter, place, len(divider.chapters))
            audience = self._secrecy.of_scope(_scope_of(chapter))
            if title and not (
                len(divider.chapters) == 1 and any(f"\n{TITLE}\n" in one.object for one in said)
            ):
                is_of_scene = self._name.sort is Sort.SCENE and not chapter.label.number
                target = own_scene(ordinal) if is_of_scene else own_chapter(ordinal)
                said.append(self._stated(target, TITLE, title, chapter.scenes[0].line, audience))
            if stretch.group == self._folder and self._folders[-1].title:
                said.append(self._stated(own_chapter(ordinal), TITLE, self._folders[-1].title, 1, audience))
            for piece in chapter.scenes:
                runs.append(list(self._scene(piece, stretch._replace(ordinal=ordinal), audience)))
                said += self._of_the_scene(piece, ordinal, audience)
                ordinal += 1
        runs.sort(key=lambda run: run[0].line)
        return [
            *_in_sequence([claim for run in runs for claim in run]),
            *_in_sequence(sorted(said, key=_line)),
        ]

    def _is_secret(self, scope: Scope) -> bool:
        return bool(self._secrecy.of_scope(scope))

    def _chapter(self, chapter: Division, place: int, count: int) -> tuple[Stretch, str]:
        """Returns what a chapter's scenes have in common, and its title. A heading outweighs the file's name."""
        label, name, whole = chapter.label, self._name, self._manuscript.stretch
        group, title = f"{self._path}#{place}", label.title
        if name.sort is Sort.SCENE and count == 1 and self._folders and self._folders[-1].sort >= Sort.NUMBER:
            label, group, title = self._folders[-1], self._folder, title or name.title
        elif label.sort < Sort.NUMBER and place == 0 and (count == 1 or name.sort >= Sort.NUMBER):
            label = name._replace(parts=label.parts, number=name.number if name.sort >= Sort.NUMBER else "")
            title = title or name.title
        elif count == 1 and label[1:3] == name[1:3]:
            title = title or name.title
        if count == 1 and name.sort is Sort.CHAPTER and names_a_scene(name.title):
            group, title = f"{self._folder}#{label.word}{label.number}", ""
        parts = {part.word: part for one in (*self._folders, name, chapter.label) for part in one.parts}
        word = label.word or (SESSION if whole.is_session else CHAPTER)
        return whole._replace(group=group, parts=tuple(parts.values()), word=word, number=label.number), title

    def _scene(self, piece: Piece, stretch: Stretch, audience: Audience) -> Iterator[Claim]:
        quotes = [quote for ordinal, quote in self._manuscript.cuts if ordinal == stretch.ordinal]
        passages = [one for lines in _cut_at(quotes, piece.lines) for one in self._passages(lines)]
        told = (line for line in piece.lines if not is_comment(line))
        stretch = stretch._replace(
            words=tuple(words for _, words in passages),
            marks=marks_of("\n".join(line.inline.text for line in told)),
            planned=stretch.planned or not piece.prose,
        )
        line = min(max(piece.line, 1), *(claim.line for claim, _ in passages[:1]), 2**40)
        yield stretch.claim(self._terms(audience), line, *self._manuscript.window)
        yield from (claim for claim, _ in passages)

    def _passages(self, lines: list[Line]) -> Iterator[tuple[Claim, int]]:
        """Yields each passage of some lines, and how many words it adds. The store keeps a repeat only once."""
        before: dict[Scope, Passage] = {}
        found = passages_in(self._note._replace(lines=lines), self._folder, _OVERLAP_TOKENS)
        for passage, line, scope in sorted(found, key=lambda one: one[1]):
            claim = passage.claim(
                NOBODY, line, self._terms(self._secrecy.of_scope(scope)), *self._manuscript.window
            )
            is_told = all(section.kind != "comment" for section in scope)
            words = _new_words(before.get(scope), passage) if is_told else 0
            before[scope] = passage
            if claim._replace(line=0) not in self._seen:
                self._seen.add(claim._replace(line=0))
                yield claim, words

    def _of_the_file(self, is_one_chapter: bool) -> Iterator[Claim]:
        start, end = self._manuscript.window
        if (
            when := f"between {start} and {end}"
            if start and end and start != end
            else start or (end and f"by {end}")
        ):
            yield self._stated(OWN, WHEN, when, 1)
        fields = [field for field in self._note.fields if field.is_front_matter]
        calendar = self._config.setting(self._manuscript.setting).calendar
        if self._manuscript.stretch.is_session and (dated := date_of_session(fields, calendar)):
            yield self._stated(OWN, WHEN, dated.values[0].text, 1, self._secrecy.of_key(dated.key))
        for field in fields:
            for key, text, line in keys.in_front_matter(field, self._problems):
                if key != TITLE or is_one_chapter:
                    yield self._stated(OWN, key, text, line, self._secrecy.of_key(field.key))

    def _of_the_scene(self, piece: Piece, ordinal: int, audience: Audience) -> Iterator[Claim]:
        if piece.label.title:
            yield self._stated(own_scene(ordinal), TITLE, piece.label.title, piece.line, audience)
        for comment in keys.opening_comments(piece.lines):
            around = self._secrecy.of_scope(tuple(one for one in comment.scope if one.kind != "comment"))
            for key, text, line in keys.in_comment(comment, self._problems):
                hidden = strictest(audience, around, self._secrecy.of_key(key))
                yield self._stated(own_scene(ordinal), key, text, line, hidden)

    def _stated(self, target: str, key: str, text: str, line: int, audience: Audience = EVERYBODY) -> Claim:
        return Stated(target, "", key, text).claim(
            self._terms(audience), max(line, 1), *self._manuscript.window
        )

    def _terms(self, audience: Audience) -> Terms:
        return Terms(
            setting=self._manuscript.setting, audience=strictest(self._manuscript.audience, audience)
        )


def _scope_of(chapter: Division) -> Scope:
    """Returns a chapter's heading, with those that it lies under."""
    if not (heading := chapter.heading):
        return ()
    scopes = (line.scope for scene in chapter.scenes for line in scene.lines if heading in line.scope)
    scope = next(scopes, (heading,))
    return scope[: scope.index(heading) + 1]


def _line(claim: Claim) -> int:
    return claim.line


def _in_sequence(claims: Sequence[Claim]) -> Iterator[Claim]:
    """Numbers the claims that share a line."""
    line = item = 0
    for claim in claims:
        line, item = claim.line, item + 1 if claim.line == line else 0
        yield claim._replace(item=item)


def _new_words(before: Passage | None, passage: Passage) -> int:
    """Counts a passage's words, less those that it repeats from the one before."""
    text, tail = passage.text, before.text[-_LONGEST_OVERLAP:] if before else ""
    starts = (word.start() for word in re.finditer(r"\S+", tail))
    repeated = next((len(tail) - start for start in starts if text.startswith(tail[start:])), 0)
    return len(text[repeated:].split())


def _cut_at(quotes: Sequence[str], lines: list[Line]) -> list[list[Line]]:
    """Parts a scene's lines at the first place of each quote, which may be within a line."""
    told = [line for line in lines if not is_comment(line)]
    text = "\n".join(line.inline.text for line in told)
    offsets = sorted({offset for quote in quotes if (offset := offset_of(quote, text))})
    runs: list[list[Line]] = [[]]
    start = 0
    for line in lines:
        whole, done = line.inline.text, 0
        while offsets and offsets[0] < start + len(whole) and not is_comment(line):
            cut = offsets.pop(0) - start
            runs[-1].append(_with_text(line, whole[done:cut].rstrip()))
            runs.append([])
            done = cut
        runs[-1].append(_with_text(line, whole[done:]) if done else line)
        start += 0 if is_comment(line) else len(whole) + 1
    return runs


def _with_text(line: Line, text: str) -> Line:
    return line._replace(inline=line.inline._replace(text=text))
