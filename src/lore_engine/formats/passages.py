"""One piece of text, such as a note in a family tree, as the passages of its entity."""

from collections.abc import Iterator

from lore_engine.formats.cutting import cut
from lore_engine.model.claim import Claim, Terms
from lore_engine.model.passage import Passage


def passage_claims(owner: str, text: str, line: int, terms: Terms, valid_from: str = "") -> Iterator[Claim]:
    for place, (start, end) in enumerate(cut(text)):
        if stretch := text[start:end].strip():
            yield Passage(stretch).claim(owner, line, terms, valid_from)._replace(item=place)
