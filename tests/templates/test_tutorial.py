import re
import shlex
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_tutorial_goes_as_it_says(lore, tmp_path):
    assert lore("template", "new", "duel").code == 0
    for language, text in blocks("template-tutorial.md"):
        if language == "yaml":
            (tmp_path / text.splitlines()[0].removeprefix("# ")).write_text(text, encoding="utf-8")
            continue
        for step in text.split("$ lore ")[1:]:
            command, *shown = step.splitlines()
            outcome = lore(*shlex.split(command))
            assert outcome.code == 0, outcome.err
            assert [line for line in shown if line not in outcome.out] == [], outcome.out


def test_the_example_of_the_reference_works(desk):
    ((_, template),) = blocks("templates.md")
    ships = "{template: ship, instances: [{mark: K-9, tons: 5, relations: [{type: SAILED_BY, to: Ada}]}]}"
    crew = "facts: [{subject: Ada, relation: MEMBER_OF, object: Navy}]"
    report = desk.write({"templates/ship.yaml": template, "ships.yaml": ships, "crew.yaml": crew})
    assert report["errors"] == []
    assert desk.call("fleet_tonnage", fleet="Navy", at_least=2)["barrels"] == 40
    assert desk.call("list_ships")["ships"][0]["id"] == "ship_K-9"
