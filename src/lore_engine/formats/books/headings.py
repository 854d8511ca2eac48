"""Finds the headings that have no style: lines that are only bold, centred or at the top of a page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from lore_engine.formats.books.book import Block
from lore_engine.formats.books.matter import is_matter
from lore_engine.formats.scenes.labels import Sort, label_of
from lore_engine.model.words import count_words

_LONGEST, _MOST_WORDS = 120, 24
_ENDS_A_SENTENCE = re.compile(r"""[a-z][.,;:…]\W*$|[,.!?]["”’]$|[。\uff0c\uff1a]\W*$""")
_CLOSING = re.compile(r"\W*(?:the end|end|fin|finis|完|全文完|全书完)\W*|by .*", re.IGNORECASE)
_A_CHAPTER = 30
"""The fewest words that make the text under a line more than a caption or a signature."""
_PART, _CHAPTER = 1, 2


def as_heading(block: Block, level: int) -> Block:
    """Returns a heading on one line, where its number may have stood above its title."""
    lines = [line.strip() for line in block.text.splitlines() if line.strip()] or [""]
    # A picture's caption may stand above it.
    start = next((place for place, line in enumerate(lines) if label_of(line).sort is not Sort.TITLE), 0)
    first, *rest = lines[start:] if label_of(lines[start]).sort is Sort.CHAPTER else lines
    label = label_of(first)
    is_a_number = rest and label.sort is not Sort.TITLE and not label.title
    return block._replace(
        text=" ".join([first.rstrip(".:") + ":" if is_a_number else first, *rest]), level=level
    )


def with_headings(blocks: Sequence[Block]) -> list[Block]:
    """Returns the blocks, with a level for each paragraph that does the work of a heading."""
    apart = {place: block for place, block in enumerate(blocks) if _is_set_apart(block)}
    sorts = {place: label_of(as_heading(block, 0).text).sort for place, block in apart.items()}
    styled = [(label_of(block.text).sort, block.level) for block in blocks if block.level]
    level = next((level for sort, level in styled if sort is Sort.CHAPTER), 0)
    chapters = [place for place in apart if sorts[place] is Sort.CHAPTER]
    is_counted = any(label_of(blocks[place].text).number for place in chapters)
    if not (level or is_counted or len(styled) > 2):
        numbers = [place for place in apart if sorts[place] is Sort.NUMBER]
        chapters += numbers if numbers[1:] else _titles(blocks, apart)
    lowest = max((level for _, level in styled), default=0)
    level = level or lowest + _CHAPTER
    levels = {place: max(level - _PART, 1) for place in apart if sorts[place] is Sort.PART and chapters}
    levels |= {place: level for place in apart if chapters and is_matter(blocks[place].text)}
    levels |= dict.fromkeys(chapters, level)
    found = [as_heading(one, levels[place]) if place in levels else one for place, one in enumerate(blocks)]
    return list(_with_titles(found))


def _is_set_apart(block: Block) -> bool:
    return block.is_prose and bool(block.look) and _could_be_a_heading(block.text)


def _could_be_a_heading(text: str) -> bool:
    if len(text) > _LONGEST or count_words(text) > _MOST_WORDS or _CLOSING.fullmatch(text):
        return False
    label = label_of(text)
    return not (
        _ENDS_A_SENTENCE.search(label.title) and (label.sort is Sort.TITLE or label.title[0].islower())
    )


def _titles(blocks: Sequence[Block], apart: dict[int, Block]) -> list[int]:
    """Returns the places of the lines that look alike and each stand over some prose, if there are several."""
    words, last = Counter[int](), -1
    for place, block in enumerate(blocks):
        last = place if place in apart else last
        words[last] += count_words(block.text) if block.is_prose and place != last else 0
    heads = [place for place in apart if words[place] >= _A_CHAPTER]
    looks = Counter(apart[place].look - {"page"} for place in heads)
    # Of bold lines and bold centred ones, the second are the chapters.
    look = max((one for one in looks if looks[one] > 1), key=lambda one: (len(one), looks[one]), default=None)
    return [place for place in apart if apart[place].look - {"page"} == look and words[place]]


def _with_titles(blocks: Sequence[Block]) -> Iterator[Block]:
    """Joins `Chapter 3` to the title that is set apart on the line below it."""
    held: list[Block] = []
    for block in blocks:
        if held and block.aside:
            held.append(block)
            continue
        is_title = held and (_is_set_apart(block) or block.level == held[0].level)
        if is_title and label_of(block.text).sort is Sort.TITLE and not is_matter(block.text):
            yield as_heading(held[0]._replace(text=f"{held[0].text}\n{block.text}"), held[0].level)
            yield from held[1:]
            held = []
            continue
        yield from held
        label = label_of(block.text) if block.level else None
        held = [block] if label and label.sort is not Sort.TITLE and not label.title else []
        if not held:
            yield block
    yield from held
