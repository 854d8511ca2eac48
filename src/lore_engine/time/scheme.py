"""The names and arithmetic that are needed to read dates in one calendar."""

from dataclasses import dataclass, field

from lore_engine.time.date import Date, DateError
from lore_engine.time.eras import Era
from lore_engine.time.seasons import Season
from lore_engine.time.timeline import Timeline
from lore_engine.time.words import Vocabulary, suggestion

_NOUNS = {"E": "era", "M": "month", "P": "period", "Z": "season"}
_FEW = 6


@dataclass
class Scheme:
    """A calendar's eras, periods and names. Built in stages, since a later one may be dated by an earlier."""

    timeline: Timeline
    bare: Era  # The era of a year written without one.
    gregorian_months: bool
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    eras: list[Era] = field(default_factory=list)
    by_name: dict[str, Era] = field(default_factory=dict)  # Each id, name and short, exactly as given.
    periods: list[Date] = field(default_factory=list)
    seasons: list[Season] = field(default_factory=list)
    now: Date | None = None

    def era_named(self, name: str) -> Era:
        if era := self.by_name.get(name):
            return era
        index = self.vocabulary.find(name, "E")
        if index is None:
            raise self.unknown(name, "E")
        return self.eras[index]

    def unknown(self, name: str, kinds: str) -> DateError:
        """The error for a name of one of these kinds, the likeliest first."""
        names = {known: kind for known, kind in self.vocabulary.spellings.items() if kind in kinds}
        # An id and a name often differ only in style; offer the one in the style that was used.
        if near := suggestion(name, sorted(names, key=lambda known: ("_" in known) != ("_" in name))):
            return DateError(f'unknown {_NOUNS[names[near]]} "{name}"; did you mean "{near}"?')
        if kinds[0] == "E":
            choices = [(era.spec.short or (era.spec.id,))[0] for era in self.eras]
        else:
            choices = [known for known, kind in names.items() if kind == kinds[0]]
        listed = ", ".join(choices[:_FEW]) + (" ..." if len(choices) > _FEW else "")
        noun = _NOUNS[kinds[0]]
        return DateError(
            f'unknown {noun} "{name}"; use one of {listed}, or add it to the calendar\'s {noun}s'
        )
