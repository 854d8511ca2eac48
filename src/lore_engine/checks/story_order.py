"""The statements of when things happen that cannot all hold, and the networks on which the rules judge."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple, cast

from lore_engine.model.names import key_of
from lore_engine.story.assumptions import Assumption
from lore_engine.story.chronology import Chronology, Stated, scene_moment
from lore_engine.story.moments import Phrase
from lore_engine.time.instant import Instant, identity
from lore_engine.time.network import Network
from lore_engine.view.story.chronology import AGE, life_of
from lore_engine.view.view import View

_ENDS = ("start", "end")
_MOST_EXPLAINED = 50


class Clash(NamedTuple):
    """A smallest set of statements that cannot all hold."""

    view: View
    statements: Sequence[Stated]
    is_assumed: bool = False
    """They could, if the scenes did not happen in the order that they are told."""

    @property
    def has_age(self) -> bool:
        return any(one.what == AGE for one in self.statements)

    @property
    def is_within_a_life(self) -> bool:
        """Whether it is among one entity's own births and deaths, which other rules compare."""
        first, *rest = self.statements
        return bool(rest) and all(one.entity == first.entity and one.what in _ENDS for one in self.statements)


class Order(NamedTuple):
    """The network on which the rules judge, and the statements that it leaves out."""

    network: Network
    clashes: list[Clash]

    @property
    def lives_reported(self) -> set[int | None]:
        """The entities whose births and deaths clash through other statements, and so are in that one finding."""
        wider = (clash for clash in self.clashes if not clash.is_within_a_life)
        counts = (Counter(one.entity for one in clash.statements if one.what in _ENDS) for clash in wider)
        return {entity for count in counts for entity in count if count[entity] > 1}


def order_for_rules(view: View) -> Order:
    """Returns the author's network, but with the order of scenes kept where only ages or one life go against it.

    For an answer, two deaths in two chapters just reorder the chapters. That would hide the likelier slip.
    """
    chronology, network = view.story.chronology, view.story.network
    clashes = [Clash(view, cast(list[Stated], conflict)) for conflict in network.conflicts]
    if not (network.dropped and chronology.entities):
        return Order(network, clashes)
    left_out = {one for clash in clashes for one in clash.statements}
    by_scenes = set(
        chronology.network(keep=lambda one: one.scene is not None and one not in left_out).dropped
    )
    while len(clashes) < _MOST_EXPLAINED:
        dropped = [cast(Assumption, one) for one in network.dropped if one not in by_scenes]
        causes = (Clash(view, _against(one, network), True) for one in dropped[:_MOST_EXPLAINED])
        found = [one for one in causes if one.statements and (one.has_age or one.is_within_a_life)]
        if not found:
            break
        clashes += found
        left_out.update(one for clash in found for one in clash.statements if one.scene is None)
        network = chronology.network(keep=lambda one: one not in left_out)
    return Order(network, clashes)


def _against(assumption: Assumption, network: Network) -> list[Stated]:
    """Returns the statements because of which an assumption was dropped."""
    start = cast(Instant, scene_moment(assumption.later).first)
    end = cast(Instant, scene_moment(assumption.earlier).last)
    reasons = network.because(start.node, end.node, network.steps(start.node, end.node) is not None)
    return [reason for reason in reasons if isinstance(reason, Stated)]


def clashes_of(view: View, entity: int) -> Iterator[Clash]:
    """Yields the clashes among one entity's own dates and ages, for a world that has no story."""
    life = partial(life_of, view.reader_for(view.visibility), view.config)
    network = Chronology(view.calendar, lambda *_: None, life, (), (), [entity]).network()
    return (Clash(view, cast(list[Stated], conflict)) for conflict in network.conflicts)


class StoryDigest(NamedTuple):
    """What tells whether any stored date may have moved: a hash of the network, and of the first so many moments."""

    moments: int
    digest: int


def digest_of(view: View, moments: int | None = None) -> StoryDigest:
    """A moment that is newly used moves nothing, so two digests compare only if they count the same `moments`."""
    written = view.story.written
    count = len(written.numbers) if moments is None else moments
    texts = sorted(text for text, number in written.numbers.items() if number <= count)
    meanings = [_meaning(written.phrases[text]) for text in texts]
    return StoryDigest(count, key_of(repr(meanings), written.chronology.signature))


def _meaning(phrase: Phrase | Exception) -> object:
    return isinstance(phrase, Phrase) and (identity(phrase.moment.first), identity(phrase.moment.last))
