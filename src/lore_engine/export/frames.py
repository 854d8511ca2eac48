"""The keys that date a claim, qualify it and hide it: the reverse of `formats.terms`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from lore_engine.export.extract import Extract
from lore_engine.export.yaml_text import Line
from lore_engine.formats.fields import is_free
from lore_engine.formats.secrecy_keys import secrecy_keys
from lore_engine.formats.shapes import FACT_KEYS
from lore_engine.formats.terms import QUALIFIERS, window_key
from lore_engine.model.names import snake
from lore_engine.model.secrecy import EVERYBODY
from lore_engine.store.rows import ClaimRow

Item = dict[str, Any]

_TAKEN = (*FACT_KEYS, "value", "key", "listed", "json", "<<")


def window_keys(claim: ClaimRow) -> Item:
    if claim.from_label and claim.from_label == claim.until_label:
        return {"at": claim.from_label}
    ends = {"valid_from": claim.from_label, "valid_until": claim.until_label}
    return {key: label for key, label in ends.items() if label}


def qualifier_keys(qualifiers: Sequence[tuple[str, str]]) -> Item:
    keys: Item = {}
    counts = Counter(name for name, _ in qualifiers)
    for name, text in qualifiers:
        if counts[name] == 1 and _can_be_a_key(name):
            keys[name] = text
        else:
            keys.setdefault(QUALIFIERS, []).append(Line(key=name, value=text))
    return keys


def _can_be_a_key(name: str) -> bool:
    respelled = snake(name) == "tier" and name != "tier"
    return is_free(name, _TAKEN, _TAKEN) and not respelled and not window_key(name, ["valid_from"])


def audience_keys(extract: Extract, audience: int, is_belief: bool = False) -> Item:
    keys = secrecy_keys(extract.snapshot.audiences().get(audience, EVERYBODY), is_belief)
    return {key: Line(said) if isinstance(said, dict) else said for key, said in keys.items()}
