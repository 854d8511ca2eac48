"""The list of tools goes into a model's context with every question."""

import json
import re
from pathlib import Path

from starlette.testclient import TestClient

from lore_engine.server.http import application
from lore_engine.server.service import Service
from lore_engine.tools.registry import DEFAULT_GROUPS, GROUPS, TOOLS, Toolbox

MANUAL = Path(__file__).parents[2] / "docs" / "server.md"
FOR_SCENES = {"list_scenes", "recap"}


def listed(root, groups):
    with TestClient(application(Service(root, Toolbox.of(groups))), "http://localhost") as client:
        return client.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).content


def names(sent):
    return [tool["name"] for tool in json.loads(sent)["result"]["tools"]]


def test_all_the_built_in_tools_take_under_32_kb(tmp_path):
    sent = listed(tmp_path, ",".join(GROUPS))
    assert names(sent) == [name for name in TOOLS if name not in FOR_SCENES]
    assert len(sent) < 32_000


def test_a_world_with_scenes_has_their_tools_too_in_as_little(mardonari):
    sent = listed(mardonari.root, ",".join(DEFAULT_GROUPS - {"templates"}))
    assert set(names(sent)) > FOR_SCENES
    assert len(sent) < 32_000


def test_the_groups_for_a_small_model_have_at_most_20_tools(mardonari):
    groups = re.search(r"small model[^`]*`--tools ([a-z,]+)`", MANUAL.read_text(encoding="utf-8"))[1]
    assert 0 < len(json.loads(listed(mardonari.root, groups))["result"]["tools"]) <= 20
