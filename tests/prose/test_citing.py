"""The user's own assistant, extracting through the prompt, read_passages and record_facts."""

import anyio
import pytest
from mcp import Client, MCPError

from lore_engine import LoreError
from lore_engine.model.secrecy import AUTHOR, Viewer
from lore_engine.server.mcp import mcp_server
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox

NOTE = "# Talk\n\nMira joined the Watch in 410 TA.\n\n# Secrets\n\nMira Vale killed Ash.\n"
JOINED = {"subject": "Mira", "relation": "MEMBER_OF", "object": "Watch", "quote": "Mira joined the Watch"}
KILLED = {"subject": "Mira", "relation": "KILLED", "object": "Ash", "quote": "Mira Vale killed Ash"}


@pytest.fixture
def world(saltmere):
    saltmere.write({"notes/Gossip.md": NOTE})
    return saltmere.world


def test_what_is_read_can_be_proposed_once(world):
    assert world.call("read_passages")["files"] == [{"file": "notes/Gossip.md", "passages": 2}]
    passage = world.call("read_passages", file="notes")["passages"][0]
    call = {"facts": [JOINED | {"valid_from": "410 TA"}], "source": passage["source"]}
    assert world.call("record_facts", **call)["proposals"] == ["1.1"]
    assert world.call("find_facts", relation="MEMBER_OF")["facts"] == []
    assert world.call("record_facts", **call)["revision"] is None


def test_a_fact_is_as_secret_as_where_its_quote_stands(world):
    world.call("record_facts", facts=[JOINED, KILLED], source="notes/Gossip.md:3", propose=False)
    assert world.call("find_facts", subject="Mira Vale")["total"] == 2
    seen = world.viewed_as(tier="mythic").call("find_facts", subject="Mira Vale")["facts"]
    assert [fact["relation"] for fact in seen] == ["MEMBER_OF"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"facts": [JOINED | {"at": "411 TA"}]}, r"facts\[0\]: the passage does not state its date"),
        (
            {"facts": [JOINED | {"quote": "Mira left the Watch"}], "source": "notes/Gossip.md"},
            "does not stand",
        ),
        ({"facts": [JOINED | {"quote": None}]}, "a quote"),
        ({"facts": [JOINED | {"rank": "Zorblax"}]}, "cannot vouch for `rank`"),
        ({"entities": [{"name": "Zorblax"}]}, "does not stand in the text"),
        ({"facts": [JOINED], "source": "notes/Gosip.md:3"}, "has no passages"),
    ],
)
def test_what_a_cited_passage_does_not_bear_out_writes_nothing(world, desk, call, message):
    with pytest.raises(LoreError, match=message):
        world.call("record_facts", **{"source": "notes/Gossip.md:3", "propose": False} | call)
    assert not (desk.root / "lore-journal.yaml").exists()


def test_another_source_is_only_a_label(world):
    fact = KILLED | {"subject": "Mira Vale", "quote": "as we played it"}
    assert (
        world.call("record_facts", facts=[fact], source="Game night 12")["facts"][0]["relation"] == "KILLED"
    )


@pytest.mark.long
@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_prompts_follow_the_viewer(saltmere, mode):
    async def prompts(viewer):
        service = Service(saltmere.root, Toolbox(viewer))
        async with (
            service.running(),
            Client(mcp_server(service, lambda _: service.tools), mode=mode) as client,
        ):
            listed = [one.name for one in (await client.list_prompts()).prompts]
            answering = await client.get_prompt("answer_question", {"question": "Who is Ash?"})
            assert answering.messages[0].content.text == f"{client.instructions}\n\nWho is Ash?"
            try:
                return listed, (await client.get_prompt("extract_facts")).messages[0].content.text
            except MCPError as error:
                return listed, error.message

    listed, text = anyio.run(prompts, AUTHOR)
    assert "extract_facts" not in listed  # There is no prose yet. It still answers.
    assert all(words in text for words in ("read_passages", "Third Age or TA", "Highsun", "SPOUSE_OF"))
    listed, text = anyio.run(prompts, Viewer(tier="noble"))
    assert (listed, "unknown prompt" in text) == (["answer_question", "play_character"], True)
