"""A whole novel with its bible: no untouched chapter has a problem, and every planted error is caught."""

import re
from pathlib import Path

import pytest

CONFIG = "calendar: gregorian\nchapters: [{path: novel.txt}]"


def link(subject, relation, other, **more):
    return {"subject": subject, "relation": relation, "object": other, **more}


def value(subject, key, said):
    return {"subject": subject, "property": key, "value": said}


def knows(subject, fact):
    return {"subject": subject, "knows": fact}


SEDUCTION = link("Wickham", "BETRAYED", "Georgiana")
RESCUE = link("Darcy", "RESCUED", "Lydia")
PROPOSAL = link("Darcy", "PROPOSED_TO", "Elizabeth")

PLANTED = [
    (
        "present-outside-life",
        43,
        "Old Mr. Darcy came down the steps.",
        {"present": ["Old Mr. Darcy", "Darcy"]},
    ),
    ("present-outside-life", 29, "Sir Lewis carved.", {"present": ["Sir Lewis de Bourgh"]}),
    ("present-outside-life", 28, "The baby cried.", {"present": ["Charlotte", "Young Collins"]}),
    (
        "present-outside-life",
        48,
        "Her father died that night.",
        {"claims": [{"subject": "Mr. Bennet", "relation": "DIED"}]},
    ),
    ("two-places", 31, "Jane turned the pages.", {"present": ["Jane", "Darcy"]}),
    ("two-places", 43, "Darcy was in town.", {"claims": [link("Darcy", "LOCATED_IN", "London")]}),
    (
        "two-places",
        None,
        "Darcy sat in his club.",
        {"at_time": "during chapter 18", "pov": "Darcy", "where": "London"},
    ),
    ("travel-too-fast", 47, "They were home by tea.", {"at_time": "six hours later"}),
    ("travel-too-fast", 34, "He found her at her father's.", {"where": "Longbourn"}),
    (
        "travel-too-fast",
        None,
        "He dined there.",
        {"at_time": "5 hours after chapter 46", "pov": "Darcy", "where": "Brighton"},
    ),
    ("conflicting-ages", 51, "Lydia was nineteen.", {"claims": [value("Lydia", "age", 19)]}),
    ("conflicting-ages", 56, "She was eighteen.", {"claims": [value("Elizabeth", "age", 18)]}),
    ("knows-too-early", 16, "She thought of Ramsgate.", {"claims": [knows("Elizabeth", SEDUCTION)]}),
    ("knows-too-early", 50, "She knew whom to thank.", {"claims": [knows("Elizabeth", RESCUE)]}),
    ("knows-too-early", 39, "Jane asked about his offer.", {"claims": [knows("Jane", PROPOSAL)]}),
    ("knows-too-early", 53, "Her mother thanked him.", {"claims": [knows("Mrs. Bennet", RESCUE)]}),
    ("secret-fact", 18, "Wickham had betrayed Georgiana.", {}),
    ("secret-fact", 24, "Wickham was a gamester.", {}),
    ("secret-name", 17, "She blamed Mrs. Younge.", {}),
    ("conflicting-values", 6, "Her eyes were blue.", {"claims": [value("Elizabeth", "eye colour", "blue")]}),
    ("two-holders", 40, "Jane had the letter.", {"claims": [link("Jane", "POSSESSES", "Darcy's Letter")]}),
    (
        "acts-after-death",
        60,
        "She kept the page.",
        {"claims": [link("Elizabeth", "POSSESSES", "Collins's Warning")]},
    ),
    (
        "acts-after-death",
        37,
        "He hired a curate.",
        {"claims": [link("Sir Lewis de Bourgh", "EMPLOYS", "Mr. Collins")]},
    ),
    ("acts-before-birth", 30, "She reread it.", {"claims": [link("Elizabeth", "OWNS", "Darcy's Letter")]}),
    ("not-at-that-time", 41, "Lydia's husband bowed.", {"claims": [link("Lydia", "SPOUSE_OF", "Wickham")]}),
    ("wrong-kin", 25, "Her cousin Jane.", {"claims": [link("Jane", "AUNT_OF", "Elizabeth")]}),
    ("two-spouses", 57, "He had wed Mary.", {"claims": [link("Mr. Collins", "SPOUSE_OF", "Mary")]}),
    ("misspelt-name", 43, "Pemberly was lovely.", {}),
]
TRUE = {
    6: [value("Elizabeth", "eyes", "Dark"), link("Charlotte", "FRIEND_OF", "Elizabeth")],
    16: [link("Old Mr. Darcy", "PARENT_OF", "Darcy"), {"subject": "Old Mr. Darcy", "relation": "DIED"}],
    29: [value("Elizabeth", "age", 20), link("Charlotte", "SPOUSE_OF", "Mr. Collins")],
    35: [SEDUCTION, knows("Elizabeth", SEDUCTION), link("Elizabeth", "POSSESSES", "Darcy's Letter")],
    40: [knows("Jane", PROPOSAL), knows("Jane", SEDUCTION)],
    47: [value("Lydia", "age", "sixteen"), link("Elizabeth", "LOCATED_IN", "Hertfordshire")],
    52: [RESCUE, knows("Mrs. Gardiner", RESCUE), link("Lydia", "SPOUSE_OF", "Wickham")],
    59: [knows("Mr. Bennet", RESCUE), value("Darcy", "age", 28)],
}


@pytest.fixture(scope="module")
def novel(lasting_desk, shared):
    text = (shared / "data" / "cast" / "PrideAndPrejudice.txt").read_text(encoding="utf-8")
    # The bible counts the chapters straight through, and this edition begins again in each volume.
    chapters = re.split(r"(?m)^CHAPTER [IVXL]+\.$", text)[1:]
    book = "".join(f"Chapter {number}\n{chapter}" for number, chapter in enumerate(chapters, 1))
    bible = Path(__file__).with_name("pride_and_prejudice.yaml").read_bytes()
    assert lasting_desk.write({"lore.yaml": CONFIG, "novel.txt": book, "bible.yaml": bible})["errors"] == []
    lasting_desk.chapters = chapters
    return lasting_desk


def problems(novel, chapter, more="", **given):
    text, scene = (novel.chapters[chapter - 1], {"scene": f"chapter {chapter}"}) if chapter else ("", {})
    return novel.call("check_draft", text=f"{text}\n\n{more}", **scene, **given)["problems"]


def test_the_bible_is_sound(novel):
    assert [novel.call(tool)["violations"] for tool in ("find_contradictions", "find_anachronisms")] == [
        [],
        [],
    ]


def test_no_untouched_chapter_has_a_problem(novel):
    found = {number: problems(novel, number, claims=TRUE.get(number, [])) for number in range(1, 62)}
    assert {number: [one["message"] for one in some] for number, some in found.items() if some} == {
        43: ['No one is called "Rosing". Did you mean "Rosings"?']  # This edition does have that slip.
    }


@pytest.mark.parametrize(("rule", "chapter", "sentence", "given"), PLANTED)
def test_a_planted_error_is_caught(novel, rule, chapter, sentence, given):
    assert rule in [problem["rule"] for problem in problems(novel, chapter, sentence, **given)]
