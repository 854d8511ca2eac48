"""What each kind of database offers for finding text. The indexes know no viewer."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Protocol

from sqlalchemy import Select

Texts = Select[*tuple[Any, ...]]
"""Gives the id and the text of some claims."""


class TextIndexes(Protocol):
    def add_words(self, index: str, texts: Texts, **parameters: Any) -> None: ...

    def forget_words(self, index: str, texts: Texts, claim_ids: Collection[int]) -> None:
        """`texts` takes the ids as its KEYS."""

    def empty_words(self, index: str) -> None: ...

    def phrase(self, phrases: Sequence[str]) -> str | None:
        """A query for what holds all these, each with its words in order and in any of their forms."""

    def holding(self, index: str, words: str) -> list[int]:
        """The claims that hold one phrase."""

    def uses(self, word: str) -> str:
        """The id of a passage for each time that it uses a word, in any of its forms, with spaces between."""

    def has_substrings(self) -> bool: ...

    def start_substrings(self, entries: Iterable[tuple[int, str]]) -> None: ...

    def add_substrings(self, entries: Iterable[tuple[int, str]]) -> None: ...

    def forget_substrings(self, entries: Iterable[tuple[int, str]]) -> None: ...

    def trigrams(self, text: str) -> str:
        """A query for whatever may hold this text, which has three letters or more."""

    def empty(self) -> None: ...
