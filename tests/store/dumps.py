"""A store as SQL text, which can be read in a diff. Python's own dump cannot restore a text index."""

import sqlite3
from contextlib import closing


def dump(file):
    with closing(sqlite3.connect(file)) as store:
        objects = store.execute(
            "SELECT name, type, rootpage, sql FROM sqlite_master WHERE sql NOT NULL"
        ).fetchall()
        virtual = [name for name, kind, page, _ in objects if kind == "table" and not page]
        # SQLite makes these itself, and puts rows in them.
        implied = {f"{name}_{part}" for name in virtual for part in ("data", "idx", "docsize", "config")}
        implied.add("sqlite_sequence")
        lines = [sql for name, _, _, sql in objects if name not in implied]
        for name, kind, page, _ in objects:
            if kind == "table" and page:
                lines += [f"DELETE FROM {name}"] * (name in implied) + _insertions(store, name)
    return "".join(f"{line};\n" for line in ["BEGIN", *lines, "COMMIT"])


def restore(text, file):
    with closing(sqlite3.connect(file)) as store:
        store.executescript(text)


def _insertions(store, table):
    columns = (
        f'quote("{name}")' for (name,) in store.execute("SELECT name FROM pragma_table_info(?)", [table])
    )
    rows = store.execute(f"SELECT {', '.join(columns)} FROM {table}")
    return [f"INSERT INTO {table} VALUES ({','.join(row)})" for row in rows]
