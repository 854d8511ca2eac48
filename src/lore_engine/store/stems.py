"""Words as the text indexes spell them. SQLite offers its stemmer only through an index, so this keeps a tiny one."""

import sqlite3
import threading
from collections.abc import Sequence
from functools import cache, lru_cache

from lore_engine.model.words import as_queried

TOKENIZER = "porter unicode61 remove_diacritics 2"

_lock = threading.Lock()


def stemmed(texts: Sequence[str]) -> list[list[str]]:
    """The stems of each text, in order."""
    stems: list[list[str]] = [[] for _ in texts]
    with _lock:
        scratch = _scratch()
        try:
            scratch.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", enumerate(texts))
            for place, stem in scratch.execute("SELECT doc, term FROM stems ORDER BY doc, offset"):
                stems[place].append(stem)
        finally:
            scratch.rollback()
    return stems


@lru_cache(maxsize=10_000)
def stems_of(words: str) -> tuple[str, ...]:
    return tuple(stemmed([as_queried(words)])[0])


@cache
def _scratch() -> sqlite3.Connection:
    scratch = sqlite3.connect(":memory:", check_same_thread=False)
    # The stemmer works on bytes, and can cut a letter in two.
    scratch.text_factory = lambda stem: stem.decode(errors="backslashreplace")
    scratch.execute(f"CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize='{TOKENIZER}')")
    scratch.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
    return scratch
