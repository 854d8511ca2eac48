"""The proposals that wait in one setting: their chapters, their characters, and what each depends on."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property

from lore_engine.ingest.history import Proposal, ever_proposed, proposals
from lore_engine.model.claim import ALIAS, ID, NAME, SCENE_KEY, SCENE_START, TOLD, TYPE, Claim
from lore_engine.model.names import slug, unknown
from lore_engine.model.problem import UnknownNameError
from lore_engine.store.write.revisions import MarkKind, Revisions
from lore_engine.story.outline import GONE
from lore_engine.story.scene import Scene
from lore_engine.story.telling.chapter import Found
from lore_engine.story.telling.records import PRESENT, Stated
from lore_engine.time.date import DateError
from lore_engine.view.view import View

NO_CHAPTER = "no chapter"
_NAMING_KEYS = (PRESENT, "pov", "narrator", "where")


class Waiting:
    """Sorts proposals into groups, for review. Only the author may see it."""

    def __init__(self, revisions: Revisions, view: View) -> None:
        self._revisions, self._view = revisions, view
        self.every = proposals(revisions, view.config)
        self.proposals = [one for one in self.every if self._is_own(one.said)]
        self._scenes, self._in_canon = cache(self._find_scenes), cache(view.entities.matching)

    def by_chapter(self) -> dict[str, int]:
        """Returns how many wait in each chapter, in telling order."""
        counts = Counter(map(self._chapter, self.proposals))
        return {
            self._chapter_names[chapter]: counts[chapter]
            for chapter in self._chapter_names
            if chapter in counts
        }

    def by_character(self) -> dict[str, int]:
        """Returns how many wait for each character, the most first. Namesakes go by their ids."""
        counts = Counter(key for one in self.proposals for key in self._parties(one))
        names = {key: self._name(key) for key in counts if self._is_person(key)}
        bearers = Counter(names.values())
        shown = ((name if bearers[name] == 1 else key, counts[key]) for key, name in names.items())
        return dict(sorted(shown, key=lambda pair: (-pair[1], pair[0])))

    def chapter_of(self, proposal: Proposal) -> str:
        return self._chapter_names[self._chapter(proposal)]

    def group(self, chapter: str | None, character: str | None) -> list[Proposal]:
        """Returns those of a chapter or part, those about someone, or those that are both."""
        chosen = self.proposals
        if chapter:
            wanted = self._chapters_meant(chapter)
            chosen = [one for one in chosen if self._chapter(one) in wanted]
        if character:
            key = self._character_meant(character)
            chosen = [one for one in chosen if key in self._parties(one)]
        return chosen

    def needs(self, proposal: Proposal) -> list[Proposal]:
        """Returns the other proposals that bring in those whom one names."""
        newcomers = (name for name in _names(proposal.said) if not self._is_defined(name))
        found = (self._introducing.get(slug(name)) for name in newcomers)
        return list({one.id: one for one in found if one and one is not proposal}.values())

    def obstacle(self, proposal: Proposal) -> str:
        """Returns why a proposal cannot be accepted as the world now stands, or nothing."""
        if not proposal.said:
            return "it can no longer be read"
        for claim in proposal.said:
            texts = [claim.valid_from, claim.valid_until, *(one.target for one in _statements([claim]))]
            if any("@" in text and GONE in self._view.story.outline.unpinned(text) for text in texts):
                return "its scene is gone"
        for name in _names(proposal.said):
            if not self._is_defined(name) and slug(name) in self._rejected.keys() - self._introducing.keys():
                return f'it names "{self._rejected[slug(name)]}", whose own proposal was rejected'
        links = (claim for claim in proposal.said if claim.terms.relation)
        shared = (
            name for claim in links for name in (claim.subject, claim.object) if self._in_canon(name)[1:]
        )
        return next((f'"{name}" could now mean several' for name in shared), "")

    def _is_own(self, claims: Sequence[Claim]) -> bool:
        written = claims[0].terms.setting if claims else ""
        return slug(written or self._view.config.setting().id) == slug(self._view.setting.id)

    @cached_property
    def _chapter_names(self) -> dict[int | None, str]:
        outline = self._view.story.outline
        return {
            **{one.index: outline.directory.name(Found(one)) for one in outline.chapters},
            None: NO_CHAPTER,
        }

    def _chapter(self, proposal: Proposal) -> int | None:
        """That of the scene which it sets, or else of its source, or else of the scene in which it is told."""
        told = (text for claim in proposal.said for key, text in claim.terms.qualifiers if key == TOLD)
        places = [*(one.target for one in _statements(proposal.said)), proposal.cites, *told]
        return next((scene.chapter for place in places for scene in self._scenes(place)), None)

    def _find_scenes(self, place: str) -> Sequence[Scene]:
        file, _, line = place.rpartition(":")
        if starts := line.isdecimal() and self._starts.get(file):
            return [starts[max(bisect_right(starts, int(line), key=lambda one: one[0]) - 1, 0)][1]]
        if starts := self._starts.get(place):
            return [scene for _, scene in starts] if starts[0][1].chapter == starts[-1][1].chapter else []
        with suppress(DateError):
            return self._view.story.outline.find(place) if place else ()
        return ()

    @cached_property
    def _starts(self) -> dict[str, list[tuple[int, Scene]]]:
        """The line at which each written scene of each file begins."""
        firsts = {one.passages[0]: one for one in self._view.story.outline.scenes if one.passages}
        starts = defaultdict(list)
        for claim, cited in sorted(self._view.citations(firsts).items(), key=lambda one: one[1]):
            starts[cited.source].append((cited.line, firsts[claim]))
        return dict(starts)

    def _chapters_meant(self, text: str) -> set[int | None]:
        if slug(text) in (slug(NO_CHAPTER), "none"):
            return {None}
        outline, address = self._view.story.outline, f"chapter {text}" if text.isdecimal() else text
        try:
            scenes = outline.find(address)
        except DateError as error:
            raise UnknownNameError(str(error)) from None
        if not scenes:
            raise UnknownNameError(outline.directory.unknown(address))
        return {scene.chapter for scene in scenes}

    def _character_meant(self, name: str) -> str:
        if slug(name) in self._introducing and not self._is_defined(name):
            return self._key(name)
        if (found := self._view.entities.find(name)) and found.id:
            return found.id
        if any(slug(name) in self._parties(one) for one in self.proposals):
            return slug(name)
        raise UnknownNameError(unknown("character", name, self.by_character()))

    def _parties(self, proposal: Proposal) -> set[str]:
        """A scene is of its chapter alone, or to reject one guest would reject the whole party."""
        return set() if any(_statements(proposal.said)) else set(map(self._key, _names(proposal.said)))

    def _key(self, name: str) -> str:
        found = self._in_canon(name)
        if len(found) == 1 and found[0].defined and found[0].id:
            return found[0].id
        introducing = self._introducing.get(slug(name))
        return _values(introducing.said, ID)[0] if introducing else slug(name)

    def _name(self, key: str) -> str:
        names = [one.name() for one in self._in_canon(key) if one.defined] or self._proposed(key, NAME)
        return names[0] if names else self._as_written.get(key, key)

    def _is_person(self, key: str) -> bool:
        types = [kind.text for one in self._in_canon(key) for kind in one.types] or self._proposed(key, TYPE)
        return self._view.ontology.fits(types, ("Person", "Creature"))

    def _proposed(self, key: str, predicate: str) -> list[str]:
        return _values(self._introducing[key].said, predicate) if key in self._introducing else []

    def _is_defined(self, name: str) -> bool:
        return any(one.defined for one in self._in_canon(name))

    @cached_property
    def _as_written(self) -> dict[str, str]:
        return {slug(name): name for one in self.proposals for name in _names(one.said)}

    @cached_property
    def _introducing(self) -> dict[str, Proposal]:
        """The first proposal that gives each name or id."""
        return {slug(name): one for one in reversed(self.proposals) for name in _given_names(one.said)}

    @cached_property
    def _rejected(self) -> dict[str, str]:
        """The main name of each newcomer who was turned away, by all their names."""
        ids = {mark.detail for mark in self._revisions.marks(MarkKind.REJECT)}
        every = ever_proposed(self._revisions, self._view.config) if ids else ()
        rejected = (claims for one, claims in every if one in ids and self._is_own(claims))
        return {slug(name): _given_names(claims)[0] for claims in rejected for name in _given_names(claims)}


def _values(claims: Iterable[Claim], predicate: str) -> list[str]:
    return [claim.object for claim in claims if claim.predicate == predicate]


def _given_names(claims: Sequence[Claim]) -> list[str]:
    names = [*_values(claims, NAME), *_values(claims, ALIAS)]
    return [*names, *_values(claims, ID)] if names and _values(claims, ID) else []


def _statements(claims: Iterable[Claim]) -> Iterator[Stated]:
    return (Stated.stored(claim.object) for claim in claims if claim.predicate in (SCENE_KEY, SCENE_START))


def _names(claims: Sequence[Claim]) -> list[str]:
    """Returns the references in some claims."""
    if said := list(_statements(claims)):
        return [one.text for one in said if one.key in _NAMING_KEYS and one.text]
    ends = (end for claim in claims for end in (claim.subject, *[claim.object] * claim.terms.relation))
    return list(dict.fromkeys(filter(None, ends)))
