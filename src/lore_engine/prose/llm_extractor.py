"""Having an LLM read a passage for its claims."""

import json
import re
from functools import cached_property
from typing import Any

from lore_engine.inference.llm import Llm, named_model
from lore_engine.prose.candidates import UnreadableReplyError
from lore_engine.prose.instructions import instructions, reply_schema
from lore_engine.view.view import View

_FORM = 'Reply with JSON alone: {"claims": [...]}. The list may be empty.'
_OPENINGS = (re.compile(r'"claims"\s*:\s*(\[)'), re.compile(r"(\[)\s*[{\]]"))
_CHARACTERS_PER_TOKEN = 4


class LlmExtractor:
    """It needs no endpoint until it is given a text, so a dry run and a cached run need none."""

    def __init__(self, view: View) -> None:
        self._instructions = f"{instructions(view)}\n\n{_FORM}"
        self._schema = reply_schema(view)
        self.identity = f"{named_model()}\n{self._instructions}"
        self.tokens = 0

    def claims_in(self, text: str) -> list[Any]:
        messages = [{"role": "system", "content": self._instructions}, {"role": "user", "content": text}]
        reply = self._llm.reply_in_json(messages, self._schema)
        self.tokens += reply.tokens
        claims = _claims(reply.text)
        if claims is None:
            cause = "ran out of tokens" if reply.cut_short else "did not reply with a JSON list of claims"
            raise UnreadableReplyError(f"the model {cause}")
        return claims

    def estimate(self, text: str) -> tuple[int, int]:
        """Rough counts of tokens, in and out. A reply, being mostly quotes, is about as long as its passage."""
        sent = len(self._instructions) + len(text)
        return sent // _CHARACTERS_PER_TOKEN, len(text) // _CHARACTERS_PER_TOKEN

    @cached_property
    def _llm(self) -> Llm:
        return Llm.from_environment()


def _claims(reply: str) -> list[Any] | None:
    """Models wrap their JSON in fences and pleasantries, and may show an empty form before the real one."""
    openings = next((found for pattern in _OPENINGS if (found := list(pattern.finditer(reply)))), [])
    for opening in openings:
        try:
            claims: list[Any] = json.JSONDecoder().raw_decode(reply, opening.start(1))[0]
        except (ValueError, RecursionError):
            return None
        if claims:
            return claims
    return [] if openings else None
