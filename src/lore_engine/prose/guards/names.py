"""Tells whom a part of a name may mean, and whether a text has a newcomer's name."""

import re

from lore_engine.model.name_finder import name_words
from lore_engine.model.names import slug
from lore_engine.prose.drafts.text import personal_words
from lore_engine.prose.quotes import QuoteMatcher
from lore_engine.prose.roster import Member, Roster

_TITLE = re.compile(r"^(?:miss|ms|mr|dr)\.? (?=\S+ \S)", re.IGNORECASE)
_GENDER_OF_TITLE = dict.fromkeys(("mr", "sir", "lord"), "male") | dict.fromkeys(
    ("mrs", "miss", "lady"), "female"
)
_RELATIVE = re.compile(r"(?P<of>.+)['’]s (?P<word>[^A-Z]+)")
_ARTICLE = re.compile(r"^(?:the|an?) +", re.IGNORECASE)


def bearers(roster: Roster, name: str) -> list[Member]:
    """Returns those with a name, or else the people whose name includes it, such as `Holmes` or `Captain Holmes`."""
    if found := roster.called(name):
        return found
    people = (one for one in roster.with_words(list(personal_words(name))) if roster.is_person(one))
    title = next(iter(name_words(name)), "")
    return [one for one in people if not is_relative(one.name) and is_called(one, title)]


def is_called(member: Member, title: str) -> bool:
    """Whether someone may go by a title, if the word is one. Mr. Vale is neither Mrs. Vale nor Sir Hugh Vale."""
    if title not in _GENDER_OF_TITLE:
        return True
    own = {word for name in member.names for word in name_words(name)[:1] if word in _GENDER_OF_TITLE}
    return (title in own or not own) and member.gender in ("", _GENDER_OF_TITLE[title])


def identity(roster: Roster, reference: str) -> str:
    """Returns a value that is equal for references to one entity, even if they predate its definition."""
    found = bearers(roster, reference)
    return slug(found[0].id if len(found) == 1 else reference)


def in_full(name: str, passage: QuoteMatcher) -> str:
    """Expands `Oona` to `Oona Quill` if the passage has no other, so that one new entity does not become two."""
    words = set(QuoteMatcher(name).words)
    spellings = (
        passage.spelling_of(" ".join(other).title()) for other in passage.names if words < set(other)
    )
    fuller = {untitled(spelling) for spelling in spellings if spelling}
    return fuller.pop() if len(fuller) == 1 else untitled(name)


def untitled(name: str) -> str:
    """Drops the title from `Miss Oona Quill`, but not from `Miss Quill`, who may be the daughter of `Quill`."""
    return _TITLE.sub("", name)


def newcomer(roster: Roster, name: str, kind: str, text: QuoteMatcher) -> str:
    """Returns a new name as a text bears it out, or nothing. `the old man` is nobody, but `the key` is a thing."""
    written = text.spelling_of(name) or ""
    # A script without capitals gives no sign of what is a name.
    if written and (written.lower() == written.upper() or _has_a_name(written, text)):
        return written if not name.lower().startswith("the ") or written[0].isupper() else name
    if relative := _RELATIVE.fullmatch(name):
        is_known = roster.called(relative["of"]) or text.spelling_of(relative["of"])
        return name if is_known and text.wording_of(relative["word"]) else ""
    ontology = roster.view.ontology
    is_thing = ontology.declares(kind) and not ontology.is_a(kind, "Person")
    return name if is_thing and text.wording_of(_ARTICLE.sub("", name)) else ""


def is_description(name: str) -> bool:
    """Whether a name only describes its bearer, as `the late Mr. Vale` and `Mira's father` do."""
    return _ARTICLE.sub("", name)[:1].islower() or is_relative(name)


def is_relative(name: str) -> bool:
    return bool(_RELATIVE.fullmatch(name))


def _has_a_name(written: str, passage: QuoteMatcher) -> bool:
    return any(set(QuoteMatcher(written).words).intersection(name) for name in passage.names)
