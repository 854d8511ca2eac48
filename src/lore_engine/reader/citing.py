"""Finds the scene that a claim cites, by its quote, by the file and line of its source, or by its address."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from lore_engine.ingest.secrecy.cited_files import Place
from lore_engine.model.claim import ITEMS_PER_LINE, SOURCE_KEYS, Passage
from lore_engine.model.names import slug
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.model.template import real_setting
from lore_engine.model.words import WORD
from lore_engine.reader.course import NEVER, Course
from lore_engine.reader.stock import Stock
from lore_engine.store.rows import read_detail
from lore_engine.store.scan.telling import CitedClaim

_FEWEST_WORDS = 4
"""A shorter quote could be in any scene, so it counts only within a file that is cited too."""


class _Text(NamedTuple):
    """One passage of a scene."""

    scene: int
    source: int
    lines: range
    words: str


class Citing:
    """The citations of claims, as places in one course."""

    def __init__(self, stock: Stock, course: Course) -> None:
        self._stock, self._course = stock, course
        self._files = cache(self._files_named)

    def place_of(self, claim: CitedClaim) -> int | None:
        """Returns the latest scene that a claim cites; None if it cites none.

        What it cites may have been deleted. It is then never told, rather than sooner by its dates.
        """
        if not (claim.added or claim.quote or claim.detail):
            return None
        own = (text for key, text in read_detail(claim.detail).qualifiers if _is_source(key))
        cited = [Place.of(label) for label in (self._stock.sources[claim.source].label, *own) if label]
        places = [place for one in cited if (place := self._by_source(claim, one)) is not None]
        if not places and _is_long(claim.quote) and not any(self._files(one.name) for one in cited):
            return self._holding(claim.quote, self._texts)
        return max(places, default=None)

    def _by_source(self, claim: CitedClaim, cited: Place) -> int | None:
        files = self._files(cited.name)
        texts = [text for file in files for text in self._by_file.get(file, ())]
        if not (texts or cited.is_a_path):
            addressed = self._course.cited_by(real_setting(claim.setting), cited.name + cited.pin)
            quoted = self._anywhere(claim.quote) if addressed is not None else NEVER
            # A quote has stayed with its scene if the chapters have been renumbered.
            return addressed if addressed is None or quoted == NEVER else max(addressed, quoted)
        if files and not texts:
            return None if files.isdisjoint(self._stock.manuscripts) else NEVER
        if not claim.quote:  # Lines move as a file is edited, so only its end is safe.
            return max((text.scene for text in texts), default=NEVER)
        found = self._holding(claim.quote, sorted(texts, key=lambda text: cited.line not in text.lines))
        return self._anywhere(claim.quote) if found == NEVER else found

    def _anywhere(self, quote: str) -> int:
        return self._holding(quote, self._texts) if _is_long(quote) else NEVER

    def _holding(self, quote: str, texts: Sequence[_Text]) -> int:
        """Returns the first scene with a quote's words; the last of those, for an amended fact's several."""
        parts = filter(None, map(slug, quote.split("\n")))
        return max(
            (next((one.scene for one in texts if part in one.words), NEVER) for part in parts), default=NEVER
        )

    def _files_named(self, name: str) -> set[int]:
        """Returns the sources at a path, or else those whose path ends so."""
        wanted = _as_path(name)
        found = {key for key, path in self._paths.items() if path.endswith(wanted)}
        return {key for key in found if self._paths[key] == wanted} or found

    @cached_property
    def _paths(self) -> dict[int, str]:
        return {
            key: _as_path(one.name) for key, one in self._stock.sources.items() if one.file != JOURNAL_FILE
        }

    @cached_property
    def _by_file(self) -> dict[int, list[_Text]]:
        texts = defaultdict(list)
        for text in self._texts:
            texts[text.source].append(text)
        return texts

    @cached_property
    def _texts(self) -> list[_Text]:
        texts = []
        for scene in self._course.scenes:
            for claim in map(self._stock.claims.__getitem__, (*scene.shared, *scene.passages)):
                first = claim.position // ITEMS_PER_LINE
                lines = range(first, first + Passage.stored("", read_detail(claim.detail).qualifiers).lines)
                texts.append(_Text(scene.index, claim.source, lines, slug(claim.value)))
        return texts


@lru_cache(maxsize=1024)
def _is_source(key: str) -> bool:
    return slug(key) in SOURCE_KEYS


def _is_long(quote: str) -> bool:
    return len(WORD.findall(quote)) >= _FEWEST_WORDS


def _as_path(name: str) -> str:
    """Returns a path without its case, punctuation or extension."""
    path = PurePosixPath(name.strip("[] "))
    bare = path.with_suffix("") if Place(path.name, 0).is_a_path and path.stem else path
    return "".join(f"/{slug(part)}" for part in bare.parts) or "//"
