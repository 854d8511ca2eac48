"""Values as SQLite would keep them: any text, and integers of one size."""

from collections.abc import Iterable, Sequence
from typing import Any

from psycopg import postgres
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader

# PostgreSQL's text cannot hold a null character. This escape keeps the order of texts.
_ESCAPE, _NULL, _ITSELF = "\x01", "\x01\x01", "\x01\x02"
_IN_COPY = str.maketrans({"\0": _NULL, _ESCAPE: _ITSELF, "\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"})
_BIGINT = postgres.types["int8"].oid


class _TextDumper(Dumper):
    def dump(self, obj: str) -> bytes:
        return obj.replace(_ESCAPE, _ITSELF).replace("\0", _NULL).encode()


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        return text.replace(_NULL, "\0").replace(_ITSELF, _ESCAPE) if _ESCAPE in text else text


class _TruthDumper(Dumper):
    oid = _BIGINT

    def dump(self, obj: bool) -> bytes:
        return b"%d" % obj


def adapt(adapters: AdaptersMap) -> None:
    adapters.register_dumper(str, _TextDumper)
    adapters.register_loader("text", _TextLoader)
    adapters.register_dumper(bool, _TruthDumper)
    # Otherwise a statement is prepared again for each size of integer that it is given.
    adapters.register_dumper(int, adapters.get_dumper_by_oid(_BIGINT, _TextDumper.format))


def copy_lines(shared: Iterable[Any], rows: Iterable[Iterable[Any]]) -> list[bytes]:
    """Rows in COPY's text format. Spelling values is most of a bulk load, so what they share is spelled once."""
    start = "".join(f"{_field(value)}\t" for value in shared)
    columns = map(_fields, zip(*rows, strict=True))
    return [f"{start}{line}\n".encode() for line in map("\t".join, zip(*columns, strict=True))]


def _fields(column: Sequence[Any]) -> Iterable[str]:
    return map(str if set(map(type, column)) == {int} else _field, column)


def _field(value: str | bytes | int | None) -> str:
    if isinstance(value, str):
        return value.translate(_IN_COPY)
    if isinstance(value, bytes):
        return r"\\x" + value.hex()
    return r"\N" if value is None else str(int(value))
