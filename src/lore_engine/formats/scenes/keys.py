"""The keys that a scene may state, as people write them in front matter and in comments."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lore_engine.formats.notes.note import Field
from lore_engine.formats.notes.outline import Line
from lore_engine.formats.scenes.pieces import is_comment
from lore_engine.formats.secrecy.marks import says_no, says_yes
from lore_engine.model.names import snake
from lore_engine.model.problem import Problems
from lore_engine.story.telling.records import FLAGS, KEYS, NO, PRESENT, WHEN, YES

SYNONYMS = {
    **dict.fromkeys(("time", "at", "at_time"), WHEN),
    **dict.fromkeys(("viewpoint", "point_of_view"), "pov"),
    "location": "where",
}
"""Vocabulary: These keys of a scene stand for others."""
_SPELLED = "|".join(key.replace("_", "[ _-]") for key in (*KEYS, *SYNONYMS))
_KEY = re.compile(rf"(?:^|[,;|])[\s*_{{-]*({_SPELLED})[*_ ]*::?", re.IGNORECASE)
_ANY_KEY = re.compile(r"[,;|]\s*\w+:(?:\s.*)?$")
_BETWEEN_NAMES = re.compile(r"[,;]\s*(?:and\s)?")

Said = tuple[str, str, int]
"""A key, one of its values, and its line."""


def key_meant(written: str) -> str:
    """Returns the key that a word stands for, or nothing."""
    key = SYNONYMS.get(snake(written), snake(written))
    return key if key in KEYS else ""


def names_in(text: str) -> list[str]:
    """Splits `Tam, Odile`, which is one text to YAML and two names to its author."""
    return [name for part in _BETWEEN_NAMES.split(text) if (name := part.strip(" []\"'"))]


def flag(key: str, text: str, line: int, problems: Problems) -> Iterator[Said]:
    if says_yes(text) or says_no(text):
        yield key, YES if says_yes(text) else NO, line
    else:
        problems.warn(line, f'`{key}` is "{text}", so it is passed over; write true or false')


def said(key: str, texts: Sequence[str], line: int, problems: Problems) -> Iterator[Said]:
    if key in FLAGS:
        yield from flag(key, texts[0], line, problems)
    elif key == PRESENT:
        yield from ((key, name, line) for name in texts)
    else:
        if texts[1:]:
            problems.warn(line, f'`{key}` takes one value, so "{texts[0]}" holds; give each scene its own')
        yield key, texts[0], line


def in_front_matter(field: Field, problems: Problems) -> Iterator[Said]:
    key = key_meant(field.key)
    # A link says whom it means by its target, whatever it shows.
    texts = [text for one in field.values for text in (one.links if one.is_only_links else [one.text])]
    if (
        key == PRESENT
        and isinstance(field.node.value, str)
        and not any(one.is_only_links for one in field.values)
    ):
        texts = [name for text in texts for name in names_in(text)]
    if key and texts:
        yield from said(key, [_last_part(key, text) for text in texts], field.line, problems)


def _last_part(key: str, text: str) -> str:
    """A link may have its note's folders, which can be secret where the name is not."""
    return text if key in (WHEN, "title") else text.rpartition("/")[2]


def opening_comments(lines: Iterable[Line]) -> list[Line]:
    """Returns the comments before a scene's first words, or on the same line as those."""
    lines = [line for line in lines if line.inline.text or is_comment(line)]
    first = next((line.number for line in lines if not is_comment(line)), None)
    return [line for line in lines if is_comment(line) and (first is None or line.number <= first)]


def in_comment(line: Line, problems: Problems) -> Iterator[Said]:
    text = line.inline.text
    if not _KEY.match(text):
        text = "; ".join(f"{key}: {value}" for key, value in line.inline.fields)
    _, *pairs = _KEY.split(text)
    for written, rest in zip(pairs[::2], pairs[1::2], strict=True):
        key, value = key_meant(written), _ANY_KEY.sub("", rest).strip(" \"'{};,")
        if texts := names_in(value) if key == PRESENT else list(filter(None, [value.strip("[]")])):
            yield from said(key, texts, line.number, problems)
