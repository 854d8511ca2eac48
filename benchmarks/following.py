"""A write, and then the first search or home page, in a process that was already answering."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from unittest.mock import patch

from benchmarks.generate_vault import Vault
from benchmarks.ratio import Ratio, Result
from lore_engine.engine import Engine
from lore_engine.inference.embedder import Embedder, chosen_embedder
from lore_engine.model.secrecy import AUTHOR, Viewer
from lore_engine.tools.registry import Toolbox
from lore_engine.web import render
from lore_engine.web.addresses import Address, Served
from lore_engine.web.pages.registry import content_for
from lore_engine.web.request import open_request

WRITES = 9
_VIEWERS = {"the author": AUTHOR, "a player": Viewer(tier="public")}
_REALLY_EMBEDDED = 200


class Desk:
    """An open vault, with the writes and the reads that are timed."""

    def __init__(self, engine: Engine, vault: Vault) -> None:
        self._engine, self._vault, self._people = engine, vault, cycle(vault.people[20:])
        engine.freshness.serve()
        engine.freshness.catch_up()

    def record(self) -> None:
        """Records a new person, with an observation and a tie."""
        name = self._vault.new_name()
        entity = {"name": name, "type": "Person", "born": "470 TA", "observations": ["Keeps the salt gate."]}
        fact = {"subject": name, "relation": "MEMBER_OF", "object": self._vault.factions[0].name}
        self._engine.call(Toolbox(), "record_facts", {"entities": [entity], "facts": [fact]})

    def save(self) -> None:
        """Adds a paragraph to a note, which is then read as a server would."""
        path = self._engine.root / next(self._people).path
        added = f"They met [[{next(self._people).name}]] by the river.\n\n## History"
        path.write_text(path.read_text("utf-8").replace("## History", added), "utf-8")
        self._engine.freshness.catch_up()

    def search(self, viewer: Viewer) -> None:
        query = f"news of {next(self._people).name} at the mill"
        self._engine.call(Toolbox(viewer), "search_lore", {"query": query})

    def home(self, viewer: Viewer) -> None:
        self._engine.ensure_readable(viewer)
        addresses = Served(self._engine.access.links, signed_in=False, can_refresh=True)
        with open_request(self._engine.views, Toolbox(viewer), addresses, Address("home")) as request:
            render.page(request, content_for(request))


def measure(root: Path, notes: int) -> Iterator[Result]:
    (vault := Vault(notes)).write(root)
    with patch.dict("os.environ", LORE_EMBEDDING_MODEL="off"), closing(Engine(root)) as engine:
        desk = Desk(engine, vault)
        yield from _rows(desk, "a search by words", desk.search)
        yield from _rows(desk, "the home page", desk.home)
    if not chosen_embedder().absent:
        with closing(Engine(root)) as engine:
            desk = Desk(engine, vault)
            _embed(engine)
            yield from _rows(desk, "a search by meaning", desk.search, engine.embedding.keep_up)


def _embed(engine: Engine) -> None:
    """Embedding a whole vault would take too long, so its texts get the vectors of a few of them in turn."""
    embedder = engine.embedding.embedder
    embedder.prepare(print)
    stock = cycle(embedder.vectors(engine.embedding.backlog().pending[:_REALLY_EMBEDDED]))
    with patch.object(Embedder, "vectors", lambda _, texts: list(islice(stock, len(texts)))):
        engine.embedding.finish()


def _rows(
    desk: Desk, asked: str, read: Callable[[Viewer], None], embed: Callable[[], object] = lambda: None
) -> Iterator[Ratio]:
    """Each is set beside its write alone, which includes embedding the new text."""
    for who, viewer in _VIEWERS.items():
        read(viewer)
        for written, write in {"`record_facts`": desk.record, "A saved note": desk.save}.items():
            times = [(_seconds(write, embed), _seconds(partial(read, viewer))) for _ in range(WRITES)]
            alone = median(writing for writing, _ in times)
            yield Ratio(
                f"{written}, then {asked}: {who}", median(map(sum, times)), "the write", alone, growth=1.5
            )


def _seconds(*steps: Callable[[], object]) -> float:
    start = time.perf_counter()
    for step in steps:
        step()
    return time.perf_counter() - start
