"""Reads new files into parcels of rows. It needs no store, so another process can do it.

A file that has an error, is not lore or needs the store is passed over, to be loaded in the ordinary way.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, filterfalse, islice, repeat
from operator import attrgetter
from typing import NamedTuple

from lore_engine.formats.context import Context
from lore_engine.formats.registry import Format, format_of
from lore_engine.ingest.rows import KnownDates, RowBuilder, Rows, Stated
from lore_engine.model.claim import IMAGE, Batch, Claim, claim_keys
from lore_engine.model.config import Config
from lore_engine.model.image import Image
from lore_engine.model.problem import BadSourceError, Problems
from lore_engine.model.secrecy import Audience

CLAIMS_AT_ONCE = 4000


class NewFile(NamedTuple):
    """A file of which the store has no claims. `key` is its source's."""

    name: str
    key: int
    data: bytes
    context: Context


class Reading(NamedTuple):
    """What a whole file was found to hold, besides its claims."""

    problems: Problems
    templates: Sequence[str]
    relative: bool = False
    moments: Sequence[str] = ()


class Parcel(NamedTuple):
    """Some rows, with the audiences and kinds of date that they use, and the files that end with them."""

    rows: list[Rows]
    audiences: list[Audience]
    date_kinds: int
    readings: list[Reading]
    keys: Sequence[int] = ()
    lines: Sequence[int] = ()
    """Of a large file, the key and line of each claim that was read, duplicates included."""
    share: float = 0
    """How much of a large file has been read."""


class _SmallFile(NamedTuple):
    batch: Batch
    stated: list[Stated]


class ParcelReader:
    """Reads one large file, or any number of small ones."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._dates: KnownDates = {}
        self._audiences: list[Audience] = []

    def read(self, files: Sequence[NewFile]) -> Iterator[Parcel]:
        """Yields the files' rows. Those of a lone file come as it is read, and are void unless a reading follows."""
        return self._streamed(files[0]) if len(files) == 1 else self._gathered(files)

    def _streamed(self, file: NewFile) -> Iterator[Parcel]:
        if (batch := self._open(file)) is None:
            return
        builder, claims, seen = self._builder(batch), iter(batch.claims), set[int]()
        while some := list(islice(claims, CLAIMS_AT_ONCE)):
            keys = claim_keys(some)
            rows = list(builder.read(_first_stated(file.key, keys, some, seen)))
            if batch.problems.failed or _lists_pictures(some):
                return
            lines = array("q", map(attrgetter("line"), some))
            share = min(1, lines[-1] / (batch.lines + 1))
            yield self._parcel(rows, builder, [])._replace(keys=array("q", keys), lines=lines, share=share)
        if not batch.problems.failed:
            yield self._parcel([], builder, [_reading(batch, builder)])

    def _gathered(self, files: Iterable[NewFile]) -> Iterator[Parcel]:
        waiting: list[_SmallFile] = []
        count = 0
        for file in files:
            if (batch := self._open(file)) is None:
                continue
            claims = list(batch.claims)
            if batch.problems.failed or _lists_pictures(claims):
                continue
            waiting.append(_SmallFile(batch, _first_stated(file.key, claim_keys(claims), claims, set())))
            if (count := count + len(claims)) >= CLAIMS_AT_ONCE:
                yield from self._together(waiting)
                waiting, count = [], 0
        yield from self._together(waiting)

    def _together(self, files: Sequence[_SmallFile]) -> Iterator[Parcel]:
        """Builds the rows of several files as one's, unless that finds something that must be traced to its file."""
        trial = Batch((), Problems(""), strict=False)
        builder = self._builder(trial)
        rows = list(builder.read(chain.from_iterable(file.stated for file in files)))
        if not (trial.problems.all() or builder.relative or builder.moments):
            yield self._parcel(rows, builder, [_reading(file.batch, builder) for file in files])
            return
        yield self._parcel([], builder, [])
        for batch, stated in files:
            rows = list((builder := self._builder(batch)).read(stated))
            if not batch.problems.failed:
                yield self._parcel(rows, builder, [_reading(batch, builder)])

    def _open(self, file: NewFile) -> Batch | None:
        file_format: Format | None = format_of(file.name, self._config)
        try:
            return file_format.read(file.data, Problems(file.name), file.context) if file_format else None
        except BadSourceError:
            return None

    def _builder(self, batch: Batch) -> RowBuilder:
        return RowBuilder(self._config, batch, self._note_audience, self._dates)

    def _note_audience(self, audience: Audience) -> int:
        self._audiences.append(audience)
        return audience.key

    def _parcel(self, rows: list[Rows], builder: RowBuilder, readings: list[Reading]) -> Parcel:
        audiences, self._audiences = self._audiences, []
        return Parcel(rows, audiences, builder.date_kinds, readings)


def _first_stated(source: int, keys: Sequence[int], claims: Sequence[Claim], seen: set[int]) -> list[Stated]:
    """Returns the claims that no earlier line has stated, and adds their keys to `seen`."""
    new = list(filterfalse(seen.__contains__, dict.fromkeys(keys)))
    seen.update(new)
    if len(new) < len(keys):
        first = dict(zip(reversed(keys), reversed(claims), strict=True))
        claims = list(map(first.__getitem__, new))
    return list(zip(repeat(source), new, claims))


def _lists_pictures(claims: Sequence[Claim]) -> bool:
    """Whether some claims have an image whose file must be good for their source to go in."""
    return IMAGE in map(attrgetter("predicate"), claims) and not all(
        Image.stored(claim.terms.qualifiers).file.embedded for claim in claims if claim.predicate == IMAGE
    )


def _reading(batch: Batch, builder: RowBuilder) -> Reading:
    return Reading(batch.problems, list(batch.templates), builder.relative, list(builder.moments))
