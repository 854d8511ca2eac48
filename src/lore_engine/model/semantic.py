"""Semantic search: which texts are embedded, and how many are done."""

from typing import Any, NamedTuple

from xxhash import xxh3_64_intdigest

from lore_engine.model.claim import IMAGE, OBSERVATION, PASSAGE
from lore_engine.model.config import Config
from lore_engine.model.problem import LoreError
from lore_engine.model.sentences import sentences_of
from lore_engine.model.template import Template

DETAILS = (OBSERVATION, "description", "summary")
"""The predicates, besides passages, by which any entity can be found."""
EMBEDDED: tuple[str, ...] = (PASSAGE, IMAGE, *DETAILS)
"""The predicates whose values are always embedded."""

VECTOR_LENGTH = 4000
"""Vectors are whole numbers, scaled to this length. Its square is under 2**24, so a dot product in 32-bit
floats is exact, and no score can depend on which other vectors, perhaps secret ones, it was computed beside."""
_MOST_EMBEDDED = 11_200
"""In characters. Every passage is shorter, but a field may be of any length."""


class EmbeddingError(LoreError):
    """There is no embedder, or it has failed."""


class Embedding(NamedTuple):
    """A text's packed vector, and those of its windows, end to end. A text of two sentences has no windows."""

    vector: bytes
    windows: bytes = b""


class Coverage(NamedTuple):
    """How many texts are embedded. If semantic search is off, `off` says why."""

    embedded: int = 0
    texts: int = 0
    off: str = ""

    @property
    def pending(self) -> int:
        return self.texts - self.embedded

    def __str__(self) -> str:
        if self.off:
            return f"Search is by words alone: {self.off}."
        return f"Embedded {self.embedded:,} of {self.texts:,} texts for search by meaning."

    @property
    def advice(self) -> str:
        advice = "The rest are found by their words alone, until a server or `lore embed` embeds them."
        return advice if self.pending else ""

    def as_json(self) -> dict[str, Any]:
        if self.off:
            return {"state": "off", "note": str(self)}
        counts = {"embedded": self.embedded, "texts": self.texts}
        if not self.pending:
            return {"state": "ready", **counts}
        return {"state": "partial", **counts, "note": f"{self} {self.advice}"}


def digest_of(text: str) -> int:
    """Returns the hash under which a text's vector is stored, so that only a changed text is embedded again."""
    return xxh3_64_intdigest(text.encode()) >> 1


def parts_to_embed(text: str) -> list[str]:
    """Returns a text's sentences, or just the text if it is no longer than one window."""
    sentences = sentences_of(text[:_MOST_EMBEDDED])
    return [sentence.strip() for sentence in sentences] if len(sentences) > 2 else [text]


def embedded_fields(config: Config) -> list[tuple[str, str]]:
    """Returns the entity type and predicate of each field that a template marks `embedded`."""
    return [
        (config.ontology.type(template.type), field.name)
        for template in config.templates.values()
        for field in template.fields.values()
        if field.embedded and field.name not in EMBEDDED and not template.is_log
    ]


def logged_fields(config: Config) -> list[tuple[Template, str]]:
    """Returns the template and name of each `embedded` field of a log, whose entries are not entities."""
    logs = (template for template in config.templates.values() if template.is_log and not template.retired)
    return [(log, field.name) for log in logs for field in log.fields.values() if field.embedded]
