"""A word as the text index spells it. SQLite offers its stemmer only through an index, so this keeps a tiny one."""

import sqlite3
import threading
from functools import cache, lru_cache

from lore_engine.store.schema import TOKENIZER

_lock = threading.Lock()


@lru_cache(maxsize=10_000)
def stems_of(word: str) -> tuple[str, ...]:
    with _lock:
        scratch = _scratch()
        scratch.execute("INSERT INTO words VALUES (?)", [word])
        stems = tuple(stem for (stem,) in scratch.execute("SELECT term FROM stems"))
        scratch.rollback()
        return stems


@cache
def _scratch() -> sqlite3.Connection:
    scratch = sqlite3.connect(":memory:", check_same_thread=False)
    scratch.execute(f"CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize='{TOKENIZER}')")
    scratch.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, row)")
    return scratch
