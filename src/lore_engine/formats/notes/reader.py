"""Turns a note into claims: its entity, fields, structure, passages and pictures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from lore_engine.formats.context import Context
from lore_engine.formats.notes.fields import SETTING_KEY, NoteFields
from lore_engine.formats.notes.footnotes import with_secret_footnotes
from lore_engine.formats.notes.ids import id_of
from lore_engine.formats.notes.inline import without_extension
from lore_engine.formats.notes.layout import place_of
from lore_engine.formats.notes.meanings import is_draft
from lore_engine.formats.notes.neighbours import Parsed, Sort, no_neighbours
from lore_engine.formats.notes.note import Note, read_note
from lore_engine.formats.notes.note_types import NO_LINE
from lore_engine.formats.notes.outline import Scope
from lore_engine.formats.notes.parties import party_claims
from lore_engine.formats.notes.passages import passages_in
from lore_engine.formats.notes.properties import Properties
from lore_engine.formats.notes.secrecy import secrecy_under
from lore_engine.formats.notes.structure.claims import claim_of, relation_reader, varied
from lore_engine.formats.notes.structure.folders import folder_statements
from lore_engine.formats.notes.timelines.blocks import as_lists
from lore_engine.formats.notes.timelines.entries import Entry
from lore_engine.formats.notes.timelines.passages import dated_alike, dated_runs, dates_by_line
from lore_engine.formats.text import open_text
from lore_engine.model.claim import ID, NAME, PATH, TYPE, Batch, Claim, Terms
from lore_engine.model.config import Config
from lore_engine.model.image import Image, PictureFile
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import Problems
from lore_engine.model.revision import UPLOAD_PREFIX
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, Audience
from lore_engine.time.calendar import Calendar


def read_markdown(data: bytes, problems: Problems, context: Context) -> Batch:
    config = context.config
    assert config is not None
    if is_draft(problems.source, config):
        return Batch((), problems)
    path = problems.source
    parsed = context.neighbours.parsed.pop((path, data), None) or parse(path, data, config)
    problems.take(parsed.problems)
    claims = _Reader(parsed.note, dates_by_line(parsed.runs), context, config, problems).claims(parsed.runs)
    return Batch(claims, problems, strict=False, lines=parsed.text.count("\n"))


def parse(path: str, data: bytes, config: Config) -> Parsed:
    problems = Problems(path)
    text = open_text(data, problems).read()
    text, blocks = as_lists(text) if config.spec.notes.timelines else (text, set())
    secrecy = secrecy_under(config)
    note = with_secret_footnotes(read_note(text, problems, secrecy.is_secret_key), secrecy.of_scope)
    if not config.spec.notes.timelines:
        return Parsed(note, problems, text, [Entry("", note.lines)])
    calendar = _calendar_of(_setting_of(note)[0], config)
    return Parsed(note, problems, text, list(dated_runs(note, text, blocks, calendar)))


def _setting_of(note: Note) -> tuple[str, int]:
    """Returns the setting that a note names, if any, and the line."""
    named = (value for field in note.fields if snake(field.key) == SETTING_KEY for value in field.values)
    return next(((value.text, value.line) for value in named), ("", 0))


def _calendar_of(setting: str, config: Config) -> Calendar:
    return config.settings.get(slug(setting), config.setting()).calendar


def entity_claims(
    note: Note,
    dates: Mapping[int, str],
    note_type: str,
    audience: Audience,
    context: Context,
    problems: Problems,
) -> Iterator[Claim]:
    """Yields what a note says of its entity, and its dates, for a caller that reads its text in its own way."""
    assert context.config is not None
    return _Reader(note, dates, context, context.config, problems).entity(note_type, audience, is_dated=True)


def sort_of(path: str, parsed: Parsed, config: Config) -> Sort:
    is_public = not secrecy_under(config).of_note(parsed.note, Problems(path))
    fields = NoteFields(parsed.note, path, config, no_neighbours(), dates_by_line(parsed.runs))
    return Sort(fields.type(), is_public)


class _Reader:
    def __init__(
        self, note: Note, dates: Mapping[int, str], context: Context, config: Config, problems: Problems
    ) -> None:
        """`dates` has the date of each line that is in a dated entry."""
        self._note, self._dates, self._config, self._problems = note, dates, config, problems
        self._path = problems.source.removeprefix(UPLOAD_PREFIX)
        self._id, self._folder = id_of(note, self._path, context.clashing), self._path.rpartition("/")[0]
        self._secrecy, self._context = secrecy_under(config), context
        self._setting = _setting_of(note)
        self._calendar = _calendar_of(self._setting[0], config)
        self._fields = NoteFields(note, self._path, config, context.neighbours, dates)

    def claims(self, runs: Sequence[Entry]) -> Iterator[Claim]:
        note, is_dated = self._note, self._config.spec.notes.timelines
        note_type, audience = self._fields.type(), self._secrecy.of_note(note, self._problems)
        self._context.neighbours.sorts[self._path] = Sort(note_type, not (audience or self._context.kept_for))
        self._secrecy.warn_of_titles(note, audience, self._problems)
        yield from self.entity(note_type, audience, is_dated)
        revealed = [[one for _, one in group] for _, group in groupby(self._context.cuts, lambda cut: cut[0])]
        for date, lines in runs:
            for passage, line, scope in passages_in(note._replace(lines=lines), self._folder, apart=revealed):
                terms = self._terms_in(scope)
                yield (
                    passage.entry(self._id, line, terms, date)
                    if date
                    else passage.claim(self._id, line, terms)
                )

    def entity(self, note_type: str, audience: Audience, is_dated: bool) -> Iterator[Claim]:
        """Yields all but the note's text. A secret note is a secret entity, which hides all that is said of it."""
        note = self._note
        yield self._claim(ID, self._id, audience)
        yield self._claim(NAME, note.name)
        yield self._claim(PATH, without_extension(self._path), AUTHOR_ONLY)
        if note_type:
            yield self._claim(TYPE, note_type)
        for place, (tag, line, scope) in enumerate(note.tagged):
            if line not in self._dates:
                terms = varied(self._terms(self._secrecy.of_field("tags", scope)), listed=True)
                yield Claim(self._id, "tags", tag, "", "", terms, line, place)
        if date := self._fields.add_implied(note_type, is_dated, self._calendar):
            text = date.values[0].text
            yield Claim(self._id, date.key, text, text, text, self._terms(EVERYBODY), date.line)
        properties = Properties(self._id, self._folder, self._config, self._problems)
        yield from map(self._dated, self._fields.claims(note_type, properties, self._terms))
        yield from self._relations(note_type)
        yield from party_claims(note, self._path, self._id, note_type, self._config, self._terms_in)
        yield from map(self._dated, self._images())

    def _dated(self, claim: Claim) -> Claim:
        """What a note's path implies cites the first line, but is no part of an entry that stands there."""
        return claim._replace(line=1) if claim.line == NO_LINE else dated_alike(claim, self._dates)

    def _relations(self, note_type: str) -> Iterator[Claim]:
        """Yields the relations that the note's structure and its folders state."""
        reader = relation_reader(
            self._note.name, note_type, self._folder, self._config, self._context.neighbours, self._setting[0]
        )
        in_folders = list(folder_statements(self._path, reader, self._context.neighbours.note_of))
        for place, said in enumerate([*in_folders, *reader.statements(self._fields.entries)]):
            terms = self._terms(self._secrecy.of_field(said.sense.key, said.scope))
            claim = claim_of(said, self._id, self._folder, terms, place)
            yield claim if place < len(in_folders) else self._dated(claim)

    def _images(self) -> Iterator[Claim]:
        for line in self._note.lines:
            for path, caption in line.inline.pictures:
                image = Image(PictureFile(path, self._folder, embedded=True), [self._id], caption)
                layout = place_of(line, self._note.name, self._folder)
                yield image.claim(line.number, replace(self._terms_in(line.scope), layout=layout))

    def _claim(self, predicate: str, value: str, audience: Audience = EVERYBODY) -> Claim:
        return Claim(self._id, predicate, value, "", "", self._terms(audience), 1)

    def _terms_in(self, scope: Scope) -> Terms:
        return self._terms(self._secrecy.of_scope(scope))

    def _terms(self, audience: Audience) -> Terms:
        return _shared_terms(audience, *self._setting)


@lru_cache(maxsize=256)
def _shared_terms(audience: Audience, setting: str, setting_line: int) -> Terms:
    return Terms(audience=audience, setting=setting, setting_line=setting_line)
