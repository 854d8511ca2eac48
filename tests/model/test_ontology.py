from lore_engine.model.ontology import Ontology, OntologySpec, _built_in


def test_the_built_in_ontology_is_whole():
    ontology = Ontology(_built_in())
    assert len(ontology.types) >= 36
    assert len(ontology.relations) >= 70
    assert list(ontology.mistakes()) == []


def test_each_relation_reads_from_both_sides_under_a_name_of_its_own():
    specs = [relation.spec for relation in Ontology(OntologySpec()).relations.values()]
    inverses = [spec.inverse for spec in specs if not spec.symmetric]
    assert None not in inverses
    assert len(set(inverses)) == len(inverses)
    assert not set(inverses) & _built_in().relations.keys()


def test_a_world_changes_only_what_it_names():
    extension = OntologySpec.model_validate({"relations": {"ruled": {"exclusive": "false"}}})
    ruled, inverse = Ontology(extension).relation("Ruled by")
    assert (ruled.name, inverse, ruled.spec.exclusive, ruled.spec.needs_existence) == (
        "RULED",
        True,
        "neither",
        "both",
    )
