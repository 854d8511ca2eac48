import pytest

START = """template: spell
fields:
  - {name: title, unique: true}
  - {name: level, type: int}
  - {name: school, type: enum, values: [fire, frost]}
"""
MISTAKES = {
    "  - {name: cost, type: itn}": "unknown type",
    "  - {name: cost, requird: true}": "required",
    "  - {name: level}": "two fields",
    "  - {name: cost, type: int, default: lots}": "give a whole number",
    "  - {name: mood, type: enum}": "go together",
    "  - {name: relations}": "rename this field",
    "  - {name: secrecy, type: enum, values: [nobel]}": 'did you mean "noble"',
    "relations: [{name: TAUGHT_BY, to: Persn}]": 'did you mean "Person"',
    "npc_knowledge: {default_tier: nobel}": 'did you mean "noble"',
    "npc_knowledge: {field_overrides: [{field: levle, min_tier: noble}]}": 'did you mean "level"',
    "npc_knowledge: {field_overrides: [{field: title, min_tier: noble}]}": "use `default_tier`",
    "ui: {list_columns: [levle]}": 'did you mean "level"',
    "tools: [conjure]": "spell it out",
    "tools: [market_prices]": "does not fit this template",
    "tools: [list_spells, list_spells]": "rename one",
    "tools: [{name: list_spells, write: true}]": "only reads",
    "tools: [{name: list_spells, params: [colour]}]": 'nothing uses the parameter "colour"',
    "tools: [{name: add_spell, params: [colour]}]": 'nothing uses the parameter "colour"',
    "tools: [{name: log_trade, params: [buyer]}]": 'did you mean "buyer_id"',
    "tools: [{name: t, query: {where: {levle: 1}}}]": 'did you mean "level"',
    "tools: [{name: t, query: {where: {level: $n}}}]": "`params` lists them",
    "tools: [{name: t, query: {where: {school: fier}}}]": 'did you mean "fire"',
    "tools: [{name: t, query: {where: {level: {over: 1}}}}]": "unknown operator",
    "tools: [{name: t, query: {from: spel}}]": "did you mean",
    "tools: [{name: t, query: {sort: -levle}}]": 'did you mean "level"',
    "tools: [{name: t, query: {group_by: school, sort: level}}]": "order of groups",
    "tools: [{name: t, query: {totals: {n: {sum: title}}}}]": "needs a number",
    "tools: [{name: t, query: {totals: {n: {min: level, max: level}}}}]": "its own name",
    "tools: [{name: t, query: {compute: {n: 1 +}}}]": "not a valid expression",
    "tools: [{name: t, query: {compute: {n: \"__import__('os')\"}}}]": "not a valid expression",
    "tools: [{name: t, discloses: [n], query: {}}]": "add it to `totals`",
    "tools: [{name: t, write: {to: Person}}]": "use record_facts",
    "tools: [{name: t, write: {set: {levle: 1}}}]": 'did you mean "level"',
    "rules: [{id: r, check: levle > 0}]": "It may use: id, name, title, level",
    "rules: [no-anachronism]": 'did you mean "no-anachronism-participation"',
    "rules: [A spell in school=ice must have a cost.]": "fire, frost",
    "tools: [{name: t, query: {where: {level: []}}}]": "an empty list",
    "tools: [{name: t, params: [limit], query: {where: {level: $limit}}}]": "of its own",
    "tools: [{name: t, query: {totals: {sources: count}}}]": "rename this one",
    "npc_knowledge: {field_overrides: [{field: relations, min_tier: noble}]}": "rename this field",
    "tool: [list_spells]": "tools",
}


def test_a_mistake_has_its_line_its_cause_and_its_fix(desk):
    for line, expected in MISTAKES.items():
        errors = desk.write({"templates/spell.yaml": START + line})["errors"]
        assert any(error.startswith("templates/spell.yaml:6: ") and expected in error for error in errors), (
            line,
            errors,
        )


@pytest.mark.parametrize(
    ("other", "expected"),
    [(START, 'the id "spell"'), (START.replace("spell", "charm"), 'the tool "list_all"')],
)
def test_two_claims_on_a_name_are_reported_in_both_files(desk, other, expected):
    files = {"templates/a.yaml": START, "templates/b.yaml": other}
    errors = desk.write({name: text + "tools: [list_all]" for name, text in files.items()})["errors"]
    assert {error.partition(":")[0] for error in errors if expected in error} == set(files)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("rules: [Spells should rhyme.]", "unenforced"),
        ("relations: [{name: IN, to_discriminator: tome}]", "no template has the discriminator"),
        (
            "npc_knowledge: {field_overrides: [{field: origin, min_tier: noble}]}",
            "taken for an optional text",
        ),
    ],
)
def test_what_is_only_doubtful_loads_with_a_warning(desk, line, expected):
    report = desk.write({"templates/spell.yaml": START + line})
    assert report["errors"] == []
    assert [expected in warning for warning in report["warnings"]] == [True]


def test_a_world_has_its_own_library(desk):
    common = """
    tools: [{name: strongest, query: {totals: {level: {max: level}}}}]
    rules: [{id: modest, check: level < 9}]
    """
    template = START + "tools: [strongest]\nrules: [{id: modest, severity: warning}]"
    spells = "{template: spell, instances: [{title: Doom, level: 9}]}"
    report = desk.write(
        {"templates/common.yaml": common, "templates/spell.yaml": template, "spells.yaml": spells}
    )
    assert report["errors"] == []
    assert desk.call("strongest")["level"] == 9
    (found,) = desk.call("find_ontology_violations")["violations"]
    assert (found["rule"], found["severity"]) == ("modest", "warning")
