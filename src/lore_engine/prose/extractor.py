"""Asks an LLM for the claims in a passage. Its answers are only candidates, which evidence.py then checks."""

import json
import re
from collections.abc import Sequence
from enum import Enum
from functools import cached_property
from typing import Annotated, Any, Protocol, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from lore_engine.formats.scenes.keys import names_in
from lore_engine.inference.llm import Llm, named_model
from lore_engine.model.names import snake
from lore_engine.model.ontology import relation_name
from lore_engine.model.problem import LoreError
from lore_engine.prose.instructions import instructions, kin_words
from lore_engine.queries.paging import Json
from lore_engine.view.view import View

LIFE_EVENTS = ("BORN", "DIED")
"""Words that take a relation's place in a claim that has no object."""
_MOST_CLAIMS = 80
_FORM = 'Reply with JSON alone: {"claims": [...]}, with entities, scenes and facts in that one list. It may be empty.'
_OPENINGS = (re.compile(r'"claims"\s*:\s*(\[)'), re.compile(r"(\[)\s*[{\]]"))
_CHARACTERS_PER_TOKEN = 4


class Extractor(Protocol):
    """Anything that finds candidate claims in a text. It need not check them."""

    @property
    def identity(self) -> str:
        """The cache key for results: everything, besides the text, that affects them."""

    def claims_in(self, text: str) -> Sequence[Any]:
        """Returns unvalidated JSON for `Candidate`s. Raises `UnreadableReplyError` to skip the text."""


class UnreadableReplyError(LoreError):
    """An extractor failed on one text, and may still succeed with the next."""


class Reason(Enum):
    """Why a candidate was dropped."""

    MALFORMED = (
        "it is not a claim with a subject, a relation or a property, a quote and a confidence from 0 to 1"
    )
    QUOTE_NOT_FOUND = "its quote does not stand in the passage"
    QUOTE_TOO_LONG = "its quote is more than a few sentences"
    PARTY_NOT_NAMED = "its quote does not name both its parties"
    NAME_NOT_FOUND = "a name in it does not stand in the text"
    AMBIGUOUS_NAME = "a name in it could mean several entities"
    TWO_ENTRIES = "it takes two of the cast for one"
    UNKNOWN_RELATION = "its relation is not in the ontology"
    UNKNOWN_SCENE = "its scene is not one that was read"
    WRONG_TYPE = "a party is not of a type that the relation takes"
    RESERVED_PROPERTY = "its property is a key that means something else"
    VALUE_NOT_STATED = "its quote does not have the words of its value"
    UNREADABLE_DATE = "its dates cannot be read in this calendar, or are out of order"
    DATE_NOT_STATED = "the passage does not state its date"
    SECRET_NEWCOMER = "it is a secret about someone whom canon does not define yet"
    NOT_RECORDED = "it could not be recorded"


class DroppedError(Exception):
    """A candidate failed a check. `detail` says which part of it did, or how to mend it."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(f"{reason.value} ({detail})" if detail else reason.value)
        self.reason, self.detail = reason, detail


class Timing(Enum):
    """How a claim with no date of its own stands to the scene that tells it."""

    HOLDS = "holds"
    BEGINS = "begins"
    ENDS = "ends"
    HAPPENS = "happens"
    EARLIER = "earlier"


Short = Annotated[str, Field(max_length=200)]
Names = Annotated[
    tuple[Short, ...],
    BeforeValidator(lambda given: names_in(given) if isinstance(given, str) else given),
    Field(max_length=100),
]


class _Given(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    confidence: float = Field(0.5, ge=0, le=1)

    @model_validator(mode="before")
    @classmethod
    def _as_models_write_it(cls, given: Any) -> Any:
        return filled(given) if isinstance(given, dict) else given

    @classmethod
    def read(cls, given: Any) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as failure:
            error = failure.errors()[0]
            detail = f"`{error['loc'][0]}`: {error['msg']}" if error["loc"] else ""
            raise DroppedError(Reason.MALFORMED, detail) from None


class Candidate(_Given):
    """A claim as an extractor gave it, not yet checked against its passage."""

    quote: str
    subject: Short
    subject_type: Short = ""
    relation: Annotated[Short, AfterValidator(relation_name)] = ""
    object: Short = ""
    object_type: Short = ""
    property: Short = ""
    value: Short = ""
    timing: Annotated[Timing, BeforeValidator(lambda given: snake(str(given)))] = Timing.HOLDS
    at: Short = ""
    valid_from: Short = ""
    valid_until: Short = ""
    said_by: Names = ()
    believed_by: Names = ()
    learned_by: Names = ()
    learned_in: Annotated[
        Names, BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
    ] = ()
    known_by: Names = ()


class Introduction(_Given):
    """An entity and the names that it goes by, as an extractor gave them."""

    name: Short
    type: Short = ""
    aliases: Names = ()
    gender: Short = ""


class Staging(_Given):
    """What an extractor says of a scene."""

    scene: Short = ""
    starts: str = Field("", max_length=600)
    when: Short = ""
    pov: Short = ""
    narrator: Short = ""
    present: Names = ()
    where: Short = ""
    flashback: bool | None = None
    dream: bool | None = None


def filled(given: Json) -> Json:
    """Returns an item with its keys in their usual spelling, and without those that say nothing."""
    item = {snake(key): value for key, value in given.items() if value not in (None, "", "null", [])}
    # A source file puts who learns a fact under `secret`, and a model may well do the same.
    if isinstance(item.get("secret"), dict) and item["secret"].keys() <= {"learned_in", "known_by"}:
        item |= item.pop("secret")
    return item


def sort_of(given: Any) -> type[Introduction | Staging | Candidate]:
    """Tells from its keys what an item of a reply is meant to be."""
    keys = filled(given).keys() if isinstance(given, dict) else set[str]()
    if "subject" in keys:
        return Candidate
    return Introduction if "name" in keys else Staging if "scene" in keys else Candidate


def _reply_schema(view: View) -> Json:
    """One shape for all three sorts of item, since many endpoints take no `anyOf`."""
    shapes: dict[Any, Json] = {
        float: {"type": "number"},
        bool | None: {"type": "boolean"},
        tuple[Short, ...]: {"type": "array", "items": {"type": "string"}},
    }
    fields = Introduction.model_fields | Staging.model_fields | Candidate.model_fields
    properties = {key: dict(shapes.get(one.annotation, {"type": "string"})) for key, one in fields.items()}
    properties["relation"]["enum"] = [*view.ontology.relations, *kin_words(view), *LIFE_EVENTS]
    properties["timing"]["enum"] = [timing.value for timing in Timing]
    for key in ("type", "subject_type", "object_type"):
        properties[key]["enum"] = view.ontology.types
    claim = {"type": "object", "properties": properties, "required": ["confidence"]}
    claims = {"type": "array", "items": claim, "maxItems": _MOST_CLAIMS}
    return {"type": "object", "properties": {"claims": claims}, "required": ["claims"]}


class LlmExtractor:
    """Extracts claims with an LLM. It connects on first use, so dry runs and cached runs need no endpoint."""

    def __init__(self, view: View) -> None:
        self._instructions = f"{instructions(view)}\n\n{_FORM}"
        self._schema = _reply_schema(view)
        self.identity = f"{named_model()}\n{self._instructions}"
        self._costs: list[int] = []  # Calls run side by side, and appending needs no lock.

    @property
    def tokens(self) -> int:
        return sum(self._costs)

    def claims_in(self, text: str) -> list[Any]:
        messages = [{"role": "system", "content": self._instructions}, {"role": "user", "content": text}]
        reply = self._llm.reply_in_json(messages, self._schema)
        self._costs.append(reply.tokens)
        claims = _claims(reply.text)
        if claims is None:
            cause = "ran out of tokens" if reply.cut_short else "did not reply with a JSON list of claims"
            raise UnreadableReplyError(f"the model {cause}")
        return claims

    def estimate(self, text: str) -> tuple[int, int]:
        """Returns rough token counts, in and out. A reply is mostly quotes, so at most about as long as its text."""
        sent = len(self._instructions) + len(text)
        return sent // _CHARACTERS_PER_TOKEN, len(text) // _CHARACTERS_PER_TOKEN

    @cached_property
    def _llm(self) -> Llm:
        return Llm.from_environment()


def _claims(reply: str) -> list[Any] | None:
    """Finds the list of claims in a reply. Models add fences and chat, and may show an empty form first."""
    openings = next((found for pattern in _OPENINGS if (found := list(pattern.finditer(reply)))), [])
    for opening in openings:
        try:
            claims: list[Any] = json.JSONDecoder().raw_decode(reply, opening.start(1))[0]
        except (ValueError, RecursionError):
            return None
        if claims:
            return claims
    return [] if openings else None
