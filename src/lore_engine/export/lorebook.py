"""What one viewer knows at one time, as SillyTavern's World Info."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from lore_engine.export.contents import ExportContents, Profile
from lore_engine.export.sentences import relation_sentence, spoken, value_sentence
from lore_engine.formats.lorebook import PRESENT, TRIGGERS
from lore_engine.model.claim import ALIAS, IDENTITY, NAME, RESERVED_PREFIX
from lore_engine.model.names import snake
from lore_engine.view.passages import passage
from lore_engine.view.view import View

LONGEST_ENTRY = 1500
"""About 400 tokens. SillyTavern drops an entry whole if it is over the budget, so a long one is split."""

_MOST_INCOMING = 25
"""The most facts listed that point at an entity. Each is also in its subject's entry, so none is lost."""
_FIRST_ORDER = 100
_OWN_LINE = re.compile(r'("(\d+)": \{"uid": \2, "keysecondary": \[\], .*"displayIndex": \2\},?|\}\})\n')
_USUAL: dict[str, Any] = {
    "keysecondary": [],
    "constant": False,
    "selective": False,
    "position": 0,
    "disable": False,
    # Every entry names others, so one trigger would otherwise pull in the whole world.
    "preventRecursion": True,
}


def as_file(contents: ExportContents) -> Iterator[str]:
    yield '{"entries": {'
    for uid, entry in enumerate(_entries(contents)):
        whole = json.dumps({"uid": uid} | _USUAL | entry | {"displayIndex": uid}, ensure_ascii=False)
        yield f'{"," if uid else ""}\n"{uid}": {whole}'
    yield "\n}}\n"


def recognise(_extract: ExportContents, lines: Iterator[str]) -> bool:
    """Whether a file is laid out as an export is. SillyTavern lays it out anew when it saves."""
    return next(lines, "") == '{"entries": {\n' and all(map(_OWN_LINE.fullmatch, lines))


def _entries(contents: ExportContents) -> Iterator[dict[str, Any]]:
    for view in contents.views():
        now = view.calendar.now
        if now:
            where = f" in {view.setting.name}" if len(view.config.settings) > 1 else ""
            content = f"The present time{where} is {spoken(view, now)}."
            always = {"order": _FIRST_ORDER, "constant": True, PRESENT: True}
            yield {"key": [], "comment": "Now", "content": content} | always
        for profile in contents.profiles(view):
            name, keys = profile.entity.name(now), _keys(profile)
            for part, content in enumerate(_split(name, _lines(contents, view, profile))):
                # When the budget runs short, the opening of every entry goes in before the rest of any.
                order = max(_FIRST_ORDER - part, 1)
                yield {"key": keys, "comment": name, "content": content, "order": order}


def _keys(profile: Profile) -> list[str]:
    values = [fact.value for fact in profile.values if _is_key(fact.predicate)]
    # SillyTavern takes /this/ for a regular expression, and {{this}} for a macro.
    plain = (key.replace("{{", "").lstrip("/ \t\n").strip() for key in (profile.entity.name(), *values))
    return list(dict.fromkeys(filter(None, plain)))


def _is_key(predicate: str) -> bool:
    return predicate in (NAME, ALIAS) or snake(predicate) == TRIGGERS


def _lines(contents: ExportContents, view: View, profile: Profile) -> Iterator[str]:
    entity, now = profile.entity, view.calendar.now
    name, kind = entity.name(now), entity.type(now)
    others = dict.fromkeys(fact.value for fact in profile.values if fact.predicate in (NAME, ALIAS))
    others.pop(name, None)
    yield name + (f" ({kind})" if kind else "") + (f", also called {', '.join(others)}." if others else ".")
    for fact in profile.values:
        if not (
            fact.predicate in IDENTITY
            or _is_key(fact.predicate)
            or fact.predicate.startswith(RESERVED_PREFIX)
        ):
            yield value_sentence(view, fact)
    own = list(view.links(entity.key))
    contents.counts["facts"] += len(own)
    incoming = list(view.links(target=entity.key))
    # An undefined subject has no entry of its own, so its facts have nowhere else to go.
    known = view.entities.load(party for fact in (*own, *incoming) for party in (fact.subject, fact.object))
    from_placeholders = [fact for fact in incoming if not known[fact.subject].defined]
    latest = islice((fact for fact in reversed(incoming) if known[fact.subject].defined), _MOST_INCOMING)
    yield from dict.fromkeys(relation_sentence(view, fact) for fact in chain(own, from_placeholders, latest))
    for fact in profile.passages:
        headings = passage(fact).headings
        yield f"{headings[-1]}: {fact.value}" if headings else fact.value


def _split(name: str, lines: Iterable[str]) -> Iterator[str]:
    """Splits an entry into parts. Each later part repeats the name, since the model is shown no titles."""
    content = ""
    for line in (line for text in lines for line in text.splitlines() if line.strip()):
        for piece in textwrap.wrap(line, LONGEST_ENTRY // 2) if len(line) > LONGEST_ENTRY // 2 else [line]:
            if content and len(content) + len(piece) >= LONGEST_ENTRY:
                yield content
                content = f"More about {name}:"
            content = f"{content}\n{piece}" if content else piece
    yield content
