"""What a draft asserts, as an extractor reads it. Nothing is cached, as a draft leaves no trace."""

from typing import NamedTuple

from lore_engine.formats.cutting import cut
from lore_engine.model.problem import LoreError
from lore_engine.prose.candidates import DroppedError, Extractor, UnreadableReplyError
from lore_engine.prose.guards import Guards
from lore_engine.queries.paging import Json
from lore_engine.view.view import View


class Assertions(NamedTuple):
    claims: list[Json]
    """Shaped like `facts:` in a file."""
    gaps: list[str]
    """What goes unchecked, and why."""


def assertions(view: View, text: str, extractor: Extractor) -> Assertions:
    """Each is borne out by the draft. None need fit the world, since finding those that do not is the point."""
    found, dropped = Assertions([], []), 0
    for start, end in cut(text):
        passage, line = text[start:end], text.count("\n", 0, start) + 1
        try:
            candidates = extractor.claims_in(passage) if passage.strip() else []
        except UnreadableReplyError as error:
            found.gaps.append(f"The claims of the passage at line {line}: {error}.")
            continue
        except LoreError as error:
            found.gaps.append(f"The claims from line {line} on: {error}.")
            break
        guards = Guards(view, passage)
        for candidate in candidates:
            try:
                found.claims.append(guards.borne_out(candidate).as_fact())
            except DroppedError:
                dropped += 1
    if dropped:
        found.gaps.append(f"Claims of the LLM's that the draft does not bear out ({dropped}).")
    return found
