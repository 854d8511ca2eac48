import json
import shutil
import threading
import time

import pytest
from starlette.testclient import TestClient

from lore_engine import LoreError, World
from lore_engine.inference.embedder import chosen_embedder
from lore_engine.model.semantic import Embedding, digest_of
from lore_engine.server.http import application
from lore_engine.server.service import Service
from lore_engine.store.write.vectors import Vectors
from lore_engine.tools.registry import Toolbox
from tests.scripted import KEY, Raw

PEOPLE = """
entities:
  - {name: Ann, observations: [Owns an anvil.]}
  - {name: Bram, observations: [{value: Climbs the mast., valid_from: 20, valid_until: 30}]}
"""
CROWD = "entities:\n" + "".join(f"  - {{name: P{n}, observations: [Number {n}.]}}\n" for n in range(40))
RECIPE = """
template: {id: recipe}
entity:
  properties:
    - {name: effect, type: text, embedded: true}
    - {name: method, type: text, embedded: true}
    - {name: vessel, type: text}
npc_knowledge:
  field_overrides: [{field: method, min_tier: noble}]
"""


def found(world, query, **arguments):
    hits = world.call("search_lore", query=query, **arguments)["hits"]
    return [hit.get("name", hit["text"]) for hit in hits]


def coverage(world):
    return world.call("search_lore", query="anything")["meaning"]


@pytest.mark.long
def test_observations_notes_and_chapters_are_found_by_meaning(endpoint, build):
    world = build(PEOPLE, "chapters: one.txt", Cora_md="A sailor.", one_txt="Venom!").world
    assert found(world, "blacksmith") == []
    assert coverage(world).items() >= {"state": "partial", "embedded": 0, "texts": 4}.items()
    assert endpoint.requests == []

    assert world.embed() == coverage(world) == {"state": "ready", "embedded": 4, "texts": 4}
    (hit,) = world.call("search_lore", query="blacksmith")["hits"]
    assert (hit["name"], hit["text"], hit["sources"]) == ("Ann", "Owns an anvil.", ["world.yaml:3"])
    assert found(world, "poison") == ["Venom!"]
    assert found(world, "ship") == ["Cora", "Bram"]
    assert found(world, "ship", at_time="40") == ["Cora"]


def test_words_and_meaning_together_outrank_either_but_not_a_name(endpoint, build):
    chapters = {"a_txt": "An anvil.", "b_txt": "The forge.", "c_txt": "Annet, Annet, Annet."}
    world = build("entities: [{name: Annet}]", 'chapters: "*.txt"', **chapters).world
    world.embed()
    assert found(world, "forge") == ["The forge.", "An anvil."]
    assert found(world, "Annet") == ["Annet", "Annet, Annet, Annet."]


LONG = {
    "Near_md": "Snow covered every northern valley. Wolves hunted along frozen rivers. "
    "The anvil, the anvil, the anvil! The anvil and the anvil too.",
    "Far_md": "An anvil, and an anvil under snow. An anvil, and an anvil for wolves. "
    "An anvil, and an anvil by rivers.",
}


def test_the_nearest_two_sentences_count_and_not_the_whole_passage(endpoint, build):
    world = build(**LONG).world
    world.embed()
    assert found(world, "blacksmith") == ["Near", "Far"]


def test_a_vector_without_windows_serves_until_they_are_embedded(endpoint, build):
    desk = build(PEOPLE, **LONG)
    whole = chosen_embedder().vectors(list(LONG.values()))
    desk.world.embed()
    with desk.world._engine._store.caching() as session:
        old = dict(zip(map(digest_of, LONG.values()), map(Embedding, whole), strict=True))
        vectors = Vectors(session, chosen_embedder().name)
        vectors.forget(old)
        vectors.add(old)
    assert [name for name in found(desk.world, "blacksmith") if name != "Ann"] == ["Far", "Near"]
    endpoint.script(endpoint.answer)
    desk.world.embed()
    assert len(endpoint.sent()) == 7
    assert [name for name in found(desk.world, "blacksmith") if name != "Ann"] == ["Near", "Far"]


def test_only_embedded_fields_count_and_restricted_ones_stay_so(endpoint, desk):
    lore = """
        template: recipe
        instances: [{name: Brew, effect: Venom., method: Anvil., vessel: Mast.}]
        ---
        entities: [{name: Other, effect: Venom too.}]
    """
    assert desk.write({"templates/recipe.yaml": RECIPE, "world.yaml": lore})["errors"] == []
    desk.world.embed()
    assert sorted(endpoint.sent()) == ["Anvil.", "Venom."]
    queries = ("poison", "forge", "ship")
    assert [found(desk.world, query) for query in queries] == [["Brew"], ["Brew"], []]
    assert [found(desk.world.viewed_as(tier="public"), query) for query in queries] == [["Brew"], [], []]


def test_so_do_those_of_a_log(endpoint, desk):
    template = RECIPE.replace("entity:", "log:\n  time: at").replace(
        "properties:", "properties:\n    - {name: at, type: time_ref}"
    )
    lore = """\
        template: recipe
        events:
          - {at: 20, effect: Venom., method: Anvil., vessel: Mast.}
          - {at: 30, effect: More venom., secret: true}
    """
    assert desk.write({"templates/recipe.yaml": template, "world.yaml": lore})["errors"] == []
    (hit,) = desk.call("search_lore", query="anvils")["hits"]
    assert (hit["kind"], hit["at"], hit["sources"]) == ("entry", "year_20", ["world.yaml:3"])
    assert desk.world.embed()["texts"] == 3
    assert found(desk.world, "poison") == ["Venom.", "More venom."]
    assert found(desk.world, "poison", at_time="30") == ["More venom."]
    public = desk.world.viewed_as(tier="public")
    assert [found(public, query) for query in ("poison", "forge", "anvil", "mast")] == [
        ["Venom."],
        [],
        [],
        [],
    ]
    assert coverage(public)["texts"] == 1


def test_an_edit_embeds_only_new_text_and_drops_the_old(endpoint, build):
    desk = build(PEOPLE)
    desk.world.embed()
    endpoint.script(endpoint.answer)
    edited = PEOPLE.replace("Owns an anvil.", "Brews venom.").replace("valid_from: 20", "secret: true")
    assert desk.write({"world.yaml": edited})["meaning"]["state"] == "ready"
    assert endpoint.sent() == ["Brews venom."]
    assert (found(desk.world, "poison"), found(desk.world, "forge")) == (["Ann"], [])
    with desk.world._engine._store.reading() as session:
        assert session.connection.exec_driver_sql("SELECT count(*) FROM vectors").scalar() == 2


def test_a_vector_is_dropped_only_with_the_last_text_that_uses_it(endpoint, build):
    desk = build(Ann_md="Venom.", Bram_md="Venom.", Cora_md="A sailor.")
    desk.world.embed()
    endpoint.script(endpoint.answer)
    for name, texts in (("Ann.md", 2), ("Bram.md", 1)):
        assert desk.write({name: None})["meaning"] == {"state": "ready", "embedded": texts, "texts": texts}
        with desk.world._engine._store.reading() as session:
            assert session.connection.exec_driver_sql("SELECT count(*) FROM vectors").scalar() == texts
    desk.write({"Ann.md": "Venom."})
    assert endpoint.sent() == ["Venom."]
    assert found(desk.world, "poison") == ["Ann"]


def test_an_ingest_leaves_a_large_backlog(endpoint, build):
    desk = build(PEOPLE, "chapters: long.txt")
    desk.world.embed()
    endpoint.script(endpoint.answer)
    report = desk.write({"long.txt": " ".join(f"Sentence number {n}." for n in range(4000))})
    assert (report["meaning"]["state"], endpoint.requests) == ("partial", [])


def test_another_models_vectors_are_not_used(endpoint, build, monkeypatch):
    desk = build(PEOPLE)
    desk.world.embed()
    monkeypatch.setenv("LORE_EMBEDDING_MODEL", "another")
    with World.open(desk.root) as world:
        assert (found(world, "forge"), coverage(world)["embedded"]) == ([], 0)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Raw(json.dumps({"error": {"message": f"bad key {KEY}"}}), 401), "LORE_EMBEDDING_KEY"),
        (Raw("<html>"), "one vector for each text"),
        ({"data": [{"embedding": [1.0]}]}, "one vector for each text"),
        ({"data": [{"embedding": ["a"]}] * 16}, "one vector for each text"),
        ({"data": [{"embedding": [float("nan")]}] * 16}, "one vector for each text"),
        ({"data": [{"embedding": [1.0, 2.0]}] * 16}, "changed in length"),
    ],
)
def test_a_failure_is_explained_and_finished_work_is_kept(endpoint, build, reply, cause):
    world = build(CROWD).world
    endpoint.script(endpoint.answer, reply)
    with pytest.raises(LoreError, match=cause) as failure:
        world.embed()
    assert KEY not in str(failure.value)
    endpoint.script(endpoint.answer)
    assert world.embed()["embedded"] == 40
    assert len(endpoint.sent()) == 40 - 16


def test_a_search_outlives_its_endpoint_and_does_not_try_it_again_at_once(endpoint, build):
    world = build(PEOPLE).world
    world.embed()
    endpoint.script(Raw("{}", 429))
    result = world.viewed_as(tier="public").call("search_lore", query="anvil")
    assert (result["total"], result["meaning"]["state"]) == (1, "off")
    assert endpoint.url not in result["meaning"]["note"]
    assert (found(world, "anvil"), len(endpoint.requests)) == (["Ann"], 1)


def test_without_the_extra_search_is_by_words_and_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("LORE_EMBEDDING_MODEL", "")
    monkeypatch.setattr("lore_engine.inference.embedder.find_spec", lambda name: None)
    (tmp_path / "people.yaml").write_text(PEOPLE)
    with World.open(tmp_path) as world:
        assert found(world, "anvil") == ["Ann"]
        assert "by words alone: search by meaning needs the `semantic` extra" in coverage(world)["note"]
        with pytest.raises(LoreError, match="`semantic` extra"):
            world.embed()


@pytest.mark.long
def test_secrets_change_no_rank_total_or_count(endpoint, build, tmp_path):
    public = {f"open{n}_txt": f"{'Anvil ' * (n % 3)}{'mast ' * (n % 4)}tale {n}." for n in range(12)}
    desk = build(PEOPLE, 'chapters: ["*.txt", {path: "closed*", secret: true}]', **public)
    shutil.copytree(desk.root, tmp_path / "whole", ignore=shutil.ignore_patterns("lore.db*"))
    closed = "".join(f"# {n}\nForge anvil {n}.\n" for n in range(150))
    (tmp_path / "whole" / "closed.txt").write_text(closed)

    def results(world):
        world.embed()
        return [world.call("search_lore", query="anvil")["total"]], [
            world.viewed_as(tier="public").call("search_lore", query=query, limit=7)
            for query in ("forge", "anvil mast", "tale ship")
        ]

    with World.open(tmp_path / "whole") as whole:
        (authors, seen), (bare_authors, bare) = results(whole), results(desk.world)
    assert seen == bare
    assert authors != bare_authors
    assert all(result["hits"] for result in seen)


def test_a_server_answers_and_writes_while_it_embeds(endpoint, build):
    released = threading.Event()
    endpoint.script(lambda request: released.wait(30) and endpoint.answer(request))
    app = application(Service(build(PEOPLE).root, Toolbox.of()))
    with TestClient(app, base_url="http://localhost") as client:

        def search(query):
            return client.post("/tools/search_lore", json={"query": query}).json()

        assert (search("anvil")["total"], search("anvil")["meaning"]["state"]) == (1, "partial")
        cora = {"name": "Cora", "observations": ["Brews venom."]}
        assert client.post("/tools/record_facts", json={"entities": [cora]}).status_code == 200
        released.set()
        for _ in range(600):
            if search("poison")["meaning"]["state"] == "ready":
                break
            time.sleep(0.05)
        assert [hit["name"] for hit in search("poison")["hits"]] == ["Cora"]
