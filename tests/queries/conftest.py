import json

import pytest


@pytest.fixture
def pages(desk):
    """Follows a tool's cursors to the end, and gives every page."""

    def pages(tool, **arguments):
        found = [desk.call(tool, **arguments)]
        while cursor := found[-1].get("next_cursor"):
            assert len(found) < 500, "the cursor is not moving"
            found.append(desk.call(tool, **arguments, cursor=cursor))
        assert all(len(json.dumps(page, ensure_ascii=False)) < 30_000 for page in found)
        return found

    return pages


@pytest.fixture
def ask(desk):
    """`ask("a RULED b", 10)` is was_true_at."""

    def ask(triple, at_time, **more):
        subject, relation, target = triple.split()
        return desk.call(
            "was_true_at", subject=subject, relation=relation, object=target, at_time=at_time, **more
        )

    return ask


@pytest.fixture
def triples(desk):
    """What find_facts gives, each as "a RULED b"."""

    def triples(**arguments):
        facts = desk.call("find_facts", **arguments)["facts"]
        return ["{subject} {relation} {object}".format_map(fact) for fact in facts]

    return triples
