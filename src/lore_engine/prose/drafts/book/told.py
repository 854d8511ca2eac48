"""The records of a book's check: a claim where it is told, and a problem with the quotes that show it."""

from collections.abc import Sequence
from typing import NamedTuple

from lore_engine.prose.drafts.book.scenes import BookScene
from lore_engine.prose.drafts.claims import Asserted
from lore_engine.prose.drafts.problems import DraftProblem
from lore_engine.prose.drafts.stage import Stage
from lore_engine.prose.drafts.text import Span


class Quote(NamedTuple):
    """Some words of a scene. With no `span`, they are a claim's own, and were not found there."""

    scene: BookScene
    span: Span | None
    text: str

    def meets(self, other: "Quote") -> bool:
        """Whether two quotes have words in common."""
        if not (self.span and other.span):
            return self == other
        return self.scene is other.scene and self.span[0] < other.span[1] and other.span[0] < self.span[1]


class Told(NamedTuple):
    """A claim, with the scene that tells it."""

    claim: Asserted
    scene: BookScene
    stage: Stage

    @property
    def quote(self) -> Quote:
        return Quote(self.scene, next(iter(self.claim.spans), None), self.claim.quote)

    def has(self, problem: DraftProblem, *others: Quote) -> "BookProblem":
        return BookProblem(problem, [self.quote, *others])


class BookProblem(NamedTuple):
    """A problem, with its quotes. The first is where it is reported."""

    problem: DraftProblem
    quotes: Sequence[Quote]


def in_scene(scene: BookScene, problem: DraftProblem) -> BookProblem:
    span = next(iter(problem.spans), None)
    return BookProblem(
        problem, [Quote(scene, span, problem.quote or (scene.draft.quote(span) if span else ""))]
    )
