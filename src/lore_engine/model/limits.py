"""What a world says of its checks: the rules that are off, and what is plausible for each species."""

from typing import Annotated

from pydantic import Field

from lore_engine.model.names import slug
from lore_engine.model.spec import Spec, Words

Years = Annotated[int, Field(ge=0, le=1_000_000)] | None


class Limits(Spec):
    youngest_parent: Years = Field(default=None, description="The least age at which someone has a child.")
    oldest_mother: Years = Field(default=None, description="The greatest age at which a mother has a child.")
    oldest_father: Years = Field(default=None, description="The same for any other parent.")
    youngest_spouse: Years = Field(default=None, description="The least age at which someone marries.")
    longest_life: Years = Field(default=None, description="The most years between a birth and a death.")
    most_parents: Years = Field(default=None, description="How many birth parents someone can have.")

    def over(self, defaults: "Limits") -> "Limits":
        return defaults.model_copy(update=self.model_dump(exclude_none=True))


HUMAN = Limits(
    youngest_parent=12,
    oldest_mother=60,
    oldest_father=90,
    youngest_spouse=12,
    longest_life=120,
    most_parents=2,
)
ALL_RULES = "all"
_HUMAN_NAMES = ("", "human", "humans", "man", "men")


class ChecksSpec(Spec):
    off: Words = Field(default=(), description="The ids of rules that are not run, or `all`.")
    limits: Limits = Field(default=Limits(), description="For humans, and for people of no stated species.")
    species: dict[str, Limits] = Field(default_factory=dict, description="For each other species, by name.")

    def limits_for(self, species: str) -> Limits:
        """Nobody can say how long an elf lives until the author does, so other species start with no ages."""
        usual = self.limits.over(HUMAN)
        defaults = usual if slug(species) in _HUMAN_NAMES else Limits(most_parents=usual.most_parents)
        stated = (limits for name, limits in self.species.items() if slug(name) == slug(species))
        return next(stated, Limits()).over(defaults)

    def has_species(self, species: str) -> bool:
        return slug(species) in map(slug, self.species)

    def all_limits(self) -> list[Limits]:
        return [self.limits_for(name) for name in ("", *self.species)]
