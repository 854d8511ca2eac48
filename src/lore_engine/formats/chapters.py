"""Decides from lore.yaml which files are chapters or sessions, and what holds for all of each."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from lore_engine.formats.books.book import Book
from lore_engine.formats.books.markup import Markdown, as_markdown
from lore_engine.formats.books.reader import is_book, open_book
from lore_engine.formats.books.sheets import sheet_claims
from lore_engine.formats.context import Context
from lore_engine.formats.manuscript import read_manuscript
from lore_engine.formats.notes.footnotes import with_secret_footnotes
from lore_engine.formats.notes.meanings import is_draft, is_under
from lore_engine.formats.notes.note import Note, read_note
from lore_engine.formats.notes.note_types import type_patterns
from lore_engine.formats.notes.secrecy import audience_of, secrecy_under
from lore_engine.formats.notes.timelines.note_dates import STARTED
from lore_engine.formats.scenes.labels import stem_of
from lore_engine.formats.scenes.listed import audiences_listed
from lore_engine.formats.scenes.reader import Manuscript, SceneReader
from lore_engine.formats.scenes.session_entity import SessionEntity
from lore_engine.formats.scenes.sessions import SESSION_TYPE, is_planned, without_navigation
from lore_engine.formats.text import open_text
from lore_engine.model.claim import Batch, Claim
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.config_sections import PROSE_ENDINGS, ChapterSpec, SessionSpec
from lore_engine.model.problem import Problem, Problems, UnknownNameError
from lore_engine.model.secrecy import AUTHOR_ONLY, Audience
from lore_engine.story.moments import has_address
from lore_engine.story.telling.records import Stretch
from lore_engine.time.date import DateError


@lru_cache(maxsize=2**14)
def rules_for(path: str, config: Config, index: str = "") -> Sequence[ChapterSpec]:
    """Returns the entries that match a file, or the `index` note that lists it."""
    rules = [rule for rule in _rules(config) if _matches(rule, path) or (index and _matches(rule, index))]
    # An index among the sessions is none, if `notes.types` says what else it is.
    if rules and type_patterns(config).of_note(path) not in ("", SESSION_TYPE):
        return [rule for rule in rules if not isinstance(rule, SessionSpec)]
    return rules


def _rules(config: Config) -> tuple[ChapterSpec, ...]:
    return *config.spec.chapters, *config.spec.sessions


def is_chapter(path: str, config: Config) -> bool:
    return bool(rules_for(path, config)) and not is_draft(path, config)


def is_session(path: str, config: Config) -> bool:
    return any(isinstance(rule, SessionSpec) for rule in rules_for(path, config)[-1:])


def audiences_given(note: Note, path: str, config: Config, index: str = "") -> list[Audience]:
    """Returns the audiences of a file's rules. The plan of a session is the author's alone."""
    is_plan = is_session(path, config) and is_planned(note, path)
    return [*audiences_under(rules_for(path, config, index), config), *[AUTHOR_ONLY] * is_plan]


def audiences_under(rules: Iterable[ChapterSpec], config: Config) -> Iterator[Audience]:
    """Yields the audiences of a chapter's rules. A faulty rule hides it, as its date was meant to limit it."""
    for rule in rules:
        if _mistake_in(rule, config):
            yield AUTHOR_ONLY
        elif "secret" in rule.model_fields_set:
            yield audience_of(rule, config)[0]


def _mistake_in(rule: ChapterSpec, config: Config) -> str:
    start, end = rule.window
    try:
        setting = config.setting(rule.setting)
        for written, as_end in ((start, False), (end, True)):
            if written and not has_address(written):  # An unknown address is reported once all is read.
                setting.parse(written, as_end)
    except UnknownNameError as error:
        return str(error)
    except DateError as error:
        return f'cannot read the date "{written}": {error}'
    return audience_of(rule, config)[1] if rule.secret else "`secret` is empty; set it to true or false"


def mistakes_in_chapters(paths: Collection[str], config: Config) -> list[Problem]:
    problems = Problems(CONFIG_FILE)
    for key, rules in (("chapters", config.spec.chapters), ("sessions", config.spec.sessions)):
        for index, rule in enumerate(rules):
            for message in _warnings(rule, paths, config):
                problems.warn(config.line_of((key, index)), message)
    return problems.all()


def _warnings(rule: ChapterSpec, paths: Collection[str], config: Config) -> Iterator[str]:
    if not any(_matches(rule, path) for path in paths):
        yield f'"{rule.path}" matches no Markdown or text file, and no book; check its spelling'
    if mistake := _mistake_in(rule, config):
        yield f'only the author sees what "{rule.path}" matches: {mistake}'


def _matches(rule: ChapterSpec, path: str) -> bool:
    is_from_the_top = isinstance(rule, SessionSpec) and rule.path.startswith("/")
    return path.lower().endswith(PROSE_ENDINGS) and is_under(rule.path, path, not is_from_the_top)


def read_chapter(data: bytes, problems: Problems, context: Context) -> Batch:
    return _read(Markdown(open_text(data, problems).read(), {}), Book(()), problems, context)


def read_book(data: bytes, problems: Problems, context: Context) -> Batch:
    """Returns a book's claims. A warning names the heading that it is under, as the writer sees no lines."""
    book, found = open_book(data, problems.source), Problems(problems.source)
    written = as_markdown(book.blocks)
    batch = _read(written, book, found, context)
    for problem in found.all():
        heading = written.heading_over(problem.line)
        problems.warn(0, f'under "{heading}": {problem.message}' if heading else problem.message)
    return batch._replace(problems=problems)


def _read(written: Markdown, book: Book, problems: Problems, context: Context) -> Batch:
    """Returns a file's scenes, with the secrecy of every matching rule and the last one's time, setting and story."""
    config, path, listed, text = context.config, problems.source, context.listed, written.text
    assert config is not None
    secrecy, index = secrecy_under(config), listed.index_note if listed else ""
    note = (read_note if book.is_ranked else read_manuscript)(text, problems, secrecy.is_secret_key)
    note = with_secret_footnotes(note, secrecy.of_scope)
    note = note._replace(name="")

    if index == path and not text.strip():
        problems.warn(0, "this index is empty, so only the author sees its scenes; restore it, or delete it")

    rules = rules_for(path, config, index)
    given = [
        *audiences_given(note, path, config, index),
        *(audiences_listed(listed, secrecy) if listed else ()),
    ]
    whole = secrecy.of_note(note, problems, given)
    latest_first = [rule for rule in reversed(rules) if not _mistake_in(rule, config)]
    window = next((rule.window for rule in latest_first if any(rule.window)), ("", ""))
    setting = next((rule.setting for rule in latest_first if rule.setting), "")
    secrecy.warn_of_titles(note, whole, problems)

    stretch = _stretch(path, rules, config)
    stretch = stretch._replace(index_note=index, place=listed.place if listed else 0)
    stretch = stretch._replace(planned=stretch.is_session and is_planned(note, path))
    manuscript = Manuscript(
        note, stretch, whole, setting, window, not listed and _is_a_book(path, rules, config), context.cuts
    )
    manuscript = manuscript._replace(is_ranked=book.is_ranked, keys=written.keys, listed=listed)
    claims: list[Claim] = []
    if stretch.is_session and not (book.is_ranked or (listed and not listed.place)):
        note = without_navigation(note)
        session = SessionEntity(note._replace(name=stem_of(path)), stretch, whole, setting, context, problems)
        manuscript = manuscript._replace(
            note=note, start=session.date(STARTED), last_days=session.last_days(), day_of=session.day_of
        )
        claims = session.claims
    claims += SceneReader(manuscript, config, problems).claims()
    claims += sheet_claims(book.sheets, secrecy, whole, setting, text.count("\n") + 1, problems)
    return Batch(claims, problems, strict=False, lines=text.count("\n"))


def _stretch(path: str, rules: Sequence[ChapterSpec], config: Config) -> Stretch:
    """Returns what lore.yaml says of all of a file's scenes."""
    story = next((config.story_named(rule.story) for rule in reversed(rules) if rule.story), "")
    is_session = isinstance(rules[-1], SessionSpec)
    campaign = [
        rule for rule in config.spec.sessions if is_session and config.story_named(rule.story) == story
    ]
    parties = (rule.party for rule in (*reversed(rules), *campaign) if isinstance(rule, SessionSpec))
    listed = tuple(place for place, rule in enumerate(_rules(config)) if rule in rules)
    return Stretch(path, 0, "", story, is_session, next(filter(None, parties), ""), listed)


def _is_a_book(path: str, rules: Sequence[ChapterSpec], config: Config) -> bool:
    """Whether a file is all of its story, as it is when the story's only entry names it, or is a book of it."""
    named = [rule for rule in rules if "*" not in rule.path and rule.path.lower().endswith(PROSE_ENDINGS)]
    if is_book(path) and (named or path.lower().endswith(".epub")):
        return True
    fellows = [rule for rule in config.spec.chapters if named and rule.story == named[-1].story]
    return named == list(rules) and bool(fellows) and all(_matches(rule, path) for rule in fellows)
