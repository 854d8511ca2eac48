import json

import pytest
from openapi_spec_validator import validate

ROUTES = ["/mcp", "/tools/list_worlds", "/ingest/structured", "/openapi.json", "/healthz", "/nowhere"]
TREE = """
source_type: family_tree
lineage: {0}s
members:
  - {{name: Old {0}, born: 10}}
  - {{name: Young {0}, born: 40, parents: [Old {0}]}}
"""


def rpc(server, method, **params):
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    status, body = server.curl("/mcp", "-X", "POST", "-d", request)
    assert status == 200
    return body["result"]


def upload(server, folder, name, text, *options):
    (folder / name).write_text(text)
    return server.curl("/ingest/structured", "-X", "POST", "-F", f"file=@{name}", *options, cwd=folder)


def parents(server, name):
    return [kin["name"] for kin in server.call("ancestors_of", person=name)[1].get("ancestors", [])]


@pytest.mark.long
def test_a_bare_curl_lists_the_tools(server):
    names = {tool["name"] for tool in rpc(server, "tools/list")["tools"]}
    assert names >= {"was_true_at", "find_facts", "lookup", "state_at"}


def test_a_bare_curl_ingests_a_file(server):
    (server.root / "family_tree.yaml").write_text(TREE.format("Oak"))
    result = rpc(server, "tools/call", name="ingest_structured", arguments={"file": "family_tree.yaml"})
    assert result["structuredContent"]["ok"] is True
    assert parents(server, "Young Oak") == ["Old Oak"]


def test_a_bare_get_is_refused_rather_than_left_waiting(server):
    assert 400 <= server.curl("/mcp")[0] < 500


def test_an_upload_replaces_the_last_of_its_name(server, tmp_path):
    status, report = upload(
        server, tmp_path, "family_tree.yaml", TREE.format("Elm"), "-F", "source_type=family_tree"
    )
    assert (status, report["summary"]) == (200, "family_tree.yaml")
    assert parents(server, "Young Elm") == ["Old Elm"]
    upload(server, tmp_path, "family_tree.yaml", TREE.format("Yew"))
    assert (parents(server, "Young Elm"), parents(server, "Young Yew")) == ([], ["Old Yew"])


def test_a_bad_upload_is_told_its_line_and_writes_nothing(server, tmp_path):
    status, body = upload(server, tmp_path, "bad.yaml", TREE.format("Fir").replace("40", "3th_age"))
    assert status == 400
    assert body["problems"][0].startswith("upload:bad.yaml:6: ")
    assert server.call("entity_context", name="Old Fir")[1]["found"] is False


def test_an_upload_cannot_choose_where_it_lands(server, tmp_path):
    (tmp_path / "tree.yaml").write_text(TREE.format("Box"))
    _, report = server.curl(
        "/ingest/structured", "-F", "file=@tree.yaml;filename=../escaped.yaml", cwd=tmp_path
    )
    assert report["summary"] == "escaped.yaml"
    assert not (server.root.parent / "escaped.yaml").exists()


def test_paths_stay_in_the_folder(server):
    outside = server.root.parent / "outside.yaml"
    outside.write_text("entities: [{name: Outsider}]")
    (server.root / "link.yaml").symlink_to(outside)
    for path in ("../outside.yaml", str(outside), "link.yaml"):
        status, body = server.call("ingest_structured", file=path)
        assert (status, "outside the world's folder" in body["error"]) == (400, True)
    assert server.call("entity_context", name="Outsider")[1]["found"] is False


def test_a_tool_answers_at_its_own_route(sample_server):
    status, body = sample_server.call("state_at", entity="aldric", at_time="250 SA")
    assert (status, body["age"]) == (200, 30)


@pytest.mark.parametrize(
    ("path", "options", "status", "advice"),
    [
        ("/tools/lookpu", ["-d", "{}"], 404, 'did you mean "lookup"'),
        ("/tools/lookup", ["-d", "{}"], 400, "`query` is missing"),
        ("/tools/lookup", ["-d", "query=a"], 400, "JSON object"),
        ("/tools/lookup", ["-d", "[" * 50_000], 400, "JSON object"),
        ("/tools/lookup", ["-d", f'{{"query": {"9" * 5000}}}'], 400, "JSON object"),
        ("/tools/find_entities", ["-d", r'{"where": {"KNOWS": "\ud800"}}'], 400, "`where`"),
        ("/tools/lookup", [], 405, "/openapi.json"),
        ("/ingest/structured", ["-d", "file=a.yaml"], 400, "curl -F"),
        ("/nowhere", [], 404, "/openapi.json"),
    ],
)
def test_a_wrong_request_is_told_the_fix(server, path, options, status, advice):
    answer = server.curl(path, *options)
    assert answer[0] == status
    assert advice in answer[1]["error"]


def test_the_openapi_document_is_valid_and_has_every_tool(server):
    _, document = server.curl("/openapi.json")
    validate(document)
    tools = {f"/tools/{tool['name']}" for tool in rpc(server, "tools/list")["tools"]}
    assert document["paths"].keys() >= tools | {"/ingest/structured", "/healthz"}


def test_healthz(server):
    assert server.curl("/healthz") == (200, {"status": "ok"})


@pytest.mark.parametrize("path", ROUTES)
def test_foreign_hosts_and_origins_are_refused_on_every_route(server, path):
    for header in (
        f"Host: evil.example:{server.port}",
        f"Host: localhost.evil.example:{server.port}",
        f"Origin: http://evil.example:{server.port}",
        "Origin: http://localhost:1",
        "Origin: null",
    ):
        assert server.curl(path, "-H", header, "-d", "{}")[0] == 403, header


def test_the_servers_own_origin_is_let_in(server):
    assert server.curl("/tools/list_worlds", "-H", f"Origin: {server.url}", "-d", "{}")[0] == 200
