"""What `chapters:` in lore.yaml says."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from lore_engine.model.notes import Hidden
from lore_engine.model.spec import ONE_OR_MANY

CHAPTER_ENDINGS = (".md", ".markdown", ".txt")


class ChapterSpec(Hidden):
    """The files that a pattern matches are chapters. A pattern alone leaves them public, and of no time."""

    secret: Any = Field(default="false", description="Who may know, as `secret` is in a file.")
    at: str = Field(default="", description="When they take place. It sets both ends.")
    valid_from: str = Field(default="", description="When they begin. No character knows them earlier.")
    valid_until: str = Field(default="", description="When they end.")
    setting: str = Field(default="", description="Their setting; the default one, if absent.")

    @model_validator(mode="after")
    def _has_one_time(self) -> Self:
        if self.at and (self.valid_from or self.valid_until):
            raise ValueError("`at` sets both ends; drop it, or `valid_from` and `valid_until`")
        return self

    @property
    def window(self) -> tuple[str, str]:
        return self.at or self.valid_from, self.at or self.valid_until


Chapters = Annotated[tuple[ChapterSpec, ...], ONE_OR_MANY]
