"""Puts every scene of a book in the place of canon's, all at once, so that the network is not solved for each."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from lore_engine.model.problem import BadValueError
from lore_engine.prose.drafts.book.scenes import Book, BookChapter, BookScene
from lore_engine.prose.drafts.stage import DraftInput, changes_to
from lore_engine.story.address import AddressError, AmbiguousAddressError
from lore_engine.story.outline import Outline
from lore_engine.story.scene import Scene
from lore_engine.story.telling.records import FLAGS, LISTED, PRESENT, WHEN, YES, Stated
from lore_engine.view.view import View
from lore_engine.writes.dry_run import Trial

Keys = dict[str, list[str]]
"""What is said of one scene: its `when`, `pov`, `present` and so on."""
Homes = dict[BookScene, Sequence[Scene]]
"""The scenes of canon that each of a book's stands in for. A chapter with no breaks takes all of canon's."""


def find_homes(trial: Trial, book: Book) -> Homes:
    """Finds canon's scenes for a book's, having first listed those that canon lacks."""
    if book.is_own:
        return {scene: [scene.own] for scene in book.scenes}
    outline = trial.view.story.outline
    addresses = [_address(outline, chapter, book.story) for chapter in book.chapters]
    lacking: list[str] = []
    for address, chapter in zip(addresses, book.chapters, strict=True):
        numbers = range(len(_found(outline, address)) + 1, len(chapter.scenes) + 1)
        lacking += (f"{address} scene {number}" if chapter.scenes[1:] else address for number in numbers)
    trial.restate([Stated(address, "", LISTED) for address in lacking])
    homes: Homes = {}
    for address, chapter in zip(addresses, book.chapters, strict=True):
        found = _found(trial.view.story.outline, address)
        if len(found) < len(chapter.scenes):
            raise BadValueError(
                f'canon has no place for "{address}"; number it, or say which `story` it is of'
            )
        groups = [[one] for one in found] if chapter.scenes[1:] else [found]
        homes.update(zip(chapter.scenes, groups, strict=False))
    return homes


def _address(outline: Outline, chapter: BookChapter, story: str) -> str:
    written = [", ".join(filter(None, (story, one))) for one in (chapter.title, *chapter.addresses) if one]
    for address in written:
        try:
            if len({scene.chapter for scene in outline.find(address)}) == 1:
                return address
        except AmbiguousAddressError as error:
            raise BadValueError(f"{error}. Say which `story` the book is") from None
        except AddressError:
            continue
    return written[-1]


def _found(outline: Outline, address: str) -> Sequence[Scene]:
    with suppress(AddressError):
        return outline.find(address)
    return ()


def own_keys(view: View, book: Book) -> dict[BookScene, Keys]:
    """Returns what a book's own files say of its scenes."""
    found, last_when = {}, None
    for scene in () if book.is_own else book.scenes:
        own = scene.own
        # `next day` is counted once for a chapter, though each of its scenes inherits it.
        when = (
            None if own.when and own.when == last_when and not view.story.stated(own.when.text) else own.when
        )
        said = {WHEN: when, "pov": own.pov, "where": own.where, "narrator": own.narrator}
        keys = {key: [one.text] for key, one in said.items() if one}
        keys |= {key: [YES] for key, is_so in (("flashback", own.flashback), ("dream", own.dream)) if is_so}
        keys |= {"thread": [own.thread]} if own.thread else {}
        keys |= {PRESENT: [one.text for one in own.present]} if len(own.present) > bool(own.pov) else {}
        found[scene], last_when = keys, own.when
    return found


def statements(view: View, scenes: Sequence[Scene], keys: Mapping[str, Sequence[str]]) -> Iterator[Stated]:
    """Yields the statements that give some scenes these keys."""
    first = {key: texts[0] for key, texts in keys.items() if texts}
    given = DraftInput("", first.get(WHEN), first.get("pov"), (), keys.get(PRESENT), first.get("where"))
    yield from changes_to(view, scenes, given)
    for key in (key for key in (*FLAGS, "narrator", "thread") if key in first):
        yield from (Stated(view.story.outline.address([one]), "", key, first[key]) for one in scenes)
