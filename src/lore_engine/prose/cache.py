"""What an extractor made of each passage, kept so that nothing is paid for twice."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xxhash import xxh3_128_hexdigest

FOLDER = Path(".lore", "extractions")


class Cache:
    """It holds candidates from before the guards, which are run afresh against canon as it grows."""

    def __init__(self, root: Path, identity: str) -> None:
        self._folder = root / FOLDER
        self._identity = identity

    def get(self, text: str) -> list[Any] | None:
        try:
            claims = json.loads(self._path(text).read_bytes())
        except (FileNotFoundError, ValueError):  # A write that was cut short is simply made again.
            return None
        return claims if isinstance(claims, list) else None

    def put(self, text: str, claims: Sequence[Any]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._path(text).write_text(json.dumps(claims), encoding="ascii")

    def _path(self, text: str) -> Path:
        return self._folder / f"{xxh3_128_hexdigest(json.dumps([self._identity, text]).encode())}.json"
