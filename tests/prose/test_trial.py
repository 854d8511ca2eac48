"""Ten chapters of a novel, as a model recorded them through the prompt. It had not seen trial/facts.yaml."""

import pytest

from tests.prose.conftest import accept_all
from tests.prose.trial.score import LISTS, Score, chapters, replay

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def bible(lasting_desk, shared):
    assert lasting_desk.write({"lore.yaml": "chapters: [novel.txt]", "novel.txt": chapters(shared)})["ok"]
    lasting_desk.refused = replay(lasting_desk)
    accept_all(lasting_desk)
    return lasting_desk


def test_what_an_editor_wants_reaches_canon(bible):
    missed = Score(bible.world).missed()
    assert (len(LISTS["facts"]), len(missed) <= 2) == (40, True), missed
    assert len(bible.refused) <= 3, bible.refused


def test_nobody_of_the_main_cast_is_there_twice(bible):
    assert Score(bible.world).duplicated() == []


def test_the_untouched_text_contradicts_nothing(bible):
    for tool in ("find_contradictions", "find_anachronisms", "find_ontology_violations"):
        assert bible.call(tool)["violations"] == []
    assert "unsupported" not in bible.call("read_passages")


def test_a_reader_hears_of_nobody_before_the_book_does(bible):
    def names(upto):
        found = bible.world.viewed_as(upto=upto).call("find_entities", limit=200)["entities"]
        return " ".join(one["name"] for one in found)

    assert ("Collins" in names("chapter 12"), "Collins's father" in names("chapter 13")) == (False, True)
