"""Who is asking."""

from dataclasses import dataclass

from lore_engine.model.problem import BadCallError


@dataclass(frozen=True)
class Viewer:
    """A tier, or a character (or group) at a time. With neither, the author."""

    character: str | None = None
    at: str | None = None
    tier: str | None = None

    def __post_init__(self) -> None:
        # An empty value is most likely an unset shell variable, and must not fall back to the author.
        if any(part is not None and not part.strip() for part in (self.character, self.at, self.tier)):
            raise BadCallError(
                "a viewer's character, time and tier cannot be empty; give a value, or leave it out"
            )
        if self.character and self.tier:
            raise BadCallError("a viewer is a character (--as) or a tier (--tier), not both")
        if self.at and not self.character:
            raise BadCallError("only a character has a time; add --as")

    @property
    def is_author(self) -> bool:
        return self.character is None and self.tier is None

    def __str__(self) -> str:
        if self.character:
            return self.character + (f" at {self.at}" if self.at else "")
        return f"tier {self.tier}" if self.tier else "author"


AUTHOR = Viewer()
