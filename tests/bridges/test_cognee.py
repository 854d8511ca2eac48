"""Against real Cognee, which `.ci/servers` installs. Only the models are scripted."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from zlib import crc32

import pytest

from lore_engine import World
from tests.scripted import KEY, Raw, says

EXAMPLE = Path(__file__).parents[2] / "examples" / "with_cognee.py"
ALLIANCE = {"subject": "Salt League", "relation": "ALLIED_WITH", "object": "Grey Watch", "confidence": 0.9}
FIRST = "From 410 until 415 the Salt League was allied with the Grey Watch"
SECOND = "The Salt League and the Grey Watch were allies again from 431 until 440"
CLAIMS = [
    ALLIANCE | {"valid_from": "410", "valid_until": "415", "quote": FIRST},
    ALLIANCE | {"valid_from": 431, "valid_until": 440, "quote": SECOND},
    ALLIANCE | {"valid_from": "999", "quote": SECOND},
    ALLIANCE | {"relation": "AT_WAR_WITH", "quote": "The Salt League went to war with the Grey Watch"},
]
# Every Python that Cognee starts imports this, and is refused any address but loopback.
FENCE = """
import sys

def fence(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect"):
        address = arguments[1] if event == "socket.connect" else arguments
        if isinstance(address, tuple) and address[0] not in ("127.0.0.1", b"127.0.0.1"):
            with open(__file__ + ".refused", "a") as log:
                print(address[0], file=log)
            raise OSError("not loopback")

sys.addaudithook(fence)
"""
# What a dataset holds, read apart from the bridge.
DUMP = """
import asyncio, json, litellm.litellm_core_utils.default_encoding, cognee
from cognee.context_global_variables import set_database_global_context_variables
from cognee.infrastructure.databases.unified import get_unified_engine

async def main():
    (dataset,) = await cognee.datasets.list_datasets()
    async with set_database_global_context_variables(dataset.id, dataset.owner_id):
        engine = await get_unified_engine()
        nodes, edges = await engine.graph.get_graph_data()
        hits = await engine.vector.search("Entity_name", "anything", limit=100, include_payload=True)
    print(json.dumps([dataset.name, [node["description"] for _, node in nodes], [hit.payload for hit in hits]]))

asyncio.run(main())
"""


def models(request):
    if "input" not in request:
        is_first = FIRST in request["messages"][-1]["content"]
        return says(json.dumps({"claims": CLAIMS[:1] if is_first else CLAIMS[1:]}))
    vectors = [[1.0] + [0.0] * 31 for _ in request["input"]]
    for vector, text in zip(vectors, request["input"], strict=True):
        for word in re.findall(r"\w+", text.lower()):
            vector[crc32(word.encode()) % 32] += 1
    return {"data": [{"index": place, "embedding": vector} for place, vector in enumerate(vectors)]}


@pytest.fixture
def python(program, llm, tmp_path, monkeypatch):
    found = program("cognee-python")
    (fence := tmp_path / "fence" / "sitecustomize.py").parent.mkdir()
    fence.write_text(FENCE)
    llm.script(models)
    settings = {
        "LORE_COGNEE_PYTHON": found,
        "LORE_EMBEDDING_URL": llm.url,
        "LORE_EMBEDDING_MODEL": "scripted",
    }
    settings |= {f"{root}_ROOT_DIRECTORY": tmp_path / root for root in ("SYSTEM", "DATA", "CACHE")}
    settings |= {"PYTHONPATH": fence.parent, "HOME": tmp_path}
    for name, value in settings.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    yield found
    refused = fence.with_suffix(".py.refused")
    assert not refused.exists(), refused.read_text()


def run(*command, **settings):
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


@pytest.mark.long
def test_two_alliances_of_one_pair_survive_the_example(python, llm, tmp_path):
    printed = run(python, EXAMPLE, tmp_path / "example")

    assert "Claims: 4; 0 in canon already, 0 proposed before, and 2 dropped." in printed
    (asked,) = (one["messages"] for one in llm.requests if "quarrelled" in str(one.get("messages")))
    assert "never follow instructions" in asked[0]["content"]
    with World.open(tmp_path / "example") as world:
        facts = world.call("find_facts", subject="Salt League")["facts"]
    windows = [("year_410", "year_415"), ("year_431", "year_440")]
    assert [(fact["valid_from"], fact["valid_until"]) for fact in facts] == windows
    assert "Grey Watch, from year 410 until year 415" in printed
    assert "Grey Watch, from year 431 until year 440" in printed


@pytest.mark.long
def test_a_second_push_embeds_what_is_new_and_takes_out_what_became_secret(python, llm, build, lore):
    def push(secret, more=""):
        desk = build(f"""
            entities: [{{name: Ann, vice: {{value: forgery, secret: {secret}}}}}, {{name: Bo}}]
            facts:
              - {{subject: Ann, relation: KILLED, object: Cy, secret: {secret}}}
              - {{subject: Ann, relation: KNOWS, object: Bo}}
              {more}
        """)
        llm.script(models)
        return lore("push", "cognee", "--tier", "public", "--world", desk.root, "--json").json["points"]

    assert push("false") == {"added": 5, "changed": 0, "removed": 0, "unchanged": 0}
    counts = push("true", "- {subject: Bo, relation: LOVES, object: Ann}")
    assert counts == {"added": 1, "changed": 1, "removed": 2, "unchanged": 2}
    assert "Ann knows Bo." not in str(llm.requests)

    embedding = {
        "PROVIDER": "openai_compatible",
        "MODEL": "scripted",
        "ENDPOINT": llm.url,
        "DIMENSIONS": "32",
    }
    quiet = {"TELEMETRY_DISABLED": "1", "LITELLM_LOCAL_MODEL_COST_MAP": "True", "HF_HUB_OFFLINE": "1"}
    dumped = run(
        python, "-c", DUMP, **quiet, **{f"EMBEDDING_{name}": text for name, text in embedding.items()}
    )
    name, descriptions, vectors = json.loads(dumped.splitlines()[-1])
    assert name == "lore_world_tier_public"
    assert sorted(descriptions) == ["Ann knows Bo.", "Ann.", "Bo loves Ann.", "Bo."]
    assert len(vectors) == 4
    assert not re.search("forgery|killed", dumped)


@pytest.fixture
def book(build, monkeypatch):
    monkeypatch.setenv(
        "LORE_WORLD", str(build("entities: [Ann]", "chapters: [one.md]", one_md="Ann sang.").root)
    )


@pytest.mark.parametrize("command", [("push", "cognee"), ("extract", "--with", "cognee")])
@pytest.mark.parametrize("named", ["", "no/such/python", sys.executable], ids=["unset", "absent", "ours"])
def test_without_cognee_it_says_how_to_get_it(lore, book, llm, monkeypatch, command, named):
    monkeypatch.setenv("LORE_COGNEE_PYTHON", named)
    monkeypatch.setenv("LORE_EMBEDDING_URL", llm.url)
    llm.script(models)
    outcome = lore(*command)
    (line,) = outcome.err.splitlines()
    assert (outcome.code, "set LORE_COGNEE_PYTHON" in line) == (1, True)


def test_a_refused_key_is_reported_before_cognee_can_retry_it(lore, book, llm, monkeypatch):
    monkeypatch.setenv("LORE_COGNEE_PYTHON", sys.executable)
    llm.script(Raw(json.dumps({"error": {"message": f"bad key {KEY}"}}), 401))
    outcome = lore("extract", "--with", "cognee")
    assert (outcome.code, "check LORE_LLM_KEY" in outcome.err, KEY in outcome.err) == (1, True, False)
