"""The tool calls of a reply, whatever liberties its endpoint has taken with them."""

import json
import re
from collections.abc import Collection

from lore_engine.inference.llm import Reply, ToolCall, as_arguments
from lore_engine.queries.paging import Json

_TAGGED = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)
_FENCED = re.compile(r"\s*```\w*(.*?)```\s*", re.DOTALL)


def with_its_calls(reply: Reply, taken: Collection[str]) -> Reply:
    """Each call gets an id that is not `taken`, as some endpoints refuse a conversation that repeats one."""
    if not reply.calls and (written := _calls_in(reply.text)):
        reply = reply._replace(text="", calls=written)
    ids, calls = set(taken), []
    for call in reply.calls:
        # Mistral's templates take only ids of nine letters or digits.
        own = call.id if call.id and call.id not in ids else f"call{len(ids):05}"
        ids.add(own)
        calls.append(call._replace(id=own, arguments=_unfenced(call.arguments)))
    return reply._replace(calls=calls)


def _calls_in(text: str) -> list[ToolCall]:
    """An endpoint that does not know a model's way of calling tools passes its calls on as text."""
    try:
        said = [json.loads(_unfenced(block)) for block in _TAGGED.findall(text) or [text]]
        return [_call(one) for one in (said[0] if isinstance(said[0], list) else said)]
    except (ValueError, TypeError, KeyError, RecursionError):
        return []


def _call(said: Json) -> ToolCall:
    arguments = said["parameters"] if "parameters" in said else said["arguments"]
    # Python reads half a character, which could not be sent on.
    return ToolCall("", str(said["name"]).encode(errors="replace").decode(), as_arguments(arguments), {})


def _unfenced(text: str) -> str:
    fenced = _FENCED.fullmatch(text)
    return fenced[1] if fenced else text
