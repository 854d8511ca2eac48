"""Eras, from the labels beside the years in dates."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

from lore_engine.model.claim import BIRTHS
from lore_engine.onboarding.entry import Entry, counted
from lore_engine.onboarding.vocabulary import WORDS
from lore_engine.time.eras import DEFAULT_AGES

Dates = Mapping[str, Sequence[tuple[str, str]]]

_LABEL = r"[A-Z](?:\.?[A-Z]){1,3}\.?|\d[A-Z]"
_ERA = re.compile(rf"^({_LABEL}) ?-?\d|\d ?({_LABEL})(?![\w:])")
_AGES = {short for age in DEFAULT_AGES for short in age.short}


def era_in(text: str) -> str | None:
    match = _ERA.search(text)
    return (match[1] or match[2]).replace(".", "") if match else None


def without_era(text: str) -> str:
    match = _ERA.search(text)
    return text.replace(match[1] or match[2], "").strip() if match else text


def propose_eras(dates: Dates) -> list[Entry]:
    """Nothing, if the dates have no era that the default calendar or the Gregorian lacks."""
    labels = Counter(label for own in dates.values() for _, text in own if (label := era_in(text)))
    if labels.keys() <= _AGES or labels.keys() <= WORDS.common_era:
        return []
    order = _in_order(labels, dates)
    eras: list[dict[str, Any]] = [{"id": label.lower(), "short": label} for label in order]
    if len(order) > 1 and order[0].startswith("B"):
        eras[0]["backward"] = True
    forward = [era["short"] for era in eras if "backward" not in era]
    found = ", ".join(f"{label} in {counted(labels[label], 'date')}" for label in order)
    entries = [Entry("eras", eras, found + ("; check their order" if len(order) > 1 else ""))]
    if len(forward) > 1:
        commonest = max(forward, key=labels.__getitem__)
        entries.append(Entry("default_era", commonest.lower(), "of a year that is written without one"))
    return entries


def _in_order(labels: Counter[str], dates: Dates) -> list[str]:
    """B is for "before", and 2E follows 1E. Past that, a life that spans two eras shows which is first."""
    order = sorted(labels, key=lambda label: (not label.startswith("B"), label))
    if (order[0].startswith("B") and len(order) == 2) or all(label[0].isdigit() for label in order):
        return order
    sorter = TopologicalSorter[str](dict.fromkeys(order, ()))
    for own in dates.values():
        in_life = sorted(own, key=lambda date: date[0] not in BIRTHS)
        for earlier, later in pairwise(filter(None, (era_in(text) for _, text in in_life))):
            if earlier != later:
                sorter.add(later, earlier)
    with suppress(CycleError):
        return list(sorter.static_order())
    return order
