"""The text index of passages. It is apart from that of names and values, whose searches it would swamp."""

from collections.abc import Collection

from sqlalchemy import bindparam, column, func, insert, literal, select, table

from lore_engine.model.passage import HEADING
from lore_engine.store.rows import Kind
from lore_engine.store.schema import claims
from lore_engine.store.session import KEYS, Session
from lore_engine.store.statements import phrase
from lore_engine.store.stems import stems_of

_c = claims.c
_words = table("passage_words", column("passage_words"), column("rowid"), column("text"))
_stems = table("passage_stems", column("term"), column("doc"))
_IS_PASSAGE = _c.kind == Kind.PASSAGE
_qualifier = func.json_each(func.nullif(_c.detail, ""), "$.qualifiers").table_valued("value").c.value
_HEADINGS = select(func.group_concat(func.json_extract(_qualifier, "$[1]"), " ")).where(
    func.json_extract(_qualifier, "$[0]") == HEADING
)
_TEXT = func.coalesce(_HEADINGS.correlate(claims).scalar_subquery(), "").concat(" ").concat(_c.value)

_ADD = insert(_words).from_select(
    ["rowid", "text"],
    select(_c.id, _TEXT).where(_c.id.between(bindparam("first"), bindparam("last")), _IS_PASSAGE),
)
_FORGET = insert(_words).from_select(
    ["passage_words", "rowid", "text"],
    select(literal("delete"), _c.id, _TEXT).where(_c.id.in_(KEYS), _IS_PASSAGE),
)
_HOLDING = select(_words.c.rowid).where(_words.c.text.match(bindparam("phrase")))
# One text for them all, since a common word has tens of thousands.
_USES = select(func.group_concat(_stems.c.doc, " ")).where(_stems.c.term == bindparam("stem"))


class PassageWords:
    """It knows no viewer, so what it gives must be narrowed to the passages that one can see."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def add(self, first_id: int, last_id: int) -> None:
        self._session.run(_ADD, first=first_id, last=last_id)

    def forget(self, claim_ids: Collection[int]) -> None:
        self._session.run_among(_FORGET, claim_ids)

    def holding(self, words: str) -> set[int]:
        return {claim for (claim,) in self._session.rows(_HOLDING, phrase=phrase([words]))}

    def uses(self, word: str) -> str:
        """The id of a passage for each time that it uses a word, in any of its forms, with spaces between."""
        return " ".join(filter(None, (self._session.scalar(_USES, stem=stem) for stem in stems_of(word))))
