import pytest

from lore_engine.formats import journal
from lore_engine.formats.yaml.nodes import read_documents
from lore_engine.formats.yaml.writer import inline_scalar
from lore_engine.model.problem import Problems
from lore_engine.model.revision import Revision

TEXTS = [
    "",
    " ",
    "null",
    "~",
    "No",
    "0212",
    "#npc",
    "a, b",
    "a: b",
    "it's",
    "*.md",
    "a\nb",
    "a\r",
    "a\u2028b",
    "x " * 200,
]


@pytest.mark.parametrize("text", TEXTS)
def test_an_inline_scalar_is_one_line_that_reads_back_as_a_key_and_an_item(text):
    written, problems = inline_scalar(text), Problems("")
    (document,) = read_documents(f"{written}: [{written}]", problems)
    assert (document.plain(), problems.all(), written.splitlines()) == ({text: [text]}, [], [written])


def test_an_inline_scalar_stays_readable():
    assert list(map(inline_scalar, ["🏰 Städte", "#npc", True, 3])) == ["🏰 Städte", "'#npc'", "true", "3"]


def test_the_journal_quotes_numbers_and_keeps_line_breaks_from_the_margin():
    written = journal.dump(
        Revision(revision=1, entities=[{"name": "12", "a": "x\ny", "b": "x\n\n", "c": []}])
    )
    assert "  - name: '12'\n    a: |-\n      x\n      y\n    b: \"x\\n\\n\"\n" in written
