"""Reports the names given with a draft that mean nobody, or several."""

from collections.abc import Iterator, Sequence

from lore_engine.checks.rules.orphans import ambiguous_reference, undefined_entity
from lore_engine.model.problem import UnknownNameError
from lore_engine.prose.drafts.claims import Asserted, Sort
from lore_engine.prose.drafts.problems import DraftProblem
from lore_engine.view.view import View


def unclear_names(view: View, claims: Sequence[Asserted]) -> Iterator[DraftProblem]:
    """Yields a problem for each claim that cannot be checked for want of knowing whom it is about.

    The rules do this for a relation, and a newcomer may be born or die.
    """
    for one in (one for one in claims if one.sort is not Sort.LINK):
        known = [one.known.said("subject"), one.known.said("object")] if one.sort is Sort.KNOWLEDGE else []
        for name in filter(None, (one.said("subject"), *known)):
            try:
                (view.entities.find if one.sort is Sort.LIFE_EVENT else view.entities.resolve)(name)
            except UnknownNameError as error:
                meant = view.entities.matching(name)
                rule = ambiguous_reference if meant else undefined_entity
                message, ids = f"This claim is not checked: {error}", [entity.id for entity in meant]
                yield DraftProblem(rule.kind, rule.id, rule.severity, message, ids, [], one.spans, one.quote)
