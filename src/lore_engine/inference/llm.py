"""The LLM: messages in, and text or tool calls out."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, Field, ValidationError

from lore_engine.inference.endpoint import BAD_REQUEST_STATUSES, Endpoint, EndpointError
from lore_engine.inference.llm_options import EFFORT, NO_REASONING, advice, chosen_options
from lore_engine.model.environment import Variable

PREFIX = "LORE_LLM"

Message = Mapping[str, Any]

# Some chat templates open the block themselves, so that a reply has only its end.
_THINKING = re.compile(r"\A(?:.*?</think(?:ing)?>|\s*<think(?:ing)?>.*)", re.DOTALL)
_SCHEMA = re.compile("response_format|json_schema|grammar")


class ToolCall(NamedTuple):
    """A model's request to run one tool."""

    id: str
    """Some endpoints give none, or the same one every time."""
    name: str
    arguments: str
    """As the model wrote them. They ought to be a JSON object."""
    echo: Message
    """Extra fields that must be sent back to the endpoint with this call."""


class Reply(NamedTuple):
    """A model's answer: its text without the thinking, and its tool calls."""

    text: str
    calls: Sequence[ToolCall]
    cut_short: bool
    filtered: bool
    """The endpoint's content filter has withheld some or all of it."""
    tokens: int
    """In and out together; 0 if the endpoint does not say."""
    echo: Message
    """Extra fields that must be sent back to the endpoint with these calls."""


class _Function(BaseModel):
    name: str | None = None
    arguments: Any = None


class _Call(BaseModel):
    id: str | int | None = None
    function: _Function
    extra_content: Any = None
    """Gemini signs the thinking behind a call."""


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None
    reasoning_content: Any = None
    """DeepSeek's thinking."""
    reasoning_details: Any = None
    """The thinking of any model behind OpenRouter."""


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: int | None = None


class _Completion(BaseModel):
    """The little that is needed of a reply. The SDK's own types take in anything unchecked."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def is_set_up() -> bool:
    return bool(Variable.LORE_LLM_URL.text)


def named_model() -> str:
    """Returns the configured model's name, or "" if there is none."""
    return Variable.LORE_LLM_MODEL.text


class Llm:
    """A chat model behind an OpenAI-compatible endpoint."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._options = chosen_options()
        self._with_tools: Mapping[str, Any] = {}
        self._takes_schemas = True
        self.model = endpoint.model

    @classmethod
    def from_environment(cls) -> Self:
        return cls(Endpoint.from_environment(PREFIX))

    def reply(self, messages: Sequence[Message], **options: Any) -> Reply:
        """Returns the model's next message. `options` are those of a chat completion, such as `tools`."""
        if "tools" not in options or EFFORT in self._options:
            return self._complete(messages, options)
        try:
            return self._complete(messages, {**options, **self._with_tools})
        except EndpointError as error:
            if error.details.get("status") not in BAD_REQUEST_STATUSES or EFFORT not in str(error):
                raise
        # OpenAI's newer models reason unless told not to, and refuse tools on this API while they do.
        reply = self._complete(messages, options | NO_REASONING)
        self._with_tools = NO_REASONING
        return reply

    def reply_in_json(self, messages: Sequence[Message], schema: Mapping[str, Any]) -> Reply:
        """Holds the model to a schema where the endpoint can. The messages must ask for that shape as well."""
        if self._takes_schemas:
            shape = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
            try:
                return self.reply(messages, response_format=shape)
            except EndpointError as error:
                # A proxy may pass on such a refusal under any status.
                if error.details.get("status") not in (400, 422, 501) and not _SCHEMA.search(str(error)):
                    raise
        reply = self.reply(messages)
        self._takes_schemas = False
        return reply

    def _complete(self, messages: Sequence[Message], options: Mapping[str, Any]) -> Reply:
        request: dict[str, Any] = {"model": self.model, "messages": messages, **options}
        body = self._endpoint.send(
            lambda client: client.chat.completions.with_streaming_response.create(
                **request, extra_body=self._options
            ),
            partial(advice, chosen=self._options, ours=options),
        )
        try:
            return _reply(_Completion.model_validate_json(body))
        except ValidationError:
            said, fix = self._endpoint.excerpt(body), f"check {PREFIX}_URL, which usually ends in /v1"
            raise self._endpoint.failure(f"did not send a chat completion ({said}); {fix}") from None


def _reply(completion: _Completion) -> Reply:
    message, ending = completion.choices[0].message, completion.choices[0].finish_reason
    content = message.content or message.refusal or ""
    text = content if isinstance(content, str) else "".join(part.text for part in content)
    return Reply(
        _THINKING.sub("", text).strip(),
        [_call(call) for call in message.tool_calls or ()],
        ending == "length",
        ending == "content_filter",
        (completion.usage.total_tokens if completion.usage else 0) or 0,
        message.model_dump(include={"reasoning_content", "reasoning_details"}, exclude_none=True),
    )


def _call(call: _Call) -> ToolCall:
    echo = call.model_dump(include={"extra_content"}, exclude_none=True)
    return ToolCall(str(call.id or ""), call.function.name or "", as_arguments(call.function.arguments), echo)


def as_arguments(arguments: Any) -> str:
    """Returns a call's arguments as JSON text. Some endpoints send an object, or nothing at all."""
    return arguments if isinstance(arguments, str) and arguments.strip() else json.dumps(arguments or {})
