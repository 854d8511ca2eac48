"""Joins names that have no word in common: a role, a married name, or a name that someone answers to."""

from lore_engine.prose.cast.company import Company, are_both_narrated, may_be_one, nearness
from lore_engine.prose.cast.english import FEMALE, MISS, MRS
from lore_engine.prose.cast.given_names import is_given, leader
from lore_engine.prose.cast.names import Character
from lore_engine.prose.cast.usage import Cue

_LEAST_ANSWERS = 4
_LEAST_USES = 5


def join_roles(company: Company) -> None:
    """Joins `the Colonel` to the one colonel who is at hand."""
    for name in company.names:
        own, role = company[name], name.role
        if role and len(own.names) == 1:
            rivals = company.rivals(name, (one for one in company.names if one.title.word == role.word))
            found = leader(own, rivals)
            if found and nearness(own, found) > 0.7:
                company.join(name, found)
            else:
                company.ask(name, rivals)


def join_those_who_answer(company: Company) -> None:
    """Joins a given name to a surname, if whoever is called by the one replies under the other."""
    for name in company.names:
        for speaker, times in name.usage.answered_by.most_common(1):
            own, other = company[name], company.called(speaker)
            if (
                times < 2
                or not other
                or other is own
                or not (may_be_one(own, other) and other.answers_to(own))
            ):
                continue
            halves = {_halves(company, one) for one in (own, other)}
            is_sure = other.answers(own) >= max(_LEAST_ANSWERS, own.cues[Cue.CALLED] / 5)
            is_apart = are_both_narrated(own, other) and MISS not in own.titles
            if halves == {(True, False), (False, True)} and is_sure and not is_apart:
                company.join(name, other)
            elif own.gender == other.gender and not all(all(half) for half in halves):
                company.ask(name, [other] * (len(halves) > 1))


def join_married_names(company: Company) -> None:
    """Joins the names that the text equates, and asks whether a bride is the later `Mrs. Reed`."""
    for name in company.names:
        for written, paragraph in sorted(name.usage.renamed.items()):
            own, other = company[name], company.called(written)
            if other and other is not own and may_be_one(own, other) and own.gender == other.gender == FEMALE:
                # If both were known before they were equated, that is a twist, and a reader has them as two.
                if paragraph in (*own.paragraphs[:1], *other.paragraphs[:1]):
                    company.join(name, other)
                else:
                    company.ask(name, [other])
    for name in (name for name in company.names if name.title.word == MRS and not name.is_full):
        men = (one for one in company.with_word(name.parts[0]) if company[one].gender != FEMALE)
        brides = {company.called(bride) for man in men for bride in man.usage.weds}
        own, misses = company[name], (one for one in company.names if one.title.word == MISS)
        earlier = [one for one in company.rivals(name, misses) if _gives_way(one, own)]
        # A match that is only talked of reads much like one that is made, so this is never more than a question.
        company.ask(name, [one for one in earlier if one in brides or _keeps_company(one, own)])


def _keeps_company(woman: Character, wife: Character) -> bool:
    return wife.count >= _LEAST_USES and nearness(wife, woman) > 0.7 and nearness(woman, wife) > 0.3


def _gives_way(woman: Character, wife: Character) -> bool:
    """Whether a `Miss` all but ceases to be used where a `Mrs.` begins."""
    maiden = Character([one for one in woman.names if one.title.word == MISS]).paragraphs
    if len(maiden) < _LEAST_USES or not wife.count or MRS in woman.titles:
        return False
    return maiden[len(maiden) * 3 // 4] <= wife.paragraphs[wife.count // 5]


def _halves(company: Company, character: Character) -> tuple[bool, bool]:
    """Returns whether someone's given name is known, and whether their surname is."""
    if any(name.is_full for name in character.names):
        return True, True
    given = {is_given(company, name) for name in character.names}
    return True in given, False in given
