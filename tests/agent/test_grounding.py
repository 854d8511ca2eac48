import pytest

from lore_engine.agent.citations import unsupported

RESULT = {
    "name": "Aldric Raventhorne",
    "properties": {"born": "2nd_age.year_220", "culture": "Valdorni", "army": 4200},
    "facts": [
        {
            "id": "aldric~371ab999",
            "relation": "MEMBER_OF",
            "object": "House Vyr",
            "note": "See Élara (people.yaml:777).",
            "years": 130,
            "sources": ["people.yaml:285"],
        },
        {"subject": "Cael Vyr", "object_id": "sword_of_eventide"},
    ],
}


@pytest.mark.parametrize(
    "answer",
    [
        "Yes — Lord Aldric Raventhorne (born 220 SA) was a Valdorni noble. He was a member of House Vyr.",
        "## Known Relations\n1. **Spouse:** Elara\n2. **Maternal grandfather:** Cael Vyr\n3. MEMBER_OF House Vyr",
        "Aldric's Sword of Eventide dates from the 2nd Age, or Second Age. Unfortunately, I can't say more.",
        "He served for 130 years, with 4,200 men and 3 ravens [people.yaml:285].",
        "![Portrait](http://localhost:9000/Lore/a.png?Expires=1999)",
    ],
)
def test_a_faithful_answer_raises_no_doubt(answer):
    assert unsupported(answer, [RESULT]) == []


@pytest.mark.parametrize(
    ("answer", "doubts"),
    [
        ("Zorblax killed him in 221.", ["Zorblax", "221"]),
        ("He wed **Mira Stormborn**, and held the Iron Throne.", ["Mira Stormborn", "Iron Throne"]),
        ("His father was Cael Raventhorne.", ["Cael Raventhorne"]),
        ("He lived 220–285.", ["285"]),
        ("It was in 371, or 777, or 2nd_age.year_130.", ["371", "777", "130"]),
        ("He left in 22, came back in 9 TA, and died (d. 40).", ["22", "9", "40"]),
    ],
)
def test_what_no_result_holds_is_listed(answer, doubts):
    assert unsupported(answer, [RESULT]) == doubts
