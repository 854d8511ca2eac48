"""What only a YAML export needs: its mark, the files that it carries, and values under any key at all."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from lore_engine.formats.fields import FieldReader, items, without
from lore_engine.formats.nodes import Node, read_documents
from lore_engine.formats.terms import FRAME_KEYS, read_frame
from lore_engine.model.claim import ID, Claim, Terms
from lore_engine.model.problem import Problems
from lore_engine.model.template import LOG_PREFIX

MARK = "lore_export"
VERSION = "1"
VERBATIM = "lore_values"
"""Notes and tables may use a key, such as `hidden`, that means something else in our own YAML."""

_OWN_KEYS = ("key", "value", "listed", "json")


def is_export(document: Node, problems: Problems) -> bool:
    mark = document.value.get(MARK) if isinstance(document.value, dict) else None
    if mark and not (isinstance(said := mark.plain(), dict) and said.get("version") == VERSION):
        problems.error(mark.line, f"this is not version {VERSION} of the export format; upgrade Lore Engine")
    return mark is not None


def carried_files(lines: Iterable[str]) -> dict[str, str]:
    """The lore.yaml and templates at the top of an export. The rest of it, which may be huge, is not read."""
    said = (line for line in lines if not line.startswith("#"))
    if next(said, "").strip() != f"{MARK}:":
        return {}
    head = "".join(takewhile(lambda line: line[:1].isspace(), said))
    match [document.plain() for document in read_documents(head, Problems(MARK))]:
        case [{"files": dict() as files}]:
            return {name: text for name, text in files.items() if isinstance(text, str)}
    return {}


def apart_by_quote(claims: Iterable[Claim]) -> Iterator[Claim]:
    """Equal claims of one file are one claim, but these came from many files, each with a quote of its own."""
    for claim in claims:
        yield (
            claim._replace(terms=replace(claim.terms, stamp=f"quote {claim.quote}")) if claim.quote else claim
        )


def verbatim_values(reader: FieldReader, entity_id: str, listing: Node, terms: Terms) -> Iterator[Claim]:
    what = f"an item of `{VERBATIM}`"
    for place, item in enumerate(items(listing)):
        fields = reader.mapping(item, what, (*_OWN_KEYS, *FRAME_KEYS))
        key = reader.required(fields, "key", what, item.line)
        text = fields["value"].value if "value" in fields else None
        own = replace(terms, listed="listed" in fields, structured="json" in fields)
        if key == ID or key.startswith(LOG_PREFIX):
            reader.problems.error(item.line, f'"{key}" cannot be a key here; rename it')
        elif not isinstance(text, str) or (own.structured and not _is_json(text)):
            reader.problems.error(
                item.line, f"{what} needs a `value`: text, or JSON in quotes if `json` is set"
            )
        else:
            start, end, own, quote = read_frame(reader, without(fields, _OWN_KEYS), own)
            yield Claim(entity_id, key, text, start, end, own, item.line, place, quote)


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
