import pytest


@pytest.fixture
def refused(desk):
    """Gives the errors of a file that must be turned away whole."""

    def refused(name, content):
        report = desk.write({name: content})
        assert report["failed"] == [name]
        assert report["claims_added"] == 0
        return report["errors"]

    return refused


@pytest.fixture
def facts(desk):
    """Gives the world's facts in order, each as a tuple of these fields."""

    def facts(*fields, **question):
        found = desk.call("find_facts", **question)["facts"]
        fields = fields or ("subject", "relation", "object")
        return sorted((tuple(fact.get(field) for field in fields) for fact in found), key=str)

    return facts


@pytest.fixture
def properties(desk):
    return lambda name, **question: desk.call("entity_context", name=name, **question)["properties"]
