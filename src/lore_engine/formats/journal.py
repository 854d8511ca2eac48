"""The text of the journal: a YAML list, read an entry at a time so that a damaged one spoils no other."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import yaml
from xxhash import xxh32_hexdigest

from lore_engine.formats.config import validated
from lore_engine.formats.fields import FieldReader
from lore_engine.formats.nodes import Node, read_documents
from lore_engine.formats.structured import read_document
from lore_engine.formats.terms import read_secret
from lore_engine.model.claim import Batch, Status, Terms
from lore_engine.model.problem import BadSourceError, Problems
from lore_engine.model.revision import JOURNAL_FILE, Revision

HEADER = """\
# Every change to this world that no other file holds: tool calls, uploads and review decisions.
# Keep it with your files; lore.db can be rebuilt from the two. `lore undo` takes a change back.
"""

_AT_THE_MARGIN = re.compile(r"^(?=[^\s#])", re.MULTILINE)
_TRAILING_REMARKS = re.compile(r"(?:^(?:#.*)?\n)+\Z", re.MULTILINE)
_NUMBER = re.compile(r"^[- ] revision: *(\d{1,12}) *$", re.MULTILINE)
_CHECK = re.compile(r"^[- ] check: *(\S+) *\n", re.MULTILINE)
_ODD_LINE_BREAKS = re.compile("[\r\x85\u2028\u2029]")


class Entry(NamedTuple):
    """An entry's text, which may or may not be sound, and the line on which it begins."""

    line: int
    text: str

    @property
    def number(self) -> int | None:
        found = _NUMBER.search(self.text)
        return int(found[1]) if found else None

    @property
    def is_finished(self) -> bool:
        """Its check is written last, so an entry that was cut short has none."""
        return bool(_CHECK.search(self.text))

    @property
    def is_edited(self) -> bool:
        found = _CHECK.search(self.text)
        return found is None or found[1] != _check(self.text)

    def read(self, problems: Problems) -> "Reading":
        documents = read_documents(self.text, problems, first_line=self.line)
        node = documents[0].value[0] if documents and isinstance(documents[0].value, list) else None
        revision = None if node is None or problems.failed else validated(Revision, node, problems)
        if node is None or revision is None:
            if not problems.failed:
                problems.error(self.line, "this is not an entry; delete it")
            raise BadSourceError(problems.all())
        return Reading(revision, node)


class Reading(NamedTuple):
    revision: Revision
    node: Node

    def batch(self, problems: Problems, only: str | None = None) -> Batch:
        """The claims that it adds: all, or only those of one item."""
        fields = self.node.value if isinstance(self.node.value, dict) else {}
        terms = Terms(status=Status.PROPOSED if self.revision.propose else Status.CANON)
        if "secret" in fields:
            terms = replace(terms, audience=read_secret(FieldReader(problems), fields["secret"]))
        document: dict[str, Node] = {
            key: fields[key] for key in ("setting_id", "entities", "facts") if key in fields
        }
        if only:
            document = {key: node for key, node in document.items() if key == "setting_id"}
            document[only.partition("[")[0]] = Node([self.items()[only]], self.node.line)
        return Batch(read_document(Node(document, self.node.line), problems, terms), problems)

    def items(self) -> dict[str, Node]:
        """Its entities and facts, under the names that a caller knows them by: `facts[0]` is the first fact."""
        fields = self.node.value if isinstance(self.node.value, dict) else {}
        return {
            f"{key}[{index}]": item
            for key in ("entities", "facts")
            if key in fields and isinstance(listing := fields[key].value, list)
            for index, item in enumerate(listing)
        }


def read_entry(entry: Entry) -> Reading:
    """For an entry that is known to be sound."""
    return entry.read(Problems(JOURNAL_FILE))


def split(text: str) -> Iterator[Entry]:
    line = 1
    for part in _AT_THE_MARGIN.split(text):
        if part[:1].strip() not in ("", "#") and part.strip() not in ("---", "..."):
            yield Entry(line, _TRAILING_REMARKS.sub("", part.removesuffix("\n") + "\n"))
        line += part.count("\n")


def dump(revision: Revision) -> str:
    fields = revision.model_dump(exclude_defaults=True)
    text = yaml.dump(
        [fields], Dumper=_Dumper, allow_unicode=True, sort_keys=False, default_flow_style=None, width=-1
    )
    text = text.removesuffix("...\n")
    return f"{text}  check: {_check(text)}\n"


def _check(text: str) -> str:
    # The number is left out, so that an entry can be renumbered after a merge in git.
    return xxh32_hexdigest(_CHECK.sub("", _NUMBER.sub("", text)).encode())


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_dict(self, data: dict[str, object]) -> yaml.Node:  # type: ignore[override]
        is_entry = "revision" in data and "action" in data
        return self.represent_mapping("tag:yaml.org,2002:map", data, flow_style=False if is_entry else None)

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Only a block or an escape keeps a line break away from the margin, where it would begin an entry.
        as_block = (
            "\n" in data and not data.endswith("\n\n") and data.strip() and not _ODD_LINE_BREAKS.search(data)
        )
        style = "|" if as_block else '"' if "\n" in data or _ODD_LINE_BREAKS.search(data) else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(dict, _Dumper.represent_dict)
