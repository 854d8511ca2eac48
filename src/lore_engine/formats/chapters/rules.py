"""Which files are chapters, and what lore.yaml says of each."""

from collections.abc import Collection, Iterable, Iterator

from lore_engine.formats.notes.meanings import is_draft
from lore_engine.formats.notes.patterns import is_under
from lore_engine.formats.notes.secrecy import audience_of
from lore_engine.model.chapters import CHAPTER_ENDINGS, ChapterSpec
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.problem import Problem, Problems, UnknownNameError
from lore_engine.model.secrecy import AUTHOR_ONLY, Audience
from lore_engine.time.date import DateError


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
