"""A personal name taken apart, and a character as the names that have so far been joined."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from lore_engine.model.words import fold
from lore_engine.prose.cast.english import MRS, Title, gender_of, titles, words
from lore_engine.prose.cast.usage import Cue, Usage, gender_shown


class Name(NamedTuple):
    """A name's title, and its other words, folded. A particle is part of the word that follows it."""

    title: Title
    parts: tuple[str, ...]
    usage: Usage

    @property
    def role(self) -> Title | None:
        """The title that is the whole of a name such as `the Queen`."""
        return None if self.title.word or self.is_full else titles().get(self.parts[0])

    @property
    def is_full(self) -> bool:
        return len(self.parts) > 1


def parsed(usage: Usage) -> Name:
    written = usage.name.replace(".", ". ").split()
    if len(written) > 1 and written[0].lower() == "the":
        del written[0]
    found = []
    while len(written) > 1 and (title := titles().get(written[0].lower().rstrip("."))) and written[1] != "of":
        found.append(title)
        del written[0]
    parts, particles = [], ""
    for word in (fold(word.rstrip(".")) for word in written):
        if word in words("particles") or word == "st":
            particles += f"{word} "
        else:
            parts.append(particles + word)
            particles = ""
    # A wife may go by her husband's rank, and otherwise the last title is the one that tells most.
    title = next((one for one in found if one.word == MRS), found[-1] if found else Title())
    gender = next((one.gender for one in found if one.gender), None)
    return Name(title._replace(gender=gender), tuple(parts) or (particles.strip(),), usage)


@dataclass(eq=False)
class Character:
    """The names that are taken to be one person's."""

    names: list[Name]
    known: str | None = None
    """The id of the entity that the world has for them."""

    @property
    def count(self) -> int:
        return sum(name.usage.count for name in self.names)

    @property
    def cues(self) -> Counter[Cue]:
        return sum((name.usage.cues for name in self.names), Counter())

    @property
    def titles(self) -> set[str]:
        """Their titles, apart from those that only a family uses."""
        return {name.title.word for name in self.names} - {""} - words("family_titles")

    @property
    def stated_gender(self) -> str | None:
        """The gender that a title or a common given name shows."""
        by_title = ((name.role or name.title).gender for name in self.names)
        by_name = (gender_of(name.parts[0]) for name in self.names if name.is_full or not name.title.word)
        return next(filter(None, (*by_title, *by_name)), None)

    @property
    def gender(self) -> str | None:
        return self.stated_gender or gender_shown(self.cues)

    @property
    def paragraphs(self) -> list[int]:
        return sorted(paragraph for name in self.names for paragraph in name.usage.paragraphs)

    def meets(self, other: "Character") -> int:
        """Returns how often the text sets the two against each other. It takes two turns to make a talk."""
        pairs = [(mine.usage, theirs.usage.name) for mine in self.names for theirs in other.names]
        turns = sum(mine.talks_with[name] for mine, name in pairs)
        return sum(mine.beside[name] for mine, name in pairs) + turns // 2

    def calls(self, other: "Character") -> int:
        """Returns how often this one calls the other by name."""
        return sum(theirs.usage.called_by[mine.usage.name] for mine in self.names for theirs in other.names)

    def answers_to(self, other: "Character") -> bool:
        """Whether this one is mostly the next to speak, when the other is called by name."""
        return self.answers(other) * 2 > sum(name.usage.answered_by.total() for name in other.names)

    def answers(self, other: "Character") -> int:
        """Returns how often this one speaks next, when the other is called by name."""
        return sum(theirs.usage.answered_by[mine.usage.name] for mine in self.names for theirs in other.names)
