"""Real answers, and errors, fit their tools' output schemas."""

import anyio
import pytest
from jsonschema import Draft202012Validator
from mcp import Client

from lore_engine.server.mcp import mcp_server
from lore_engine.server.service import Service
from lore_engine.tools.registry import TOOLS, Toolbox
from tests.secrets.plots import Plotter, staged
from tests.secrets.questions import Asker
from tests.secrets.test_non_interference import BUILT_IN, SEEDS, viewer_of
from tests.tools.test_effects import CALLS, FILES
from tests.worlds import answer

CHECKS = ("find_contradictions", "find_anachronisms", "find_orphans", "find_ontology_violations")


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS)
def test_answers_fit_for_the_author_and_for_a_player(seed, tmp_path):
    plot = Plotter(seed).plot()
    staged(plot, tmp_path / "world").close()
    calls = Asker(seed).calls({name: tool for name, tool in BUILT_IN.items() if tool.gives}, each=5)

    async def failures(tools, calls):
        service = Service(tmp_path / "world", tools)
        async with service.running(), Client(mcp_server(service, lambda _: tools)) as client:
            results = [(name, await client.call_tool(name, given)) for name, given in calls]
        # The client checks the schemas that the list had room for, and no error.
        for name, result in results:
            Draft202012Validator(TOOLS[name].gives).validate(result.structured_content)
        return {result.is_error for _, result in results}

    assert anyio.run(failures, Toolbox(), calls + [(name, {}) for name in CHECKS]) == {True, False}
    assert anyio.run(failures, Toolbox(viewer_of(plot)), calls) == {True, False}


def test_the_results_of_writes_fit(desk):
    desk.write(FILES)
    more = {"split_entity": lambda _: {"entity": "Ann"}, "set_now": lambda _: {"time": "60 TA"}}
    for name, arguments in (CALLS | more | {"undo": lambda _: {}}).items():
        if schema := TOOLS[name].gives:
            result = answer(desk.world, name, **arguments(desk.call))
            Draft202012Validator(schema).validate(result)
            assert schema["properties"].keys() <= result.keys(), name
