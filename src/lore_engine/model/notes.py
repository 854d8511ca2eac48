"""What `notes:` in lore.yaml says."""

import re
from typing import Annotated, Any, Literal, Self

from pathspec import GitIgnoreSpec
from pydantic import AfterValidator, Field, model_validator

from lore_engine.model.spec import ONE_OR_MANY, Spec, Words


def _checked(pattern: str) -> str:
    if not pattern.strip("# "):
        raise ValueError('a pattern is empty; put quotes around one that begins with #, as in "#NPC"')
    try:
        GitIgnoreSpec.from_lines([pattern] if "*" in pattern else [])
    except (ValueError, re.error):
        raise ValueError(f'"{pattern}" is not a pattern; write one such as "People/**"') from None
    return pattern


Pattern = Annotated[str, AfterValidator(_checked)]
Patterns = Annotated[tuple[Pattern, ...], ONE_OR_MANY]


class KeySpec(Spec):
    """What one key means. A word alone is `ignore`, a RELATION in capitals, or a property."""

    relation: str = Field(default="", description="Its values name the other end of this relation.")
    inverse: bool = Field(default=False, description="The value is the relation's subject, not its object.")
    valid_from: str = Field(
        default="", description="Another key, which holds the date that the relation began."
    )
    valid_until: str = Field(default="", description="Another key, which holds the date that it ended.")
    property: str = Field(default="", description="The property that it stands for, such as `born`.")
    values: dict[str, dict[str, str]] = Field(
        default={}, description="The properties that each of these values stands for."
    )
    on: Words = Field(default=(), description="The types that this holds for; all, if absent.")
    ignore: bool = Field(default=False, description="It is not lore.")

    @model_validator(mode="before")
    @classmethod
    def _spelled_out(cls, written: Any) -> Any:
        if not isinstance(written, str):
            return written
        if written.lower() == "ignore":
            return {"ignore": True}
        return {"relation" if written.isupper() else "property": written}

    @model_validator(mode="after")
    def _means_one_thing(self) -> Self:
        if self.relation and self.property:
            raise ValueError("a key is a `relation` or a `property`; keep one")
        if self.inverse and not self.relation:
            raise ValueError("`inverse` turns a relation round; add `relation`")
        if (self.valid_from or self.valid_until) and not self.relation:
            raise ValueError("`valid_from` and `valid_until` date a relation; add `relation`")
        return self


class Hidden(Spec):
    """A pattern, and who may know what it matches. A pattern alone leaves that to the author."""

    path: Pattern = Field(description="A name or a pattern. Alone, it may stand for the whole mapping.")
    secret: Any = Field(default="true", description="Who may know, as `secret` is in a file.")
    whole_words: bool = Field(default=False, description="`Hook` then matches `Hooks`, but not `Fishhook`.")

    @model_validator(mode="before")
    @classmethod
    def _spelled_out(cls, written: Any) -> Any:
        if isinstance(written, dict):
            return {"path" if key == "name" else key: value for key, value in written.items()}
        return {"path": written or ""}


_Hiding = Annotated[tuple[Hidden, ...], ONE_OR_MANY]


class SecretSpec(Spec):
    folders: _Hiding = Field(default=(), description="Notes in these folders.")
    tags: _Hiding = Field(default=(), description="Notes with these tags.")
    headings: _Hiding = Field(default=(), description="These sections, with their subsections.")
    callouts: _Hiding = Field(default=(), description="Callouts of these types or titles.")
    keys: _Hiding = Field(default=(), description="These keys, in front matter and in fields.")


class PublicSpec(Spec):
    folders: Patterns = Field(default=(), description="Notes in these folders, from the top of the vault.")
    tags: Patterns = Field(default=(), description="Notes with these tags.")


class NotesSpec(Spec):
    types: dict[Pattern, str] = Field(
        default={}, description="The type of the notes in a folder, or with a #tag. The most specific wins."
    )
    keys: dict[str, Annotated[tuple[KeySpec, ...], ONE_OR_MANY]] = Field(
        default={}, description="What a key means. Of a list of meanings, the first whose `on` fits holds."
    )
    secret: SecretSpec = Field(default=SecretSpec(), description="What is secret, besides the defaults.")
    default: Literal["public", "secret"] = Field(default="public", description="What other notes are.")
    public: PublicSpec = Field(default=PublicSpec(), description="The exceptions to `default: secret`.")
    drafts: Patterns = Field(default=(), description="Notes that are never canon.")
