import json
import re
import sys

import pytest

from docs.generate import limits
from tests.limits.capping import MEMORY, capped
from tests.limits.excesses import EXCESSES, exceed, walk_a_loop, ways_past

pytestmark = [
    pytest.mark.sqlite_only,
    pytest.mark.skipif(sys.platform != "linux", reason="other systems do not cap memory so"),
]

FIGURES = {what: figure for what, figure, _ in limits()}
SLOW = (
    "Cells in a workbook",
    "a draft",
    "a call over HTTP",
    "a form on a page",
    "an upload",
    "a message on stdio",
)


def is_slow(what):
    return what.removeprefix("The size of ") in SLOW


def test_the_page_has_a_row_for_each_limit():
    assert FIGURES.keys() == EXCESSES.keys()


@pytest.mark.parametrize(
    ("what", "way"),
    [
        pytest.param(what, way, marks=[pytest.mark.long] * is_slow(what))
        for what in EXCESSES
        for way in range(len(ways_past(what)))
    ],
)
def test_a_refusal_is_cheap_and_names_the_limit_on_the_page(tmp_path, what, way):
    (root := tmp_path / "world").mkdir()
    message = capped(exceed, what, way, root).replace(",", "").replace(" million", "000000")
    assert re.search(rf" {FIGURES[what].replace(',', '')}\b", message), message[:500]


def test_generations_need_no_limit(tmp_path):
    answer = capped(walk_a_loop, tmp_path)
    assert len(answer) < 40_000
    assert json.loads(answer)["total"] == 1999


def test_the_cap_on_memory_holds():
    with pytest.raises(MemoryError):
        capped(bytearray, MEMORY + 2**26)
