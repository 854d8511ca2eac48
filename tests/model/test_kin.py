from itertools import product

import pytest

from lore_engine.model.kin import FEMALE, MALE, Bond, Kinship, read_term, term
from lore_engine.model.ontology import Ontology, OntologySpec

ONTOLOGY = Ontology(OntologySpec())


def test_every_term_reads_back():
    for up, down, gender in product(range(14), range(14), (MALE, FEMALE, "")):
        for bond in (Bond.BLOOD, Bond.ADOPTION, Bond.STEP, Bond.MARRIAGE) if up or down else [Bond.MARRIAGE]:
            kinship = Kinship(up, down, bond)
            meant = (Kinship(*sorted((up, down)), bond), "") if kinship.is_cousin else (kinship, gender)
            assert read_term(term(kinship, gender)) == meant


@pytest.mark.parametrize(
    ("written", "name", "inverse"),
    [
        ("is the father of", "PARENT_OF", False),
        ("daughterOf", "PARENT_OF", True),
        ("has mother", "PARENT_OF", True),
        ("Wife of", "SPOUSE_OF", False),
        ("adopted son of", "ADOPTIVE_PARENT_OF", True),
        ("step-mother of", "STEPMOTHER_OF", False),
        ("grand aunt of", "GREAT_AUNT_OF", False),
        ("was a cousin to", "COUSIN_OF", False),
        ("2nd cousin once removed of", "SECOND_COUSIN_ONCE_REMOVED_OF", False),
        ("has a sister-in-law", "SISTER_IN_LAW_OF", True),
    ],
)
def test_words_as_people_write_them(written, name, inverse):
    relation, is_inverse = ONTOLOGY.relation(written)
    assert (relation.name, is_inverse, relation.declared) == (name, inverse, True)


@pytest.mark.parametrize(
    "word", ["GODFATHER_OF", "HALF_MOTHER_OF", "GREAT_SISTER_OF", "STEP_WIFE_OF", "FATHER"]
)
def test_other_words_are_no_kin(word):
    assert not ONTOLOGY.relation(word)[0].declared
