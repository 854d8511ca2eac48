"""Two worlds that differ only in what has not been told look the same to a reader.

LORE_TEST_PLOTS=500 tries that many worlds in place of the usual few.
"""

import json
import os
import time
from contextlib import contextmanager

import pytest
from starlette.testclient import TestClient

from lore_engine.export.contents import ExportContents
from lore_engine.export.registry import EXPORTERS
from lore_engine.model.secrecy import Viewer
from lore_engine.reader import cast, copy
from lore_engine.reader.course import NEVER
from lore_engine.reader.dates import Dates
from lore_engine.server.http import application
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from tests.length import mostly_long
from tests.menus import differing, whole_menu
from tests.reader.tales import PLACE, Tale
from tests.secrets.questions import ROUTES, Asker
from tests.secrets.test_non_interference import differences, exported, listing, offered
from tests.worlds import answer

SEEDS = range(int(os.environ.get("LORE_TEST_PLOTS", "12")))


@pytest.fixture(autouse=True)
def same_urls(monkeypatch):
    """An image's URL has the time, and a signature by a key that each store makes for itself."""
    monkeypatch.setattr("lore_engine.view.images._signature", lambda *_: "signed")
    monkeypatch.setattr("lore_engine.view.images._lifetime", lambda: 2**32 - int(time.time()))


class Reader(Asker):
    """Asks by chapter too, and stops at chapters that the reader has and has not read."""

    def __init__(self, seed, unit):
        super().__init__(seed)
        self._unit = unit

    def address(self):
        number = self.randint(1, PLACE + 3)
        odd = [f"Salt, {self._unit} {number}", f"book 2, chapter {number}", "The Toll V", "Embers"]
        return f"{self._unit} {number}" if self.random() < 0.8 else self.choice(odd)

    scene = address

    def time(self):
        return self.choice([super().time(), self.address(), self.address(), f"after {self.address()}"])

    def calls(self, tools, each):
        calls = super().calls(tools, each)
        return [
            (tool, given | ({"upto": self.address()} if self.random() < 0.2 else {})) for tool, given in calls
        ]


@contextmanager
def read(tale, root):
    with tale.staged(root) as world:
        yield world.viewed_as(**tale.viewer)


def pair(seed):
    return Tale(seed, "one"), Tale(seed, "other")


def leaks(seed, folder, each=12):
    answers = []
    for name, tale in zip("ab", pair(seed), strict=True):
        with read(tale, folder / name) as world:
            tools = offered(world)
            calls = Reader(seed, tale.unit).calls(tools, each)
            said = [json.dumps(answer(world, tool, **given)) for tool, given in calls]
            answers.append([(listing(world), list(tools)), *said])
    return differences(["the tools", *calls], *answers) if answers[0][0] == answers[1][0] else ["the tools"]


@pytest.mark.parametrize("seed", mostly_long(SEEDS))
def test_no_tool_tells_the_worlds_apart(seed, tmp_path):
    assert leaks(seed, tmp_path)[:1] == []


def exports(tale, root):
    with read(tale, root) as world, world._engine.views.snapshot(world._tools.viewer) as snapshot:
        return {name: exported(ExportContents(snapshot, root), one) for name, one in EXPORTERS.items()}


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS[::2])
def test_no_export_tells_the_worlds_apart(seed, tmp_path):
    one, other = pair(seed)
    assert exports(one, tmp_path / "a") == exports(other, tmp_path / "b")


def responses(seed, tale, root):
    with read(tale, root) as world:
        calls = Reader(seed, tale.unit).calls(offered(world), each=1)
    app = application(Service(root, Toolbox(Viewer(**tale.viewer))))
    requests = [
        one for path in dict.fromkeys(route.path for route in app.routes) for one in ROUTES[path](calls)
    ]
    requests += [("GET", "/", {"params": {"upto": f"{tale.unit} {number}"}}) for number in range(1, 9)]
    with TestClient(app, base_url="http://localhost") as client:
        got = [client.request(method, path, **options) for method, path, options in requests]
    return requests, [(response.status_code, response.headers.raw, response.content) for response in got]


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS[::4])
def test_no_route_or_page_tells_the_worlds_apart(seed, tmp_path):
    one, other = pair(seed)
    requests, ours = responses(seed, one, tmp_path / "a")
    assert differences(requests, ours, responses(seed, other, tmp_path / "b")[1])[:1] == []
    assert {status for status, _, _ in ours} == {200, 303, 400, 401, 403, 404, 405}


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS[:3])
def test_no_resource_prompt_or_completion_tells_the_worlds_apart(seed, tmp_path):
    tales, menus = pair(seed), []
    asker = Reader(seed, tales[0].unit)
    names = [*sorted(map(tales[0].name, tales[0].met))[:3], *(asker.name() for _ in range(8))]
    scenes = [
        f"{tales[0].unit} {PLACE}",
        f"{tales[0].unit} {PLACE + 1}",
        *(asker.address() for _ in range(6)),
    ]
    for name, tale in zip("ab", tales, strict=True):
        with read(tale, tmp_path / name):
            menus.append(whole_menu(tmp_path / name, Toolbox(Viewer(**tale.viewer)), names, scenes))
    assert any(one.get("uri", "").startswith("lore://scene/") for one in menus[0]["lists"])
    assert differing(*menus)[:1] == []


@pytest.mark.parametrize("seed", mostly_long([seed for seed in SEEDS if seed % 3 != 2]))
def test_a_reader_gets_all_that_has_been_told_and_no_more(seed, tmp_path):
    tale = Tale(seed, "one")
    with read(tale, tmp_path) as world:
        facts = world.call("find_facts", limit=500)["facts"]
        entities = world.call("find_entities")["entities"]
    given = {(one["relation"], frozenset([one["subject"], one["object"]])) for one in facts}
    assert given == {(relation, frozenset([subject, other])) for subject, relation, other in tale.facts}
    assert sorted(one["name"] for one in entities if one["type"] != "Session") == sorted(
        map(tale.name, tale.met)
    )


def unfiltered(honest):
    return lambda telling, _place: honest(telling, NEVER - 1)


def real_ids(_honest):
    return lambda _key, party, _names: iter([party.definitions[0].value])


@pytest.mark.long
@pytest.mark.parametrize(
    ("owner", "name", "leak"),
    [
        (copy, "Rewriter", unfiltered),
        (cast, "_ids_for", real_ids),
        (Dates, "_has_ended", lambda _honest: lambda *_: True),
        (cast.Cast, "named", lambda _honest: lambda _cast, _setting, written: written),
        (copy, "config_for", lambda _honest: lambda config, *_: config),
    ],
)
def test_a_planted_leak_is_caught(owner, name, leak, monkeypatch, tmp_path):
    monkeypatch.setattr(owner, name, leak(getattr(owner, name)))
    assert any(leaks(seed, tmp_path / str(seed), each=4) for seed in SEEDS)
