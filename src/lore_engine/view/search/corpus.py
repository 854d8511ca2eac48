"""The texts that one viewer can search, as NumPy arrays, so that tens of thousands are scored at once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lore_engine.model.claim import PASSAGE
from lore_engine.model.semantic import DETAILS, digest_of, embedded_fields, logged_fields
from lore_engine.model.template import WINDOW, Field
from lore_engine.store.read.passages import Text
from lore_engine.store.rows import without_layout
from lore_engine.story.telling.order import natural_key
from lore_engine.time.date import Date
from lore_engine.time.window import Verdict, Window
from lore_engine.view.cache import SharedCache
from lore_engine.view.search.vector_cache import Rows
from lore_engine.view.tables.template_tables import table_of
from lore_engine.view.view import View

_MOST_WORDS_KEPT = 2000


class LoggedText(NamedTuple):
    """The text of one `embedded` field of a log entry."""

    template: str
    field: str
    text: str
    date: Date
    claim: int

    def is_during(self, at: Date | None) -> bool:
        return at is None or self.date.may_meet(at)


def logged(view: View) -> Sequence[LoggedText]:
    """Returns the visible texts of all logs' `embedded` fields."""
    return view.cached_index("logged", lambda: list(_logged(view)))


def _logged(view: View) -> Iterator[LoggedText]:
    for template, field in logged_fields(view.config):
        table = table_of(view, template)
        dates, texts = table.column(view, Field(WINDOW)), table.column(view, Field(field, "text"))
        for row in table.rows:
            yield from (
                LoggedText(template.id, field, text, dates[row][0], row) for text in texts.get(row, ())
            )


class Uses(NamedTuple):
    """The positions of the passages that use a word, and how often each does."""

    places: NDArray[np.int32]
    counts: NDArray[np.int32]


class Corpus:
    """Texts as parallel arrays. Their order breaks ties, so it depends on no row id and nothing hidden."""

    def __init__(self, view: View, texts: Iterable[Text], are_passages: bool) -> None:
        self._are_passages = are_passages
        outlines = sorted(
            (without_layout(text.detail), _outline(text), text.from_label, text.until_label, *text[-2:])
            for text in texts
        )
        self._by_moments: dict[Window, list[int]] = defaultdict(list)
        """The positions of the texts that are dated by moments, whose days say nothing."""
        for place, (_, _, *labels, _, _) in enumerate(outlines) if view.story.exists else ():
            if any(
                window := Window(*(view.story.place(label, False) if label else None for label in labels))
            ):
                self._by_moments[window].append(place)
        columns = np.array([one[1] for one in outlines], np.int64).reshape(-1, 6).T.copy()
        self.digests, self.owners, self._first_days, self._last_days, self.lengths, self.ids = columns
        self.before, self.after = _neighbours(self.owners, [one[-2:] for one in outlines])
        """The position of the visible text on each side of each, or -1."""
        self.relative_lengths = self.lengths * (len(self) / (self.lengths.sum() or 1))
        self._by_id = np.argsort(self.ids)
        self._sorted_ids = self.ids[self._by_id]
        self._uses = SharedCache(_MOST_WORDS_KEPT)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def counts(self) -> Counter[int]:
        """How many texts each owner has."""
        return Counter(self.owners.tolist())

    def during(self, at: Date | None) -> NDArray[np.bool_]:
        if at is None:
            return np.ones(len(self), np.bool_)
        during = np.logical_and(self._first_days <= at.latest, self._last_days >= at.earliest)
        for window, places in self._by_moments.items():
            if window.verdict(at) is Verdict.NO:
                during[places] = False
        return during

    def uses(self, view: View, word: str, once: bool = False) -> Uses:
        """Returns where a word is used. It is cached, as the slowest words are also the commonest."""
        return self._uses.get_or_compute(
            (word, once), lambda: self._counted(self._claims_with(view, word, once))
        )

    def _claims_with(self, view: View, word: str, once: bool) -> NDArray[np.int64]:
        if self._are_passages:
            return np.fromstring(view.prose.uses(word, once), np.int64, sep=" ")
        return np.array(view.prose.ids_with(word), np.int64)

    def _counted(self, claim_ids: NDArray[np.int64]) -> Uses:
        # `np.unique` takes several times as long over ids that come in order, as SQLite's do.
        claim_ids.sort(kind="stable")
        lasts = np.flatnonzero(claim_ids != np.append(claim_ids[1:], -1))
        ids, counts = claim_ids[lasts], lasts - np.append(-1, lasts[:-1])
        found = np.searchsorted(self._sorted_ids, ids).clip(max=len(self) - 1)
        visible = self._sorted_ids[found] == ids
        return Uses(self._by_id[found[visible]].astype(np.int32), counts[visible].astype(np.int32))


def _outline(text: Text) -> tuple[int, ...]:
    return digest_of(text.value), text.owner, text.first_day, text.last_day, len(text.value), text.id


def _neighbours(owners: NDArray[np.int64], places: Sequence[tuple[str, int]]) -> NDArray[np.intp]:
    """Links each owner's texts in the order of their files and lines. All chapters have one owner."""
    files = sorted({file for file, _ in places}, key=lambda file: (natural_key(file), file))
    ranks = {file: rank for rank, file in enumerate(files)}
    order = np.lexsort(([line for _, line in places], [ranks[file] for file, _ in places], owners))
    is_joined = owners[order[:-1]] == owners[order[1:]]
    earlier, later = order[:-1][is_joined], order[1:][is_joined]
    sides = np.full((2, len(owners)), -1, np.intp)
    sides[0, later], sides[1, earlier] = earlier, later
    return sides


def passages(view: View) -> Corpus:
    return view.cached_index("passages", lambda: Corpus(view, view.prose.texts([PASSAGE]), are_passages=True))


def details(view: View) -> Corpus:
    """Returns the observations and fields by which an entity is found in meaning."""
    return view.cached_index(
        "details",
        lambda: Corpus(view, view.prose.texts(DETAILS, embedded_fields(view.config)), are_passages=False),
    )


def vector_rows(view: View) -> Rows:
    """Returns the `VectorCache` rows of the passages, then of the details, then of the logged texts."""

    def compute() -> Rows:
        digests = [*passages(view).digests.tolist(), *details(view).digests.tolist()]
        return view.meaning.rows_of([*digests, *(digest_of(entry.text) for entry in logged(view))])

    return view.cached_index("vector rows", compute)
