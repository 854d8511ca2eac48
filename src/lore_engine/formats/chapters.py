"""Decides from lore.yaml which files are chapters, and turns each into passages."""

from collections.abc import Collection, Iterable, Iterator

from lore_engine.formats.context import Context
from lore_engine.formats.manuscript import read_manuscript
from lore_engine.formats.notes.meanings import is_draft, is_under
from lore_engine.formats.notes.reader import passages_in
from lore_engine.formats.notes.secrecy import audience_of, secrecy_under, strictest
from lore_engine.formats.text import open_text
from lore_engine.model.claim import NOBODY, Batch, Terms
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.config_sections import CHAPTER_ENDINGS, ChapterSpec
from lore_engine.model.problem import Problem, Problems, UnknownNameError
from lore_engine.model.secrecy import AUTHOR_ONLY, Audience
from lore_engine.time.date import DateError

_OVERLAP_TOKENS = 64


def rules_for(path: str, config: Config) -> list[ChapterSpec]:
    return [rule for rule in config.spec.chapters if _matches(rule, path)]


def is_chapter(path: str, config: Config) -> bool:
    return bool(rules_for(path, config)) and not is_draft(path, config)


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
    if mistake := _mistake_in(rule, config):
        yield f'only the author sees what "{rule.path}" matches: {mistake}'


def _matches(rule: ChapterSpec, path: str) -> bool:
    return path.lower().endswith(CHAPTER_ENDINGS) and is_under(rule.path, path)


def read_chapter(data: bytes, problems: Problems, context: Context) -> Batch:
    """Returns a chapter's passages, with the secrecy of every matching rule and the last one's time and setting."""
    config, path = context.config, problems.source
    assert config is not None
    secrecy, text = secrecy_under(config), open_text(data, problems).read()
    note = read_manuscript(text, problems, secrecy.is_secret_key)

    rules = rules_for(path, config)
    whole = secrecy.of_note(note, problems, list(audiences_under(rules, config)))
    latest_first = [rule for rule in reversed(rules) if not _mistake_in(rule, config)]
    window = next((rule.window for rule in latest_first if any(rule.window)), ("", ""))
    setting = next((rule.setting for rule in latest_first if rule.setting), "")

    secrecy.warn_of_titles(note, whole, problems)

    claims = []
    for passage, line, scope in passages_in(note, path.rpartition("/")[0], _OVERLAP_TOKENS):
        terms = Terms(setting=setting, audience=strictest(whole, secrecy.of_scope(scope)))
        claims.append(passage.claim(NOBODY, line, terms, *window))
    return Batch(claims, problems, strict=False, lines=text.count("\n"))
