"""The references are whole and current, and every link leads somewhere."""

import re
import tomllib
from urllib.parse import unquote, urlsplit

import pytest

from docs.generate import FOLDER, pages
from lore_engine.model.environment import Variable
from tests.docs.manual import PAGES, ROOT, inlines, tokens

GENERATED = pages()


@pytest.mark.parametrize("name", GENERATED)
def test_a_generated_page_is_current(name):
    assert (FOLDER / name).read_text(encoding="utf-8") == GENERATED[name], "run python docs/generate.py"


def test_every_environment_variable_is_listed_and_no_other():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "src").rglob("*.py"))
    # An endpoint puts its names together from a prefix.
    read = {f"LORE_{use}_{key}" for use in ("LLM", "EMBEDDING") for key in ("URL", "MODEL", "KEY", "TIMEOUT")}
    assert read | set(re.findall(r"\bVariable\.([A-Z]\w+)", source)) == set(Variable)
    assert re.findall(r'(?:environ\w*(?:\.get\(|\[)|getenv\(|envvar=)f?"LORE_\w*', source) == []


def targets(page):
    """Each local file that a page links to or shows, and the heading that it names there."""
    links = [link.attrs["href"] for link in inlines(page, "link_open")]
    links += [image.attrs["src"] for image in inlines(page, "image")]
    links += re.findall(r'<img src="(.*?)"', page.read_text(encoding="utf-8"))
    local = (link for link in map(urlsplit, links) if not link.scheme)
    return [
        ((page.parent / unquote(link.path)).resolve() if link.path else page, link.fragment) for link in local
    ]


def anchors(page):
    found = tokens(page)
    headings = (found[place + 1].content for place, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in targets(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target.name}#{anchor}"


def test_the_readme_lists_every_page():
    readme, *others = (page.resolve() for page in PAGES)
    assert set(others) - {target for target, _ in targets(readme)} == set()


def test_the_architecture_lists_the_packages_in_the_order_of_their_imports():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE)
    assert listed == project["tool"]["importlinter"]["contracts"][0]["layers"]
