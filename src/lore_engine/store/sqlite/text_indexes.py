"""Finding text with FTS5. Its tables keep no copy of a text, so forgetting one takes the text again."""

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Any

from sqlalchemy import Insert, column, insert, literal, table

from lore_engine.model.words import as_queried
from lore_engine.store.idioms import PASSAGE_WORDS, WORDS
from lore_engine.store.session import Session
from lore_engine.store.stems import TOKENIZER, stems_of
from lore_engine.store.text_indexes import Texts

TABLES = (
    f"CREATE VIRTUAL TABLE {WORDS} USING fts5(text, content='', tokenize='{TOKENIZER}')",
    f"CREATE VIRTUAL TABLE {PASSAGE_WORDS} USING fts5(text, content='', tokenize='{TOKENIZER}')",
    f"CREATE VIRTUAL TABLE passage_stems USING fts5vocab({PASSAGE_WORDS}, instance)",
)

_MOST_TRIGRAMS = 12
# Text is put in lower case beforehand, since SQLite's idea of case is not that of other programs.
_SUBSTRINGS = (
    "CREATE VIRTUAL TABLE substrings USING "
    "fts5(text, content='', detail=none, columnsize=0, tokenize='trigram case_sensitive 1')"
)
# With small pages, a search skips through a common trigram's rows three times as fast.
_SMALL_PAGES = "INSERT INTO substrings (substrings, rank) VALUES ('pgsz', 200)"
_INDEXES = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5(%'"
# One text for them all, since a common word has tens of thousands.
_USES = "SELECT group_concat(doc, ' ') FROM passage_stems WHERE term = ?"


class SqliteTextIndexes:
    def __init__(self, session: Session, driver: sqlite3.Connection) -> None:
        self._session, self._driver = session, driver

    def add_words(self, index: str, texts: Texts, **parameters: Any) -> None:
        self._session.run(_adding(index, texts), **parameters)

    def forget_words(self, index: str, texts: Texts, claim_ids: Collection[int]) -> None:
        self._session.run_among(_forgetting(index, texts), claim_ids)

    def empty_words(self, index: str) -> None:
        self._driver.execute(f"INSERT INTO {index} ({index}) VALUES ('delete-all')")

    def phrase(self, phrases: Sequence[str]) -> str:
        return " ".join(_quoted(as_queried(phrase).replace("\0", " ")) for phrase in phrases)

    def holding(self, index: str, words: str) -> list[int]:
        rows = self._driver.execute(f"SELECT rowid FROM {index} WHERE text MATCH ?", [self.phrase([words])])
        return [claim for (claim,) in rows]

    def uses(self, word: str) -> str:
        found = (self._driver.execute(_USES, [stem]).fetchall()[0][0] for stem in set(stems_of(word)))
        return " ".join(filter(None, found))

    def has_substrings(self) -> bool:
        return bool(self._driver.execute("SELECT 1 FROM sqlite_master WHERE name = 'substrings'").fetchall())

    def start_substrings(self, entries: Iterable[tuple[int, str]]) -> None:
        self._driver.execute(_SUBSTRINGS)
        self._driver.execute(_SMALL_PAGES)
        self.add_substrings(entries)
        self._driver.execute("INSERT INTO substrings (substrings) VALUES ('optimize')")

    def add_substrings(self, entries: Iterable[tuple[int, str]]) -> None:
        self._driver.executemany("INSERT INTO substrings (rowid, text) VALUES (?, ?)", entries)

    def forget_substrings(self, entries: Iterable[tuple[int, str]]) -> None:
        forget = "INSERT INTO substrings (substrings, rowid, text) VALUES ('delete', ?, ?)"
        self._driver.executemany(forget, entries)

    def trigrams(self, text: str) -> str:
        # Each costs time, and neighbours tell much the same. The end of a text usually tells the most.
        starts = range(len(text) - 3, -1, -max(2, len(text) // _MOST_TRIGRAMS))
        return " ".join(_quoted(text[at : at + 3]) for at in starts)

    def empty(self) -> None:
        for (name,) in self._driver.execute(_INDEXES).fetchall():
            self.empty_words(name)


def _quoted(text: str) -> str:
    """As text to search for, whatever the index's own syntax would make of it."""
    return '"' + text.replace('"', '""') + '"'


@cache
def _adding(index: str, texts: Texts) -> Insert:
    return insert(table(index, column("rowid"), column("text"))).from_select(["rowid", "text"], texts)


@cache
def _forgetting(index: str, texts: Texts) -> Insert:
    columns = ["rowid", "text", index]
    return insert(table(index, *map(column, columns))).from_select(
        columns, texts.add_columns(literal("delete"))
    )
