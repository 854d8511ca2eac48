"""What a server knows of the author's visit that the store does not. It is empty for every other viewer."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lore_engine.model.problem import Problem


class Visit(NamedTuple):
    refused: Sequence[Problem] = ()
    """The first error of each file whose latest edit was refused."""
    mistaken: Sequence[Problem] = ()
    """The first error of each file that was taken all the same."""
    key: str = ""
    """Stands for this world and token, so that what a browser keeps for one is shown to no other."""
    is_local: bool = False
    """Whether the browser is on the server's own computer."""


NO_VISIT = Visit()


class Assistants(NamedTuple):
    """The ways to connect an assistant on the server's computer: settings to copy, links, and Claude Desktop."""

    text: str
    links: Mapping[str, str]
    has_desktop: bool
    is_in_desktop: bool
