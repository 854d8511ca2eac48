"""Tells whether a sentence states a fact, rather than merely having its words."""

from lore_engine.model.claim import OBSERVATION
from lore_engine.model.name_finder import name_words
from lore_engine.model.words import folded_words, stem, word_list
from lore_engine.prose.drafts.text import Draft, Mention, Span
from lore_engine.queries.character.question_parser import relation_cues
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_CLAUSE_ENDS = frozenset(';:"“”—(')
_BEING = frozenset(("is", "was", "been", "became", "become"))
_TELLING_ALONE = 3
"""So many key words of one value do not meet in a sentence by chance."""
_MOST_AFTER = 4


def states_link(view: View, draft: Draft, fact: Fact, first: Mention, second: Mention) -> bool:
    """Whether two names are joined by a word for a relation: `A had murdered B`, or `A was B's father`."""
    own = set(map(stem, fact.predicate.lower().split("_")))
    loose = {stem(word) for word in word_list("loose_cues")} - own
    cues = relation_cues(view.ontology, fact.predicate).either - loose
    between = draft.text[first.span[1] : second.span[0]]
    if _is_in_doubt(draft, first.span, second.span) or not _CLAUSE_ENDS.isdisjoint(between):
        return False
    words = folded_words(between)
    if "and" in words[1:]:  # `A killed and B watched`
        return False
    if said := [word for word in words if word not in word_list("linking") or stem(word) in cues]:
        return all(stem(word) in cues | own for word in said) and not cues.isdisjoint(map(stem, said))
    after = _words_after(draft, second)
    is_predicate = (after[:1] == ["s"] and not _BEING.isdisjoint(words)) or words == ["and"]
    rest = [word for word in after if word not in word_list("linking")]
    is_mutual = words != ["and"] or fact.predicate in view.ontology.symmetric
    return is_predicate and is_mutual and bool(rest) and stem(rest[0]) in cues


def states_value(view: View, draft: Draft, fact: Fact, mention: Mention) -> bool:
    """Whether a sentence gives someone a value: `Tam was a werewolf`, but not `Tam feared the werewolf`."""
    own = {word for name in view.entities[fact.subject].known_as.names for word in name_words(name)}
    wanted = {stem(word) for word in set(name_words(fact.value)) - word_list("common") - own}
    sentence = draft.sentence(mention.span)
    if not wanted or not wanted <= set(map(stem, name_words(draft.text[slice(*sentence)]))):
        return False
    if len(wanted) >= _TELLING_ALONE:
        return True
    if _is_in_doubt(draft, mention.span, mention.span):
        return False
    fillers = word_list("linking") | set(folded_words(f"{fact.predicate} {fact.value}"))
    after = _words_after(draft, mention, _MOST_AFTER + len(name_words(fact.value)))
    said: set[str] = set()
    for word in after:
        if word not in fillers and stem(word) not in wanted:
            break
        said.add(word)
    is_said_of_them = fact.predicate == OBSERVATION or not said.isdisjoint(
        _BEING | {"had", "has", *folded_words(fact.predicate)}
    )
    return is_said_of_them and wanted <= set(map(stem, said))


def _words_after(draft: Draft, mention: Mention, most: int = _MOST_AFTER) -> list[str]:
    return folded_words(draft.text[mention.span[1] : draft.sentence(mention.span)[1]])[:most]


def _is_in_doubt(draft: Draft, first: Span, last: Span) -> bool:
    """Whether a sentence asks, or has denied or supposed by the time that it reaches a name."""
    start, end = draft.sentence(first)
    is_question = "?" in draft.text[last[1] : end]
    return is_question or not word_list("doubting").isdisjoint(folded_words(draft.text[start : first[0]]))
