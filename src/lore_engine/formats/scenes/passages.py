"""Cuts a scene's lines into passages, none of which runs across the start of another scene."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lore_engine.formats.notes.note import Note
from lore_engine.formats.notes.outline import Line, Scope
from lore_engine.formats.notes.passages import passages_in
from lore_engine.formats.scenes.pieces import is_comment
from lore_engine.model.claim import NOBODY, Claim, Terms, claim_keys
from lore_engine.model.words import count_words
from lore_engine.story.telling.starts import offset_of

_OVERLAP_TOKENS = 64


class PassageCutter:
    """Makes the passages of one file, scene by scene."""

    def __init__(
        self,
        note: Note,
        folder: str,
        terms_of: Callable[[Scope], Terms],
        window: tuple[str, str],
        day_of: Callable[[Scope], str],
    ) -> None:
        self._note, self._folder, self._terms_of, self._window = note, folder, terms_of, window
        self._day_of = day_of
        self._keys: set[int] = set()

    def passages(self, lines: list[Line], quotes: Sequence[str] = ()) -> list[tuple[Claim, int]]:
        """Returns each passage in order, with how many words it adds. A comment adds none."""
        found = []
        for run in _cut_at(quotes, lines):
            passages = passages_in(self._note._replace(lines=run), self._folder, _OVERLAP_TOKENS)
            for passage, line, scope in sorted(passages, key=lambda one: one[1]):
                claim = passage.claim(NOBODY, line, self._terms_of(scope), *self._window)
                if not self._window[1] and (day := self._day_of(scope)):
                    claim = passage.entry(NOBODY, line, self._terms_of(scope), day)
                is_told = all(section.kind != "comment" for section in scope)
                found.append((self._apart(claim), count_words(passage.text[passage.overlap :]) * is_told))
        return found

    def _apart(self, claim: Claim) -> Claim:
        """Keeps a passage apart from an earlier one that is the same, as the store would keep only one."""
        if self._keys.issuperset(claim_keys([claim])):
            claim = claim._replace(terms=replace(claim.terms, stamp=f"passage {len(self._keys)}"))
        self._keys.update(claim_keys([claim]))
        return claim


def _cut_at(quotes: Sequence[str], lines: list[Line]) -> list[list[Line]]:
    """Parts a scene's lines at the first place of each quote, which may be within a line."""
    told = [line for line in lines if not is_comment(line)]
    text = "\n".join(line.inline.text for line in told)
    offsets = sorted({offset for quote in quotes if (offset := offset_of(quote, text))})
    runs: list[list[Line]] = [[]]
    start = 0
    for line in lines:
        whole, done = line.inline.text, 0
        while offsets and offsets[0] < start + len(whole) and not is_comment(line):
            cut = offsets.pop(0) - start
            runs[-1].append(_with_text(line, whole[done:cut].rstrip()))
            runs.append([])
            done = cut
        runs[-1].append(_with_text(line, whole[done:]) if done else line)
        start += 0 if is_comment(line) else len(whole) + 1
    return runs


def _with_text(line: Line, text: str) -> Line:
    return line._replace(inline=line.inline._replace(text=text))
