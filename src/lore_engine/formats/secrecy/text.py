"""The secrecy that marks within a text, such as `%%...%%` or `GM notes:`, give to the claim that holds it.

Text is read as a note's body is. A marked value is hidden whole, since splitting it would change its key.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase

from lore_engine.formats.notes.outline import Outline
from lore_engine.formats.notes.secrecy import restricted, secrecy_under, strictest
from lore_engine.formats.secrecy.keys import imposed_on
from lore_engine.formats.secrecy.marks import may_have_secret_word
from lore_engine.model.claim import ID, NAME, PASSAGE, PATH, SCENE, Claim
from lore_engine.model.config import Config
from lore_engine.model.names import slug
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import EVERYBODY, Audience
from lore_engine.model.template import LOG_PREFIX

_PUNCTUATION = re.compile(r"[%<>|{\[:\uff1a\n#–—-]")
_PAIRED_MARK = re.compile(r"%%|<|\|\||\{\{|>!|\[!|(?<!\[)\[[a-zA-Z]|:::|^#", re.MULTILINE)
_LABEL_END = re.compile(r"[:\uff1a\n]| [-–—] ")
_RANK = re.compile(r"\APrivate(?= [-–—] )")
_LEADING_PERCENT = re.compile(r"^%(?!%)", re.MULTILINE)
_PERCENT = re.compile(r"(?:(?<=[\d}])|(?<=%[dsif])|(?<=\d[dfg])|(?<=\)[dsf]))%%(?![^\s.,;:!?)\]\"'])")
_URL = re.compile(r"\b[a-z]{2,10}://[^\s<>]+")
_OPENING_BARS = re.compile(r"(?<![^\s(*_])\|\|\S")
_JSON_TEXT = re.compile(r'"(?:[^"\\]|\\.)*+"')

_LOWER_CASE = bytes.maketrans(ascii_uppercase.encode(), ascii_lowercase.encode())
# Without these, UTF-16 and a word with an invisible character in it read as ASCII does.
_NOT_ASCII = bytes([0, *range(128, 256)])
_MARK_BYTES = (b"%", b"<", b">", b"|", b"{", b"[", b"#", b":::")
_WORD_BYTES = (b"secret", b"private", b"spoiler", b"master")
_GAME_MASTER_BYTES = [re.compile(rb"%b(?<![a-z]..)" % word) for word in (b"gm", b"dm")]


def may_hold_marks(data: bytes) -> bool:
    """Whether a file has any of the characters or words that marks are made of."""
    text = data.translate(_LOWER_CASE, _NOT_ASCII)
    is_suspect = any(mark in text for mark in (*_MARK_BYTES, *_WORD_BYTES))
    return is_suspect or any(word.search(text) for word in _GAME_MASTER_BYTES)


def hide_marked(claims: Iterable[Claim], config: Config, skips_passages: bool = False) -> Iterator[Claim]:
    """Yields the claims, each as secret as the strictest mark in its text."""
    marks = _Marks(config)
    pieces: list[Claim] = []
    for claim in claims:
        if pieces and not _continues(pieces[-1], claim):
            yield from marks.in_pieces(pieces)
            pieces = []
        if claim.predicate in (PATH, SCENE) or (claim.predicate == PASSAGE and skips_passages):
            yield claim
        elif claim.predicate == PASSAGE:
            pieces.append(claim)
        elif audience := marks.of_claim(claim):
            yield imposed_on(claim, audience)
            if claim.predicate == NAME and slug(claim.object) in claim.subject:
                # An id that was made from the name spells out the marked part too.
                terms = replace(claim.terms, audience=strictest(claim.terms.audience, audience))
                yield claim._replace(predicate=ID, object=claim.subject, terms=terms)
        else:
            yield claim
    yield from marks.in_pieces(pieces)


def _continues(last: Claim, claim: Claim) -> bool:
    """Whether a claim is the next piece of a long text that was cut into passages."""
    return claim[:2] == last[:2] and claim.line == last.line and claim.item > last.item


class _Marks:
    def __init__(self, config: Config) -> None:
        self._secrecy = secrecy_under(config)
        self._of_text = lru_cache(maxsize=4096)(self._strictest_in)

    def of_claim(self, claim: Claim) -> Audience:
        texts = [*_values(claim), claim.valid_from, claim.valid_until]
        texts += [text for _, text in claim.terms.qualifiers]
        if not _PUNCTUATION.search("".join(texts)):
            return EVERYBODY
        marked = list(filter(None, map(self._of_text, texts)))
        return strictest(*marked) if marked else EVERYBODY

    def in_pieces(self, pieces: Sequence[Claim]) -> Iterator[Claim]:
        """Hides the pieces of one long text, where a mark may open in one passage and close in a later one."""
        whole = "\n".join(one.object for one in pieces) if len(pieces) > 1 else ""
        hidden, first = list(self._hidden_lines(whole)), 1
        for piece in pieces:
            own, last = self.of_claim(piece), first + piece.object.count("\n")
            spanning = strictest(*(audience for line, audience in hidden if first <= line <= last))
            # What does not follow from the claim itself must be in its key, or it would outlast the mark.
            yield imposed_on(piece if own.covers(spanning) else next(restricted([piece], spanning)), own)
            first = last + 1

    def _strictest_in(self, text: str) -> Audience:
        return strictest(*(audience for _, audience in self._hidden_lines(text)))

    def _hidden_lines(self, text: str) -> Iterator[tuple[int, Audience]]:
        """Yields the number of each line that has something hidden in it, with who may know that."""
        if not (_PAIRED_MARK.search(text) or (_LABEL_END.search(text) and may_have_secret_word(text))):
            return
        secrecy = self._secrecy
        outline = Outline(Problems(""), secrecy.is_secret_key)
        outline.read(_without_lookalikes(text), 1)
        found = [(one.line, secrecy.of_scope((one,))) for one in outline.sections]
        for line in outline.lines:
            found.append((line.number, secrecy.of_scope(line.scope)))
            found += [(line.number, secrecy.of_key(key)) for key, _ in line.inline.fields]
        yield from (one for one in found if one[1])


def _values(claim: Claim) -> list[str]:
    if claim.terms.relation:
        return [claim.subject, claim.object]
    if claim.terms.structured or claim.predicate.startswith(LOG_PREFIX):
        return list(map(json.loads, _JSON_TEXT.findall(claim.object)))
    return [claim.object]


def _without_lookalikes(text: str) -> str:
    """Takes out what would be a mark in a note, but is ordinary in data: `100%%`, `a||b`, or a part of a URL."""
    text = _URL.sub(lambda url: url[0].replace("||", "").replace("%%", "%%" * (text.count("%%") > 1)), text)
    if text.count("%%") == len(_PERCENT.findall(text)):
        text = text.replace("%%", "")
    if text.count("||") == 1 and not _OPENING_BARS.search(text):
        text = text.replace("||", " ")
    return _RANK.sub("Rank", _LEADING_PERCENT.sub("", text))
