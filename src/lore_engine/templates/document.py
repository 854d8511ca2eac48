"""One parsed template file, and a place in it to report problems at."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from lore_engine.formats.yaml.fields import validated, without_anchor_holders
from lore_engine.formats.yaml.nodes import Node, read_documents
from lore_engine.model.problem import BadSourceError, Problem, Problems, Severity
from lore_engine.model.template import MisfitError
from lore_engine.templates.spec import FileSpec

LIBRARY = "library:"


class Document(NamedTuple):
    """One YAML document of a template file: its parsed spec, and its nodes for line numbers."""

    file: str
    spec: FileSpec
    root: Node

    @property
    def id(self) -> str:
        return self.spec.template.id if self.spec.template else ""


class Place(NamedTuple):
    """Where a part of a template is written."""

    found: list[Problem]
    document: Document
    path: tuple[str | int, ...] = ()
    borrowed: str = ""
    """The name of a tool or rule that is written elsewhere. Its problems are reported where it is named."""

    def at(self, *steps: str | int) -> "Place":
        return self if self.borrowed else self._replace(path=self.path + steps)

    def borrowing(self, name: str) -> "Place":
        return self._replace(borrowed=name)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except MisfitError as error:
            self.error(str(error))

    def error(self, message: str, severity: Severity = Severity.ERROR) -> None:
        message = f'"{self.borrowed}" does not fit this template: {message}' if self.borrowed else message
        self.found.append(
            Problem(self.document.file, self.document.root.line_of(self.path), message, severity)
        )

    def warn(self, message: str) -> None:
        self.error(message, Severity.WARNING)


@lru_cache(maxsize=1024)
def parse(file: str, text: str) -> tuple[Document, ...]:
    problems = Problems(file)
    roots = [without_anchor_holders(root) for root in read_documents(text, problems)]
    specs = [validated(FileSpec, root, problems) for root in roots]
    if problems.failed:
        raise BadSourceError(problems.all())
    return tuple(Document(file, spec, root) for spec, root in zip(specs, roots, strict=True) if spec)


@cache
def library() -> tuple[Document, ...]:
    listed = sorted(files(__package__).joinpath("library").iterdir(), key=lambda file: file.name)
    shipped = [file for file in listed if file.name.endswith(".yaml") and not file.name.startswith(".")]
    return tuple(
        one for file in shipped for one in parse(LIBRARY + file.name, file.read_text(encoding="utf-8"))
    )
