import re
import zlib

import pytest

from tests.scripted import KEY

SYNONYMS = {"blacksmith": "forge", "anvil": "forge", "sailor": "ship", "mast": "ship", "venom": "poison"}


def embeddings(request):
    """A model that knows a few synonyms, and takes any other two words for unrelated."""

    def vector(text):
        numbers = [0.001] + [0.0] * 255
        for word in re.findall(r"\w{4,}", text.lower()):
            numbers[zlib.crc32(SYNONYMS.get(word, word).encode()) % 256] += 1
        return numbers

    return {"data": [{"index": at, "embedding": vector(text)} for at, text in enumerate(request["input"])]}


@pytest.fixture
def endpoint(llm, monkeypatch):
    """Ask for it before any fixture that opens a world."""
    for name, value in {"URL": llm.url, "MODEL": "synonyms", "KEY": KEY}.items():
        monkeypatch.setenv(f"LORE_EMBEDDING_{name}", value)
    llm.answer = embeddings
    llm.sent = lambda: [text for request in llm.requests for text in request["input"]]
    llm.script(embeddings)
    return llm
