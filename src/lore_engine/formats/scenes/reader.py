"""Turns a chapter's or session's file into claims: its scenes, what it states of them, and their passages."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lore_engine.formats.books.book import Keys
from lore_engine.formats.context import Listed
from lore_engine.formats.notes.note import Note
from lore_engine.formats.notes.outline import Scope, Section
from lore_engine.formats.notes.secrecy import secrecy_under, strictest
from lore_engine.formats.scenes import keys
from lore_engine.formats.scenes.division import Divider, Division
from lore_engine.formats.scenes.labels import UNLABELLED, Label, Sort, label_of_name, names_a_scene, stem_of
from lore_engine.formats.scenes.listed import chapter_fields, labels_above
from lore_engine.formats.scenes.passages import PassageCutter
from lore_engine.formats.scenes.pieces import Piece, is_comment
from lore_engine.formats.scenes.ranked import RankedDivider
from lore_engine.formats.scenes.sessions import in_one_scene, label_of_session
from lore_engine.model.claim import Claim, Terms
from lore_engine.model.config import Config
from lore_engine.model.names import snake
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import EVERYBODY, Audience
from lore_engine.story.address import CHAPTER, SESSION
from lore_engine.story.numerals import NUMBER, number_in
from lore_engine.story.telling.pins import marks_of
from lore_engine.story.telling.records import OWN, TITLE, WHEN, Stated, Stretch, own_chapter, own_scene

_NUMBER = re.compile(NUMBER, re.IGNORECASE)
_NUMBER_KEYS = (CHAPTER, SESSION, "chapter_number")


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
    start: Claim | None = None
    last_days: Sequence[str] = ()
    """For a session, the claim that says when it starts in the world, and its later days."""
    day_of: Callable[[Scope], str] = lambda _scope: ""
    """For a session, gives the day that a heading names."""
    is_ranked: bool = False
    """Whether its format says what each heading begins."""
    keys: Mapping[int, Keys] = {}
    """What its format states of a chapter or scene, by the line of its heading."""
    listed: Listed | None = None

    @property
    def known(self) -> tuple[str, str]:
        """The window of its claims. Unless lore.yaml gives one, a session can be known from its start."""
        start = self.start
        return self.window if any(self.window) or not start or start.terms.audience else (start.object, "")


class SceneReader:
    """Reads the claims of one manuscript."""

    def __init__(self, manuscript: Manuscript, config: Config, problems: Problems) -> None:
        self._manuscript, self._config, self._problems = manuscript, config, problems
        self._note, self._secrecy = manuscript.note, secrecy_under(config)
        self._path = problems.source
        self._folder = self._path.rpartition("/")[0]
        self._folders = [label_of_name(name) for name in self._folder.split("/") if name]
        self._group = self._folder
        """What the files of one chapter have in common."""
        if listed := manuscript.listed:
            self._folders, self._group = labels_above(listed), f"{listed.index_note}#{listed.chapter}"
        self._name = self._label_of_file()
        self._cutter = PassageCutter(
            self._note,
            self._folder,
            lambda scope: self._terms(self._secrecy.of_scope(scope)),
            manuscript.known,
            manuscript.day_of,
        )

    def _label_of_file(self) -> Label:
        label, listed = label_of_name(stem_of(self._path)), self._manuscript.listed
        if self._manuscript.is_ranked:
            return UNLABELLED
        if listed and listed.chapter_name:
            return Label(Sort.SCENE, title="" if listed.place == listed.chapter else label.title)
        fields = [one for one in self._note.fields if one.is_front_matter and snake(one.key) in _NUMBER_KEYS]
        if self._manuscript.stretch.is_session:
            label, fields = label_of_session(self._note, self._path), []
        if stated := next(
            filter(_NUMBER.fullmatch, (value.text for one in fields for value in one.values)), ""
        ):
            return label._replace(sort=Sort.CHAPTER, word="", number=number_in(stated))
        return label._replace(sort=Sort.SCENE) if self._is_in_a_chapters_folder(label) else label

    def _is_in_a_chapters_folder(self, name: Label) -> bool:
        is_labelled = bool(self._folders) and self._folders[-1].sort is Sort.CHAPTER
        return is_labelled and (name.sort < Sort.CHAPTER or name.is_like(self._folders[-1]))

    def claims(self) -> list[Claim]:
        """Returns the claims in the order of their positions, which tells whose each passage is."""
        listed = self._manuscript.listed
        # A note that only holds others under it has no scene of its own.
        if listed and (not listed.place or (listed.is_head and not Piece(0, lines=self._note.lines).prose)):
            return list(_in_sequence([claim for claim, _ in self._cutter.passages(self._note.lines)]))
        divider = self._divider()
        runs = [[claim] for claim, _ in self._cutter.passages(divider.outside)]
        is_one = len(divider.chapters) == 1 and not self._manuscript.is_ranked
        said = list(self._of_the_file(is_one))
        has_title = any(Stated.stored(claim.object).key == TITLE for claim in said)
        ordinal = 0
        for place, chapter in enumerate(divider.chapters):
            stretch, title = self._chapter(chapter, place, is_one)
            audience = self._secrecy.of_scope(chapter.scope)
            titles = self._titles(stretch, "" if has_title else title, ordinal)
            said += (
                self._stated(target, TITLE, text, chapter.scenes[0].line, audience)
                for target, text in titles
                if text
            )
            if chapter.scope:
                said += self._of_the_format(chapter.scope[-1], own_chapter(ordinal), audience)
            for piece in in_one_scene(chapter.scenes) if stretch.is_session else chapter.scenes:
                runs.append(list(self._scene(piece, stretch._replace(ordinal=ordinal), audience)))
                said += self._of_the_scene(piece, ordinal, audience)
                ordinal += 1
        runs.sort(key=lambda run: run[0].line)
        return [
            *_in_sequence([claim for run in runs for claim in run]),
            *_in_sequence(sorted(said, key=_line)),
        ]

    def _divider(self) -> Divider | RankedDivider:
        if self._manuscript.is_ranked:
            return RankedDivider(self._note, self._secrecy.of_scope)
        kind = self._manuscript.is_book, self._manuscript.stretch.is_session
        return Divider(self._note, self._name, self._secrecy.of_scope, *kind)

    def _chapter(self, chapter: Division, place: int, is_one: bool) -> tuple[Stretch, str]:
        """Returns what a chapter's scenes have in common, and its title. A heading outweighs the file's name."""
        label, name, whole = chapter.label, self._name, self._manuscript.stretch
        group, title = f"{self._path}#{place}", label.title
        if is_one and name.sort is Sort.SCENE and self._folders and self._folders[-1].sort >= Sort.NUMBER:
            label, group, title = self._folders[-1], self._group, title or name.title
        elif label.sort < Sort.NUMBER and place == 0 and (is_one or name.sort >= Sort.NUMBER):
            label = name if name.sort >= Sort.NUMBER else label
            title = title or name.title
        elif is_one and label.is_like(name):
            title = title or name.title
        if is_one and name.sort is Sort.CHAPTER and names_a_scene(name.title):
            group, title = f"{self._folder}#{label.word}{label.number}", ""
        parts = {part.word: part for one in (*self._folders, name, chapter.label) for part in one.parts}
        word = label.word or (SESSION if whole.is_session else CHAPTER)
        number = label.number if label.sort >= Sort.NUMBER else ""
        return whole._replace(group=group, parts=tuple(parts.values()), word=word, number=number), title

    def _titles(self, stretch: Stretch, title: str, ordinal: int) -> list[tuple[str, str]]:
        """Returns each title with its target. Where a folder is the chapter, the file's title is its scene's."""
        if stretch.group == self._group:
            return [(own_chapter(ordinal), self._folders[-1].title), (own_scene(ordinal), title)]
        return [(own_chapter(ordinal), title)]

    def _scene(self, piece: Piece, stretch: Stretch, audience: Audience) -> Iterator[Claim]:
        quotes = [quote for ordinal, quote in self._manuscript.cuts if ordinal == stretch.ordinal]
        passages = self._cutter.passages(piece.lines, quotes)
        told = (line for line in piece.lines if not is_comment(line))
        stretch = stretch._replace(
            words=tuple(words for _, words in passages),
            marks=marks_of("\n".join(line.inline.text for line in told)),
            planned=stretch.planned or not piece.prose,
        )
        line = min([max(piece.line, 1), *(claim.line for claim, _ in passages)])
        yield stretch.claim(self._terms(audience), line, *self._manuscript.known)
        yield from (claim for claim, _ in passages)

    def _of_the_file(self, is_one_chapter: bool) -> Iterator[Claim]:
        if when := _as_a_moment(*self._manuscript.window):
            yield self._stated(OWN, WHEN, when, 1)
        fields = [field for field in self._note.fields if field.is_front_matter]
        if self._manuscript.start and is_one_chapter:
            yield from self._days_so_far(self._manuscript.start)
        if self._manuscript.stretch.is_session:  # It may go through many places, and has none as its own.
            fields = [one for one in fields if keys.key_meant(one.key) != "where" or not one.values[1:]]
        for field in fields:
            for key, text, line in keys.in_front_matter(field, self._problems):
                if key != TITLE or is_one_chapter:
                    yield self._stated(OWN, key, text, line, self._secrecy.of_key(field.key))

        for field in chapter_fields(self._manuscript.listed) if self._manuscript.listed else ():
            for key, text, _ in keys.in_front_matter(field, Problems(self._path)):
                yield self._stated(own_chapter(0), key, text, 2, self._secrecy.of_key(field.key))

    def _days_so_far(self, start: Claim) -> Iterator[Claim]:
        """Yields a session's `when`, and again from each later day, so that no viewer is shown one still to come."""
        yield self._stated(OWN, WHEN, start.object, 1, start.terms.audience)._replace(item=1)
        for item, day in enumerate(self._manuscript.last_days, 2):
            claim = self._stated(OWN, WHEN, f"between {start.object} and {day}", 1, start.terms.audience)
            yield claim._replace(
                item=item, valid_from=claim.valid_from if any(self._manuscript.window) else day
            )

    def _of_the_format(self, heading: Section, target: str, audience: Audience) -> Iterator[Claim]:
        for key, written in self._manuscript.keys.get(heading.line, ()):
            hidden = strictest(audience, self._secrecy.of_key(key))
            for _, text, line in keys.said(key, [written], heading.line, self._problems):
                yield self._stated(target, key, text, line, hidden)

    def _of_the_scene(self, piece: Piece, ordinal: int, audience: Audience) -> Iterator[Claim]:
        if piece.heading:
            yield from self._of_the_format(piece.heading, own_scene(ordinal), audience)
        if piece.label.title:
            yield self._stated(own_scene(ordinal), TITLE, piece.label.title, piece.line, audience)
        for comment in keys.opening_comments(piece.lines):
            around = self._secrecy.of_scope(tuple(one for one in comment.scope if one.kind != "comment"))
            for key, text, line in keys.in_comment(comment, self._problems):
                hidden = strictest(audience, around, self._secrecy.of_key(key))
                yield self._stated(own_scene(ordinal), key, text, line, hidden)

    def _stated(self, target: str, key: str, text: str, line: int, audience: Audience = EVERYBODY) -> Claim:
        return Stated(target, "", key, text).claim(
            self._terms(audience), max(line, 1), *self._manuscript.known
        )

    def _terms(self, audience: Audience) -> Terms:
        return Terms(
            setting=self._manuscript.setting, audience=strictest(self._manuscript.audience, audience)
        )


def _as_a_moment(start: str, end: str) -> str:
    if start and end and start != end:
        return f"between {start} and {end}"
    return start or (end and f"by {end}")


def _line(claim: Claim) -> int:
    return claim.line


def _in_sequence(claims: Sequence[Claim]) -> Iterator[Claim]:
    """Numbers the claims that share a line."""
    line = item = 0
    for claim in claims:
        line, item = claim.line, item + 1 if claim.line == line else 0
        yield claim._replace(item=item)
