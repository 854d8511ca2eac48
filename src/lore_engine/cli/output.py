"""Printing for people, and for programs."""

import json
import re
import sys
from collections.abc import Mapping
from typing import Any

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: object) -> str:
    """Lore must not be able to drive the terminal that it is printed on."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", str(text))


def say(text: object = "") -> None:
    print(harmless(text))


def complain(text: object) -> None:
    print(harmless(text), file=sys.stderr)


def print_json(result: Any) -> None:
    print(json.dumps(result, indent=2, ensure_ascii=not sys.stdout.encoding.lower().startswith("utf")))


def counted(by_severity: Mapping[str, int]) -> str:
    counts = ((by_severity.get(severity, 0), severity) for severity in ("error", "warning"))
    return " and ".join(f"{count:,} {severity}{'' if count == 1 else 's'}" for count, severity in counts)
