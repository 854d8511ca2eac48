"""The time from saving one file of a vault until a running server's answers show it."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import NamedTuple

import anyio
from mcp import Client

from benchmarks.calling import Call, lore
from benchmarks.generate_vault import Note, Vault
from benchmarks.ratio import Result, Wait

SIZES = (500, 5_000)
SAVES = 9
_LONGEST = 0.3
_PAUSE = 0.3
"""Between saves, so that each is a change of its own to the server."""
_PATIENCE = 120
_PLAYER = ("--tier", "public")
_COMMAND = (sys.executable, "-m", "lore_engine")
_ENVIRONMENT = os.environ | {"LORE_EMBEDDING_MODEL": "off"}

Ask = Callable[[Call], Awaitable[str]]


class Save(NamedTuple):
    """A change that takes some text out of an answer. A player waits 15 seconds for new text, by design."""

    make: Callable[[], object]
    call: Call
    gone: str


class Saves:
    """Plants what each save will take away, before any server starts."""

    def __init__(self, root: Path, vault: Vault) -> None:
        self._root, self._vault = root, vault
        self._people, self._chapters = self._in_view(), iter(vault.chapters)

    def body(self) -> Save:
        note = next(self._people)
        word = self._plant(note.path, "\n## History", " They say {}.\n")
        return Save(partial(self._replace, note.path, word, "nothing"), _context(note.name), word)

    def new_note(self, is_secret: bool = False) -> Save:
        """A secret one hides a passage that already linked to it."""
        note, linking = Note(self._vault.new_name(), "People/Region 0"), next(self._people)
        self._plant(linking.path, "\n## History", f" They know [[{note.name}]].\n")
        write = partial((self._root / note.path).write_text, self._vault.text(note, is_secret), "utf-8")
        if is_secret:
            return Save(write, _context(linking.name), note.name)
        return Save(write, _context(note.name), '"found": false')

    def alias(self) -> Save:
        note = next(self._people)
        word = self._plant(note.path, "]\nborn:", ", {}")
        return Save(partial(self._replace, note.path, word, word[::-1]), _context(note.name), word)

    def rename(self) -> Save:
        note = next(self._people)
        renamed = note._replace(name=self._vault.new_name())
        move = partial((self._root / note.path).rename, self._root / renamed.path)
        return Save(move, _context(note.name), f'"name": "{note.name}"')

    def chapter(self) -> Save:
        path, note = next(self._chapters), next(self._people)
        word = self._plant(path, "\n* * *", f"\nThen {note.name} said {{}}.\n")
        return Save(partial(self._replace, path, word, "nothing"), _context(note.name), word)

    def _in_view(self) -> Iterator[Note]:
        """Yields the people whose notes name nothing secret, so that a player sees their text."""
        secret = re.compile("|".join(note.name for note in (*self._vault.hidden, *self._vault.marked)))
        return (note for note in self._vault.people[20:] if not secret.search(self._text(note.path)))

    def _plant(self, path: str, before: str, sentence: str) -> str:
        word = self._vault.new_name().replace(" ", "")
        self._replace(path, before, sentence.format(word) + before)
        return word

    def _text(self, path: str) -> str:
        return (self._root / path).read_text("utf-8")

    def _replace(self, path: str, old: str, new: str) -> None:
        (self._root / path).write_text(self._text(path).replace(old, new, 1), "utf-8")


def _kinds(saves: Saves, is_author: bool) -> dict[str, list[Save]]:
    kinds = {
        "A note's text": saves.body,
        "A new note": partial(saves.new_note, is_secret=not is_author),
        "An alias": saves.alias,
        "A rename": saves.rename,
        "A chapter": saves.chapter,
    }
    later = {kind: [make() for _ in range(SAVES)] for kind, make in kinds.items()}
    return {"The first save after a start": [saves.body()]} | later


async def measure(root: Path, notes: int) -> list[Result]:
    (vault := Vault(notes)).write(root)
    servers = {"the author": partial(over_stdio, root), "a player": partial(over_http, root, *_PLAYER)}
    planter = Saves(root, vault)
    planted = {who: _kinds(planter, "author" in who) for who in servers}
    _lore(root, "ingest")
    results: list[Result] = []
    for who, server in servers.items():
        async with server() as ask:
            for kind, saves in planted[who].items():
                seconds = median([await _until_served(ask, save) for save in saves])
                results.append(Wait(f"{kind}: {who}", seconds, _LONGEST, growth=1.5))
    return results


async def _until_served(ask: Ask, save: Save) -> float:
    if save.gone not in (answer := await ask(save.call)):
        raise SystemExit(f"{save.call} lacks {save.gone} before the save: {answer}")
    await anyio.sleep(_PAUSE)
    start = time.perf_counter()
    save.make()
    with anyio.fail_after(_PATIENCE):
        while save.gone in await ask(save.call):
            await anyio.sleep(0.01)
    return time.perf_counter() - start


@asynccontextmanager
async def over_stdio(root: Path, *viewer: str) -> AsyncIterator[Ask]:
    async with Client(lore(root, *viewer)) as client:

        async def ask(call: Call) -> str:
            return json.dumps((await client.call_tool(*call)).structured_content)

        yield ask


@asynccontextmanager
async def over_http(root: Path, *viewer: str) -> AsyncIterator[Ask]:
    token = json.loads(_lore(root, "token", "create", "--json", "--rate", "1000000", *viewer))["token"]
    command = [*_COMMAND, "serve", "--port", "0", "--world", str(root)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=_ENVIRONMENT) as server:
        try:
            port = int(re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1])
            with closing(HTTPConnection("127.0.0.1", port)) as connection:

                async def ask(call: Call) -> str:
                    headers = {"Authorization": f"Bearer {token}"}
                    connection.request("POST", f"/tools/{call[0]}", json.dumps(call[1]), headers)
                    return json.dumps(json.load(connection.getresponse()))

                yield ask
        finally:
            server.terminate()


def _context(name: str) -> Call:
    return "entity_context", {"name": name}


def _lore(root: Path, *arguments: str) -> bytes:
    command = [*_COMMAND, *arguments, "--world", str(root)]
    return subprocess.run(command, check=True, capture_output=True, env=_ENVIRONMENT).stdout
