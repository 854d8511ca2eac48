"""What the pages say of kinship."""

import pytest

from tests.web.conftest import words_on

FAMILY = """
entities: [{name: Pip, born: 420}, {name: Stranger, type: Person}]
facts:
  - {subject: Odo, relation: father of, object: Isolde}
  - {subject: Tam, relation: brother of, object: Isolde}
  - {subject: Bryn, relation: sister of, object: Odo, secret: true}
  - {subject: Pip, relation: son of, object: Bryn}
  - {subject: Hal, relation: husband of, object: Isolde, valid_from: 412}
"""


@pytest.fixture
def client(build, serve):
    return serve(build(FAMILY))


def test_near_kin_that_no_tie_names_go_by_their_everyday_words(client):
    def kin(query=""):
        return words_on(client.get(f"/entity/tam{query}")).rpartition(" Kin ")[2].partition(" How is")[0]

    assert kin() == "Father Odo Aunt Bryn Brother-in-law Hal First cousin Pip"
    assert kin("?at=400") == "Father Odo Aunt Bryn"
    assert kin("?as=tier:public") == "Father Odo Brother-in-law Hal"


def test_two_people_are_related_step_by_step(client):
    page = words_on(client.get("/kin/bryn?to=Tam"))
    assert "Bryn is the aunt of Tam , who is her nephew." in page
    assert "Bryn is the sister of Odo" in page.partition("Odo is the father of Isolde")[0]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("to=Stranger", "No kinship is known"),
        ("to=Pip&as=tier:public", "No kinship is known"),
        ("to=Hal&at=400", "were not kin then"),
        ("to=Tam", "the same person"),
        ("to=Isolda", "Nobody is called “Isolda”. Which do you mean? Isolde"),
    ],
)
def test_the_page_says_why_it_has_no_kinship(client, query, said):
    assert said in words_on(client.get(f"/kin/tam?{query}"))
