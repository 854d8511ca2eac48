"""The servers, as MCP's own conformance suite and inspector find them."""

import json
import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.long

# The rest need the suite's own tools and prompts, or a capability that is not declared.
SCENARIOS = (
    "server-initialize",
    "ping",
    "tools-list",
    "prompts-list",
    "resources-list",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
)


@pytest.fixture
def run(program, tmp_path):
    def run(name, *arguments):
        command, environment = [program(name), *arguments], os.environ | {"HOME": str(tmp_path)}
        return subprocess.run(
            command, env=environment, capture_output=True, encoding="utf-8", timeout=300, check=False
        )

    return run


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_each_scenario_that_applies_passes(run, sample_server, tmp_path, scenario):
    url = f"{sample_server.url}/mcp"
    done = run("mcp-conformance", "server", "--url", url, "--scenario", scenario, "--output-dir", tmp_path)
    (results,) = tmp_path.glob("*/checks.json")
    statuses = {check["status"] for check in json.loads(results.read_bytes())}
    assert statuses - {"INFO"} == {"SUCCESS"}, done.stdout


@pytest.fixture(params=["stdio legacy", "stdio modern", "http legacy", "http modern"])
def inspect(request, run, sample_server, tmp_path):
    transport, era = request.param.split()
    # The inspector gives a server little of its environment, unless it is told to.
    own = {name: text for name, text in os.environ.items() if name.startswith(("LORE_", "PYTHON"))}
    launch = ["-m", "lore_engine", "mcp", "--world", str(sample_server.root)]
    entries = {
        "stdio": {"command": sys.executable, "args": launch, "env": own},
        "http": {"type": "http", "url": f"{sample_server.url}/mcp"},
    }
    (config := tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": entries}), encoding="ascii")
    target = "--config", config, "--server", transport, "--protocol-era", era, "--connect-timeout", "120000"

    def inspect(method, *options):
        done = run("mcp-inspector", "--cli", *target, "--method", method, *options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout), done.stderr

    return inspect


def test_the_inspector_lists_calls_prompts_and_reads(inspect):
    listed, complaints = inspect("tools/list", "--strict")
    assert {"was_true_at", "campaign_strength"} <= {tool["name"] for tool in listed["tools"]}
    assert "inputSchema" not in complaints

    called, _ = inspect(
        "tools/call", "--tool-name", "ancestors_of", "--tool-arg", "person=aldric", "generations=1"
    )
    assert [kin["name"] for kin in called["structuredContent"]["ancestors"]] == ["Yssa Raventhorne"]

    prompt, _ = inspect(
        "prompts/get", "--prompt-name", "answer_question", "--prompt-args", "question=Qui était-il?"
    )
    assert prompt["messages"][0]["content"]["text"].endswith("Qui était-il?")

    read, _ = inspect("resources/read", "--uri", "lore://entity/Yssa%20Raventhorne")
    assert json.loads(read["contents"][0]["text"])["id"] == "yssa"
