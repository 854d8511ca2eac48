import pytest

from lore_engine.prose.evidence import EvidenceChecker
from lore_engine.prose.extractor import DroppedError
from tests.prose.conftest import CALENDAR, CAST

JOINED = "Mira Vale joined the Watch"


@pytest.fixture(scope="module")
def guarded(lasting_desk):
    """The fact that a claim comes out as, or why it was dropped. It quotes its whole passage unless it says."""
    assert lasting_desk.write({"lore.yaml": CALENDAR, "world.yaml": CAST})["ok"]

    def guarded(text, triple="Mira Vale|MEMBER_OF|The Watch", **more):
        claim = dict(zip(("subject", "relation", "object"), triple.split("|"), strict=False))
        with lasting_desk.world._engine.access.views.snapshot() as snapshot:
            try:
                return EvidenceChecker(snapshot.view(), text).valid(claim | {"quote": text} | more).as_fact()
            except DroppedError as dropped:
                return dropped.reason.name.lower()

    return guarded


def test_a_quote_is_kept_as_the_author_wrote_it(guarded):
    fact = guarded(
        "Dawn. *Mira* Vale’s oath\nbound her — to the Watch.",
        quote="mira vale's oath bound her - to the watch",
    )
    assert fact["quote"] == "Mira* Vale’s oath bound her — to the Watch"


@pytest.mark.parametrize(
    ("text", "triple", "expected"),
    [
        ("The Heron joined the Watch.", "Heron|member of|Watch", "Mira Vale|MEMBER_OF|The Watch"),
        ("Mira joined the Watch.", "Mira Vale|MEMBER_OF|the Watch", "Mira Vale|MEMBER_OF|The Watch"),
        ("Captain Mira slew Ash.", "Ash|KILLED_BY|Captain Mira", "Mira Vale|KILLED|Ash"),
        ("Ash slew Dr. Tomas.", "Ash|KILLED|Dr. Tomas", "Ash|KILLED|Tomas Vale"),
        ("Then Oona Quill slew Ash.", "OONA QUILL|KILLED|Ash", "Oona Quill|KILLED|Ash"),
        ("Miss Oona Quill slew Ash.", "Miss Oona Quill|KILLED|Ash", "Oona Quill|KILLED|Ash"),
        ("Miss Mira Vale slew Ash.", "Miss Mira Vale|KILLED|Ash", "Mira Vale|KILLED|Ash"),
        ("Miss Vale slew Ash.", "Miss Vale|KILLED|Ash", "Miss Vale|KILLED|Ash"),
        ("林风杀了王云。", "林风|KILLED|王云", "林风|KILLED|王云"),
    ],
)
def test_parties_take_their_names_in_canon(guarded, text, triple, expected):
    assert "{subject}|{relation}|{object}".format_map(guarded(text, triple)) == expected


def test_a_part_of_a_name_will_do_if_the_passage_gives_the_whole(guarded):
    text, quote = "Oona Quill came home. That night Oona slew Ash.", "Oona slew Ash"
    assert guarded(text, "Oona Quill|KILLED|Ash", quote=quote)["subject"] == "Oona Quill"
    assert guarded(text, "Oona|KILLED|Ash", quote=quote, subject_type="Person")["subject"] == "Oona Quill"
    assert guarded(f"{text} So did Oona Reed.", "Oona Quill|KILLED|Ash", quote=quote) == "party_not_named"


@pytest.mark.parametrize("name", ["Oona", "Miss Quill", "Miss Oona"])
def test_a_title_or_a_line_break_makes_no_second_newcomer(guarded, name):
    text, quote = f"In came Miss Oona\nQuill. Then {name} slew Ash.", f"{name} slew Ash"
    assert guarded(text, f"{name}|KILLED|Ash", quote=quote, subject_type="Person")["subject"] == "Oona Quill"


@pytest.mark.parametrize(
    ("text", "triple", "more", "reason"),
    [
        (JOINED, "Mira Vale|MEMBER_OF|The Watch", {"quote": "Mira Vale led the Watch"}, "quote_not_found"),
        (JOINED, "Mira Vale|MEMBER_OF|The Watch", {"quote": "..."}, "quote_not_found"),
        (JOINED, "Mira Vale|MEMBER_OF|The Watch", {"quote": None}, "malformed"),
        (JOINED, "Mira Vale|MEMBER_OF|The Watch", {"confidence": 7}, "malformed"),
        (JOINED + " and so on" * 80, "Mira Vale|MEMBER_OF|The Watch", {}, "quote_too_long"),
        (JOINED, "Zorblax|MEMBER_OF|The Watch", {}, "party_not_named"),
        (JOINED, "Tomas Vale|MEMBER_OF|The Watch", {}, "party_not_named"),
        (JOINED, "Mira Vale|MEMBER_OF", {}, "party_not_named"),
        (JOINED, "Mira Vale|KNOWS|Mira", {}, "party_not_named"),
        ("Oona joined the Watch", "Oona Stormborn|MEMBER_OF|The Watch", {}, "party_not_named"),
        ("She joined the Watch", "She|MEMBER_OF|The Watch", {}, "party_not_named"),
        ("The old man joined the Watch", "the old man|MEMBER_OF|The Watch", {}, "party_not_named"),
        ("Mira Vale loved the ash", "Mira Vale|LOVES|Ash", {}, "party_not_named"),
        ("Vale joined the Watch", "Mira Vale|MEMBER_OF|The Watch", {}, "party_not_named"),
        ("Vale joined the Watch", "Vale|MEMBER_OF|The Watch", {}, "ambiguous_name"),
        (JOINED, "Mira Vale|JOINED|The Watch", {}, "unknown_relation"),
        (JOINED, "Mira Vale|SPOUSE_OF|The Watch", {"object_type": "Person"}, "wrong_type"),
        ("Ash wed Northgate", "Ash|SPOUSE_OF|Northgate", {"object_type": "City"}, "wrong_type"),
        ("Ash wed Northgate", "Ash|SPOUSE_OF|Northgate", {"object_type": "Thingy"}, "wrong_type"),
        ("Ash died", "Ash|DIED", {}, "date_not_stated"),
    ],
)
def test_what_the_passage_does_not_bear_out_is_dropped(guarded, text, triple, more, reason):
    assert guarded(text, triple, **more) == reason


@pytest.mark.parametrize(
    ("said", "given", "expected"),
    [
        ("in 410 TA", "410 TA", "3rd_age.year_410"),
        ("in the year 410 of the Third Age", "3rd_age.year_410", "3rd_age.year_410"),
        ("on the 2nd of Highsun, 410 TA", "2 Highsun 410 TA", "3rd_age.year_410.month_2.day_2"),
        ("on the 2nd of Highsun, 410 TA", "410 TA", "3rd_age.year_410"),
        ("from 400 to 410 SA", "400 SA", "2nd_age.year_400"),
        ("before 410 TA", "before 410 TA", "before 3rd_age.year_410"),
        ("in 410", "410 TA", "3rd_age.year_410"),
        ("in the Second Age. It was 410", "410 SA", "2nd_age.year_410"),
        ("in the Second Age", "2nd_age", "2nd_age"),
        ("in 410 TA", "411 TA", "date_not_stated"),
        ("in 410 TA", "41 TA", "date_not_stated"),
        ("in 410 TA", "410 SA", "date_not_stated"),
        ("in 410 SA, long before the Third Age", "410 TA", "date_not_stated"),
        ("in 410", "410 SA", "date_not_stated"),
        ("in 410 TA", "1 Frost 410 TA", "date_not_stated"),
        ("in 410 TA", "between 1 TA and 410 TA", "date_not_stated"),
        ("on the 2nd of Highsun, 410 TA", "2 TA", "date_not_stated"),
        ("for 300 gold", "300 TA", "date_not_stated"),
        ("at last, as Chapter 12 tells", "12 TA", "date_not_stated"),
        ("(400-410)", "410 TA", "3rd_age.year_410"),
        ("in the winter of 410", "410 TA", "3rd_age.year_410"),
        ("with 300 soldiers", "300 TA", "date_not_stated"),
        ("in 410 TA", "Second Age", "date_not_stated"),
        ("2 years ago", "2 years ago", "date_not_stated"),
        ("one spring", "one spring", "unreadable_date"),
        ("in 410", "410", "unreadable_date"),
    ],
)
def test_a_date_must_be_the_passages_own(guarded, said, given, expected):
    fact = guarded(f"{JOINED} {said}.", valid_from=given)
    assert (fact if isinstance(fact, str) else fact["valid_from"]) == expected


def test_a_window_may_not_end_before_it_starts(guarded):
    assert (
        guarded(f"{JOINED}, 400 TA to 410 TA.", valid_from="410 TA", valid_until="400 TA")
        == "unreadable_date"
    )


def test_a_word_for_kin_keeps_its_gender(guarded):
    fact = guarded("Mira Vale was the daughter of Ash.", "Mira Vale|DAUGHTER_OF|Ash")
    assert (fact["subject"], fact["relation"], fact["object"]) == ("Ash", "HAS_DAUGHTER", "Mira Vale")


@pytest.mark.parametrize("text", ["Ash was nineteen", "Ash 今年十九岁", "Ash 今年19岁"])
def test_an_age_may_be_written_in_any_way(guarded, text):
    assert guarded(text, "Ash", property="age", value=19)["value"] == "19"
    assert guarded(text, "Ash", property="age", value=9) == "value_not_stated"
