import re

import pytest

from docs.generate import FOLDER, pages


@pytest.mark.parametrize("name", pages())
def test_a_generated_page_is_current(name):
    assert (FOLDER / name).read_text(encoding="utf-8") == pages()[name], "run python docs/generate.py"


def examples(name):
    return re.findall(r"```yaml\n(.*?)```", (FOLDER / name).read_text(encoding="utf-8"), re.DOTALL)


def test_the_example_of_checks_is_a_good_config(build):
    (config,) = examples("checks.md")
    assert build("entities: [{name: Ann}]", config).call("find_orphans")["count"] == 0


def test_the_example_of_planes_answers_as_the_page_says(build):
    (lore,) = examples("planes.md")
    desk = build(lore)
    (plane,) = desk.call("entity_planes_at_time", entity="Wren", at="412")["planes"]
    assert (plane["name"], plane["via"]) == ("Daylands", ["Old Mill"])
    (route,) = desk.call("find_accessible_routes", plane="Underdusk", from_plane="Daylands")["routes"]
    assert [step["via_name"] for step in route["steps"]] == ["Millpond", "Dusk"]


@pytest.mark.parametrize(
    "page", [FOLDER.parent / "README.md", *sorted(FOLDER.glob("*.md"))], ids=lambda page: page.name
)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        content = target.read_bytes().decode(errors="replace")  # It may be an image.
        headings = re.findall(r"^#+ (.*)", content, re.MULTILINE)
        assert anchor in ["", *(re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings)]
