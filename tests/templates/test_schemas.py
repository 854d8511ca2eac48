from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

import lore_engine

PACKAGE = Path(lore_engine.__file__).parent
SAMPLE = PACKAGE / "sample" / "mardonari"
FILES = {
    "config": [SAMPLE / "lore.yaml"],
    "template": [*SAMPLE.glob("templates/*"), *PACKAGE.glob("templates/library/*")],
    "source": [
        path
        for path in SAMPLE.rglob("*.yaml")
        if path.name != "lore.yaml" and path.parent.name != "templates"
    ],
}
WRONG = {
    "config": {"calender": {}},
    "template": {"tools": [{"params": []}]},
    "source": {"facts": [{"subject": "A"}]},
}


@pytest.mark.long
@pytest.mark.parametrize("kind", FILES)
def test_a_schema_accepts_what_ships_and_refuses_a_mistake(lore, kind):
    schema = lore("schema", kind, "--world", SAMPLE).json
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    documents = [one for path in FILES[kind] for one in yaml.safe_load_all(path.read_text(encoding="utf-8"))]
    assert documents
    assert [error.message for one in documents for error in validator.iter_errors(one)] == []
    assert not validator.is_valid(WRONG[kind])


def test_the_schemas_are_written_for_editors(lore, tmp_path):
    assert lore("schema").code == 0
    assert sorted(path.name for path in (tmp_path / ".lore").iterdir()) == [
        f"{kind}.schema.json" for kind in sorted(FILES)
    ]
    assert lore("schema", "sorce").code == 2
