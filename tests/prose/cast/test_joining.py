"""Which names `lore cast` takes for one person's, and which it leaves apart."""

# ruff: noqa: RUF001

import pytest

from lore_engine.prose.cast.finder import find_cast
from lore_engine.prose.cast.mentions import Paragraph


def cast_of(text):
    return find_cast([Paragraph(line.strip()) for line in text.split("/")], lambda name: None, [])


def used(text, kind="Person"):
    members = (one for one in cast_of(text).members if one.kind == kind)
    return sorted(sorted(name for name, uses in one.names.items() if uses) for one in members)


@pytest.mark.parametrize(
    "names",
    [
        ["Clara", "Clara Penrose", "Miss Penrose"],
        ["Holt", "Mr. Holt", "Simon Holt"],
        ["Captain Orme", "Orme"],
        ["Doctor Finch", "Dr. Finch"],
        ["Sir Giles", "Sir Giles Mott"],
        ["Edwin Crane", "Edwin P. Crane", "Mr. E. Crane"],
        ["Mrs. Quill", "Mrs. Simon Quill"],
        ["Vaelith", "Vaelith Korr"],
        ["Madame de Lisle", "Mme. de Lisle"],
    ],
)
def test_one_persons_names_are_joined(names):
    assert used(" / ".join(f'"Good day," said {name}.' for name in names)) == [names]


@pytest.mark.parametrize(
    "names",
    [
        ["Mr. Penrose", "Mrs. Penrose"],
        ["Clara Penrose", "Mrs. Penrose"],
        ["Miss Penrose", "Mrs. Penrose"],
        ["Mrs. Simon Quill", "Simon Quill"],
        ["Captain Orme", "General Orme"],
        ["Mr. Mott", "Sir Giles Mott"],
        ["Simon", "Simon Holt", "Simon Quill"],
    ],
)
def test_different_or_doubtful_people_stay_apart(names):
    assert used(" / ".join(f'"Good day," said {name}.' for name in names)) == [[name] for name in names]


def test_a_doubtful_name_is_asked_about():
    (question,) = cast_of(
        "Then Simon Holt smiled. / Then Simon Quill nodded. / At last Simon laughed."
    ).questions
    assert (question.member.name, {one.name for one in question.others}) == (
        "Simon",
        {"Simon Holt", "Simon Quill"},
    )


def test_a_nickname_is_joined_unless_the_two_are_seen_together():
    text = '"Come, Meg," he said. / "No," said Margaret. / "Do, Meg!" / Margaret smiled.'
    assert used(text) == [["Margaret", "Meg"]]
    assert used(f"{text} / He left Margaret and Meg there.") == [["Margaret"], ["Meg"]]


def test_those_who_talk_with_each_other_are_two():
    turns = '"Well?" said Mr. Holt. / "Well," said Simon Holt. / '
    assert used(turns * 2) == [["Mr. Holt"], ["Simon Holt"]]


def test_miss_and_a_surname_is_the_eldest():
    text = "The Miss Orrs came. / So Ada Orr sat. / So Lucy Orr sat. / Miss Orr smiled." + (
        " / Then Ada laughed. / Then Lucy nodded. / Miss Lucy smiled." * 10
    )
    assert used(text) == [["Ada", "Ada Orr", "Miss Orr"], ["Lucy", "Lucy Orr", "Miss Lucy"]]


def test_a_married_name_is_joined_unless_it_is_a_twist():
    told = "It was Miss Hale, now Mrs. Thorn."
    assert used(f"Miss Hale smiled. / {told}") == [["Miss Hale", "Mrs. Thorn"]]
    twist = f"Miss Hale smiled. / Mrs. Thorn nodded. / {told}"
    assert used(twist) == [["Miss Hale"], ["Mrs. Thorn"]]
    assert len(cast_of(twist).questions) == 1


def test_an_aunt_with_an_uncommon_name_is_listed():
    assert used("Aunt Lettice poured the tea.") == [["Aunt Lettice"]]


def test_a_surname_may_be_a_word_for_a_place():
    text = 'Mira Vale came on the tide. / "No," said Mira.'
    assert (used(text), used(text, "Location")) == ([["Mira", "Mira Vale"]], [])


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('"Go," said Holt. / Holt Farm was quiet.', "Holt Farm"),
        ('"Go," said Holt. / They slept in Holt Wood.', "Holt Wood"),
        ('"Go," said Mr. Holt. / Then Holt nodded. / Holt Wood was dark.', "Holt Wood"),
    ],
)
def test_a_place_may_be_named_after_someone(text, place):
    assert used(text, "Location") == [[place]]


def test_invented_names_get_their_types_and_genders():
    text = """Ysolde drew her knife, for Kael'thas had come. / "Run," said Ysolde, and she ran.
    / Kael'thas shook his head. They rode to Dunmarrow, where the Ashen Guild met, and slept in Dunmarrow.
    / Suddenly it rained on the Whispering Forest. Nonsense. / "Tea?" said the Hatter. / The Hatter laughed."""
    assert {one.name: (one.kind, one.gender) for one in cast_of(text).members} == {
        "Ysolde": ("Person", "female"),
        "Kael'thas": ("Person", "male"),
        "the Hatter": ("Person", None),
        "Dunmarrow": ("Location", None),
        "the Whispering Forest": ("Location", None),
        "the Ashen Guild": ("Faction", None),
    }


def test_speakers_are_found_in_chinese():
    assert used("林远说：“走吧。” / 苏小梅笑道：“好。” / 他说：“林远和苏小梅都来了。”") == [
        ["林远"],
        ["苏小梅"],
    ]
