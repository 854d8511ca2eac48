"""The keys that date a claim, qualify it and hide it: the reverse of `formats.terms`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from lore_engine.export.yaml_text import Line
from lore_engine.formats.fields import is_free
from lore_engine.formats.shapes import FACT_KEYS
from lore_engine.formats.terms import QUALIFIERS, window_key
from lore_engine.model.names import snake
from lore_engine.model.secrecy import PUBLIC_TIER, Audience, Grant, Secret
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


def secrecy_keys(audience: Audience, is_belief: bool = False) -> Item:
    """The audience as it now stands, with whatever templates have imposed and reveals have opened."""
    secrets = sorted(
        audience, key=lambda secret: (not secret, any(one.tier for one in secret), sorted(secret))
    )
    keys: Item = {}
    if is_belief:  # The believers are stored as one more secret, which a reveal to the public takes away.
        believers = secrets.pop(0) if secrets and secrets[0] else [Grant(tier=PUBLIC_TIER)]
        keys["believed_by"] = [_knower(grant) for grant in sorted(believers)]
    if secrets:
        spelled = list(map(_spelled, secrets))
        keys["secret"] = Line(all=spelled) if len(spelled) > 1 else spelled[0]
    return keys


def _spelled(secret: Secret) -> Any:
    match sorted(secret):
        case []:
            return True
        case [Grant(who, tier, since)] if tier:
            return _filled(of=who, tier=tier, since=since)
        case grants:
            return Line(known_by=list(map(_knower, grants)))


def _knower(grant: Grant) -> Any:
    return _filled(**grant._asdict()) if grant.tier or grant.since else grant.who


def _filled(**keys: str) -> Line:
    return Line({key: text for key, text in keys.items() if text})
