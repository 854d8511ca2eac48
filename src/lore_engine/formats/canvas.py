"""Reads an Obsidian Canvas, in which a labelled arrow between two notes is a relation."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from lore_engine.formats.context import Context
from lore_engine.formats.notes.hidden_text import without_hidden_text
from lore_engine.formats.notes.inline import read_links, without_extension, without_links
from lore_engine.formats.notes.meanings import is_draft
from lore_engine.formats.notes.note import read_note
from lore_engine.formats.notes.secrecy import Secrecy, secrecy_under, strictest
from lore_engine.formats.notes.structure.claims import claim_of, relation_reader
from lore_engine.formats.notes.structure.entries import label_text
from lore_engine.formats.notes.structure.relations import UNKNOWN_DATE, RelationReader, Sense, Statement
from lore_engine.formats.notes.structure.words import WORDS, is_doubtful, words_of
from lore_engine.formats.secrecy.marks import is_secret_label
from lore_engine.formats.text import open_text
from lore_engine.model.claim import Batch, Claim, Terms
from lore_engine.model.config import Config
from lore_engine.model.config_sections import KeySpec
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, Audience

MOST_CARDS = 10_000
"""Limit: Cards or arrows on a canvas."""
_LONGEST_LABEL = 60
"""Cap: Characters of an arrow's label on a canvas. A longer one states nothing."""
_REPAIR = "open it in Obsidian and save it again, restore an earlier copy, or list it under `ignore:`"
_LABEL_KEY = re.compile(r'"fromNode"\s*:')
_BRACKETS = re.compile(r"\(([^()]*)\)")


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True)


class Card(_Part):
    id: str
    type: str = ""
    file: str = ""
    subpath: str | None = None
    text: str = ""
    label: str | None = None
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0

    @property
    def note(self) -> str:
        """The note that it shows, or that it is only a link to."""
        if self.type == "file":
            name = without_extension(self.file)
            return name if name != self.file and not self.subpath else ""
        _, links, embeds, _ = read_links(text := self.text.replace("%%", ""))
        is_a_link = (
            len(links + embeds) == 1 and not words_of(without_links(text)) and "#" not in text.lstrip("# ")
        )
        return (links + embeds)[0] if is_a_link else ""

    def touches(self, other: "Card") -> bool:
        across = self.x < other.x + other.width + 1 and other.x < self.x + self.width + 1
        return across and self.y < other.y + other.height + 1 and other.y < self.y + self.height + 1


class _Edge(_Part):
    tail: str = Field(alias="fromNode")
    head: str = Field(alias="toNode")
    tail_end: str = Field(default="none", alias="fromEnd")
    head_end: str = Field(default="arrow", alias="toEnd")
    label: str | None = None


class _File(_Part):
    nodes: list[Card] = []
    edges: list[_Edge] = []
    metadata: dict[str, Any] = {}


class Arrow(NamedTuple):
    """A labelled line between two cards that are notes."""

    tail: Card
    head: Card
    label: str
    """As written, with any marks."""
    is_one_way: bool
    line: int

    @property
    def key(self) -> str:
        shown = without_hidden_text(self.label).strip() or self.label
        return label_text(_BRACKETS.sub("", shown))


class Canvas(NamedTuple):
    arrows: Sequence[Arrow] = ()
    cards: Sequence[Card] = ()
    front_matter: Any = None
    """As the Advanced Canvas plugin keeps it."""


def arrows_in(text: str, problems: Problems) -> Canvas:
    """Parses a canvas. A damaged one is an error, and has nothing in it."""
    try:
        file = _File.model_validate(json.loads(text) if text.strip() else {})
    except json.JSONDecodeError as error:
        problems.error(
            error.lineno, f"this canvas is damaged, as it is not valid JSON ({error.msg}); {_REPAIR}"
        )
        return Canvas()
    except (ValueError, RecursionError) as error:
        place = ".".join(map(str, error.errors()[0]["loc"])) if isinstance(error, ValidationError) else ""
        problems.error(
            1, f"this canvas is damaged, as {place or 'its content'} is not what a canvas has; {_REPAIR}"
        )
        return Canvas()
    if max(len(file.nodes), len(file.edges)) > MOST_CARDS:
        problems.error(1, f"this canvas has more than {MOST_CARDS:,} cards or arrows; split it")
        return Canvas()
    cards, lines, arrows = {card.id: card for card in file.nodes}, _edge_lines(text), []
    for edge in file.edges:
        line, ends = next(lines, 1), [cards.get(edge.tail), cards.get(edge.head)]
        tail, head = ends[::-1] if (edge.tail_end, edge.head_end) == ("arrow", "none") else ends
        if tail and head and tail.note and head.note and tail.note != head.note and edge.label:
            arrows.append(Arrow(tail, head, edge.label, edge.tail_end != edge.head_end, line))
    return Canvas(arrows, file.nodes, file.metadata.get("frontmatter"))


def _edge_lines(text: str) -> Iterator[int]:
    line, done = 1, 0
    for found in _LABEL_KEY.finditer(text):
        line, done = line + text.count("\n", done, found.start()), found.start()
        yield line


def directed(arrow: Arrow, reader: RelationReader) -> Statement | None:
    """Returns the known relation that an arrow states, if its direction is certain.

    `leads` is read from the tail to the head. `leader` may be a word for either, so the types must decide.
    """
    ends = [(card.note, reader.type_of(card.note) or "") for card in (arrow.tail, arrow.head)]
    words = words_of(arrow.key)
    is_a_verb = bool(words) and (
        words[-1] in WORDS.prepositions or words[-1].endswith(("s", "ed", "taught", "slew"))
    )
    ways = [ends] if arrow.is_one_way and is_a_verb else [ends, ends[::-1]]
    found = [
        Statement(sense, subject, target, arrow.line)
        for (subject, subject_type), (target, target_type) in ways
        if (sense := reader.sense(arrow.key, subject_type, target_type))
    ]
    if len(found) < 2:
        return next(iter(found), None)
    relation = reader.ontology.relation(found[0].sense.meaning.relation)[0]
    if not relation.spec.symmetric:
        return None
    # `sister` does not say which of the two is one.
    meaning = (
        found[0].sense.meaning.model_copy(update={"relation": relation.name}) if relation.genders else None
    )
    return found[0]._replace(sense=found[0].sense._replace(meaning=meaning)) if meaning else found[0]


def read_canvas(data: bytes, problems: Problems, context: Context) -> Batch:
    config = context.config
    assert config is not None
    if is_draft(problems.source, config):
        return Batch((), problems)
    canvas = arrows_in(open_text(data, problems).read(), problems)
    return Batch(list(_claims(canvas, problems.source, config, context)), problems, strict=False)


def _claims(canvas: Canvas, path: str, config: Config, context: Context) -> Iterator[Claim]:
    secrecy, reader = secrecy_under(config), relation_reader("", "", "", config, context.neighbours)
    whole = strictest(_of_canvas(canvas, path, secrecy), context.kept_for)
    groups = [(card, _of_label(card.label or "", secrecy)) for card in canvas.cards if card.type == "group"]
    groups = [(card, audience) for card, audience in groups if audience]
    for place, arrow in enumerate(canvas.arrows):
        is_ignored = any(meaning.ignore for meaning in reader.meanings(arrow.key))
        if (
            is_ignored
            or is_doubtful(arrow.label)
            or not 0 < len(arrow.key) <= _LONGEST_LABEL
            or "[" in arrow.label
        ):
            continue
        as_written = Sense(arrow.key, KeySpec(relation=arrow.key), "")
        said = directed(arrow, reader) or Statement(as_written, arrow.tail.note, arrow.head.note, arrow.line)
        if said.sense.meaning.former or WORDS.former.intersection(
            words_of(" ".join(_BRACKETS.findall(arrow.label)))
        ):
            said = said._replace(valid_until=UNKNOWN_DATE)
        around = (
            audience for group, audience in groups if group.touches(arrow.tail) or group.touches(arrow.head)
        )
        marked = (
            _of_label(text, secrecy)
            for text in (arrow.label, without_links(arrow.tail.text + arrow.head.text))
        )
        yield claim_of(said, "", "", Terms(audience=strictest(whole, *around, *marked)), place)


def _of_canvas(canvas: Canvas, path: str, secrecy: Secrecy) -> Audience:
    """Who may know a canvas. A mark on a card that would hide a whole note hides all of it, as does a bare label."""
    front = (
        f"---\n{json.dumps(canvas.front_matter, ensure_ascii=False)}\n---\n" if canvas.front_matter else ""
    )
    texts = [card.text for card in canvas.cards if card.text and not card.note]
    if any(len(text) <= _LONGEST_LABEL and is_secret_label(text) for text in texts):
        return AUTHOR_ONLY
    notes = [read_note(text, Problems(path), secrecy.is_secret_key) for text in (front, *texts)]
    whole = notes[0]._replace(
        fields=[field for note in notes for field in note.fields],
        tagged=[tag for note in notes for tag in note.tagged],
    )
    return secrecy.of_note(whole, Problems(path))


def _of_label(label: str, secrecy: Secrecy) -> Audience:
    """Who may know what has this label, which hides as a heading or a key would."""
    if without_hidden_text(label) != label or "secretly" in words_of(label):
        return AUTHOR_ONLY
    return strictest(secrecy.of_key(label), secrecy.of_heading(label)) if label.strip() else EVERYBODY
