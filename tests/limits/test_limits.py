import json
import re
import sys
from pathlib import Path

import pytest

from tests.limits.capping import MEMORY, capped
from tests.limits.excesses import EXCESSES, exceed, walk_a_loop

pytestmark = [
    pytest.mark.sqlite_only,
    pytest.mark.skipif(sys.platform != "linux", reason="other systems do not cap memory so"),
]

PAGE = (Path(__file__).parents[2] / "docs" / "reference" / "limits.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| (\w+) \| (.+?) \| ([\d,]+(?: MB| million)?)", PAGE, re.MULTILINE)
SLOW = ("Cells in a workbook", "A draft")


def test_the_page_has_a_row_for_each_limit():
    assert [what for _, what, _ in ROWS] == list(EXCESSES)


@pytest.mark.parametrize(
    ("what", "limit"),
    [
        pytest.param(what, limit, id=what, marks=[pytest.mark.long] * (kind == "Request" or what in SLOW))
        for kind, what, limit in ROWS
    ],
)
def test_a_refusal_is_cheap_and_names_the_limit_on_the_page(tmp_path, what, limit):
    (root := tmp_path / "world").mkdir()
    message = capped(exceed, what, root).replace(",", "")
    assert re.search(rf" {limit.replace(',', '')}\b", message), message[:500]


def test_generations_need_no_limit(tmp_path):
    answer = capped(walk_a_loop, tmp_path)
    assert len(answer) < 40_000
    assert json.loads(answer)["total"] == 1999


def test_the_cap_on_memory_holds():
    with pytest.raises(MemoryError):
        capped(bytearray, MEMORY + 2**26)
