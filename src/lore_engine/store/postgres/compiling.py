"""Statements as PostgreSQL's own SQL, with numbered parameters."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple, cast

from sqlalchemy import BinaryExpression, BindParameter, ClauseElement, Column
from sqlalchemy.dialects.postgresql.base import PGCompiler, PGDialect

from lore_engine.store.idioms import Listed


class Compiled(NamedTuple):
    sql: str
    names: tuple[str, ...]
    """Those of $1, $2 and so on."""
    arrays: frozenset[str]

    def values(self, parameters: Mapping[str, Any]) -> list[Any]:
        """An array of numbers is written as in JSON, but between braces."""
        return [
            "{" + parameters[name][1:-1] + "}" if name in self.arrays else parameters[name]
            for name in self.names
        ]


class _Compiler(PGCompiler):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.numbers: dict[str, int] = {}
        self.arrays: set[str] = set()
        super().__init__(*arguments, **options)

    def visit_bindparam(self, bindparam: BindParameter[Any], *_: Any, **options: Any) -> str:
        """Fixed values are written in, so that the one plan which a statement gets can count on them."""
        if bindparam.required:
            return f"${self.numbers.setdefault(bindparam.key, len(self.numbers) + 1)}"
        return cast(str, super().visit_bindparam(bindparam, **options | {"literal_binds": True}))  # type: ignore[no-untyped-call]

    def visit_binary(self, binary: BinaryExpression[Any], *arguments: Any, **options: Any) -> str:
        """`= ANY` can use an index anywhere. For what has no index, `IN` is better, as it makes a hash table."""
        if isinstance(listed := binary.right, Listed):
            self.arrays.add(listed.name)
            if isinstance(binary.left, Column) and binary.operator.__name__ == "in_op":
                column, array = (self.process(side, **options) for side in (binary.left, *listed.arguments))
                return f"{column} = ANY({array}::bigint[])"
        return cast(str, super().visit_binary(binary, *arguments, **options))  # type: ignore[no-untyped-call]


class _Dialect(PGDialect):
    statement_compiler = _Compiler
    _backslash_escapes = False


_DIALECT = _Dialect(paramstyle="named")  # type: ignore[no-untyped-call]


@lru_cache(maxsize=4096)
def compiled(statement: ClauseElement, *given: str) -> Compiled:
    compiler = cast(_Compiler, statement.compile(dialect=_DIALECT, column_keys=list(given)))
    return Compiled(compiler.string, tuple(compiler.numbers), frozenset(compiler.arrays))
