import pytest

from lore_engine import LoreError, World
from lore_engine.ingest import patterns

HEADER = "subject,relation,object,valid_from\n"


def stated(desk):
    return {(fact["subject"], *fact["sources"]) for fact in desk.call("find_facts")["facts"]}


def test_only_the_difference_is_written_and_lines_follow(build):
    desk = build(facts_csv=HEADER + "A,KNOWS,Z,1 TA\nB,KNOWS,Z,2 TA\nC,KNOWS,Z,3 TA\n")
    ids = {fact["subject"]: fact["id"] for fact in desk.call("find_facts")["facts"]}

    report = desk.write({"facts.csv": HEADER + "N,KNOWS,Z,9 TA\nC,KNOWS,Z,3 TA\n\nA,KNOWS,Z,1 TA\n"})

    assert (report["claims_added"], report["claims_removed"], report["read"]) == (1, 1, ["facts.csv"])
    assert stated(desk) == {("N", "facts.csv:2"), ("C", "facts.csv:3"), ("A", "facts.csv:5")}
    assert desk.call("find_facts", subject="A")["facts"][0]["id"] == ids["A"]


def test_an_unchanged_file_is_not_read_and_a_removed_one_takes_its_claims(build):
    desk = build(facts_csv=HEADER + "A,KNOWS,Z,\n")
    assert desk.world.ingest()["read"] == []
    assert desk.write({"facts.csv": None})["removed"] == ["facts.csv"]
    assert stated(desk) == set()


def test_a_changed_quote_replaces_no_claim(build):
    fact = "facts: [{{subject: A, relation: KNOWS, object: B, quote: {}}}]"
    desk = build(fact.format("They met."))
    assert desk.write({"world.yaml": fact.format("They had met.")})["claims_added"] == 0
    assert desk.call("find_facts")["facts"][0]["quotes"] == ["They had met."]


def test_a_new_calendar_reads_sources_again_and_those_that_had_failed(desk):
    eras = "calendar: {{eras: [{{id: old, short: OA, years: {}}}{}]}}"
    desk.write({"lore.yaml": eras.format(100, ""), "a.yaml": "entities: [{name: Ann, born: 90 OA}]"})
    assert desk.write({"b.yaml": "entities: [{name: Bo, born: 1 NA}]"})["failed"] == ["b.yaml"]

    report = desk.write({"lore.yaml": eras.format(120, ", {id: new, short: NA}")})

    assert report["read"] == ["a.yaml", "b.yaml"]
    assert desk.call("state_at", entity="Ann", at_time="1 NA")["age"] == 31


def test_a_new_now_reads_only_the_sources_that_depend_on_it(build):
    desk = build(
        "entities: [{name: Ann, born: 5 TA}]",
        "calendar: {now: 10 TA}",
        news_yaml="entities: [{name: Bo, born: 1_year_ago}]",
    )
    assert desk.write({"lore.yaml": "calendar: {now: 20 TA}"})["read"] == ["news.yaml"]
    assert desk.call("entity_context", name="Bo")["properties"]["born"] == "3rd_age.year_19"


def test_a_broken_config_leaves_the_last_good_one_serving(build):
    desk = build("entities: [{name: Ann, born: 5 TA}]", "calendar: {now: 10 TA}")
    report = desk.write({"lore.yaml": "calender: {now: 20 TA}", "b.yaml": "entities: [Bo]"})
    assert (report["failed"], report["read"]) == (["lore.yaml"], ["b.yaml"])
    assert desk.call("state_at", entity="Ann", at_time="current")["age"] == 5


def test_paths_limit_an_ingest(desk):
    for name in "ab":
        (desk.root / f"{name}.yaml").write_text(f"entities: [{name}]")
    assert desk.world.ingest("a.yaml")["read"] == ["a.yaml"]
    assert [entity["id"] for entity in desk.call("find_entities")["entities"]] == ["a"]
    with pytest.raises(LoreError, match=r'no "c\.yaml"'):
        desk.world.ingest("c.yaml")


def test_links_out_of_the_folder_and_worlds_within_it_are_not_read(desk, tmp_path):
    (tmp_path / "outside.yaml").write_text("entities: [Outsider]")
    (desk.root / "link.yaml").symlink_to(tmp_path / "outside.yaml")
    report = desk.write(
        {"other/lore.yaml": "", "other/a.yaml": "entities: [Other]", "a.yaml": "entities: [Ann]"}
    )
    assert report["read"] == ["a.yaml"]


def test_another_process_sees_a_write_at_once(build):
    desk = build("entities: [Ann]")
    with World.open(desk.root) as other:
        assert other.call("find_entities")["total"] == 1
        desk.write({"world.yaml": "entities: [Ann, Bo]"})
        assert other.call("find_entities")["total"] == 2


@pytest.mark.long
def test_a_bulk_load_that_fails_leaves_the_store_as_it_was(build):
    desk = build("facts: [{subject: A, relation: KNOWS, object: B}]")
    rows = "".join(f"P{n},KNOWS,Q{n},\n" for n in range(9000))
    assert desk.write({"big.csv": HEADER.replace("\n", ",hidden\n") + rows})["failed"] == ["big.csv"]
    assert stated(desk) == {("A", "world.yaml:1")}
    assert desk.write({"big.csv": HEADER + rows})["relations_written"] == 9000
    assert desk.call("find_facts", subject="P8999")["facts"][0]["sources"] == ["big.csv:9001"]


def test_a_pattern_that_matches_nothing_is_warned_of_until_a_note_matches_it(build, monkeypatch):
    desk = build(config="notes: {secret: {headings: [Backstage]}}", Ann_md="# Backstory\nShe sails.")
    warning = 'lore.yaml:1: warning: "Backstage" matches no headings, so it hides nothing; check its spelling'
    with monkeypatch.context() as unchanged:
        unchanged.delattr(patterns, "mistakes_in_config")
        report = desk.world.ingest()
    assert (report["warnings"], report["removed"]) == ([warning], [])
    assert desk.write({"Ann.md": "# Backstage\nShe sails."})["warnings"] == []
    assert desk.write({"Ann.md": None})["warnings"] == [warning]
    assert desk.write({"lore.yaml": "setting: world"})["warnings"] == []


def test_facts_of_one_relation_keep_their_own_terms(build):
    rows = (f"P{n},KNOWS,Z,{'true' * (n % 2)},page {n}" for n in range(40))
    desk = build(facts_csv="subject,relation,object,secret,note\n" + "\n".join(rows))
    for n in (0, 1, 39):
        assert desk.call("find_facts", subject=f"P{n}")["facts"][0]["qualifiers"] == {"note": f"page {n}"}
    public = desk.world.viewed_as(tier="public").call("find_facts", limit=40)["facts"]
    assert {fact["subject"] for fact in public} == {f"P{n}" for n in range(0, 40, 2)}


def test_a_warning_about_a_date_outlasts_an_edit_to_another_line(build):
    desk = build(facts_csv=HEADER + "A,KNOWS,Z,whenever\n")
    [warning] = desk.write({"facts.csv": HEADER + "B,KNOWS,Z,\nA,KNOWS,Z,whenever\n"})["warnings"]
    assert warning.startswith("facts.csv:3: warning:")
    assert "whenever" in warning
    assert desk.write({"facts.csv": HEADER + "B,KNOWS,Z,\n"})["warnings"] == []
