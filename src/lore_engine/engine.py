"""Opens a world's folder, and wires the store, the views and the writer together."""

import os
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from lore_engine.inference.embedder import chosen_embedder
from lore_engine.ingest.embeddings import EmbeddingWriter
from lore_engine.ingest.folder import NO_FOLDER, NoFolderError, resolved
from lore_engine.ingest.original import follow_original
from lore_engine.ingest.report import Report
from lore_engine.model.config import CONFIG_FILE, TEMPLATE_FOLDER
from lore_engine.model.environment import Variable
from lore_engine.model.problem import BadSourceError, LoreError, Severity
from lore_engine.model.secrecy import Viewer
from lore_engine.queries.paging import Answer, Json
from lore_engine.reader.places import place_of
from lore_engine.reader.views import ReaderViews
from lore_engine.store.connect import needs_folder, open_store
from lore_engine.templates.catalog import summary
from lore_engine.tools.registry import Toolbox
from lore_engine.tools.tool import UPTO, Access, upto_in
from lore_engine.view.images import ImageUrls
from lore_engine.view.snapshot import UNREADABLE, Snapshot
from lore_engine.writes.dry_run import DryRun
from lore_engine.writes.freshness import Freshness
from lore_engine.writes.grants import Grants
from lore_engine.writes.tokens import Tokens
from lore_engine.writes.writer import Writer


def find_world(folder: Path | None) -> Path:
    """Returns the world's folder: the one given, else LORE_WORLD, else the nearest upward with a lore.yaml."""
    if given := folder or os.environ.get(Variable.LORE_WORLD):
        root = resolved(Path(given))
        if not root.is_dir():
            raise LoreError(f"{given} is not a folder; `lore init` starts a world")
        return root
    here = Path.cwd().resolve()
    for root in (here, *here.parents):
        if (root / CONFIG_FILE).is_file():
            return root
    if not needs_folder():
        return NO_FOLDER
    raise LoreError(f"there is no {CONFIG_FILE} here or above; pass --world, or start one with `lore init`")


def _without(arguments: Mapping[str, Any], name: str) -> dict[str, Any]:
    return {key: value for key, value in arguments.items() if key != name}


class Engine:
    """One open world, shared by the command line, the servers and the Python API."""

    def __init__(self, root: Path) -> None:
        self.root = root
        follow_original(root)
        self._store = open_store(root)
        self._ingested = False
        self._prepared: set[Callable[[Writer], None]] = set()
        self.tokens = Tokens(self._store, root)
        self.grants = Grants(self._store)
        self.writer = Writer(self._store, root)
        self.freshness = Freshness(self.writer)
        self.dry_run = DryRun(self._store)
        self.embedding = EmbeddingWriter(self._store, chosen_embedder())
        self.views = ReaderViews(self._store, self.embedding.embedder)
        self.access = Access(self.views, self.writer, self.dry_run, self.embedding, ImageUrls(root))

    def call(self, tools: Toolbox, name: str, arguments: Mapping[str, Any]) -> Answer:
        if name == "query_as_npc":  # Whoever asks, the answer is a character's.
            self.freshness.ensure()
        prepare = tools[name].prepare if name in tools else None
        if prepare and not any(map(arguments.get, prepare.unless_given)):
            self._once(prepare.run)
        access = self.access._replace(links=self.access.links.at(tools.origin))
        with self.snapshot(tools) as snapshot:
            tool = tools.in_world(snapshot)[name]
            upto = ""
            if UPTO in arguments and tool.takes_upto:
                upto, arguments = upto_in(arguments), _without(arguments, UPTO)
            if not (tool.writes or upto):
                return tool.read(access, snapshot, arguments)
            if upto and tools.viewer.is_author:
                place_of(snapshot, upto)  # A reader would not be told what is wrong with their place.
        if upto:
            return self.call(replace(tools, viewer=tools.viewer.reading(upto)), name, arguments)
        return tool.write(access, arguments)

    def offered(self, tools: Toolbox) -> Toolbox:
        """Returns every tool that answers this caller, with those that the world's templates add."""
        with self.snapshot(tools) as snapshot:
            return tools.in_world(snapshot)

    def listed(self, tools: Toolbox) -> Toolbox:
        """Returns those of the offered tools that the caller's world has something for."""
        with self.snapshot(tools) as snapshot:
            return tools.listed(snapshot)

    def reload_templates(self) -> Json:
        """Reads templates/ again, and the sources that use a template which has changed."""
        try:
            report = self.writer.ingest()
        except NoFolderError:  # The store's templates are then the latest.
            report = Report()
        errors = (one for one in report.problems if one.severity is Severity.ERROR)
        if faults := [one for one in errors if one.source.startswith(f"{TEMPLATE_FOLDER}/")]:
            raise BadSourceError(faults)
        with self.access.views.snapshot() as snapshot:
            return summary(snapshot.config) | {key: report.as_json()[key] for key in ("errors", "warnings")}

    def _once(self, prepare: Callable[[Writer], None]) -> None:
        if prepare not in self._prepared:
            with suppress(LoreError):  # The tool is then slower, and no less right.
                self.ensure_ingested()
                self._prepared.add(prepare)
                prepare(self.writer)

    def snapshot(self, tools: Toolbox) -> AbstractContextManager[Snapshot]:
        """Opens the snapshot that a caller is answered from, once any changed files have been read for them."""
        self.ensure_readable(tools.viewer)
        return self.access.views.snapshot(tools.viewer)

    def ensure_readable(self, viewer: Viewer) -> None:
        """Ingests if this viewer needs it. Only the author is told why that fails, as errors can quote secrets."""
        if viewer.is_author:
            self.ensure_ingested()
            return
        try:
            self.freshness.ensure()
            self.ensure_ingested()
        except LoreError:
            raise LoreError(UNREADABLE) from None

    def ensure_ingested(self) -> None:
        """Ingests if the store has never been filled, since it would otherwise answer with nothing."""
        if not (self._ingested or self.writer.has_ingested()):
            report = self.writer.ingest()
            if CONFIG_FILE in report.failed:
                raise BadSourceError(report.problems)
        self._ingested = True

    def close(self) -> None:
        self.freshness.close()
        self._store.close()
