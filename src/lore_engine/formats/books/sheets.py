"""Turns a project's sheets of characters and places into entities, and reads the names of its metadata."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lore_engine.formats.books.book import Block, Sheet
from lore_engine.formats.books.markup import as_markdown
from lore_engine.formats.notes.note import read_note
from lore_engine.formats.notes.passages import passages_in
from lore_engine.formats.notes.secrecy import Secrecy, strictest
from lore_engine.formats.scenes.keys import key_meant, names_in
from lore_engine.formats.secrecy.marks import marks_in_title
from lore_engine.formats.yaml.fields import LONGEST_NAME
from lore_engine.model.claim import ALIAS, ID, NAME, TYPE, Claim, Terms
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import Audience
from lore_engine.story.telling.records import PRESENT, TITLE, WHEN

_FOLDERS = {
    "Person": r"characters?|cast|people|dramatis personae|personnages|personajes|figuren|人物|角色",
    "Location": r"places?|locations?|settings?|lieux|lugares|orte|schauplätze|地[点點]|[场場]景",
}
_FIELDS = {
    "pov": r"(?:pov|viewpoint|point_of_view)(?:_characters?)?|[视視]角",
    PRESENT: r"(?:characters?|cast)(?:_present|_in_scene)?|人物|角色",
    "where": r"settings?|places?|locations?|地[点點]",
    WHEN: r"story_(?:date|time)",
}
_ALIASES = re.compile(
    r"(?:alias(?:es)?|nicknames?|also known as|aka|别名|別名)\s*[:\uff1a](.*)", re.IGNORECASE
)


def type_of_folder(title: str) -> str:
    """Returns the type of the sheets in a folder such as `Minor Characters`, or nothing."""
    patterns = {
        name: rf"(?:\w+ )?(?:{words})(?: sheets| sketches| profiles)?" for name, words in _FOLDERS.items()
    }
    return next((name for name in patterns if re.fullmatch(patterns[name], title, re.IGNORECASE)), "")


def key_of_field(title: str) -> str:
    """Returns the key of a scene that a field of metadata stands for, or nothing."""
    key = next((key for key, words in _FIELDS.items() if re.fullmatch(words, snake(title))), key_meant(title))
    return "" if key == TITLE else key


def aliases_in(blocks: Sequence[Block]) -> list[str]:
    """Returns the other names that a sheet lists before anything in it is marked as secret."""
    text = as_markdown(blocks).text
    lines = (line for line in read_note(text, Problems("")).lines if not line.scope)
    return [
        name for line in lines if (said := _ALIASES.match(line.inline.text)) for name in names_in(said[1])
    ]


def sheet_claims(
    sheets: Iterable[Sheet], secrecy: Secrecy, whole: Audience, setting: str, line: int, problems: Problems
) -> Iterator[Claim]:
    """Yields each sheet's entity and text, on the lines from `line` on. `whole` is who may know the book."""
    for sheet in sheets:
        text, found = as_markdown(sheet.blocks).text, Problems(problems.source)
        note = read_note(text, found, secrecy.is_secret_key)._replace(name=sheet.name)
        name, line = sheet.name[:LONGEST_NAME], line + 1
        marks = map(secrecy.of_heading, marks_in_title(name))
        own = strictest(whole, secrecy.of_note(note, found, [whole]), *marks)
        if entity := slug(name):
            aliases = dict.fromkeys(one[:LONGEST_NAME] for one in sheet.aliases if one and one != name)
            yield Claim(entity, ID, entity, "", "", Terms(setting=setting, audience=own), line)
            for item, said in enumerate(
                [(NAME, name), (TYPE, sheet.type), *((ALIAS, one) for one in aliases)], 1
            ):
                yield Claim(entity, *said, "", "", Terms(setting=setting), line, item)
            for passage, within, scope in passages_in(note, ""):
                yield passage.claim(
                    entity, line + within, Terms(setting=setting, audience=secrecy.of_scope(scope))
                )
        for problem in found.all():
            problems.warn(0, f'in the sheet "{name}": {problem.message}')
        line += text.count("\n") + 1
