"""The few things that SQLite and PostgreSQL say differently. All other statements are written once."""

from typing import Any

from sqlalchemy import ColumnElement, bindparam, literal_column
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.roles import InElementRole

WORDS, PASSAGE_WORDS = "words", "passage_words"
"""The indexes of words: that of names and values, and that of passages."""


class Idiom(ColumnElement[Any], InElementRole):
    """An SQL expression with one spelling for each database, in which {0}, {1}… stand for its arguments."""

    inherit_cache = False

    def __init__(self, *arguments: ColumnElement[Any], sqlite: str, postgresql: str) -> None:
        self.arguments = arguments
        self.spellings = {"sqlite": sqlite, "postgresql": postgresql}


@compiles(Idiom)
def _spell(idiom: Idiom, compiler: SQLCompiler, **options: Any) -> str:
    options |= {"within_columns_clause": False}
    arguments = (compiler.process(argument, **options) for argument in idiom.arguments)
    return f"({idiom.spellings[compiler.dialect.name].format(*arguments)})"


class Listed(Idiom):
    """A list of numbers for `IN`, passed as one JSON parameter so that one statement serves any length."""

    inherit_cache = False

    def __init__(self, name: str) -> None:
        self.name = name
        super().__init__(
            bindparam(name),
            sqlite="SELECT value FROM json_each({0})",
            postgresql="SELECT unnest({0}::bigint[])",
        )


def constant(number: int) -> ColumnElement[Any]:
    """A number written into the statement, which spares every call from binding it."""
    return literal_column(str(int(number)))


def at_most(number: ColumnElement[int], limits: str, key: ColumnElement[int]) -> Idiom:
    """Whether the JSON object in the parameter `limits` has this key, with a limit that the number is within."""
    return Idiom(
        number,
        bindparam(limits),
        key,
        sqlite="EXISTS (SELECT * FROM json_each({1}) limits WHERE limits.key = {2} || '' AND {0} <= limits.value)",
        postgresql="coalesce({0} <= ({1}::jsonb ->> {2}::text)::bigint, false)",
    )


def qualifiers(detail: ColumnElement[str], name: ColumnElement[str]) -> Idiom:
    """The values of a claim's qualifiers of one name, with spaces between. NULL if it has none."""
    return Idiom(
        detail,
        name,
        sqlite="SELECT group_concat(json_extract(pair.value, '$[1]'), ' ') "
        "FROM json_each(nullif({0}, ''), '$.qualifiers') pair WHERE json_extract(pair.value, '$[0]') = {1}",
        postgresql="SELECT string_agg(pair ->> 1, ' ') FROM json_array_elements("
        r"replace(nullif({0}, ''), '\u0000', '\u0020')::json -> 'qualifiers') pair WHERE pair ->> 0 = {1}",
    )


def is_ascii(text: ColumnElement[str]) -> Idiom:
    return Idiom(
        text, sqlite="length({0}) = length(CAST({0} AS BLOB))", postgresql="length({0}) = octet_length({0})"
    )


def has_index(name: ColumnElement[str]) -> Idiom:
    return Idiom(
        name,
        sqlite="EXISTS (SELECT * FROM sqlite_master WHERE name = {0})",
        postgresql="to_regclass({0}::text) IS NOT NULL",
    )


def indexable(text: ColumnElement[str]) -> Idiom:
    """A text as `as_indexed` gives it, for SQLite's index. PostgreSQL's index is filled from Python."""
    spelled = "CASE WHEN length({0}) = length(CAST({0} AS BLOB)) THEN {0} ELSE as_indexed({0}) END"
    return Idiom(text, sqlite=spelled, postgresql="{0}")


def holding_phrases(index: str) -> Idiom:
    """Selects, for `IN`, the claims that match the parameter `phrase`, made by `TextIndexes.phrase`."""
    return Idiom(
        bindparam("phrase"),
        sqlite=f"SELECT rowid FROM {index} WHERE text MATCH {{0}}",
        # The index finds the rows that have all the stems, which must also stand in each phrase's order.
        postgresql=f"SELECT claim FROM {index} "
        "WHERE string_to_array(stems, ' ') @> string_to_array(replace({0}, '|', ' '), ' ') AND NOT EXISTS ("
        "SELECT FROM unnest(string_to_array({0}, '|')) phrase "
        "WHERE strpos(' ' || stems || ' ', ' ' || phrase || ' ') = 0)",
    )


HOLDING_TRIGRAMS = Idiom(
    bindparam("trigrams"),
    sqlite="SELECT rowid FROM substrings WHERE substrings MATCH {0}",
    postgresql="SELECT claim FROM substrings WHERE text LIKE {0}",
)
"""For `IN`: the claims that may match the parameter `trigrams`, which `TextIndexes.trigrams` makes."""
