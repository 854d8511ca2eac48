"""Keep a fictional world in plain files, and ask it what was true when.

`World` and `LoreError` are the public API. Everything else in this package may change.
"""

from typing import TYPE_CHECKING

from lore_engine.model.problem import LoreError

if TYPE_CHECKING:
    from lore_engine.world import World

__all__ = ["LoreError", "World"]


def __getattr__(name: str) -> object:
    """`World` brings the whole engine with it, so it waits until it is asked for."""
    if name != "World":
        raise AttributeError(name)
    from lore_engine.world import World

    return World
