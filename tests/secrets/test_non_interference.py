"""Two worlds that differ only in what a viewer may not know look the same to that viewer.

LORE_TEST_PLOTS=500 tries that many worlds in place of the usual few.
"""

import json
import os
from contextlib import contextmanager

import pytest
from starlette.testclient import TestClient

from lore_engine.export.contents import ExportContents
from lore_engine.export.registry import EXPORTERS
from lore_engine.model.secrecy import Viewer
from lore_engine.queries import completion, entities, paths
from lore_engine.queries.ranking import combined
from lore_engine.server.http import application
from lore_engine.server.service import Service
from lore_engine.server.tool_list import described
from lore_engine.store.read.reader import Reader
from lore_engine.store.visibility import EVERYTHING
from lore_engine.tools.registry import Toolbox
from lore_engine.view import images
from lore_engine.view.entity_index import EntityIndex
from lore_engine.view.view import View, ViewCache
from tests.length import mostly_long
from tests.menus import differing, whole_menu
from tests.secrets.plots import Plotter, staged
from tests.secrets.questions import ROUTES, TOOLS, Asker
from tests.worlds import answer

SEEDS = range(int(os.environ.get("LORE_TEST_PLOTS", "14")))
BUILT_IN = Toolbox(Viewer(tier="public"))
WITHHELD = [name for name in Toolbox() if name not in BUILT_IN]


def viewer_of(plot):
    character, year, tier = plot.viewer
    return Viewer(character, year and f"{year} TA", tier)


@contextmanager
def seen(plot, root):
    viewer = viewer_of(plot)
    with staged(plot, root) as world:
        yield world if viewer.is_author else world.viewed_as(viewer.character, at=viewer.at, tier=viewer.tier)


def offered(world):
    return world._engine.offered(world._tools)


def listing(world):
    entries = described(world._engine.listed(world._tools).values())
    return [entry.model_dump_json() for entry in entries]


def answers(plot, root, calls):
    with seen(plot, root) as world:
        return [json.dumps(answer(world, tool, **arguments)) for tool, arguments in calls]


def differences(questions, ours, theirs):
    return [(asked, a, b) for asked, a, b in zip(questions, ours, theirs, strict=True) if a != b]


def leaks(seed, folder, only=None):
    plot = Plotter(seed).plot()
    with seen(plot, folder / "whole") as world:
        tools = {name: tool for name, tool in offered(world).items() if only in (None, name)}
        calls = Asker(seed).calls(tools, each=20)
        whole = [json.dumps(answer(world, tool, **arguments)) for tool, arguments in calls]
    return differences(calls, whole, answers(plot.without_secrets(), folder / "bare", calls))


@pytest.mark.parametrize("seed", mostly_long(SEEDS))
def test_no_tool_tells_the_worlds_apart(seed, tmp_path):
    assert leaks(seed, tmp_path)[:1] == []


@pytest.mark.parametrize("seed", mostly_long(SEEDS))
def test_the_list_of_tools_does_not_tell_the_worlds_apart(seed, tmp_path):
    plot = Plotter(seed).plot()
    with seen(plot, tmp_path / "whole") as whole, seen(plot.without_secrets(), tmp_path / "bare") as bare:
        assert listing(whole) == listing(bare)


def exported(extract, exporter):
    forms = [list(write(extract)) for write in (exporter.as_file, exporter.as_folder) if write]
    return forms, extract.counts, extract.names, extract.notes


def exports(plot, root):
    with seen(plot, root) as world, world._engine.access.views.snapshot(world._tools.viewer) as snapshot:
        return {
            name: exported(ExportContents(snapshot, root), exporter) for name, exporter in EXPORTERS.items()
        }


@pytest.mark.parametrize("seed", mostly_long(SEEDS[::2]))
def test_no_export_tells_the_worlds_apart(seed, tmp_path):
    plot = Plotter(seed).plot()
    assert exports(plot, tmp_path / "whole") == exports(plot.without_secrets(), tmp_path / "bare")


def responses(plot, root, calls):
    app = application(Service(root, Toolbox(viewer_of(plot))))
    served = dict.fromkeys(route.path for route in app.routes)
    requests = [request for path in served for request in ROUTES[path](calls)]
    with TestClient(app, base_url="http://localhost") as client:
        got = [client.request(method, path, **options) for method, path, options in requests]
    return requests, [(response.status_code, response.headers.raw, response.content) for response in got]


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS[::6])
def test_no_route_tells_the_worlds_apart(seed, tmp_path):
    plot = Plotter(seed).plot()
    staged(plot.without_secrets(), tmp_path / "bare").close()
    with seen(plot, tmp_path / "whole") as world:
        # The tools are questioned at length above. Here it is what carries their answers that is tried.
        calls = Asker(seed).calls(offered(world), each=1)
    calls += [(name, {}) for name in (*WITHHELD, "log_heist", "heist_methods")]
    requests, whole = responses(plot, tmp_path / "whole", calls)
    _, bare = responses(plot.without_secrets(), tmp_path / "bare", calls)
    assert differences(requests, whole, bare)[:1] == []
    assert {status for status, _, _ in whole} == {200, 303, 400, 401, 403, 404, 405}


def menu_leaks(seed, folder):
    plot, asker, menus = Plotter(seed).plot(), Asker(seed), []
    names = [*dict.fromkeys(claim.subject for claim in plot.claims), *(asker.name() for _ in range(5))]
    for name, one in (("whole", plot), ("bare", plot.without_secrets())):
        staged(one, folder / name).close()
        menus.append(whole_menu(folder / name, Toolbox(viewer_of(plot)), names, ["chapter 1", "chapter 2"]))
    assert any("contents" in said for said in menus[0].values())
    return differing(*menus)


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS[::3])
def test_no_resource_prompt_or_completion_tells_the_worlds_apart(seed, tmp_path):
    assert menu_leaks(seed, tmp_path)[:1] == []


@pytest.mark.long
def test_a_planted_leak_in_a_completion_is_caught(monkeypatch, tmp_path):
    honest = completion._names
    monkeypatch.setattr(
        completion,
        "_names",
        lambda view, typed, _: honest(whole := unveiled(view), typed, completion.nameable(whole)),
    )
    assert any(menu_leaks(seed, tmp_path / str(seed)) for seed in SEEDS)


@pytest.mark.long
def test_the_authors_tools_are_refused_as_if_they_did_not_exist(tmp_path, monkeypatch):
    plot, calls = Plotter(0).plot(), [(name, {}) for name in WITHHELD]
    staged(plot, tmp_path / "world").close()
    requests = ROUTES["/mcp"](calls) + ROUTES["/tools/{name}"](calls)

    def refusals(tools):
        with TestClient(application(Service(tmp_path / "world", tools)), "http://localhost") as client:
            return [client.request(method, path, **options).content for method, path, options in requests]

    withheld = refusals(Toolbox(viewer_of(plot)))
    monkeypatch.setattr("lore_engine.tools.registry.TOOLS", dict(BUILT_IN))
    assert refusals(Toolbox(viewer_of(plot))) == withheld
    assert {"who_knows", "reveal", "find_orphans", "record_facts"} <= set(WITHHELD)


@pytest.mark.parametrize("tool", ["lookup", "list_heists"])
def test_a_tool_without_arguments_fails_the_test(tool, tmp_path, monkeypatch):
    monkeypatch.delitem(TOOLS, tool)
    with pytest.raises(AssertionError, match=f"add arguments for .*{tool}"):
        leaks(0, tmp_path)


@pytest.mark.parametrize("seed", mostly_long(SEEDS))
def test_a_viewer_gets_all_that_they_may_know(seed, tmp_path, monkeypatch):
    plot = Plotter(seed).plot()._replace(domain=None)
    # What another character knows depends on the very secrecy that the open world lacks.
    tools = {name: tool for name, tool in BUILT_IN.items() if tool.group != "npc"}
    calls = [("find_facts", {"limit": 500}), ("find_entities", {}), *Asker(seed).calls(tools, each=8)]
    everyone = sorted({claim.subject for claim in plot.claims})
    calls += [("entity_context", {"name": entity, "itemize": True}) for entity in everyone]
    given = answers(plot, tmp_path / "whole", calls)
    # Sources are all that the author of the open world should have over the viewer.
    monkeypatch.setattr(View, "sources", lambda _, facts: [[] for _ in facts])
    due = answers(plot.in_the_open(), tmp_path / "open", calls)
    assert differences(calls, given, due)[:1] == []


def unveiled(view):
    reader = Reader(view._reader._session, view.setting.id, EVERYTHING)
    return View(reader, view.config, view.setting, ViewCache())


def in_a_count(find_entities):
    return lambda view, *rest: (
        find_entities(view, *rest) | {"total": len(unveiled(view).entities.directory().ids)}
    )


def in_a_rank(honest):
    def ranked(view, *rest):
        scores = {hit.entity: hit.score for hit in honest(unveiled(view), *rest)}
        return [hit._replace(score=scores.get(hit.entity, 0)) for hit in honest(view, *rest)]

    return ranked


def in_a_suggestion(suggestions):
    def suggest(cast, name):
        reader = Reader(cast._reader._session, cast._setting, EVERYTHING)
        return suggestions(EntityIndex(reader, cast._setting, cast._ontology, ViewCache()), name)

    return suggest


def in_a_path(shortest):
    def unless_a_secret_one_is_shorter(view, *rest):
        path = shortest(view, *rest)
        return None if len(shortest(unveiled(view), *rest) or ()) < len(path or ()) else path

    return unless_a_secret_one_is_shorter


def in_a_window(pieces):
    return lambda view, fact: pieces(unveiled(view) if view.visibility.mode.restricted else view, fact)


def in_an_image(shown):
    return lambda view, _claims: shown(unveiled(view), unveiled(view).images.all())


def in_a_restricted_field(_may_see):
    return lambda *_: True


@pytest.mark.long
@pytest.mark.parametrize(
    ("leak", "owner", "function", "tool"),
    [
        (in_a_count, entities, "find_entities", "find_entities"),
        (in_a_rank, combined, "entities_with", "search_lore"),
        (in_a_suggestion, EntityIndex, "suggestions", "entity_context"),
        (in_a_path, paths, "_shortest", "find_path"),
        (in_a_window, View, "pieces", "find_facts"),
        (in_an_image, images, "_shown", "recall_images"),
        (in_a_restricted_field, View, "may_see", "tithe_report"),
    ],
)
def test_a_planted_leak_is_caught(leak, owner, function, tool, monkeypatch, tmp_path):
    monkeypatch.setattr(owner, function, leak(getattr(owner, function)))
    seeds = [seed for seed in SEEDS if Plotter(seed).plot().viewer.tier]
    assert any(leaks(seed, tmp_path / str(seed), tool) for seed in seeds)
