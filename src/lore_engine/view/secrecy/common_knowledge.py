"""What the author has marked as known to everyone in the world."""

from functools import cache

from lore_engine.formats.notes.meanings import is_tag, is_under
from lore_engine.formats.registry import CHAPTER, NOTE, format_of
from lore_engine.formats.secrecy.marks import says_no, says_yes
from lore_engine.model.claim import ID, TOLD, is_told_at_start
from lore_engine.model.names import snake
from lore_engine.store.rows import read_detail
from lore_engine.store.visibility import EVERYTHING
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_MARKS = ("common_knowledge", "commonknowledge", "commonly_known", "widely_known", "public_knowledge")
_TAGS = ("tag", "tags")
_CANVAS = ".canvas"


class CommonKnowledge:
    """Reads the marks on the facts of one view. A `told` and a file's name are the author's, and are never returned."""

    def __init__(self, view: View) -> None:
        self._view, self._spec = view, view.config.spec.common_knowledge
        self._reader = view.reader_for(EVERYTHING)
        self._of_entity, self._files = cache(self._mark_on_entity), cache(self._files_of)

    def mark_on(self, fact: Fact) -> bool | None:
        """Whether a fact is marked as common knowledge, or as none. None if it has no such mark."""
        ids = tuple(claim.id for claim in fact.claims)
        stored = [read_detail(row.detail) for row in self._reader.by_ids(ids)]
        own = _verdict([pair for detail in stored for pair in detail.qualifiers])
        if own is not None or (fact.is_passage and any(map(_is_mark, fact.qualifiers.get("heading", ())))):
            return own is not False
        # A relation belongs to the entity from whose side it is written.
        owner = fact.object if fact.is_relation and fact.written_inverted else fact.subject
        if (mark := self._of_entity(owner)) is not None:
            return mark
        return any(map(self._is_in_a_common_folder, self._files(ids))) or None

    def is_written_as_data(self, fact: Fact) -> bool:
        """Whether a fact comes from YAML, a table, a family tree or a tool, and not only from notes."""
        files = self._files(tuple(claim.id for claim in fact.claims))
        return any(
            format_of(name) not in (NOTE, CHAPTER) and not name.endswith((_CANVAS, ".txt")) for name in files
        )

    def _mark_on_entity(self, key: int) -> bool | None:
        values = self._view.values([key])
        if not any(fact.predicate == ID for fact in values):
            return None
        said = [(fact.predicate, fact.value) for fact in values if fact.is_property]
        said += [(TOLD, row.value) for row in self._reader.values([key]) if row.predicate == TOLD]
        if (own := _verdict(said)) is not None:
            return own
        tags = [text for name, text in said if snake(name) in _TAGS]
        is_listed = any(is_tag(pattern, tag) for pattern in self._spec.tags for tag in tags)
        return is_listed or any(_is_mark(part) for tag in tags for part in tag.split("/")) or None

    def _is_in_a_common_folder(self, file: str) -> bool:
        is_listed = any(is_under(pattern, file) for pattern in self._spec.folders)
        return is_listed or any(map(_is_mark, file.split("/")[:-1]))

    def _files_of(self, claim_ids: tuple[int, ...]) -> set[str]:
        return {one.source for one in self._reader.citations(claim_ids).values()}


def _is_mark(word: str) -> bool:
    return snake(word.lstrip("#0123456789 ._-")) in _MARKS


def _verdict(said: list[tuple[str, str]]) -> bool | None:
    marks = [text for name, text in said if _is_mark(name)]
    if any(map(says_no, marks)):
        return False
    return (
        any(map(says_yes, marks))
        or any(name == TOLD and is_told_at_start(text) for name, text in said)
        or None
    )
