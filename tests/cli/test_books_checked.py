import json

import pytest

from tests.scripted import Raw, says

ONE, TWO = "Mira Vale had grey eyes.", "Mira Vale had green eyes."
CLAIMS = [
    {"subject": "Mira Vale", "property": "eyes", "value": colour, "quote": quote}
    for colour, quote in (("grey", ONE), ("green", TWO))
]


@pytest.fixture
def aside(folder, tmp_path_factory):
    aside = tmp_path_factory.mktemp("drafts")
    (aside / "claims.json").write_text(json.dumps({"claims": CLAIMS}))
    (aside / "book.txt").write_bytes(f"CHAPTER I\r\n\r\n{ONE}\r\n\r\nCHAPTER II\r\n\r\n{TWO}\r\n".encode())
    (aside / "parts").mkdir()
    for name, text in (("Chapter 1.md", ONE), ("Chapter 2.md", TWO)):
        (aside / "parts" / name).write_text(text)
    return aside


@pytest.mark.parametrize("name", ["book.txt", "parts"])
def test_a_book_is_reported_by_chapter_with_both_quotes(lore, aside, name):
    code, out, _ = lore("check-draft", aside / name, "--claims", aside / "claims.json")
    assert code == 1
    assert out.startswith("Chapter 2\n")
    assert (out.count("error conflicting-values"), out.count(ONE), out.count(TWO)) == (1, 1, 1)
    assert lore("check-draft", aside / name).code == 0
    assert lore("call", "list_scenes", "--json").json["total"] == 0


def test_with_no_file_the_worlds_own_book_is_checked(lore, folder, aside):
    assert "no written chapters" in lore("check-draft").err
    (aside / "parts").rename(folder / "parts")
    (folder / "lore.yaml").write_text("chapters: [parts]")
    for where in ((), ("parts",)):
        (problem,) = lore("check-draft", *where, "--claims", aside / "claims.json", "--json").json["problems"]
        assert [one["source"] for one in problem["quotes"]] == [
            "parts/Chapter 2.md:1",
            "parts/Chapter 1.md:1",
        ]


def test_a_real_epub_is_checked_by_its_chapters(lore, folder, shared):
    found = lore("check-draft", shared / "data/manuscript/pride-and-prejudice.epub", "--json").json
    assert [one["chapter"] for one in found["chapters"]] == [f"chapter {n}" for n in range(1, 62)]


def test_an_llm_reads_each_scene_and_what_it_invents_is_dropped(lore, aside, llm):
    llm.script(says(json.dumps({"claims": CLAIMS})))
    found = lore("check-draft", aside / "book.txt", "--json").json
    assert [(one["chapter"], one["rule"]) for one in found["problems"]] == [
        ("chapter 2", "conflicting-values")
    ]
    assert len(llm.requests) == 2
    assert "Claims of the LLM's that the book does not bear out (2)." in found["not_checked"]


def test_an_llm_says_who_is_present(lore, folder, aside, llm):
    (folder / "more.yaml").write_text("entities: [{id: mira_vale, died: chapter 1}]\nscenes: [chapter 1]")
    llm.script(says(json.dumps({"claims": [{"scene": "chapter 2", "present": ["Mira Vale"]}]})))
    found = lore("check-draft", aside / "book.txt", "--json").json
    assert [(one["chapter"], one["rule"]) for one in found["problems"]] == [
        ("chapter 2", "present-outside-life")
    ]


def test_a_failing_llm_leaves_the_other_checks(lore, aside, llm):
    llm.script(Raw("no", 401))
    code, out, _ = lore("check-draft", aside / "book.txt", "--claims", aside / "claims.json")
    assert code == 1
    assert "The claims from chapter 1 on" in out
