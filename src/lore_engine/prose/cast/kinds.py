"""Decides whether a name is that of a person, a place, a group, or nothing in the story."""

from collections.abc import Mapping, Sequence, Set

from lore_engine.model.name_finder import is_everyday
from lore_engine.model.words import word_list
from lore_engine.prose.cast.english import FEMALE, MISS, gender_of, titles, words
from lore_engine.prose.cast.names import Name
from lore_engine.prose.cast.usage import Cue

PERSON, PLACE, GROUP = "Person", "Location", "Faction"
_ROYAL = ("king", "queen", "prince", "princess", "duke", "earl")


def kinds_of(names: Sequence[Name]) -> dict[str, str]:
    """Returns the type of each name that has one. A name that shows nothing may share a word with one that does."""
    uses = {name.usage.name: name.usage.count for name in names}
    names = [name for name in names if not (_is_no_name(name) or _runs_on(name, uses))]
    kinds = {name.usage.name: kind for name in names if (kind := _shown_by(name))}
    surnames = {name.parts[-1] for name in names if name.title.word and kinds.get(name.usage.name) == PERSON}
    alone = (name for name in names if not name.is_full and kinds.get(name.usage.name) == PERSON)
    givens = {name.parts[0] for name in alone if not takes_article(name)} - surnames
    for name in names:
        if _is_a_family(name, surnames):
            kinds[name.usage.name] = GROUP
        elif kinds.get(name.usage.name) == PLACE and _has_a_place_for_surname(name, givens):
            kinds[name.usage.name] = PERSON
        elif kinds.get(name.usage.name) == PLACE and _only_seems_a_place(name, surnames):
            del kinds[name.usage.name]
    for _ in range(2):  # `Mr. Holt` vouches for `Corin Holt`, and that for `Corin`.
        people = [name for name in names if kinds.get(name.usage.name) == PERSON and not _is_a_role(name)]
        personal = {part for name in people for part in name.parts}
        places = {name.parts[0] for name in names if kinds.get(name.usage.name) == PLACE and name.is_full}
        for name in names:
            if name.usage.name not in kinds and (kind := _by_its_words(name, personal, places)):
                kinds[name.usage.name] = kind
    return kinds


def takes_article(name: Name) -> bool:
    return name.usage.cues[Cue.ARTICLE] * 2 > name.usage.count


def _is_a_role(name: Name) -> bool:
    return takes_article(name) and not name.title.word


def _is_no_name(name: Name) -> bool:
    word = name.parts[0].replace("’", "'")
    if name.is_full or name.title.word:
        return name.parts[-1] in words("no_names") and name.parts[-1] in titles()
    if word in titles():
        return not (takes_article(name) and (name.usage.cues[Cue.SPEAKS] or name.usage.count > 4))
    forms = {word, word.removesuffix("s"), word.partition("-")[0]}
    speaks, count = name.usage.cues[Cue.SPEAKS], name.usage.count
    if not forms.isdisjoint(word_list("always_capitalised")):
        return speaks * 25 < count
    return len(word) < 2 or (
        not forms.isdisjoint(words("no_names")) and (speaks < 8 or word.endswith("ship"))
    )


def _runs_on(name: Name, uses: Mapping[str, int]) -> bool:
    """Whether two names have only met by chance, as in `she told Mrs. Reed Ann was out`."""
    last = name.usage.name.rpartition(" ")[2]
    is_well_known = gender_of(name.parts[-1]) == FEMALE and uses.get(last, 0) > 20
    return name.is_full and name.usage.count == 1 and is_well_known


def _is_a_family(name: Name, surnames: Set[str]) -> bool:
    """Whether a name is like `the Reeds` or `Miss Reeds`."""
    word = name.parts[-1]
    if name.title.word == "misses" or (name.title.word == MISS and takes_article(name) and word[-1] == "s"):
        return True
    if name.usage.cues[Cue.SPEAKS] * 5 > name.usage.count:
        return False
    is_plural = word.endswith("s") and (
        word[:-1] in surnames or (word[-2:] == "es" and word[:-2] in surnames)
    )
    return is_plural and (
        takes_article(name) or (word not in surnames and not name.is_full) or name.title.word == MISS
    )


def _only_seems_a_place(name: Name, surnames: Set[str]) -> bool:
    """People look at Ann Reed, and walk in the Reed orchard."""
    word = name.parts[-1]
    return word in surnames and word not in words("place_words") and (name.is_full or takes_article(name))


def _has_a_place_for_surname(name: Name, givens: Set[str]) -> bool:
    """Whether a name is like `Mira Vale`, where nobody goes, in a book that has a Mira."""
    is_visited = name.usage.cues[Cue.LOCATES] * 3 >= name.usage.count
    if len(name.parts) != 2 or name.title.word or is_visited or takes_article(name):
        return False
    return name.parts[0] in givens and name.parts[1] in words("place_surnames")


def _shown_by(name: Name) -> str | None:
    cues, count, parts = name.usage.cues, name.usage.count, name.parts
    if name.title.word:
        is_named_after = name.is_full and parts[-1] in words("place_words") and name.title.word in _ROYAL
        return PLACE if is_named_after else PERSON
    if parts[0] in titles() and takes_article(name):
        return PERSON
    lively = cues[Cue.SPEAKS] * 2 + cues[Cue.ACTS]
    if name.is_full and not cues[Cue.SPEAKS] > count / 10:
        head = parts[0] if parts[1] == "of" else parts[-1]
        if head in words("group_words") or parts[0] in ("house", "clan"):
            return GROUP
        is_given = gender_of(parts[0]) and not (cues[Cue.LOCATES] or takes_article(name))
        if (head in words("place_words") and not is_given) or parts[0] in ("mount", "lake", "port", "fort"):
            return PLACE
    if cues[Cue.LOCATES] > lively + cues[Cue.OWNS] / 2 and cues[Cue.LOCATES] * 6 >= count:
        is_given = gender_of(parts[0]) and cues[Cue.LOCATES] * 2 <= count + 1
        return None if is_given or (takes_article(name) and _is_plain(name)) else PLACE
    if takes_article(name):
        if parts[-1] in words("group_words") and count > 1:
            return GROUP
        return PERSON if lively > 2 and lively * 10 >= count and cues[Cue.SPEAKS] else None
    if cues[Cue.COUNTED] * 4 > count:
        return None
    if gender_of(parts[0]) and (name.is_full or cues[Cue.OPENS] < count):
        return PERSON
    if cues[Cue.OPENS] == count and not name.is_full:  # Nothing but its deeds shows that it is a name at all.
        return PERSON if lively and not parts[0].endswith("ly") else None
    signs = lively + cues[Cue.OWNS] + cues[Cue.CALLED] / 2
    return PERSON if signs >= 1 and signs * 12 >= count else None


def _by_its_words(name: Name, personal: set[str], places: set[str]) -> str | None:
    parts = name.parts
    if takes_article(name):
        return GROUP if _is_a_family(name, personal) else None
    if name.is_full and name.usage.count == 1 and is_everyday(parts[0].removesuffix("s")):
        return None
    if parts[-1] in personal or (parts[0] in personal and not is_everyday(parts[-1])):
        return PERSON if len(parts) <= 3 and name.usage.cues[Cue.COUNTED] * 2 < name.usage.count else None
    return PLACE if len(parts) == 1 and parts[0] in places and not is_everyday(parts[0]) else None


def _is_plain(name: Name) -> bool:
    return not name.is_full and is_everyday(name.parts[0])
