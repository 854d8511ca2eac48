"""Keep a fictional world in plain files, and ask it what was true when.

`World` and `LoreError` are the public API. Everything else in this package may change.
"""

from lore_engine.model.problem import LoreError
from lore_engine.world import World

__all__ = ["LoreError", "World"]
