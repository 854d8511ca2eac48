"""The report on a book: its problems in telling order, each once, with its chapter and its quotes."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from lore_engine.model.problem import Severity
from lore_engine.prose.drafts.book.placing import locate
from lore_engine.prose.drafts.book.repeats import merged
from lore_engine.prose.drafts.book.scenes import BookScene
from lore_engine.prose.drafts.book.told import BookProblem, Quote, Told
from lore_engine.prose.drafts.problems import DraftProblem
from lore_engine.prose.drafts.stage import Stage
from lore_engine.queries import render
from lore_engine.queries.paging import Json
from lore_engine.story.outline import Outline
from lore_engine.story.telling.chapter import Found
from lore_engine.writes.dry_run import CLAIMS, DRAFT

_MOST_QUOTES = 6
_OWN_LINES = re.compile(rf"(?<![\w/.-])(?:{CLAIMS}:(\d+)|{DRAFT}:\d+(?:, {DRAFT}:\d+)*)")


class Report:
    """Puts a book's problems in their JSON form."""

    def __init__(self, outline: Outline, stages: Mapping[BookScene, Stage], claims: Sequence[Told]) -> None:
        self._stages, self._claims = stages, {told.claim.number + 1: told for told in claims}
        self._order = {scene: place for place, scene in enumerate(stages)}
        names = {one.index: outline.directory.name(Found(one)) for one in outline.chapters}
        self._chapter = {scene: names[stage.scenes[0].chapter] for scene, stage in stages.items()}

    def problems(self, found: Iterable[BookProblem]) -> list[Json]:
        """One that several scenes have is reported in the first of them, with the quotes of the rest."""
        in_order = sorted(
            found, key=lambda one: (self._order[one.quotes[0].scene], one.quotes[0].span or (0, 0))
        )
        return [self._as_json(*one) for one in merged(in_order, self._gist)]

    def _gist(self, one: BookProblem) -> str:
        """The same slip in a later chapter differs only in naming that chapter."""
        return _OWN_LINES.sub("", one.problem.message).replace(self._stages[one.quotes[0].scene].label, "")

    def chapters(self, problems: Sequence[Json]) -> list[Json]:
        """Returns how many claims each chapter had, and how many problems."""
        told = Counter(self._chapter[one.scene] for one in self._claims.values())
        counts = Counter((one["chapter"], one["severity"]) for one in problems)
        return [
            {"chapter": name, "claims": told[name]}
            | {f"{one.value}s": counts[name, one.value] for one in Severity}
            for name in dict.fromkeys(self._chapter.values())
        ]

    def _as_json(self, problem: DraftProblem, quotes: Sequence[Quote]) -> Json:
        here, shown = quotes[0], list[Quote]()
        sources = [cited for cited in problem.sources if cited.source not in (CLAIMS, DRAFT)]
        told = (self._claims[cited.line].quote for cited in problem.sources if cited.source == CLAIMS)
        canons = [(cited, locate(cited.quote, list(self._order))) for cited in sources if cited.quote]
        for quote in [*quotes[:2], *told, *(found for _, found in canons if found), *quotes[2:]]:
            if quote.text and not any(map(quote.meets, shown)):
                shown.append(quote)
        gone = [
            {"quote": one.quote, "scene": None, "source": render.cited([one])[-1]}
            for one, found in canons
            if not found
        ]
        return {
            "chapter": self._chapter[here.scene],
            "scene": self._stages[here.scene].label,
            "kind": problem.kind,
            "rule": problem.rule,
            "severity": problem.severity.value,
            "message": _OWN_LINES.sub(self._place_of, problem.message),
            "entities": [entity for entity in problem.entities if entity],
            "sources": render.cited(sources),
            "file": here.scene.file,
            "line": here.scene.line(here.span),
            "quote": " ".join(here.text.split()),
            "quotes": [*map(self._quoted, shown[:_MOST_QUOTES]), *gone[:2]],
        }

    def _place_of(self, cited: re.Match[str]) -> str:
        told = self._claims.get(int(cited[1])) if cited[1] else None
        return f"told in {told.stage.label}" if told else "the draft"

    def _quoted(self, quote: Quote) -> Json:
        line = quote.scene.line(quote.span)
        source = f"{quote.scene.file}:{line}" if line else quote.scene.file
        return {
            "quote": " ".join(quote.text.split()),
            "scene": self._stages[quote.scene].label,
            "source": source,
        }
