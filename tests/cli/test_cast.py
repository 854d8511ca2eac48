"""`lore cast` on a world."""

import pytest
import yaml

from benchmarks import casting

BOOK = """# Chapter 1

"Good day, Miss Penrose," said Mr. Holt. They were in Saltmouth.

Clara smiled. She had never lived in Saltmouth.

# Chapter 2

"Sign it," said Holt, and Clara Penrose wrote her name. Mrs. Holt watched.
"""


@pytest.fixture
def book(tmp_path):
    (tmp_path / "lore.yaml").write_text("chapters: [book.md, draft.md]")
    (tmp_path / "book.md").write_text(BOOK)
    return tmp_path


def name_of(lore, name, *viewer):
    return lore("call", "entity_context", f"name={name}", *viewer).json.get("name")


def test_json_lists_the_cast_and_changes_nothing(lore, book):
    cast = {one.pop("name"): one for one in lore("cast", "--json").json["cast"]}
    assert cast["Clara Penrose"] == {
        "aliases": ["Miss Penrose", "Clara"],
        "type": "Person",
        "gender": "female",
        "mentions": 3,
        "first": "chapter 1",
    }
    assert [(name, one["type"], one["first"]) for name, one in cast.items()][1:] == [
        ("Mr. Holt", "Person", "chapter 1"),
        ("Saltmouth", "Location", "chapter 1"),
        ("Mrs. Holt", "Person", "chapter 2"),
    ]
    assert not (book / "lore-journal.yaml").exists()


@pytest.mark.long
def test_proposals_are_made_once_and_keep_a_later_name_from_the_reader(lore, book):
    assert len(lore("cast", "--propose", "--json").json["proposals"]) == 4
    assert lore("cast", "--propose", "--json").json["proposals"] == []
    lore("review", "accept", "all")
    assert name_of(lore, "Miss Penrose") == "Clara Penrose"
    assert "Clara Penrose" not in lore("call", "entity_context", "name=Clara", "--upto", "chapter 1").out
    assert all("id" in one for one in lore("cast", "--json").json["cast"])


def test_a_name_that_was_split_off_is_not_joined_again(lore, book):
    lore("cast", "--out", "cast.yaml")
    lore("ingest")
    assert lore("call", "split_entity", "--args", '{"entity": "Clara", "names": ["Miss Penrose"]}').code == 0
    found = lore("cast", "--propose", "--json").json
    assert {"Clara Penrose", "Miss Penrose"} < {one["name"] for one in found["cast"]}
    assert found["proposals"] == []


def test_a_file_adds_to_known_entities_and_is_never_overwritten(lore, book):
    (book / "people.yaml").write_text("entities: [{id: sh, name: Simon Holt, aliases: [Holt], type: NPC}]")
    assert lore("cast", "--out", "cast.yaml").code == 0
    written = (book / "cast.yaml").read_text()
    assert {"id": "sh", "aliases": ["Mr. Holt"]} in yaml.safe_load(written)["entities"]
    assert lore("ingest").code == 0
    assert name_of(lore, "Mr. Holt") == "Simon Holt"
    again = lore("cast", "--out", "cast.yaml")
    assert (again.code, "never overwritten" in again.err) == (1, True)
    assert (book / "cast.yaml").read_text() == written


def test_names_from_secret_text_or_by_way_of_a_secret_name_stay_secret(lore, book):
    (book / "draft.md").write_text(
        "---\nsecret: true\n---\n# Chapter 3\n\nMiss Clara met Dr. Voss. Ivo Grey smiled."
    )
    (book / "people.yaml").write_text(
        "entities: [{name: Bram, type: Person, aliases: [{value: Holt, secret: true}]}]"
    )
    lore("cast", "--out", "cast.yaml")
    assert lore("ingest").code == 0
    assert [name_of(lore, name) for name in ("Dr. Voss", "Mr. Holt")] == ["Dr. Voss", "Bram"]
    lore("export", "--format", "yaml", "--tier", "public", "--out", book.parent / f"{book.name}.yaml")
    public = yaml.safe_load((book.parent / f"{book.name}.yaml").read_text())["entities"]
    assert "Clara Penrose" in str(public)
    assert not any(name in str(public) for name in ("Voss", "Miss Clara", "Mr. Holt"))


def test_a_world_with_no_chapters_or_another_language_is_told_so(lore, book):
    (book / "book.md").write_text("# 第一章\n\n林远说：“走吧。”林远走了。", encoding="utf-8")  # noqa: RUF001
    found = lore("cast")
    assert ("林远" in found.out, "not seem to be in English" in found.err) == (True, True)
    (book / "book.md").unlink()
    assert "has no chapters" in lore("cast").err


@pytest.mark.long
def test_four_novels_agree_with_their_published_alias_lists(shared, tmp_path):
    labels = sorted((shared / "data" / "cast").glob("*.csv"))
    casts = {one: casting.cast_of(one.with_suffix(".txt"), tmp_path / one.stem) for one in labels}
    whole = casting.total(casting.score(one, cast) for one, cast in casts.items())
    assert casting.meets_targets(whole, len(labels)), whole
    assert (whole.missed, whole.wrong) == ([], [])
    assert len(whole.joined) >= 91
