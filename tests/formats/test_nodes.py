import pytest


@pytest.mark.parametrize("value", ["No", "off", "0212", "13:46", "380.10", "0496-03-50", "1e3", "0x1F"])
def test_scalars_are_kept_as_written(build, properties, value):
    build(f"entities: [{{name: Vex, mark: {value} }}]")
    assert properties("Vex") == {"mark": value}


def test_a_day_that_only_the_worlds_calendar_has(build, properties):
    months = "calendar: {months: [{name: Sow, days: 50}, {name: Grow, days: 50}, {name: Reap, days: 50}]}"
    build("entities: [{name: Vex, born: 0496-03-50}]", months)
    assert properties("Vex") == {"born": "year_496.month_3.day_50"}


def test_anchors_merge_keys_and_several_documents(build, properties):
    build("""
        _entities: &guard {culture: Hill, rank: guard}
        x-armed: &armed {weapon: pike, rank: recruit}
        entities:
          - {<<: [*guard, *armed], name: Bram}
          - {rank: captain, <<: *guard, name: Tilda}
        ---
        ---
        entities: [{name: Vex, rank: none}]
    """)
    assert properties("Bram") == {"culture": "Hill", "rank": "guard", "weapon": "pike"}
    assert properties("Tilda") == {"culture": "Hill", "rank": "captain"}
    assert properties("Vex") == {"rank": "none"}


def test_json_with_tabs_escapes_and_a_schema(build, properties):
    build(
        a_json='{\n\t"$schema": "x",\n\t"entities": [{"name": "Vex", "sign": "a\\/\\ud83d\\ude00", "age": null}]\n}'
    )
    assert properties("Vex") == {"sign": "a/😀"}


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ("entities:\n  - name: A\n    born: 1\n    born: 2", 4, "twice (also on line 3)"),
        ("entities:\n  - name: A\n    motto: We rise: again", 3, "quote text"),
        ("entities:\n  - {name: A, title: Lord, of Salt}", 2, "holds a comma"),
        ("entities:\n\t- name: A", 2, "spaces, not tabs"),
        ("entities:\n  - name: A\n    type:\xa0Person\n    born: 1", 4, "no-break"),
        ("entities:\n  - name:Aldric", 2, "space after its colon"),
        ("```yaml\nentities: [A]\n```", 1, "delete the ```"),
        ("entities:\n  - name: A\n    motto: !Never", 3, "YAML tag"),
        ("entities:\n  - *nobody", 2, "no anchor"),
        ("entities: &all [*all]", 1, "no anchor"),
        ("entities:\n  - name: A\x07", 2, "control character"),
        ("entities: " + "[" * 60 + "]" * 60, 1, "50 deep"),
    ],
)
def test_broken_yaml_names_its_line_and_the_fix(refused, text, line, advice):
    (error,) = refused("a.yaml", text)
    assert error.startswith(f"a.yaml:{line}: ")
    assert advice in error


@pytest.mark.parametrize(("seed", "levels"), [("ha", 9), ("ha" * 50_000, 4)], ids=["many", "long"])
def test_aliases_cannot_expand_without_limit(refused, seed, levels):
    lines = [f"_{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]" for n in range(levels)]
    text = "\n".join([f"_0: &a0 {seed}", *lines, f"entities: [{{name: A, laugh: *a{levels}}}]"])
    assert "aliases expand" in refused("a.yaml", text)[0]


def test_another_tools_file_is_passed_over_whatever_its_flaws(desk):
    report = desk.write({"site.yaml": "theme: !ENV dark\ntheme: light"})
    assert (report["errors"], report["passed_over"]) == ([], 1)
    assert "ignore:" in report["warnings"][0]
