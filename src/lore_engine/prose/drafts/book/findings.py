"""Picks the findings of a trial that are about a book, and finds the words of the book behind each."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from lore_engine.checks.rule import Kind
from lore_engine.checks.rules.anachronisms import acts_after_death
from lore_engine.checks.rules.orphans import undefined_entity, unlinked_entity
from lore_engine.model.problem import Severity
from lore_engine.model.revision import as_hex
from lore_engine.prose.drafts.book.placing import locate
from lore_engine.prose.drafts.book.scenes import BookScene
from lore_engine.prose.drafts.book.told import BookProblem, Quote, Told
from lore_engine.prose.drafts.canon import NOT_FOR_DRAFTS
from lore_engine.prose.drafts.problems import as_problem
from lore_engine.prose.drafts.stage import Stage
from lore_engine.prose.drafts.text import Mention
from lore_engine.view.finding import Finding, read_finding
from lore_engine.writes.dry_run import CLAIMS, DRAFT, Trial

_PASSED_OVER = (*NOT_FOR_DRAFTS, undefined_entity.id, unlinked_entity.id)


class FindingPlacer:
    """Turns findings into a book's problems."""

    def __init__(
        self,
        trial: Trial,
        stages: Mapping[BookScene, Stage],
        claims: Sequence[Told],
        mentions: Mapping[BookScene, Sequence[Mention]],
        retold: Collection[int],
    ) -> None:
        """`retold` are the numbers of the claims that canon has already."""
        self._trial, self._mentions, self._retold = trial, mentions, retold
        self._claims = {told.claim.number + 1: told for told in claims}
        self._order = {scene: place for place, scene in enumerate(stages)}
        said = [
            (one.claim, home)
            for home, stage in stages.items()
            for scene in stage.scenes
            for one in filter(None, (scene.when, scene.where, *scene.present))
        ]
        cited = trial.view.citations({claim for claim, _ in said})
        self._stating = {cited[claim][:2]: home for claim, home in reversed(said)}
        """The first scene that each statement holds for, by its place."""

    def problems(self, caused: Collection[str]) -> Iterator[BookProblem]:
        """Yields the findings that the book has `caused`, and canon's own contradictions that it still has."""
        view = self._trial.view
        for kind in Kind:
            for row in self._trial.snapshot.findings.open(view.setting.id, kind.value):
                is_caused = as_hex(row.key) in caused
                if row.rule not in _PASSED_OVER and (
                    is_caused or kind in (Kind.CONTRADICTION, Kind.ANACHRONISM)
                ):
                    yield from self._placed(read_finding(view, row), is_caused)

    def _placed(self, finding: Finding, is_caused: bool) -> Iterator[BookProblem]:
        told = [self._claims[one.line] for one in finding.citations if one.source == CLAIMS]
        of_canon = [one for one in finding.citations if one.source not in (CLAIMS, DRAFT)]
        located = [
            locate(one.quote, list(self._order))
            for one in of_canon
            if one.quote and one[:2] not in self._stating
        ]
        if not (is_caused or told or all(located)):
            return  # The book no longer has the words.
        quotes = [*(one.quote for one in told), *filter(None, located)]
        staged = {self._stating[one[:2]] for one in finding.citations if one[:2] in self._stating}
        staged -= {quote.scene for quote in quotes}
        named = [self._naming(scene, finding) for scene in sorted(staged, key=self._order.__getitem__)]
        # The days that pass between two claims are no part of either.
        quotes += named if len({quote.scene for quote in quotes}) < 2 or "present" in finding.rule else ()
        if not quotes and is_caused:
            quotes = [Quote(next(iter(self._order)), None, "")]
        # It is reported at what the book brings in, which may come before a scene that retells canon.
        retold = [one.quote for one in told if one.claim.number in self._retold] + located * is_caused
        quotes.sort(key=lambda quote: (quote in retold, -self._order[quote.scene]))
        is_memory = finding.rule == acts_after_death.id and bool(told) and all(map(_may_be_memory, told))
        problem = as_problem(finding)
        if quotes:
            yield BookProblem(problem._replace(severity=Severity.WARNING) if is_memory else problem, quotes)

    def _naming(self, scene: BookScene, finding: Finding) -> Quote:
        """Returns the first sentence of a scene that names whoever a finding is about."""
        naming = (
            one.span for one in self._mentions[scene] if finding.entities[:1] == [one.candidates[0][0].id]
        )
        span = next(naming, None)
        return Quote(scene, span, scene.draft.quote(span) if span else "")


def _may_be_memory(told: Told) -> bool:
    """If the dead were in the scene, its cast would say so."""
    return (told.stage.lists_its_cast or told.stage.may_have_ghosts) and not told.claim.is_dated
