"""Having Cognee read a passage for its claims."""

from contextlib import ExitStack
from functools import cached_property
from typing import Any

from lore_engine.bridges.cognee.process import Cognee, interpreter, running
from lore_engine.inference.endpoint import Endpoint
from lore_engine.inference.llm import PREFIX, Llm
from lore_engine.prose.candidates import UnreadableReplyError
from lore_engine.prose.llm_extractor import LlmExtractor
from lore_engine.view.view import View


class CogneeExtractor(LlmExtractor):
    """The same prompt and schema, sent by Cognee. It is started by the first text, and ends with `stack`."""

    def __init__(self, view: View, stack: ExitStack) -> None:
        super().__init__(view)
        self.identity = f"cognee\n{self.identity}"
        self._stack = stack

    def claims_in(self, text: str) -> list[Any]:
        fields = self._schema["properties"]["claims"]["items"]["properties"]
        seconds = self._endpoint.timeout
        claims: list[Any] | None = self._cognee.ask(
            "extract", text=text, prompt=self._instructions, schema=fields, seconds=seconds
        )
        if claims is None:
            raise UnreadableReplyError(f"Cognee got no list of claims from the model in {seconds:g} seconds")
        return claims

    @cached_property
    def _endpoint(self) -> Endpoint:
        return Endpoint.from_environment(PREFIX)

    @cached_property
    def _cognee(self) -> Cognee:
        interpreter()
        # Cognee would retry an endpoint that is down for four minutes, and then not say what to do.
        Llm(self._endpoint).reply([{"role": "user", "content": "Say OK."}])
        llm = {
            "LLM_MODEL": f"openai/{self._endpoint.model}",
            "LLM_ENDPOINT": self._endpoint.url,
            "LLM_API_KEY": self._endpoint.key or "none",
        }
        return self._stack.enter_context(running(llm, scratch=True))
