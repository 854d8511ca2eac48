"""Joins `Mr. Reed`, `Mrs. Reed` and `Miss Reed` to the member of the family whom each means."""

from collections.abc import Mapping, Sequence

from lore_engine.prose.cast.company import Company, are_both_narrated, nearness
from lore_engine.prose.cast.english import FEMALE, MALE, MISS, MR, MRS, words
from lore_engine.prose.cast.given_names import is_given, is_husbands, leader
from lore_engine.prose.cast.names import Character, Name
from lore_engine.prose.cast.usage import Cue, Usage

_NOBLEWOMEN = frozenset(("countess", "baroness", "duchess", "marchioness"))
_WOMENS_TITLES = (MISS, MRS, "ms", "lady")


def join_titled_surnames(company: Company, written: Mapping[str, Usage]) -> None:
    """Joins a title and a surname to a full name. `written` is every name in the book, plurals included."""
    formal = [name for name in company.names if name.title.word and is_surname(company, name)]
    for name in formal:
        for other in company.with_word(name.parts[0]):
            if (other.title.word, other.parts) == (name.title.word, name.parts):  # `Dr.` and `Doctor`.
                company.join(other, company[name])
    for name in formal:
        own = company[name]
        if any(one.is_full for one in own.names) or name.title.word in words("family_titles"):
            continue
        full = [one for one in family_of(company, name) if one.is_full]
        rivals = [one for one in company.rivals(name, full) if _may_bear(company, name, one)]
        has_several = _has_namesakes(name, written)
        found = _chosen(own, name.title.word, rivals, has_several)
        if found and _is_borne_out(company, name, found, has_several):
            company.join(name, found)
        else:
            is_a_wife = name.title.word in (MRS, "lady")
            company.ask(
                name, [one for one in rivals if not is_a_wife or one.titles or one.cues[Cue.HUSBAND] > 2]
            )


def _has_namesakes(name: Name, written: Mapping[str, Usage]) -> bool:
    """Whether the text speaks, more than in passing, of `the Miss Reeds`, `the Misses Reed` or `old Mr. Reed`."""
    text, count = name.usage.name, name.usage.count
    plurals = (written.get(one) for one in (f"{text}s", f"{text}es", text.replace(" ", "es ")))
    has_an_elder = name.title.word != MISS and name.usage.cues[Cue.ELDER] * 20 > count
    return has_an_elder or sum(one.count for one in plurals if one) * 30 > count


def is_surname(company: Company, name: Name) -> bool:
    return not name.is_full and not is_given(company, name)


def family_of(company: Company, name: Name) -> list[Name]:
    surname = name.parts[0]
    return [one for one in company.with_word(surname) if one.parts[-1] == surname and one is not name]


def _may_bear(company: Company, name: Name, other: Character) -> bool:
    title = name.title.word
    if title in other.titles or _has_married(name, other):
        return True
    if name.usage.name.startswith(("Madame", "Mme")) and other.titles & _NOBLEWOMEN:
        return True
    if title in _WOMENS_TITLES:
        is_a_wife = any(is_husbands(company, one) for one in other.names)
        return other.gender != MALE and not (is_a_wife or other.titles)
    return not other.titles or (other.titles == {"master"} and title == MR)


def _chosen(own: Character, title: str, rivals: Sequence[Character], has_several: bool) -> Character | None:
    """Returns the likeliest bearer. `Miss Reed` is the eldest, so her sisters go by `Miss Ann`."""
    if len(rivals) < 2 or title not in (MISS, MR):
        return leader(own, rivals)
    if title == MISS and has_several:
        rivals = [one for one in rivals if not _is_a_younger_sister(one)]
    if len(answering := [one for one in rivals if one.answers(own) > 2 and one.answers_to(own)]) == 1:
        return answering[0]
    if title == MR:
        return leader(own, rivals)
    formal = [one for one in rivals if MISS in one.titles and _is_by_surname(one) and one.count > 2]
    if formal and not has_several and all(one in formal or are_both_narrated(own, one) for one in rivals):
        return leader(own, formal)
    eldest = [one for one in rivals if one.count >= 10 and not _is_a_younger_sister(one)]
    return leader(own, eldest if eldest or has_several else rivals, lead=3)


def _is_a_younger_sister(woman: Character) -> bool:
    return sum(one.usage.count for one in woman.names if one.title.word == MISS and not one.is_full) > 1


def _is_by_surname(character: Character) -> bool:
    """Whether someone is never called by their given name alone."""
    return not any(one.usage.count for one in character.names if not (one.is_full or one.title.word))


def _is_borne_out(company: Company, name: Name, other: Character, has_several: bool) -> bool:
    """Whether the text treats the two as one, where they could be parent and child, or sisters."""
    own, title = company[name], name.title.word
    family = {company[one] for one in family_of(company, name) if one.is_full or one.title.word}
    kin = [one for one in family - {own, other} if one.count * 50 > own.count or not one.count]
    if not (own.count and other.count):
        return not kin and (title != MRS or MRS in other.titles)
    if title in other.titles and title not in (MR, MISS):
        return not (has_several or _is_a_daughter_in_law(company, other))
    if title == MRS and other.titles:
        return True
    if title == MISS and (MISS in other.titles or other.count >= 10 or not kin):
        has_sisters = any(one.gender == FEMALE and one.titles <= {MISS} for one in family - {own, other})
        return _is_the_eldest(own, other, has_several, has_sisters)
    if title not in _WOMENS_TITLES and any(one.parts == name.parts for one in other.names):
        return not has_several  # The world has him under the bare surname.
    if max(nearness(own, other), nearness(other, own)) <= 0.5:
        return not (kin or has_several) and title in (*other.titles, MR) and _is_by_surname(other)
    is_answered = other.answers(own) > 1 and other.answers_to(own) and not are_both_narrated(own, other)
    if is_answered:
        return True
    if title in (MRS, "lady"):
        is_a_wife = other.cues[Cue.HUSBAND] > max(1, other.cues[Cue.PARENT])
        return is_a_wife and not any(MISS in one.titles for one in kin)
    if title == MISS:
        return not has_several
    return _is_one_man(own, title, other, kin, has_several)


def _is_a_daughter_in_law(company: Company, wife: Character) -> bool:
    """Whether `Mrs. John Reed` is there to tell her from another Mrs. Reed: it is a habit, or John is on stage."""
    names = [one for one in wife.names if is_husbands(company, one)]
    husbands = (one for name in names for one in company.with_word(name.parts[0]) if one.parts == name.parts)
    return bool(names) and (wife.count >= 8 or any(company[one].count > 15 for one in husbands))


def _is_the_eldest(own: Character, woman: Character, has_several: bool, has_sisters: bool) -> bool:
    """Whether `Miss Reed` is Ann Reed, and not an elder sister whose full name is never given."""
    is_answered = woman.answers(own) > 0 and woman.answers_to(own)
    if has_several:
        return woman.count >= 10 and not _is_a_younger_sister(woman) and (has_sisters or is_answered)
    return is_answered or not (_is_a_younger_sister(woman) and are_both_narrated(own, woman))


def _has_married(name: Name, woman: Character) -> bool:
    """Whether a `Mrs.` has the surname of a woman who was `Miss` under another."""
    maiden = {one.parts[-1] for one in woman.names if one.title.word == MISS and one.is_full}
    return name.title.word == MRS and woman.titles == {MISS} and bool(maiden) and name.parts[0] not in maiden


def _is_one_man(
    own: Character, title: str, other: Character, kin: Sequence[Character], has_several: bool
) -> bool:
    """Whether `Mr. Reed` is John Reed, and not his father or his elder brother."""
    if not (kin or has_several) and (title in other.titles or not other.cues[Cue.FATHER]):
        return True
    # His title would not so often come with his given name, unless it alone meant an elder.
    with_given = sum(one.usage.count for one in other.names if one.title.word == title)
    if with_given > 2 and with_given * 12 > own.count:
        return False
    if _is_by_surname(other):
        return not are_both_narrated(own, other) or not any(one.gender == MALE for one in kin)
    wives = [one for one in kin if MRS in one.titles]
    men = [one for one in kin if one.gender != FEMALE]
    # A father who has a rank does not go by `Mr.`
    may_be_father = other.cues[Cue.FATHER] > 1 and not any(one.titles - {MR} for one in men)
    may_be_brother = any(one.titles <= {MR} and one.gender == MALE and one.count > 2 for one in men)
    is_alone = not (
        has_several or may_be_father or may_be_brother or any(one.cues[Cue.COUPLE] for one in wives)
    )
    is_on_stage = own.cues[Cue.CALLED] > 1 and nearness(own, other) > 0.8
    return (is_alone and not wives) or (is_on_stage and (is_alone or not are_both_narrated(own, other)))
