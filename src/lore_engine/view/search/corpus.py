"""The texts that one viewer can search, as NumPy arrays, so that tens of thousands are scored at once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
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
_BEFORE, _DATED, _VECTOR_ROW = 6, 8, 9
"""Rows of a corpus's table, which has a column for each text. Its two neighbours start at `_BEFORE`."""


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


class _Listing(NamedTuple):
    """What a corpus holds of one text, in the order by which texts are sorted."""

    detail: str
    numbers: tuple[int, ...]
    """The first rows of a corpus's table."""
    from_label: str
    until_label: str
    file: str
    position: int

    @classmethod
    def of(cls, text: Text) -> "_Listing":
        numbers = digest_of(text.value), text.owner, text.first_day, text.last_day, len(text.value), text.id
        detail = without_layout(text.detail)
        return cls(detail, numbers, text.from_label, text.until_label, text.file, text.position)


class Corpus:
    """Texts as parallel arrays. Their order breaks ties, so it depends on no row id and nothing hidden."""

    def __init__(self, are_passages: bool, listings: NDArray[np.object_], table: NDArray[np.int64]) -> None:
        self._are_passages, self._listings, self._table = are_passages, listings, table
        self.digests, self.owners, self._first_days, self._last_days, self.lengths, self.ids = table[:_BEFORE]
        self.before, self.after = table[_BEFORE:_DATED]
        """The position of the visible text on each side of each, or -1."""
        self.relative_lengths = self.lengths * (len(self) / (self.lengths.sum() or 1))
        self._by_id = np.full(self.ids.max(initial=0) + 2, -1, np.int32)
        """Each text's position, by its claim. The last stands for all higher ids."""
        self._by_id[self.ids] = np.arange(len(self))
        self._uses = SharedCache(_MOST_WORDS_KEPT)

    @classmethod
    def of(cls, texts: Iterable[Text], are_passages: bool) -> "Corpus":
        listings = sorted(map(_Listing.of, texts))
        numbers = np.array([one.numbers for one in listings], np.int64).reshape(-1, _BEFORE).T
        sides = _neighbours(numbers[1], [(one.file, one.position) for one in listings])
        dated = [bool(one.from_label or one.until_label) for one in listings]
        table = np.vstack([numbers, sides, dated, np.full(len(listings), -1)]).astype(np.int64, order="C")
        return cls(are_passages, np.fromiter(listings, object, len(listings)), table)

    def following(self, owners: set[int], texts: Iterable[Text]) -> "Corpus":
        """Returns this corpus with other texts for some owners: itself, if they are the same."""
        fresh, is_theirs = self.of(texts, self._are_passages), np.isin(self.owners, list(owners))
        if self._listings[is_theirs].tolist() == fresh._listings.tolist():
            return self
        kept = np.flatnonzero(~is_theirs)
        gaps = np.searchsorted(self._listings[kept], fresh._listings)
        # The two are laid end to end, and then taken in this order.
        order = np.insert(kept, gaps, len(self) + np.arange(len(fresh)))
        places = np.full(len(self) + len(fresh) + 1, -1)
        places[order] = np.arange(len(order))
        both = np.concatenate([self._table, fresh._table], axis=1)
        sides = both[_BEFORE:_DATED, len(self) :]
        sides[sides >= 0] += len(self)
        table = both.take(order, axis=1)
        table[_BEFORE:_DATED] = places[table[_BEFORE:_DATED]]
        return Corpus(self._are_passages, np.concatenate([self._listings, fresh._listings])[order], table)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def counts(self) -> Counter[int]:
        """How many texts each owner has."""
        return Counter(self.owners.tolist())

    def during(self, view: View, at: Date | None) -> NDArray[np.bool_]:
        if at is None:
            return np.ones(len(self), np.bool_)
        during: NDArray[np.bool_] = np.logical_and(
            self._first_days <= at.latest, self._last_days >= at.earliest
        )
        for labels, places in self._by_labels.items() if view.story.exists else ():
            window = Window(*(view.story.place(label, False) if label else None for label in labels))
            if any(window) and window.verdict(at) is Verdict.NO:
                during[places] = False
        return during

    def vector_rows(self, view: View) -> Rows:
        """Returns the texts' rows in the `VectorCache`, which are looked up once for each text."""
        rows: Rows = self._table[_VECTOR_ROW]
        new = rows < 0
        rows[new] = view.meaning.rows_of(self.digests[new].tolist())
        return rows

    @cached_property
    def _by_labels(self) -> dict[tuple[str, str], list[int]]:
        """The positions of the dated texts. Where their dates are moments, their days say nothing."""
        by_labels = defaultdict(list)
        for place in np.flatnonzero(self._table[_DATED]).tolist():
            by_labels[self._listings[place].from_label, self._listings[place].until_label].append(place)
        return by_labels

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
        places = self._by_id.take(ids, mode="clip")
        return Uses(places[places >= 0], counts[places >= 0].astype(np.int32))


def _neighbours(owners: NDArray[np.int64], places: Sequence[tuple[str, int]]) -> NDArray[np.intp]:
    """Links each owner's texts in the order of their files and lines. All chapters have one owner."""
    files = sorted({file for file, _ in places}, key=lambda file: (natural_key(file), file))
    ranks = {file: rank for rank, file in enumerate(files)}
    keys = [line for _, line in places], [ranks[file] for file, _ in places], owners
    order = np.lexsort(np.array(keys, np.int64))
    is_joined = owners[order[:-1]] == owners[order[1:]]
    earlier, later = order[:-1][is_joined], order[1:][is_joined]
    sides = np.full((2, len(owners)), -1, np.intp)
    sides[0, later], sides[1, earlier] = earlier, later
    return sides


def passages(view: View) -> Corpus:
    return _corpus(view, [PASSAGE], (), are_passages=True)


def details(view: View) -> Corpus:
    """Returns the observations and fields by which an entity is found in meaning."""
    return _corpus(view, DETAILS, embedded_fields(view.config), are_passages=False)


def _corpus(
    view: View, predicates: Sequence[str], fields: Sequence[tuple[str, str]], are_passages: bool
) -> Corpus:
    read = partial(view.prose.texts, predicates, fields)
    return view.cached_across_writes(
        ("corpus", are_passages),
        lambda: Corpus.of(read(), are_passages),
        lambda earlier, touched: earlier.following(touched, read(touched)),
    )


def vector_rows(view: View) -> Rows:
    """Returns the `VectorCache` rows of the passages, then of the details, then of the logged texts."""

    def compute() -> Rows:
        entries = view.meaning.rows_of(digest_of(entry.text) for entry in logged(view))
        return np.concatenate([passages(view).vector_rows(view), details(view).vector_rows(view), entries])

    return view.cached_index("vector rows", compute)
