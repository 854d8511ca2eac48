"""The story bible: notes that open in Obsidian."""

import re

import pytest
import yaml
from markdown_it import MarkdownIt

BOOK = """
# Chapter 1: The Quay

Mira met Tam in Orr.

# Chapter 2

Tam sold the boat to the Heron.

# Chapter 3

Odile waited.
"""
LORE = """
entities:
  - {name: Mira Vale, aliases: [Mira], type: Person, eyes: {value: grey, told: chapter 1}}
  - {name: Tam, type: Person, died: chapter 3}
  - {name: Odile, aliases: [the Heron], type: Person}
  - {name: Orr, type: City}
scenes: [{scene: chapter 1, pov: Mira, present: [Tam], where: Orr}]
facts:
  - {subject: Mira, relation: FRIEND_OF, object: Tam, valid_from: chapter 1, valid_until: chapter 2}
  - {subject: Tam, relation: SERVES, object: Odile, secret: true}
  - {subject: Tam, relation: KNOWS, object: Nobody Much}
"""


@pytest.fixture
def story(build):
    return build(LORE, "chapters: [book.md]", book_md=BOOK)


def notes(folder):
    return {path.stem: path.read_text("utf-8") for path in folder.rglob("*.md")}


def front_matter(note):
    return yaml.safe_load(note.split("---\n")[1])


def links(found):
    return {link for text in found.values() for link in re.findall(r"(?<!\\)\[\[([^|\]]+)", text)}


def test_a_note_has_appearances_and_facts_by_chapter(story, export):
    found = notes(export("bible", "bible"))
    assert set(found) == {"Index", "Mira Vale", "Tam", "Odile", "Orr"}
    assert links(found) == set(found) - {"Index"}
    assert front_matter(found["Mira Vale"]) == {"aliases": ["Mira"], "type": "Person"}
    _, first, second = found["Mira Vale"].split("### ")
    assert first.startswith("Chapter 1: The Quay\n\nViewpoint.\n\n- Eyes: grey")
    assert "[[Tam]], from chapter 1 until chapter 2." in first
    assert second.startswith("Chapter 2\n\n- Ends here: ")
    assert "- Tam used to serve [[Odile]]" in found["Tam"].split("### ")[0]
    assert "*Secret.*" in found["Tam"]
    assert "Died: chapter 3" in found["Tam"].split("### ")[-1]
    assert "### Chapter 2\n\n[[Odile]], [[Tam]]" in found["Index"]


def test_a_readers_bible_has_only_what_is_told(story, export):
    found = notes(export("bible", "bible", "--upto", "chapter 2"))
    assert set(found) == {"Index", "Mira", "Tam", "the Heron", "Orr"}
    assert not re.search("Odile|Vale|serves|Died|Secret|hapter 3", "".join(found.values()))


def test_file_names_are_safe_and_unique_on_any_disk(build, export):
    names = [
        "CON",
        "nul.txt",
        "a/b",
        "a:b",
        "A B",
        "Index",
        "..",
        "Who?",
        "[[x]]|#y",
        "é",
        "É",
        "长" * 200,
        "x.md",
    ]
    entities = [{"id": f"e{number}", "name": name, "type": "Person"} for number, name in enumerate(names)]
    build(yaml.safe_dump({"entities": entities}))
    found = notes(export("bible", "bible"))
    assert len({name.casefold() for name in found}) == len(names) + 1
    assert links(found) == set(found) - {"Index"}
    for name in found:
        assert not re.search(r'[\\/:*?"<>|#^\[\]]|^\.|[. ]$|(?i:^(con|nul)(\.|$))', name)
        assert len(name.encode()) < 120
    assert front_matter(found["Who"])["aliases"] == ["Who?"]


def test_a_users_text_stays_text(build, export):
    said = "1. <b>x</b> [[Tam]] ![a](b) #tag %%c%% `d` *e* ==f== $g$ &amp; h:: i\n# j"
    build(
        yaml.safe_dump({"entities": [{"name": "Ann", "observations": [said]}]}),
        Bo_md="Has <i>a</i> **big** [[Ann|hat]].",
    )
    found = notes(export("bible", "bible"))
    line = MarkdownIt().parse(found["Ann"].partition("# Ann\n")[2])[3]
    assert line.children[0].content.strip() == " ".join(said.split()) + "."
    assert not re.search(r"%%|==|::|(?<!\\)[#$]\w", found["Ann"])
    assert "Has a big hat." in found["Bo"]


def test_a_bible_within_the_world_is_not_ingested(story, export, lore):
    folder = export("bible", "world/Bible")
    assert story.world.ingest()["claims_added"] == 0
    assert lore("ingest", "--world", folder, "--json").json["claims_added"] == 0
