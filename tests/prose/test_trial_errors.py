"""Fifteen errors planted in ten chapters of a novel. The claims are those of a model that had not seen the list."""

import pytest

from tests.prose.conftest import accept_all
from tests.prose.trial import planted
from tests.prose.trial.score import chapters, replay

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def bible(lasting_desk, shared):
    assert lasting_desk.write({"lore.yaml": "chapters: [novel.txt]", "novel.txt": chapters(shared)})["ok"]
    replay(lasting_desk)
    accept_all(lasting_desk)
    return lasting_desk


def test_the_planted_errors_are_caught_once_each_with_both_quotes(bible, shared):
    found = bible.call("check_draft", text=planted.with_errors(chapters(shared)), claims=planted.claims())
    assert (len(planted.ERRORS), planted.missed(found["problems"])) == (15, [])
    errors = [one for one in found["problems"] if one["severity"] == "error"]
    assert len(errors) == 11
    assert all(len(one["quotes"]) > 1 for one in errors)


def test_the_untouched_text_has_no_error(bible, shared):
    text = chapters(shared)
    for draft in ({"text": text}, {}):
        found = bible.call("check_draft", claims=list(planted.claims_borne_out_by(text)), **draft)
        assert [(one["severity"], one["rule"]) for one in found["problems"]] == [
            ("warning", "undeclared-relation"),
            ("warning", "undeclared-relation"),
            ("warning", "knows-too-early"),
        ]
