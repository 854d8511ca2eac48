"""Non-interference for the commands that send a world to another program."""

import json
import re

import pytest

from lore_engine.bridges.cognee.push import points
from lore_engine.bridges.copy import Copy
from lore_engine.bridges.neo4j.contents import contents
from lore_engine.export.contents import ExportContents
from tests.cli.conftest import lore  # noqa: F401
from tests.scripted import calls, says
from tests.secrets.plots import Plotter, staged
from tests.secrets.questions import Asker
from tests.secrets.test_non_interference import SEEDS, offered, seen, viewer_of


def pushed(plot, root):
    """All that a push is given to send. tests/bridges holds that the real servers get just that."""
    copy = Copy("world", "viewer", "origin", is_named=False)
    with seen(plot, root) as world, world._engine.access.views.snapshot(viewer_of(plot)) as snapshot:
        return [list(bridge(ExportContents(snapshot, root), copy)) for bridge in (contents, points)]


@pytest.mark.parametrize("seed", SEEDS[1::4])
def test_no_push_tells_the_worlds_apart(seed, tmp_path):
    plot = Plotter(seed).plot()
    whole = pushed(plot, tmp_path / "whole")
    assert all(whole)
    assert whole == pushed(plot.without_secrets(), tmp_path / "bare")


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS[2::7])
def test_neither_the_llm_nor_the_asker_can_tell_the_worlds_apart(seed, lore, llm, tmp_path):  # noqa: F811
    plot = Plotter(seed).plot()
    viewer = viewer_of(plot)
    flags = {"--as": viewer.character, "--at": viewer.at, "--tier": viewer.tier}
    options = [word for flag in flags.items() if flag[1] for word in flag]
    staged(plot.without_secrets(), tmp_path / "bare" / "world").close()
    with seen(plot, tmp_path / "whole" / "world") as world:
        wanted = [*Asker(seed).calls(offered(world), each=1), ("who_knows", {"subject": "ann"})]

    def asked(name):
        llm.script(
            calls(*wanted[:20]),
            calls(*wanted[20:]),
            lambda request: says(json.dumps(request["messages"][2:])[-2000:]),
        )
        outcome = lore("ask", "What of Grey Heron?", *options, "--world", tmp_path / name / "world")
        assert outcome.code == 0, outcome.err
        return llm.requests, outcome

    whole = asked("whole")
    assert sum(message["role"] == "tool" for message in whole[0][-1]["messages"]) == len(wanted)
    assert undated(whole) == undated(asked("bare"))


def undated(exchange):
    """The server is another process, so the URLs of its images expire by the real clock."""
    return re.sub(r"expires=\d+&signature=\w+", "", repr(exchange))
