"""Claims as an extractor offers them: unchecked, and trusted in nothing."""

from collections.abc import Sequence
from enum import Enum
from typing import Any, Protocol

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from lore_engine.model.names import snake
from lore_engine.model.problem import LoreError

LIFE_EVENTS = ("BORN", "DIED")
"""These stand where a relation does, with a date and no object."""


class Extractor(Protocol):
    """Text in, candidate claims out. The guards are no part of it."""

    @property
    def identity(self) -> str:
        """Whatever, besides the text, decides what it gives. Its results are cached under that."""

    def claims_in(self, text: str) -> Sequence[Any]:
        """JSON in the shape of `Candidate`, with luck. Raises `UnreadableReplyError` to pass a text over."""


class UnreadableReplyError(LoreError):
    """An extractor made nothing of one text. It may do better with the next."""


class Reason(Enum):
    MALFORMED = "it is not a claim with a subject, a relation, a quote and a confidence from 0 to 1"
    QUOTE_NOT_FOUND = "its quote does not stand in the passage"
    QUOTE_TOO_LONG = "its quote is more than a few sentences"
    PARTY_NOT_NAMED = "its quote does not name both its parties"
    AMBIGUOUS_NAME = "a name in it could mean several entities"
    UNKNOWN_RELATION = "its relation is not in the ontology"
    WRONG_TYPE = "a party is not of a type that the relation takes"
    UNREADABLE_DATE = "its dates cannot be read in this calendar, or are out of order"
    DATE_NOT_STATED = "the passage does not state its date"
    SECRET_NEWCOMER = "it is the secret birth or death of someone whom canon does not define yet"


class DroppedError(Exception):
    """A guard has stopped a candidate."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason.value)
        self.reason = reason


class Candidate(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    quote: str
    subject: str = Field(max_length=200)
    subject_type: str = ""
    relation: str = Field(max_length=200)
    object: str = Field("", max_length=200)
    object_type: str = ""
    at: str = Field("", max_length=200)
    valid_from: str = Field("", max_length=200)
    valid_until: str = Field("", max_length=200)
    confidence: float = Field(0.5, ge=0, le=1)

    @model_validator(mode="before")
    @classmethod
    def _as_models_write_it(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {snake(key): value for key, value in given.items() if value not in (None, "", "null")}

    @field_validator("relation")
    @classmethod
    def _in_capitals(cls, written: str) -> str:
        return snake(written).upper()


def read_candidate(given: Any) -> Candidate:
    try:
        return Candidate.model_validate(given)
    except ValidationError:
        raise DroppedError(Reason.MALFORMED) from None
