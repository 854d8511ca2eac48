"""Rewords the engine's messages for a page, whose reader has buttons, and no terminal or tools."""

import re
from collections.abc import Sequence

from lore_engine.model.claim import Citation
from lore_engine.view.finding import Finding
from lore_engine.view.view import View
from lore_engine.web import labels

_RELATION = re.compile(r"\b[A-Z]+(?:_[A-Z]+)*\b")
_ITEM = re.compile(r"^(?:facts|entities|scenes)\[\d+\]: ", re.MULTILINE)
"""A form has only one item, so its place in a tool's list tells nothing."""
_FILE = re.compile(r"\S+\.\w")
_BEARERS = re.compile(r"(?<=could mean ).*?(?=\. |, and is taken)")
_WORD = re.compile(r"""(?<![\w"“/])\w[\w:-]*(?![\w"”/]|\.\w)""")
_ON_A_PAGE = {
    "; `lore review` lists them": "; it may have been settled already",
    "; add --reason": "; say why it is meant to be so",
    "`lore undo` takes one back": "Undo, under History, takes one back",
    "run `lore ingest`, which builds it again": "open the world afresh, which builds it again",
    "; run `lore ingest` there, or pass --world": "; do this on the computer that has it",
    "try `lookup` or `search_lore`": "try the search box",
    "call again with one of these ids": "give one of these instead",
    ". find_facts and entity_context give the ids": ", so load the page again",
    "; who_knows lists those that it has": "; it may have been edited, so load the page again",
    ", or call register_image with its `id`": "",
    ", or use amend_fact": ", or correct that one",
    "; give a `source` from read_passages": "",
    ", or drop `name_only`": "",
    "set `name_only` or give its id,": "reveal that name alone, whose id is",
    "Ask the author, and then set `confirm`; or reveal": "Look at the merge again before you make it, or reveal",
    "; give `entities`, `facts` or both": "",
    "give `valid_until` to end it, or what was wrong": "give its end, or correct what was wrong",
    "that takes `present` and `where`": "that takes `present:` and `where:` in the draft's front matter",
    "that takes `present`.": "that takes `present:` in the draft's front matter.",
    "that takes `where`.": "that takes `where:` in the draft's front matter.",
    ", against the consistency rules: no claims were given": ": an assistant can check that for you",
}
"""What a message advises a terminal or an assistant, and what a page says in its place."""


def plain(message: object) -> str:
    """A message without its commands, flags and tools."""
    text = _ITEM.sub("", str(message))
    for advice, instead in _ON_A_PAGE.items():
        text = text.replace(advice, instead)
    return re.sub("`([^`]*)`", r"“\1”", text)


def sentence(message: object) -> str:
    text = plain(message)
    first = text[:1] if _FILE.match(text) else text[:1].upper()
    return first + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def finding_in_words(view: View, finding: Finding) -> str:
    """A finding's message, with names for ids. Namesakes keep theirs too, as the author must write one."""
    known = {one.id: one for name in finding.entities for one in view.entities.matching(name)}
    undefined = {one.name(): labels.name(one, None) for one in known.values() if not one.defined}

    def bearer(word: re.Match[str]) -> str:
        if (entity := known.get(word[0])) is None:
            return word[0]
        kind = f"{labels.phrase(kind)}, " if (kind := entity.type()) else ""
        return f"{labels.name(entity, None)} ({kind}id “{entity.id}”)"

    message = in_page_words(view, finding.message, finding.citations)
    message = _BEARERS.sub(lambda listed: _WORD.sub(bearer, listed[0]), message)
    return _WORD.sub(lambda word: undefined.get(word[0], word[0]) if "_" in word[0] else word[0], message)


def in_page_words(view: View, message: str, shown: Sequence[Citation] = ()) -> str:
    """Like `plain`, with dates and relations in words, and without the sources that are `shown` beside it."""
    if shown:
        cited = "|".join(re.escape(citation.place) for citation in shown)
        message = re.sub(rf" \((?:(?:{cited})(?:, )?)+\)", "", message)
    relations = {*view.ontology.relation_names, *view.relations_in_use()}

    def in_words(found: re.Match[str]) -> str:
        return labels.label(found[0]).lower() if found[0] in relations else found[0]

    return _RELATION.sub(in_words, labels.with_dates(view, plain(message)))
