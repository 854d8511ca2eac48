"""Turns a note into claims: its entity, fields, passages and pictures."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial

from lore_engine.formats.chunks import cut
from lore_engine.formats.context import Context
from lore_engine.formats.notes.ids import id_of
from lore_engine.formats.notes.inline import link_to, without_extension
from lore_engine.formats.notes.meanings import is_draft, meaning_of, meanings_of, stood_for
from lore_engine.formats.notes.neighbours import Sort
from lore_engine.formats.notes.note import TAG_KEYS, Field, Note, Value, read_note
from lore_engine.formats.notes.note_types import status_of, type_patterns
from lore_engine.formats.notes.outline import Line, Scope
from lore_engine.formats.notes.parties import party_claims
from lore_engine.formats.notes.properties import Properties, predicate_of
from lore_engine.formats.notes.secrecy import is_switch, secrecy_under, strictest
from lore_engine.formats.notes.structure.claims import claim_of, relation_reader
from lore_engine.formats.notes.structure.entries import Entry, entries_of
from lore_engine.formats.notes.structure.folders import folder_statements
from lore_engine.formats.notes.structure.labels import as_property, labels_of, without_repeats
from lore_engine.formats.notes.timelines.blocks import as_lists
from lore_engine.formats.notes.timelines.note_dates import NoteDates
from lore_engine.formats.notes.timelines.passages import dated_runs
from lore_engine.formats.secrecy.marks import SECRET
from lore_engine.formats.text import open_text
from lore_engine.formats.yaml.nodes import Node
from lore_engine.model.claim import ID, NAME, PATH, TYPE, Batch, Claim, Passage, Terms
from lore_engine.model.config import Config
from lore_engine.model.config_sections import KeySpec
from lore_engine.model.image import Image, PictureFile
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import Problems
from lore_engine.model.revision import UPLOAD_PREFIX
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, Audience

_SETTING = "setting_id"


def passages_in(note: Note, folder: str, overlap: int = 0) -> Iterator[tuple[Passage, int, Scope]]:
    """Yields each passage with its line and scope. Text around a callout or comment is joined, to show no gap."""
    by_scope: dict[Scope, list[Line]] = defaultdict(list)
    for line in note.lines:
        if line.inline.text:
            by_scope[line.scope].append(line)
        # An embed is a passage of its own, which is hidden with what it shows, and takes nothing along.
        for target in line.inline.embeds:
            text = f"See {link_to(target, folder).name}."
            yield _passage(text, [target], line.scope, note, folder), line.number, line.scope
    for scope, lines in by_scope.items():
        for text, within, repeated in _chunks(lines, overlap):
            targets = [target for line in within for target in line.inline.links]
            first, last = within[0].number, within[-1].number
            passage = _passage(text, targets, scope, note, folder)
            yield (
                passage._replace(lines=last - first + 1, rows=_rows(text, within), overlap=repeated),
                first,
                scope,
            )


def _rows(text: str, lines: Sequence[Line]) -> list[int]:
    """Returns `Passage.rows`. The blank line between two paragraphs counts with the first."""
    if text.count("\n") == lines[-1].number - lines[0].number:
        return []
    rows, following = [0], iter(lines[1:])
    for row in text.split("\n")[1:]:
        line = next(following, None) if row else None
        rows.append(line.number - lines[0].number if line else rows[-1])
    return rows


def _chunks(lines: Sequence[Line], overlap: int) -> Iterator[tuple[str, Sequence[Line], int]]:
    """Yields each passage's text, lines and overlap. Each part of a cut line gets its links, as any may hide it."""
    parts, starts = [], [0]
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        parts.append(line.inline.text + ("\n\n" if following and following.opens_paragraph else "\n"))
        starts.append(starts[-1] + len(parts[-1]))
    text, done = "".join(parts), 0
    for start, end in cut(text, overlap=overlap):
        within = lines[bisect_right(starts, start) - 1 : bisect_right(starts, end - 1)]
        yield text[start:end].strip(), within, len(text[start:done].strip())
        done = end


def _passage(text: str, targets: Sequence[str], scope: Scope, note: Note, folder: str) -> Passage:
    titles = [section.title for section in scope if section.title.text not in ("", text)]
    headings = [title.text for title in titles if slug(title.text) != slug(note.name)]
    targets = [*targets, *(target for title in titles for target in title.links)]
    return Passage(text, headings, [link_to(target, folder).reference for target in targets])


def read_markdown(data: bytes, problems: Problems, context: Context) -> Batch:
    config = context.config
    assert config is not None
    if is_draft(problems.source, config):
        return Batch((), problems)
    text = open_text(data, problems).read()
    text, blocks = as_lists(text) if config.spec.notes.timelines else (text, set())
    note = read_note(text, problems, secrecy_under(config).is_secret_key)
    reader = _Reader(note, context, config, problems)
    return Batch(reader.claims(text, blocks), problems, strict=False, lines=text.count("\n"))


def entity_claims(
    note: Note, note_type: str, audience: Audience, context: Context, problems: Problems
) -> Iterator[Claim]:
    """Yields what a note says of its entity, and its dates, for a caller that reads its text in its own way."""
    assert context.config is not None
    return _Reader(note, context, context.config, problems).entity(note_type, audience, is_dated=True)


def sort_of(path: str, data: bytes, config: Config) -> Sort:
    problems, secrecy = Problems(path), secrecy_under(config)
    note = read_note(open_text(data, problems).read(), problems, secrecy.is_secret_key)
    return Sort(_Reader(note, Context(), config, problems).type(), not secrecy.of_note(note, problems))


class _Reader:
    def __init__(self, note: Note, context: Context, config: Config, problems: Problems) -> None:
        self._note, self._config, self._problems = note, config, problems
        self._path = problems.source.removeprefix(UPLOAD_PREFIX)
        self._id, self._folder = id_of(note, self._path, context.clashing), self._path.rpartition("/")[0]
        self._secrecy, self._neighbours = secrecy_under(config), context.neighbours
        settings = (value for field in note.fields if snake(field.key) == _SETTING for value in field.values)
        self._setting = next(((value.text, value.line) for value in settings), ("", 0))
        self._calendar = config.settings.get(slug(self._setting[0]), config.setting()).calendar
        self._take([*note.fields, *labels_of(self._entries)])

    def claims(self, text: str, blocks: Collection[int]) -> Iterator[Claim]:
        """Yields the claims of the note with this text. `blocks` are the lines of its timeline blocks."""
        note, is_dated = self._note, self._config.spec.notes.timelines
        audience = self._secrecy.of_note(note, self._problems)
        self._secrecy.warn_of_titles(note, audience, self._problems)
        yield from self.entity(self.type(), audience, is_dated)
        for date, lines in dated_runs(note, text, blocks, self._calendar) if is_dated else [("", note.lines)]:
            for passage, line, scope in passages_in(note._replace(lines=lines), self._folder):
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
            terms = replace(self._terms(self._of_key("tags", scope)), listed=True)
            yield Claim(self._id, "tags", tag, "", "", terms, line, place)
        yield from self._implied(note_type, is_dated)
        yield from self._fields(note_type)
        yield from self._relations(note_type)
        yield from party_claims(note, self._path, self._id, note_type, self._config, self._terms_in)
        yield from self._images()

    def _implied(self, note_type: str, is_dated: bool) -> list[Claim]:
        """Adds the note's status and its start to its fields. Returns any date that is no start."""
        statuses = self._config.spec.notes.statuses
        if not (is_dated or statuses):
            return []
        shown, hidden, date = list[Field](), list[Field](), None
        for field in (*self._note.fields, *self._every_label):
            (hidden if self._of_key(field.key, field.scope) else shown).append(field)
        shown += status_of(self._path, self._note._replace(fields=shown), statuses)
        if is_dated:
            shown, date = NoteDates(self._note.name, note_type, self._config, self._calendar).among(shown)
        self._take(sorted([*shown, *hidden], key=lambda field: field.line))
        text = date.values[0].text if date else ""
        return (
            [Claim(self._id, date.key, text, text, text, self._terms(EVERYBODY), date.line)] if date else []
        )

    @cached_property
    def _entries(self) -> list[Entry]:
        if not (self._config.spec.notes.keys or self._config.spec.notes.types):
            return []
        return entries_of(self._note, lambda scope: not self._secrecy.of_scope(scope))

    def _take(self, fields: Sequence[Field]) -> None:
        """Keeps the fields, and the labelled values that lore.yaml gives a meaning and no field gives already."""
        self._note = self._note._replace(fields=[field for field in fields if not field.label_form])
        self._every_label = [field for field in fields if field.label_form]
        meant = (label for label in self._every_label if meanings_of(label.key, self._config, "text"))
        self._labels = without_repeats(
            self._note.fields,
            list(meant),
            lambda field: snake(predicate_of(self._meaning(field, "").property or field.key)),
            lambda field: self._of_key(field.key, field.scope),
        )

    def _relations(self, note_type: str) -> Iterator[Claim]:
        """Yields the relations that the note's structure and its folders state."""
        reader = relation_reader(
            self._note.name, note_type, self._folder, self._config, self._neighbours, self._setting[0]
        )
        in_folders = folder_statements(self._path, reader, self._neighbours.note_of)
        for place, said in enumerate([*in_folders, *reader.statements(self._entries)]):
            terms = self._terms(self._of_key(said.sense.key, said.scope))
            yield claim_of(said, self._id, self._folder, terms, place)

    def _images(self) -> Iterator[Claim]:
        for line in self._note.lines:
            for path, caption in line.inline.pictures:
                image = Image(PictureFile(path, self._folder, embedded=True), [self._id], caption)
                yield image.claim(line.number, self._terms(self._secrecy.of_scope(line.scope)))

    def type(self) -> str:
        """Prefers the note's own `type` if the ontology has it, then the mapped type, then any other own type."""
        tags = [tag for tag, _, scope in self._note.tagged if not self._of_key("tags", scope)]
        own = [
            value.text
            for field, meaning, audience in self._meant("")
            if snake(meaning.property or field.key) == TYPE and not (audience or meaning.relation)
            for value in field.values
        ]
        declared = filter(self._config.ontology.declares, own)
        fields = (
            field
            for field in (*self._note.fields, *self._every_label)
            if not self._of_key(field.key, field.scope)
        )
        mapped = type_patterns(self._config).type_of(self._path, tags, fields)
        return next(declared, "") or mapped or next(iter(own), "")

    def _fields(self, note_type: str) -> Iterator[Claim]:
        properties = Properties(self._id, self._folder, self._config, self._problems)
        meant = [(*one, self._dates_of(*one)) for one in self._meant(note_type)]
        used_as_dates = {id(date.node) for *_, dates in meant for date in dates if date}
        for field, meaning, audience, dates in meant:
            if id(field.node) in used_as_dates:
                continue
            key, terms = snake(meaning.property or field.key), self._terms(audience)
            if key == TYPE and not meaning.relation:  # What did not become the type is still worth knowing.
                others = [value for value in field.values if value.text != note_type]
                yield from properties.claims(field._replace(values=others), KeySpec(property="kind"), terms)
            elif any(dates):
                start, end = (date.values[0].text if date else "" for date in dates)
                for claim in properties.claims(field, meaning, terms):
                    yield claim._replace(valid_from=start, valid_until=end) if claim.terms.relation else claim
            elif key not in (ID, _SETTING, *TAG_KEYS):
                yield from properties.claims(field, meaning, terms)

    def _dates_of(self, field: Field, meaning: KeySpec, audience: Audience) -> list[Field | None]:
        """Returns the fields that say when a relation began and ended, unless they are more secret than it."""
        if not (meaning.valid_from or meaning.valid_until):
            return []
        if len(field.values) != 1 or len(field.values[0].links) > 1:  # Whose dates they are cannot be told.
            return []
        dates = {
            snake(other.key): other
            for other in self._note.fields
            if len(other.values) == 1 and self._of_key(other.key, other.scope) in (EVERYBODY, audience)
        }
        return [dates.get(snake(key)) if key else None for key in (meaning.valid_from, meaning.valid_until)]

    def _meant(self, note_type: str) -> Iterator[tuple[Field, KeySpec, Audience]]:
        """The fields that are lore, with each of a key's `values` turned into what it stands for."""
        for field, meaning in self._with_meanings(note_type):
            if meaning.ignore or meaning.property == SECRET or is_switch(field):
                continue
            audience, plain = self._of_key(field.key, field.scope), []
            for value in field.values:
                said = stood_for(value.text, meaning)
                if said is None:
                    plain.append(value)
                for key, text in (said or {}).items():
                    if key != SECRET and not self._states(key, field):
                        implied = Field(
                            key, [Value(text, (), value.line)], value.line, Node(text, value.line)
                        )
                        yield implied, KeySpec(), audience
            yield field._replace(values=plain), meaning, audience

    def _with_meanings(self, note_type: str) -> Iterator[tuple[Field, KeySpec]]:
        """Yields each field with its meaning: once for each value, if that depends on the value's type."""
        for field in self._note.fields:
            if note_type and any(one.to for one in meanings_of(field.key, self._config)):
                for value in _one_link_each(field.values):
                    yield field._replace(values=[value]), self._meaning(field, note_type, value)
            else:
                yield field, self._meaning(field, note_type)
        for label in self._labels:
            if found := as_property(label, self._meaning(label, note_type), note_type, self._config.ontology):
                yield found

    def _meaning(self, field: Field, note_type: str, value: Value | None = None) -> KeySpec:
        target = partial(self._type_of, value) if value else str
        return meaning_of(
            field.key, note_type, self._config, target, "text" if field.label_form else "fields"
        )

    def _type_of(self, value: Value) -> str:
        return self._neighbours.type_of((value.links or [value.text])[0], self._folder) or ""

    def _states(self, key: str, beside: Field) -> bool:
        """Whether another field gives the key outright, as a death date does beside `condition: Dead`."""
        return any(
            predicate_of(self._meaning(field, "").property or field.key) == predicate_of(key)
            for field in (*self._note.fields, *self._labels)
            if field.values
            and (field.key, field.line) != (beside.key, beside.line)
            and not self._of_key(field.key, field.scope)
        )

    def _of_key(self, key: str, scope: Scope) -> Audience:
        return strictest(self._secrecy.of_key(key), self._secrecy.of_scope(scope))

    def _claim(self, predicate: str, value: str, audience: Audience = EVERYBODY) -> Claim:
        return Claim(self._id, predicate, value, "", "", self._terms(audience), 1)

    def _terms_in(self, scope: Scope) -> Terms:
        return self._terms(self._secrecy.of_scope(scope))

    def _terms(self, audience: Audience) -> Terms:
        return _shared_terms(audience, *self._setting)


def _one_link_each(values: Sequence[Value]) -> Iterator[Value]:
    for value in values:
        is_several = value.is_only_links and value.links[1:]
        yield from (value._replace(links=(link,)) for link in value.links) if is_several else [value]


@lru_cache(maxsize=256)
def _shared_terms(audience: Audience, setting: str, setting_line: int) -> Terms:
    return Terms(audience=audience, setting=setting, setting_line=setting_line)
