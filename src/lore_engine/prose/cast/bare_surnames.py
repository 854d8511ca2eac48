"""Joins a surname that stands alone to the member of the family who goes by it."""

from collections.abc import Sequence

from lore_engine.prose.cast.company import Company
from lore_engine.prose.cast.english import FEMALE, MR
from lore_engine.prose.cast.given_names import leader
from lore_engine.prose.cast.names import Character
from lore_engine.prose.cast.surnames import family_of, is_surname
from lore_engine.prose.cast.usage import Cue


def join_bare_surnames(company: Company) -> None:
    """Joins a surname alone to the man who goes by it, or else to the one of that name who matters."""
    for name in company.names:
        own = company[name]
        if name.title.word or not is_surname(company, name) or own.titles:
            continue
        rivals = company.rivals(name, family_of(company, name))
        if _is_personal(own, rivals):
            men = [one for one in rivals if one.gender != FEMALE]
            women = [
                one for one in rivals if own.gender == FEMALE or one.answers(own) or one.count > 3 * own.count
            ]
            found = leader(own, rivals := men or women)
        else:  # It is as often the family that is meant.
            others = (own.count, *(one.count * 5 for one in rivals[1:]))
            found = rivals[0] if rivals and (rivals[0].count > max(others) or not rivals[0].count) else None
        if found and not _is_outdone(found, rivals):
            company.join(name, found)
        else:
            company.ask(name, rivals)


def _is_personal(own: Character, rivals: Sequence[Character]) -> bool:
    """Whether a bare surname stands for one person: it acts, or people talk so of a well-known man."""
    cues = own.cues
    is_talk = own.count > 2 and (cues[Cue.NARRATED] + cues[Cue.ARTICLE] + cues[Cue.LOCATES]) * 2 < own.count
    has_a_man = any(one.gender != FEMALE and one.count >= 10 for one in rivals)
    return any(cues[cue] for cue in (Cue.SPEAKS, Cue.ACTS, Cue.CALLED)) or (is_talk and has_a_man)


def _is_outdone(found: Character, men: Sequence[Character]) -> bool:
    """Whether a son is a likelier `Reed` than his father, who has a rank to go by."""
    has_a_rank = bool(found.titles) and MR not in found.titles
    return has_a_rank and any(one is not found and one.count > found.count / 3 for one in men)
