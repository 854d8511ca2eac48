"""All that a player can get out of a world, as text: by tools, by pages and by exports."""

import json
import re
import shutil
from urllib.parse import quote, unquote

from starlette.testclient import TestClient
from typer.testing import CliRunner

from lore_engine.cli.main import app as commands
from lore_engine.export.registry import EXPORTERS
from lore_engine.model.secrecy import Viewer
from lore_engine.server.http import application
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from tests.secrets.pages import PAGES
from tests.secrets.questions import ROUTES, Asker
from tests.worlds import answer


def lore(root, *arguments):
    """Runs a command in this process, and returns its JSON. It raises what the command would complain of."""
    words = [*map(str, arguments), "--world", str(root), "--json"]
    return json.loads(CliRunner().invoke(commands, words, catch_exceptions=False).stdout)


def plain(value):
    """Returns text in lower case, without the escapes of JSON and URLs that could disguise a word."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return unquote(re.sub(r"\\+u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), text)).lower()


def listings(world):
    """Returns every entity's profile and every fact: between them, all the lore that a viewer has."""
    entities = world.call("find_entities", limit=500)
    profiles = [world.call("entity_context", name=one["id"]) for one in entities["entities"]]
    return plain([entities, profiles, world.call("find_facts", limit=500)])


class Prier(Asker):
    """Asks about the given names and words, hidden or not."""

    def __init__(self, seed, names, words):
        super().__init__(seed)
        self.all_names, self._words = names, words

    def _mostly(self, _likely):
        return self.choice(self.all_names)

    def words(self):
        return self.choice(self._words)

    def fragment(self):
        return self.words()[:4]

    def relation(self):
        return "OWNS"

    def type(self):
        return self.choice(["Person", "Heist"])

    def cursor(self):
        return "0"

    def tool_calls(self, player, each):
        return self.calls(player._engine.offered(player._tools), each)

    def without_echo(self, question, reply):
        """An answer may repeat what it was asked."""
        question, reply = plain(question), plain(reply)
        for word in (*self.all_names, *self._words):
            if word.lower() in question:
                reply = reply.replace(word.lower(), "")
        return reply


def by_tools(player, prier):
    calls = prier.tool_calls(player, each=3)
    return "\n".join(prier.without_echo(given, answer(player, tool, **given)) for tool, given in calls)


def by_pages(root, player, prier):
    """Makes requests of every route of a server that is bound to the player."""
    app, calls = application(Service(root, Toolbox(Viewer(tier="public")))), prier.tool_calls(player, each=1)
    requests = []
    for path in dict.fromkeys(route.path for route in app.routes):
        requests += _page_requests(path, prier) if path in PAGES else ROUTES[path](prier.sample(calls, 4))
    with TestClient(app, base_url="http://localhost") as client:
        return "\n".join(
            prier.without_echo([path, str(options)], client.request(method, path, **options).text)
            for method, path, options in requests
        )


def _page_requests(path, prier):
    stem, has_name, _ = path.partition("{name")
    names = {"/type/": ["Person", "Heist"], "/list/": ["heist"], "/static/": ["base.css"]}.get(stem)
    names = names or prier.sample(prier.all_names, 6 if stem == "/entity/" else 2)
    queries = {
        "/ties/": {"relation": "OWNS"},
        "/search": {"q": prier.words()},
        "/suggest": {"q": prier.fragment()},
    }
    return [
        ("GET", stem + quote(name), {"params": queries.get(stem)}) for name in (names if has_name else [""])
    ]


def by_exports(root, folder, formats=EXPORTERS):
    """Returns the name and the text of each file of a player's export, in every format."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name in formats:
        lore(root, "export", "--format", name, "--tier", "public", "--out", folder / name)
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return plain(
        "\n".join(f"{path.relative_to(folder)}\n{path.read_text('utf-8', 'replace')}" for path in files)
    )
