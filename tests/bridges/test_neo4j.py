"""Against a real Neo4j, which `.ci/servers` installs."""

import json
import re
import shutil
import socket
import subprocess
import time

import pytest
from neo4j import GraphDatabase
from neo4j.exceptions import DriverError, Neo4jError

from lore_engine import World

PASSWORD = "correct-horse-battery"
SETTINGS = """
server.bolt.listen_address=127.0.0.1:{port}
server.http.enabled=false
server.https.enabled=false
server.memory.pagecache.size=64m
db.tx_log.preallocate=false
dbms.usage_report.enabled=false
"""
ALLIES = """
entities: [{name: Vyr, type: House, motto: Hold}, {name: Guild, type: Guild}]
facts:
  - {subject: Vyr, relation: ALLIED_WITH, object: Guild, valid_from: 9, valid_until: 20}
  - {subject: Vyr, relation: ALLIED_WITH, object: Guild, valid_from: 100, valid_until: 120}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def connect(url, password):
    return GraphDatabase.driver(url, auth=("neo4j", password), telemetry_disabled=True)


def set_password(url):
    try:
        with connect(url, "neo4j") as driver, driver.session(database="system") as session:
            return session.run("ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $new", new=PASSWORD).consume()
    except (DriverError, Neo4jError):
        return None


@pytest.fixture(scope="module")
def server(program, tmp_path_factory):
    home, port = tmp_path_factory.mktemp("neo4j"), free_port()
    (home / "neo4j.conf").write_text(SETTINGS.format(port=port))
    with subprocess.Popen([program("neo4j-server"), f"--home-dir={home}", f"--config-dir={home}"]) as process:
        try:
            url, deadline = f"bolt://127.0.0.1:{port}", time.monotonic() + 300
            while not set_password(url):
                assert process.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.3)
            yield url
        finally:
            process.kill()


@pytest.fixture
def cypher(server, desk, monkeypatch):
    """Runs a statement in an empty graph, which `lore` is pointed at."""
    monkeypatch.setenv("LORE_NEO4J_URL", server)
    monkeypatch.setenv("LORE_NEO4J_PASSWORD", PASSWORD)
    with connect(server, PASSWORD) as driver:

        def cypher(statement, **parameters):
            return [record.values() for record in driver.execute_query(statement, parameters).records]

        cypher("MATCH (n) DETACH DELETE n")
        yield cypher


@pytest.fixture
def bridge(lore, desk):
    def bridge(verb, *options, world=desk.root):
        outcome = lore(verb, "neo4j", "--json", "--world", world, *options)
        assert outcome.code == 0, outcome
        return outcome.json

    return bridge


@pytest.fixture(scope="module")
def example(shared):
    text = (shared / "spec" / "worked-examples.md").read_text(encoding="utf-8")
    return text[text.index("## Example 5") : text.index("## Example 6")]


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_example_written_in_cypher_answers_here(example, cypher, bridge, desk):
    # Its statements share variables, so they are run as one.
    cypher("".join(blocks(example, "cypher")).replace(";", ""))
    bridge("pull")
    routes, planes = map(json.loads, blocks(example, "json"))

    found = desk.call("find_accessible_routes", plane=routes["plane"])["routes"]
    assert [{key: one[key] for key in routes["routes"][0]} for one in found] == routes["routes"]
    found = desk.call("entity_planes_at_time", entity=planes["entity"], at=planes["at"])["planes"]
    assert [{key: one[key] for key in planes["planes"][0]} for one in found] == planes["planes"]


def test_the_sample_world_answers_the_examples_queries_there(example, cypher, bridge, mardonari):
    bridge("push")
    for_routes, for_planes = re.findall(r"Cypher:\n(.*?)```", example, re.DOTALL)
    routes, planes = map(json.loads, blocks(example, "json"))

    found = [(via["id"], via["name"], set(labels)) for via, labels in cypher(for_routes)]
    wanted = [(one["via_id"], one["via_name"], {"LoreEngine", *one["via_type"]}) for one in routes["routes"]]
    assert sorted(found) == wanted
    # Neo4j has no such function. This is what docs/operations/bridges.md puts in its place.
    in_window = (
        r"EXISTS { (t:LoreDate {id: \1}) WHERE r.first_day <= t.last_day AND r.last_day >= t.first_day }"
    )
    for_planes = re.sub(r"time_in_window\(('.*?').*\)", in_window, for_planes)
    assert sorted(cypher(for_planes)) == sorted(list(one.values()) for one in planes["planes"])
    assert [row[0] for row in cypher(for_planes.replace("year_430", "year_431"))] == ["mardonari.material"]

    count = "MATCH (n:$($label)) RETURN count(n)"
    assert all(cypher(count, label=one) != [[0]] for one in ("LoreTemplate", "LoreEntry", "LoreValue"))
    ((sources,),) = cypher(
        "MATCH (:LoreFinding)-[:LORE_ABOUT]->(:Person)-[r:RULED]->() RETURN r.sources LIMIT 1"
    )
    assert re.fullmatch(r".+:\d+", sources[0])


def test_a_push_writes_only_what_differs(cypher, bridge, build):
    build(ALLIES)
    bridge("push")
    alliances = (
        "MATCH (:Faction:House)-[r:ALLIED_WITH]->() RETURN r.valid_from, elementId(r) ORDER BY r.first_day"
    )
    first, second = cypher(alliances)
    assert (first[0], second[0]) == ("year_9", "year_100")
    again = bridge("push")
    assert [list(again[kind].values())[:3] for kind in ("nodes", "relationships")] == [[0, 0, 0]] * 2

    cypher("MATCH (n:House) SET n:Favourite, n.rank = 1")
    without_the_first = ALLIES.replace("- {subject", "# ", 1)
    build(without_the_first.replace("type: House, motto: Hold", "type: Army"))
    changes = bridge("push")
    assert (changes["nodes"]["changed"], changes["relationships"]["removed"]) == (1, 1)
    ((labels, motto, rank),) = cypher("MATCH (n {id: 'vyr'}) RETURN labels(n), n.motto, n.rank")
    assert (set(labels), motto, rank) == ({"LoreEngine", "Faction", "Army", "Favourite"}, None, 1)
    assert cypher(alliances.replace(":House", "")) == [second]

    build("\n" + without_the_first)
    assert bridge("push")["relationships"]["changed"] == 1
    assert cypher("MATCH ()-[r:ALLIED_WITH]->() RETURN r.sources") == [[["world.yaml:6"]]]


def test_a_push_touches_nothing_but_its_own_copy(cypher, bridge, lore, build, tmp_path):
    desk = build(ALLIES)
    twin = shutil.copytree(desk.root, tmp_path / "other" / "world", ignore=shutil.ignore_patterns("lore.db*"))
    bridge("push")
    assert "from another folder" in lore("push", "neo4j", "--world", twin).err
    bridge("push", "--name", "twin", world=twin)
    bridge("push", "--tier", "public")
    mine = "{lore_world: 'world', lore_viewer: 'author'}"
    cypher(f"MATCH (n:House {mine}) CREATE (:House {{id: 'vyr'}})-[:STUDIES]->(n)")
    others = "MATCH (n) WHERE NOT coalesce(n.lore_world + n.lore_viewer, '') = 'worldauthor'"
    others += " RETURN properties(n), COUNT { (n)--() } ORDER BY elementId(n)"
    before = cypher(others)

    desk.write({"world.yaml": None})
    outcome = lore("push", "neo4j", "--world", desk.root)
    assert "relationships of your own lead to them: vyr." in outcome.err
    assert cypher(others) == before
    assert cypher(f"MATCH (n {mine}) WHERE NOT n:LoreCopy RETURN n:LoreRemoved, n:House, n.name") == [
        [True, False, None]
    ]

    cypher("MATCH ()-[r:STUDIES]->() DELETE r")
    assert bridge("push")["nodes"]["removed"] == 1


def test_a_viewers_copy_is_the_same_whatever_is_hidden(cypher, bridge, build):
    def copy_of(lore):
        build(lore)
        bridge("push", "--tier", "public")
        return cypher("MATCH (n) RETURN labels(n), properties(n), COUNT { (n)--() } ORDER BY n.lore_key")

    secrets = """
  - {subject: Vyr, relation: BETRAYED, object: Guild, at: 300, secret: SECRET}
---
entities: [{name: Spy, secret: SECRET}, {id: vyr, debt: {value: vast, secret: SECRET}}]
"""
    innocent = copy_of(ALLIES)
    assert copy_of(ALLIES + secrets.replace("SECRET", "false")) != innocent
    assert copy_of(ALLIES + secrets.replace("SECRET", "true")) == innocent


def test_names_labels_and_types_stay_data(cypher, bridge, build):
    odd = "x`) DETACH DELETE n //\\u0060 ' \" $rows"
    entity = {"id": "a", "name": odd, "type": odd, odd: [1, "two", {"three": 3}]}
    build(json.dumps({"entities": [entity], "facts": [{"subject": "a", "relation": odd, "object": "Ōb"}]}))
    bridge("push", "--name", odd)
    ((node, labels, kind, other),) = cypher(
        "MATCH (a {id: 'a'})-[r]->(b) RETURN a, labels(a), type(r), b.name"
    )
    assert (node["name"], node[odd], other) == (odd, ["1", "two", '{"three": 3}'], "Ōb")
    assert odd in labels
    assert "`" in kind


def test_a_pull_fits_a_foreign_graph_and_says_what_it_could_not(cypher, bridge, lore, desk):
    cypher("""
        CREATE (a:Person {id: 1, Name: 'Ann', born: date('1970-03-02'), died: 'who knows', type: 'lead'}),
            (m:Play {id: 1, title: 'No', at: point({x: 1, y: 2}), created: datetime()}),
            (s:Person {name: 'Spy', hidden: true}), (:Person {name: 'Spy', secret: 'is a spy'}),
            (a)-[:actedIn {since: 1990, roles: ['Queen'], subject: 'x', confidence: 80}]->(m),
            (a)-[:KNOWS {private: true}]->(m), (a)-[:KNOWS]->(s), (a)-[:KNOWS]->()
    """)
    pulled = bridge("pull")
    assert (pulled["entities"], pulled["facts"]) == (4, 3)
    assert pulled["left_out"] == {"nodes": 1, "relationships": 1}
    assert {"died", "type", "subject", "confidence", "secret"} <= pulled["renamed"].keys()
    ann = lore("call", "entity_context", "name=Ann", "--tier", "public", "--world", desk.root).json
    (fact,) = ann["facts"]
    assert (fact["relation"], fact["object"], fact["valid_from"]) == ("ACTED_IN", "No", "year_1990")
    assert "who knows" in str(ann["properties"])
    assert not lore("call", "lookup", "query=Spy", "--tier", "public", "--world", desk.root).json["matches"]


def test_a_pull_never_overwrites_unasked(cypher, bridge, lore, build):
    root = build("entities: [Ann]").root
    cypher("CREATE (:Person {name: 'Bo'})")
    assert (bridge("pull")["written"], bridge("pull")["written"]) == (True, False)
    cypher("CREATE (:Person {name: 'Cy'})")
    before = [(root / name).read_bytes() for name in ("neo4j.yaml", "world.yaml")]
    assert "--replace" in lore("pull", "neo4j", "--world", root).err
    assert "never replaced" in lore("pull", "neo4j", "--world", root, "--out", "world.yaml", "--replace").err
    assert [(root / name).read_bytes() for name in ("neo4j.yaml", "world.yaml")] == before
    assert bridge("pull", "--replace")["entities"] == 2


def test_a_pull_skips_what_was_pushed_unless_asked_and_keeps_its_secrets(
    cypher, bridge, lore, build, tmp_path
):
    build(ALLIES.replace("Hold", "{value: Hold, secret: true}").replace("120}", "120, secret: true}"))
    bridge("push")
    cypher("MATCH (n:House) CREATE (:Person {name: 'Bo'})-[:SERVES]->(n)")
    pulled = bridge("pull")
    assert (pulled["entities"], pulled["facts"], pulled["left_out"]) == (1, 1, {})

    (fresh := tmp_path / "fresh").mkdir()
    bridge("pull", "--pushed", "world", world=fresh)
    with World.open(fresh) as world:
        vyr = world.call("entity_context", name="Vyr")
    assert (vyr["type"], vyr["properties"], len(vyr["facts"])) == ("House", {"motto": "Hold"}, 3)
    vyr = lore("call", "entity_context", "name=Vyr", "--tier", "public", "--world", fresh).json
    assert (vyr["properties"], len(vyr["facts"])) == ({}, 2)


def failure(lore, verb, desk):
    outcome = lore(verb, "neo4j", "--world", desk.root)
    (line,) = outcome.err.splitlines()
    assert (outcome.code, "hunter2" in line) == (1, False)
    return line


@pytest.mark.parametrize("verb", ["push", "pull"])
@pytest.mark.parametrize("password", ["hunter2", ""])
def test_a_wrong_password_gives_one_line(cypher, lore, desk, monkeypatch, verb, password):
    monkeypatch.setenv("LORE_NEO4J_PASSWORD", password)
    assert "LORE_NEO4J_PASSWORD" in failure(lore, verb, desk)


@pytest.mark.parametrize("verb", ["push", "pull"])
@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("bolt://127.0.0.1:{}", "cannot be reached"),
        ("neo4j://127.0.0.1:{}", "cannot be reached"),
        ("bolt://neo4j:hunter2@127.0.0.1:{}", "set LORE_NEO4J_URL"),
        ("http://127.0.0.1:{}", "set LORE_NEO4J_URL"),
        ("", "set LORE_NEO4J_URL"),
    ],
)
def test_a_server_that_is_down_or_misnamed_gives_one_line(lore, desk, monkeypatch, verb, url, cause):
    with socket.socket() as silent:  # It holds the port, and does not listen.
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("LORE_NEO4J_URL", url.format(silent.getsockname()[1]))
        monkeypatch.setenv("LORE_NEO4J_PASSWORD", "hunter2")
        assert cause in failure(lore, verb, desk)
