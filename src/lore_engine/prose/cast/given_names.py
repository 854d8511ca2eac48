"""Joins the forms of a full name, and given names and nicknames to their bearers."""

from collections.abc import Sequence

from lore_engine.prose.cast.company import Company, are_both_narrated, nearness
from lore_engine.prose.cast.english import FEMALE, MISS, MR, MRS, gender_of, is_clipped, is_nickname, words
from lore_engine.prose.cast.names import Character, Name
from lore_engine.prose.cast.usage import Cue

_RANKS = frozenset(("sir", "lady", "lord", "dame"))
_CLEAR_LEAD = 5
"""How many times more often one bearer of a name must be mentioned than the rest, for it to mean them."""


def is_husbands(company: Company, name: Name) -> bool:
    """Whether a name is like `Mrs. John Reed`, in which the given name is not its bearer's."""
    if name.title.word != MRS or not name.is_full:
        return False
    given = name.parts[0]
    if gender := gender_of(given):
        return gender != FEMALE
    alone = (one for one in company.with_word(given) if one.title.word != MRS and one.parts[0] == given)
    return not any(company[one].gender == FEMALE for one in alone)


def is_given(company: Company, name: Name) -> bool:
    """Whether a name of one word is a given name, and no surname."""
    word, title = name.parts[0], name.title.word
    if title in words("given_titles"):
        return True
    alike = company.with_word(word)
    full = [one for one in alike if one.is_full]
    first, last = (sum(one.usage.count + 1 for one in full if one.parts[end] == word) for end in (0, -1))
    if not title:
        formal = (one for one in alike if one.title.word and not (one.is_full or is_given(company, one)))
        last += sum(one.usage.count for one in formal)
        return first > last or not last
    if last * 3 > first:
        return False
    if any(one.title.word == title and one.parts[0] == word for one in full):
        return True
    if any(one.title.word == MRS for one in alike) and not any(one.title.word == MRS for one in full):
        return False
    if title in (MISS, "master", "lady", "lord") or title in words("family_titles"):
        return first > 0 or gender_of(word) is not None
    bare = sum(one.usage.count for one in alike if not (one.title.word or one.is_full))
    return first > 0 and first + bare > name.usage.count


def join_full_names(company: Company) -> None:
    """Joins `Ann Reed`, `Miss Ann Reed`, `Ann P. Reed` and `A. Reed`."""
    for name in (name for name in reversed(company.names) if name.is_full):
        alike = (one for one in company.with_word(name.parts[0]) if _is_same(company, name, one))
        rivals = [one for one in company.rivals(name, alike) if _titles_agree(company[name], one)]
        if all(_titles_agree(one, other) for one in rivals for other in rivals):
            for rival in rivals:
                company.join(name, rival)
        else:
            company.ask(name, rivals)
    for name in (name for name in company.names if name.is_full and len(name.parts[0]) == 1):
        full = (one for one in company.with_word(name.parts[-1]) if one.is_full)
        _join_the_likeliest(company, name, [one for one in full if one.parts[0][0] == name.parts[0]])


def join_given_names(company: Company) -> None:
    """Joins `Ann` and `Miss Ann` to Ann Reed, or else to each other."""
    short = [name for name in company.names if not name.is_full and is_given(company, name)]
    for name in sorted(short, key=lambda name: (name.title.word not in _RANKS, bool(name.title.word))):
        word, title = name.parts[0], name.title.word
        bearers = [one for one in company.with_word(word) if one.parts[0] == word and one is not name]
        full = [one for one in bearers if one.is_full and not is_husbands(company, one)]
        if title == MRS:
            full = [one for one in bearers if one.is_full and one.title.word == MRS]
        elif title:
            bare = [one for one in bearers if not (one.title.word or one.is_full or title in _RANKS)]
            titled = [one for one in full if one.title.word == title]
            full = titled or [one for one in (*full, *bare) if _titles_agree(company[name], company[one])]
        _join_the_likeliest(company, name, full)


def join_nicknames(company: Company) -> None:
    """Joins `Lizzy` to Elizabeth, if the two keep company and the narrator does not treat them as two."""
    givens = [name for name in company.names if name.is_full or is_given(company, name)]
    by_word: dict[str, list[Name]] = {}
    for name in (name for name in givens if not is_husbands(company, name)):
        by_word.setdefault(name.parts[0], []).append(name)
    for name in (name for name in givens if not name.is_full and name.usage.count > 1):
        short, own = name.parts[0], company[name]
        customary = [one for word in by_word if is_nickname(short, word) for one in by_word[word]]
        clipped = [one for word in by_word if is_clipped(short, word) for one in by_word[word]]
        rivals = [
            one
            for one in company.rivals(name, customary or clipped)
            if _surnames_agree(own, one) and _titles_agree(own, one) and not are_both_narrated(own, one)
        ]
        near = [one for one in rivals if max(nearness(own, one), nearness(one, own)) > 0.7]
        is_spoken = own.cues[Cue.CALLED] > 0 and own.cues[Cue.NARRATED] * 3 < own.count
        is_likely = is_spoken or (customary and own.count > 4)
        found = leader(own, near)
        if found and is_likely and (customary or nearness(own, found) > 0.9):
            company.join(name, found)
        else:
            company.ask(name, near or rivals * bool(customary))


def leader(own: Character, rivals: Sequence[Character], lead: int = _CLEAR_LEAD) -> Character | None:
    """Returns the only rival, or the one who is far more often at hand when a name is used."""
    if len(rivals) < 2:
        return next(iter(rivals), None)
    first, second, *_ = sorted(((nearness(one, own) * one.count, place) for place, one in enumerate(rivals)))[
        ::-1
    ]
    return rivals[first[1]] if first[0] >= lead * max(second[0], 0.6) else None


def _join_the_likeliest(company: Company, name: Name, bearers: Sequence[Name]) -> None:
    own, rivals = company[name], company.rivals(name, bearers)
    if any(one.is_full and len(one.parts[0]) > 1 for one in own.names):
        return
    fitting = [one for one in rivals if _goes_by(company, own, one)]
    fitting = [one for one in fitting if one.count != 1 or _has_a_family(company, one)] or fitting
    if _are_maiden_and_wife(company, own, fitting):
        for one in fitting:
            company.join(name, one)
    # A full name may be the more often used just because the given name alone means someone else.
    elif found := leader(own, fitting, _CLEAR_LEAD * (2 if fitting[1:] and fitting[1].count > 4 else 1)):
        company.join(name, found)
    else:
        company.ask(name, rivals)


def _has_a_family(company: Company, character: Character) -> bool:
    """Whether a title vouches for someone's surname. Else a name that is used once may be two that ran on."""
    return any(
        one.title.word and one.parts[-1] == name.parts[-1] and one.usage.count > 1
        for name in character.names
        for one in company.with_word(name.parts[-1])
    )


def _are_maiden_and_wife(company: Company, own: Character, rivals: Sequence[Character]) -> bool:
    """Whether a well-known Ann is, once or twice, `Miss Ann Reed`, and later `Ann Thorn` of a Mrs. Thorn."""
    if len(rivals) != 2 or not all(0 < one.count * 20 < own.count for one in rivals):
        return False
    maiden, wife = sorted(rivals, key=lambda one: MISS not in one.titles)
    has_a_mrs = any(one.title.word == MRS for one in company.with_word(wife.names[0].parts[-1]))
    return MISS in maiden.titles and not wife.titles and has_a_mrs and nearness(wife, own) > 0.5


def _goes_by(company: Company, own: Character, other: Character) -> bool:
    """Whether a given name may mean someone. Few call Sir Thomas `Thomas`, and a stranger is not at hand."""
    if own.titles or not (own.count and other.count):
        return True
    if other.titles & _RANKS and other.count > 3 * own.count:
        return own.cues[Cue.CALLED] > 0 and nearness(own, other) > 0.8
    is_near = max(nearness(own, other), nearness(other, own)) > 0.25
    surnames = {one.parts[-1] for one in other.names if one.is_full}
    family = Character([one for surname in surnames for one in company.with_word(surname)])
    if other.count * 10 > own.count or other.count > 4 or family.count < other.count + 3:
        return is_near or other.count > own.count
    return nearness(own, family) > 0.25


def _is_same(company: Company, name: Name, other: Name) -> bool:
    short, long = sorted((name.parts, other.parts), key=len)
    if len(short) < 2 or short[0] != long[0] or is_husbands(company, name) != is_husbands(company, other):
        return False
    if len(short) == len(long):
        return short == long
    return "of" not in long and (short == long[: len(short)] or short == (long[0], long[-1]))


def _titles_agree(one: Character, other: Character) -> bool:
    """Whether two characters' titles could be one person's. Sir John is never Mr. John."""
    mine, theirs = one.titles, other.titles
    return not (mine and theirs) or bool(mine & theirs) or mine | theirs in ({MR, "master"}, {MR, "dr"})


def _surnames_agree(one: Character, other: Character) -> bool:
    mine, theirs = ({name.parts[-1] for name in each.names if name.is_full} for each in (one, other))
    return not mine or bool(mine & theirs) or (not theirs and other.count > one.count)
