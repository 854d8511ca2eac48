"""Reads a GEDCOM file, and finds the ids that clash with those of other GEDCOM files."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from lore_engine.formats.context import Context
from lore_engine.formats.gedcom.families import relations
from lore_engine.formats.gedcom.people import Person
from lore_engine.formats.gedcom.records import decode, read_records
from lore_engine.formats.gedcom.tree import Tree, check_limits
from lore_engine.model.claim import Batch, Claim
from lore_engine.model.config import Config
from lore_engine.model.problem import Problems

HINT = "it has no GEDCOM records, such as `0 HEAD` or `0 @I1@ INDI`"

_PERSON = re.compile(r"(?:^|\r)[ \t]*0+[ \t]+@([^@\r\n]+)@[ \t]+INDI", re.MULTILINE | re.IGNORECASE)


def read_gedcom(data: bytes, problems: Problems, context: Context) -> Batch | None:
    text = decode(data, problems)
    records = read_records(text, problems)
    tags = {record.tag for record in records}
    if not tags & {"HEAD", "INDI"}:
        return None
    check_limits(records, problems)
    if problems.failed:
        return Batch((), problems)
    if "TRLR" not in tags:
        problems.warn(
            records[-1].line, "the file does not end with `0 TRLR`, so it may be cut short; export it again"
        )
    return Batch(_claims(Tree(records, problems, context)), problems, strict=False, lines=records[-1].line)


def _claims(tree: Tree) -> Iterator[Claim]:
    for record in tree.people:
        yield from Person(tree, record).claims()
    yield from relations(tree)
    tree.dates.report()


def clashes(files: Mapping[str, Callable[[], bytes]], config: Config) -> dict[str, frozenset[str]]:
    if len(files) == 1:
        return {}
    ids = {name: set(_PERSON.findall(decode(read(), Problems(name)))) for name, read in files.items()}
    uses = Counter(xref for xrefs in ids.values() for xref in xrefs)
    return {name: frozenset(xref for xref in xrefs if uses[xref] > 1) for name, xrefs in ids.items()}
