"""Assembles chapters and scenes from their stored claims."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from operator import itemgetter

from lore_engine.model.claim import PASSAGE, SCENE
from lore_engine.model.names import slug
from lore_engine.story.address import PIN, AddressError
from lore_engine.story.telling.chapter import Chapter, Found, Slot
from lore_engine.story.telling.directory import Directory
from lore_engine.story.telling.order import Placed, chapters_of
from lore_engine.story.telling.plans import Planner
from lore_engine.story.telling.records import (
    OWN,
    PRESENT,
    STARTS,
    TITLE,
    Mistake,
    Row,
    Statement,
    Story,
    Stretch,
)
from lore_engine.story.telling.starts import Spot, Texts, scene_from, spot_of

Cuts = dict[str, list[tuple[int, str]]]
"""For each file, the quotes that begin scenes, each after the ordinal of the stretch that it is in."""


class Assembly:
    """One setting's chapters in telling order, with what could not be followed in the claims about them."""

    def __init__(
        self, rows: Iterable[Row], names: Mapping[int, str], stories: Mapping[Story, str], read: Texts
    ) -> None:
        """Takes the claims, the names of their sources, and lore.yaml's stories, each with its party."""
        self.mistakes: list[Mistake] = []
        self.cuts: Cuts = defaultdict(list)
        self.outside: list[int] = []
        """The passages that are in a chapter's file and in no scene, such as a title page."""
        self._placed: dict[int, list[Placed]] = defaultdict(list)
        self._own: dict[tuple[int, str], list[Statement]] = defaultdict(list)
        self._listed: dict[tuple[str, str], list[Statement]] = defaultdict(list)
        by_source = {source: list(own) for source, own in groupby(sorted(rows), itemgetter(0))}
        for source in sorted(by_source, key=names.__getitem__):
            self._read_source(source, names[source], by_source[source])

        placed = [one for own in self._placed.values() for one in own]
        self.chapters = chapters_of(placed, list(stories))
        self._state_own()
        if self._listed:
            self._cut(read, {slot.claims[0]: stretch for stretch, slot in placed})
            self._state_listed(stories)
        index = 0
        for chapter in self.chapters:
            chapter.index = index
            for index, slot in enumerate(chapter.slots, chapter.index):
                slot.index = index
            index += 1

    def _read_source(self, source: int, name: str, rows: Sequence[Row]) -> None:
        counts: list[int] = []
        unclaimed, slot, shared = [], Slot(0, []), 0
        for _, position, claim, revision, predicate, value in rows:
            if predicate == PASSAGE and counts:
                (slot.shared if len(slot.shared) < shared else slot.passages)[claim] = counts.pop()
            elif predicate == PASSAGE:
                unclaimed.append(claim)
            elif predicate == SCENE:
                one = Stretch.stored(value)
                slot = Slot(one.scene, [claim], planned=one.planned, file=one.file, marks=one.marks)
                counts, shared = list(reversed(one.words)), one.shared
                self._placed[source].append((one, slot))
            else:
                target, starts, key, text = value.split("\n")
                if target.startswith(OWN):
                    self._own[source, target].append(Statement(0, "", position, claim, key, text))
                else:
                    self._listed[target, starts].append(Statement(revision, name, position, claim, key, text))
        self.outside += unclaimed if source in self._placed else []

    def _state_own(self) -> None:
        """Files each statement that a chapter's own file makes."""
        chapters = {slot: chapter for chapter in self.chapters for slot in chapter.slots}
        for (source, target), statements in self._own.items():
            slots = [slot for _, slot in self._placed.get(source, ())]
            if ordinal := target.lstrip(OWN):
                slots = slots[int(ordinal) : int(ordinal) + 1]
            for chapter, own in groupby(filter(chapters.__contains__, slots), chapters.__getitem__):
                within = list(own)
                is_whole = target.startswith(OWN * 2) or (target == OWN and within == chapter.slots)
                for holder in [chapter] if is_whole else within:
                    holder.statements += statements

    def _cut(self, read: Texts, stretches: Mapping[int, Stretch]) -> None:
        """Begins the scenes that `starts` asks for. Addresses count those, so this comes before the rest."""
        quoted = [key for key in self._listed if key[1]]
        directory = Directory(self.chapters if quoted else ())
        spots: dict[Spot, list[tuple[str, list[Statement]]]] = defaultdict(list)
        for address, quote in quoted:
            statements = self._listed.pop((address, quote))
            found = self._find(directory, address, statements[0].claim)
            if spot := next(filter(None, (spot_of(one.chapter, quote, read) for one in found)), None):
                spots[spot].append((quote, statements))
            elif found:
                cause = f'"{quote}" is not in {directory.name(found[0])}'
                self.mistakes.append(
                    Mistake(statements[0].claim, f"{cause}; quote the words that begin the scene")
                )
        for spot in sorted(spots, key=lambda spot: (spot.place, spot.offset), reverse=True):
            quote, statements = min(spots[spot])[0], [one for _, said in spots[spot] for one in said]
            claims = [one.claim for one in statements if one.key == STARTS]
            scene_from(spot, quote, claims).statements += statements
            stretch = stretches[spot.slot.claims[0]]
            self.cuts[stretch.file].append((stretch.ordinal, quote))

    def _state_listed(self, stories: Mapping[Story, str]) -> None:
        directory, waiting = Directory(self.chapters, stories), {}
        for (address, _), statements in self._listed.items():
            try:
                found = directory.find(address)
            except AddressError:
                found = []
            if found:
                _state(found, statements)
            else:
                waiting[address] = statements
        if not waiting:
            return
        plans = {address: said for address, said in waiting.items() if not PIN.search(address)}
        self.mistakes += Planner(self.chapters, stories).plan(plans)
        # The first round may give a title that the second uses.
        for is_titled in (False, True):
            directory = Directory(self.chapters, stories)
            for address in [one for one in waiting if is_titled or directory.read(one)[1].word]:
                statements = waiting.pop(address)
                _state(self._find(directory, address, statements[0].claim), statements)

    def _find(self, directory: Directory, address: str, claim: int) -> list[Found]:
        try:
            if found := directory.find(address):
                return found
            message = directory.unknown(address)
        except AddressError as error:
            message = str(error)
        self.mistakes.append(Mistake(claim, message))
        return []


def _state(found: Iterable[Found], statements: Sequence[Statement]) -> None:
    for one in found:
        holder: Chapter | Slot = one.slot or one.chapter
        holder.statements += statements


def disagreements(chapters: Iterable[Chapter]) -> Iterator[Mistake]:
    """Yields each statement in a source file that is overruled by another. A tool's record overrules in silence."""
    for chapter in chapters:
        groups = [chapter.statements, *(slot.statements for slot in chapter.slots)]
        for statements in [list(chain(*groups))] if len(groups) == 2 else groups:
            written = sorted(
                one for one in statements if one.key not in (PRESENT, TITLE) and not one.revision
            )
            holding = {one.key: one for one in written}
            for one in written:
                other = holding[one.key]
                if (
                    other.file
                    and one.text != other.text
                    and not (one.is_default or (chapter.story.is_campaign and other.prolongs(one)))
                    and slug(one.text) != slug(other.text)
                ):
                    cause = (
                        f'`{one.key}` is "{one.text}" here, but "{other.text}" in {other.file}, which holds'
                    )
                    yield Mistake(one.claim, f"{cause}; keep one")
