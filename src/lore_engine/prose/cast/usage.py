"""How a book uses each name: how often, in what company, and so what it is a name of."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby, pairwise, takewhile
from operator import attrgetter

from lore_engine.prose.cast.english import FEMALE, MALE, words
from lore_engine.prose.cast.mentions import Mention

_STOPS = frozenset(".!?")
_OPENING_QUOTES = frozenset("\"“'‘")
_QUOTES = _OPENING_QUOTES | set("”’")
_AFTER_A_CALL = frozenset(",.!?;") | {"--", "—"}
_APART = frozenset(("and", "or", "nor", ", and", "with", "to", "told", "asked", "and the", "than"))
_RENAMING = frozenset(
    f"{comma}{link}" for comma in (", ", "( ") for link in ("now", "née", "nee", "formerly", "born", "lately")
)
_WEDDING = re.compile(r"(\w+ ){0,3}(married|marry|wed|engaged)( to)?|['’] s (marriage|engagement) (to|with)")


class Cue(Enum):
    """Something that the words around one use of a name show."""

    NARRATED = auto()
    SPEAKS = auto()
    ACTS = auto()
    OWNS = auto()
    CALLED = auto()
    LOCATES = auto()
    ARTICLE = auto()
    """It follows `the`."""
    COUNTED = auto()
    """It follows `a`."""
    OPENS = auto()
    """It stands where any word has a capital."""
    ELDER = auto()
    """It follows a word such as `old` or `younger`, which tells namesakes apart."""
    COUPLE = auto()
    """It ends `Mr. and Mrs. Reed`."""
    HUSBAND = auto()
    PARENT = auto()
    FATHER = auto()
    HE = auto()
    SHE = auto()


@dataclass
class Usage:
    """All the uses of one name, spelled one way."""

    name: str
    paragraphs: list[int] = field(default_factory=list)
    cues: Counter[Cue] = field(default_factory=Counter)
    beside: Counter[str] = field(default_factory=Counter)
    """The names that it is set against, as in `Ann and Miss Reed`."""
    talks_with: Counter[str] = field(default_factory=Counter)
    answered_by: Counter[str] = field(default_factory=Counter)
    """Who speaks next, when someone is called by this name."""
    called_by: Counter[str] = field(default_factory=Counter)
    renamed: dict[str, int] = field(default_factory=dict)
    """The names that the text equates it with, as in `Miss Hale, now Mrs. Thorn`, each with its paragraph."""

    weds: set[str] = field(default_factory=set)

    @property
    def count(self) -> int:
        return len(self.paragraphs)


def usages_of(mentions: Iterable[Mention]) -> dict[str, Usage]:
    usages: dict[str, Usage] = {}
    calls: dict[int, set[str]] = defaultdict(set)
    last_speaker: dict[int, str] = {}
    for paragraph, group in groupby(mentions, attrgetter("paragraph")):
        own, speakers = list(group), []
        for mention in own:
            usage, cues = usages.setdefault(mention.name, Usage(mention.name)), set(_cues(mention))
            usage.paragraphs.append(paragraph)
            usage.cues.update(cues)
            if Cue.CALLED in cues:
                calls[paragraph].add(mention.name)
            if Cue.NARRATED in cues and (Cue.SPEAKS in cues or not mention.before[0]):
                speakers.append(mention.name)
            if {Cue.NARRATED, Cue.SPEAKS} <= cues and any(token in _QUOTES for token in mention.before[:3]):
                if other := last_speaker.pop(paragraph - 1, None):
                    usage.talks_with[other] += 1
                    usages[other].talks_with[mention.name] += 1
                last_speaker[paragraph] = mention.name
        for called in calls.pop(paragraph - 1, ()):
            usages[called].answered_by.update(speakers[:1])
        for called in calls.get(paragraph, ()):
            usages[called].called_by.update(speakers[:1])
        _note_pairs(own, usages)
    return usages


def gender_shown(cues: Counter[Cue]) -> str | None:
    """Returns the gender of the pronouns that follow a name, if they mostly agree."""
    he, she = cues[Cue.HE], cues[Cue.SHE]
    return MALE if he > 2 * she else FEMALE if she > 2 * he else None


def _note_pairs(mentions: Sequence[Mention], usages: dict[str, Usage]) -> None:
    for first, second in pairwise(mentions):
        if second.gap in _APART and first.before[0] not in words("speaking"):
            usages[first.name].beside[second.name] += 1
            usages[second.name].beside[first.name] += 1
        elif second.gap in _RENAMING and second.after[0] in (*_AFTER_A_CALL, ")"):
            usages[first.name].renamed.setdefault(second.name, second.paragraph)
        if second.gap and _WEDDING.fullmatch(second.gap):
            usages[first.name].weds.add(second.name)
            usages[second.name].weds.add(first.name)


def _cues(mention: Mention) -> Iterable[Cue]:
    before, after = mention.before, mention.after
    owns = after[0] in ("'", "’") and after[1] == "s"
    previous = before[1] if before[0] == "the" else before[0]
    speaks = not owns and (previous in words("speaking") or after[0] in words("speaking"))
    acts = after[0] in words("acting")
    is_set_off = before[0] in (",", "dear", "dearest") or before[0] in _OPENING_QUOTES
    is_reached = previous in ("to", "from") and not words("travelling").isdisjoint(before[1:3])
    is_where = previous in words("locating") and not (previous == "at" and before[1] in words("acting"))
    sentence = list(takewhile(lambda token: token not in _STOPS, after))
    kin = {after[2]} if owns else {word for one, word in pairwise(sentence) if one in ("his", "her")}
    tests = {
        Cue.NARRATED: not mention.is_spoken,
        Cue.SPEAKS: speaks,
        Cue.ACTS: acts,
        Cue.OWNS: owns,
        Cue.CALLED: mention.is_spoken and is_set_off and after[0] in _AFTER_A_CALL,
        Cue.LOCATES: not owns and (is_where or is_reached or previous in words("arriving")),
        Cue.ARTICLE: before[0] == "the",
        Cue.COUNTED: before[0] in ("a", "an"),
        Cue.OPENS: not (before[0][:1].isalnum() or before[0] in (",", ";")),
        Cue.ELDER: before[0] in ("old", "young", "elder", "eldest", "younger", "youngest", "late"),
        Cue.COUPLE: before[0] == "and" and "mr" in before[1:3],
        Cue.HUSBAND: "husband" in kin,
        Cue.FATHER: "father" in kin,
        Cue.PARENT: not kin.isdisjoint(("mother", "father", "mamma", "papa")),
    }
    yield from (cue for cue, holds in tests.items() if holds)
    # A pronoun most often means the subject before it, so a name that is an object is passed over.
    if speaks or acts or tests[Cue.OPENS]:
        yield from _first_pronoun([*sentence, *after[len(sentence) :][:2]])


def _first_pronoun(following: Sequence[str]) -> Iterable[Cue]:
    for word, after in pairwise([*following, ""]):
        if word in _OPENING_QUOTES:
            break
        if word in words("male_pronouns") and word != "him":
            return [Cue.HE]
        if word in words("female_pronouns") and (word != "her" or after.isalpha()):
            return [Cue.SHE]
    return []
