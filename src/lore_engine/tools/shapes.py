"""Builds the JSON Schemas of results, and of the objects in arguments.

A result's schema requires nothing and forbids nothing, as some clients hold an error against it too.
It leaves out the keys that may be null, as others refuse a key with several types.
"""

from lore_engine.queries.paging import Json

TEXT: Json = {"type": "string"}
NUMBER: Json = {"type": "integer"}
FLAG: Json = {"type": "boolean"}


def record(**properties: Json) -> Json:
    return {"type": "object", "properties": properties}


def list_of(items: Json) -> Json:
    return {"type": "array", "items": items}


def one_of(*words: str) -> Json:
    return TEXT | {"enum": list(words)}


def page_of(key: str, item: Json, count: str = "total") -> Json:
    """Returns the schema of a result that lists things a page at a time."""
    return record(**{key: list_of(item)}, **({count: NUMBER} if count else {}), next_cursor=TEXT)


TEXTS = list_of(TEXT)
ANY_KEYS = record() | {"additionalProperties": True}
"""An object whose keys are the caller's. Some clients refuse one with no `properties`."""
NAMED = record(name=TEXT)
FACT = record(subject=TEXT, relation=TEXT, object=TEXT, sources=TEXTS)
