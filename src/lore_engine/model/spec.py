"""The pydantic base class and field types for hand-written files, such as lore.yaml."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict

Words = Annotated[
    tuple[str, ...],
    BeforeValidator(
        lambda value: [value] if isinstance(value, str) else value, json_schema_input_type=str | list[str]
    ),
]
"""A list, or one word alone."""

ONE_OR_MANY = BeforeValidator(lambda value: [value] if isinstance(value, str | dict) else value)


class Spec(BaseModel):
    """A frozen model that rejects unknown keys."""

    # Building every validator would slow each start, and most commands use few.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
