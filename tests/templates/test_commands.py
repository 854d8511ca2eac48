import json


def test_a_new_template_works_as_it_is(lore, tmp_path):
    assert lore("template", "new", "Court Case").code == 0
    assert "court_case (templates/court_case.yaml): 4 tools, 1 rules" in lore("template", "check").out
    assert lore("call", "add_case", "code=A-1", "worth=3").code == 0
    assert lore("call", "open_cases", "--json").json["total"] == 1
    assert json.loads((tmp_path / ".lore" / "template.schema.json").read_text())["type"] == "object"


def test_a_new_template_gets_a_real_plural(lore):
    lore("template", "new", "prophecy")
    assert "list_prophecies" in lore("template", "check").out


def test_new_replaces_nothing(lore, tmp_path):
    lore("template", "new", "ship")
    (tmp_path / "templates" / "ship.yaml").write_text("mine")
    assert lore("template", "new", "ship").code == 1
    assert (tmp_path / "templates" / "ship.yaml").read_text() == "mine"
    assert lore("template", "new", "9 lives").code == 2


def test_check_reports_and_stores_nothing(lore, tmp_path):
    (tmp_path / "draft.yaml").write_text("template: ship\nfields: []\ntools: [sail]")
    outcome = lore("template", "check", "draft.yaml")
    assert outcome.code == 1
    assert 'draft.yaml:3: unknown tool "sail"' in (outcome.out + outcome.err).replace("error: ", "")
    assert not (tmp_path / "lore.db").exists()
    assert lore("template", "check", "absent.yaml").code != 0
