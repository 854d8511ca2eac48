"""Finding text with GIN indexes. The stems are SQLite's, so that a world answers alike in either store."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import table
from xxhash import xxh3_128_hexdigest

from lore_engine.model.words import as_indexed
from lore_engine.store.idioms import PASSAGE_WORDS, WORDS, holding_phrases
from lore_engine.store.postgres.connection import PostgresConnection
from lore_engine.store.postgres.extensions import install, schema_of
from lore_engine.store.session import batches
from lore_engine.store.stems import stemmed, stems_of
from lore_engine.store.text_indexes import Texts

_AT_ONCE = 5000
_LONGEST_STEM = 200
# Every search reads through what is still pending, so that is kept short.
_PENDING = "WITH (gin_pending_list_limit = 256)"
_USES = (
    "SELECT string_agg(repeat(claim || ' ', cardinality(array_positions(string_to_array(stems, ' '), $1))), '') "
    f"FROM {PASSAGE_WORDS} WHERE string_to_array(stems, ' ') @> ARRAY[$1::text]"
)
_HAS_SUBSTRINGS = "SELECT to_regclass(quote_ident(current_schema()) || '.substrings') IS NOT NULL"


def create_text_indexes(session: PostgresConnection) -> None:
    install(session, "pg_trgm")
    for index in (WORDS, PASSAGE_WORDS):
        session.script(
            f'CREATE TABLE {index} (claim bigint PRIMARY KEY, stems text COLLATE "C"); '
            f"CREATE INDEX ON {index} USING gin (string_to_array(stems, ' ')) {_PENDING}"
        )


class PostgresTextIndexes:
    def __init__(self, session: PostgresConnection) -> None:
        self._session = session

    def add_words(self, index: str, texts: Texts, **parameters: Any) -> None:
        for batch in batches(self._session.rows(texts, **parameters), _AT_ONCE):
            claim_ids, said = zip(*batch, strict=True)
            rows = zip(
                claim_ids, map(_joined, stemmed([as_indexed(text or "") for text in said])), strict=True
            )
            self._session.insert(table(index), ("claim", "stems"), rows)

    def forget_words(self, index: str, texts: Texts, claim_ids: Collection[int]) -> None:
        self._forget(index, claim_ids)

    def empty_words(self, index: str) -> None:
        self._session.script(f"DELETE FROM {index}")

    def phrase(self, phrases: Sequence[str]) -> str | None:
        """None, which matches nothing, if they have no words."""
        return "|".join(filter(None, (_joined(stems_of(phrase)) for phrase in phrases))) or None

    def holding(self, index: str, words: str) -> list[int]:
        sql = holding_phrases(index).spellings["postgresql"].format("$1::text")
        return [claim for (claim,) in self._session.query(sql, self.phrase([words]))]

    def uses(self, word: str) -> str:
        found = (self._session.query(_USES, _joined([stem]))[0][0] for stem in set(stems_of(word)))
        return "".join(filter(None, found)).rstrip()

    def has_substrings(self) -> bool:
        return bool(self._session.query(_HAS_SUBSTRINGS)[0][0])

    def start_substrings(self, entries: Iterable[tuple[int, str]]) -> None:
        self._session.script("CREATE TABLE substrings (claim bigint PRIMARY KEY, text text)")
        self.add_substrings(entries)
        operators = f"{schema_of(self._session, 'pg_trgm')}.gin_trgm_ops"
        self._session.script(f"CREATE INDEX ON substrings USING gin (text {operators}) {_PENDING}")

    def add_substrings(self, entries: Iterable[tuple[int, str]]) -> None:
        for batch in batches(entries, _AT_ONCE):
            self._session.insert(table("substrings"), ("claim", "text"), batch)

    def forget_substrings(self, entries: Iterable[tuple[int, str]]) -> None:
        self._forget("substrings", [claim for claim, _ in entries])

    def trigrams(self, text: str) -> str:
        return "%" + text.replace("\\", "\\\\").replace("%", r"\%").replace("_", r"\_") + "%"

    def empty(self) -> None:
        for index in (WORDS, PASSAGE_WORDS, *["substrings"] * self.has_substrings()):
            self.empty_words(index)

    def _forget(self, index: str, claim_ids: Collection[int]) -> None:
        for batch in batches(claim_ids, _AT_ONCE):
            self._session.query(f"DELETE FROM {index} WHERE claim = ANY($1::bigint[])", batch)


def _joined(stems: Iterable[str]) -> str:
    """An index refuses a very long key, so a hash stands for it."""
    return " ".join(
        stem if len(stem) <= _LONGEST_STEM else xxh3_128_hexdigest(stem.encode()) for stem in stems
    )
