"""The tool loop, which takes a question to an answer with sources."""

import asyncio
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import anyio

from lore_engine.agent.citations import sources_behind, unsupported
from lore_engine.agent.client import Call, Toolkit, repair_calls
from lore_engine.inference.llm import Llm, Message, Reply, ToolCall
from lore_engine.model.problem import LoreError
from lore_engine.queries.paging import Json, as_text

_MOST_AT_ONCE = 20
_NOT_IN_A_NAME = re.compile(r"[^\w-]", re.ASCII)

_TASK = (
    "Call tools until you can answer, then answer in a few plain sentences. The sources are listed for you."
)
_ROLE = (
    "You are {name}: answer in the first person, in their voice. Here every tool shows only what they know, "
    "so you may use any. Where the tools give nothing, you do not know. Never speak of tools or records."
)
_TIME_IS_UP = "Call no more tools. Answer from the results above, and say what you could not find out."


class NoAnswerError(LoreError):
    """The model gave no answer to one question. It may yet answer another."""


class Trace(NamedTuple):
    """The record of one question: the tools called, the answer, and its sources and warnings."""

    question: str
    answer: str
    tools_called: Sequence[Call]
    sources: Sequence[str]
    unsupported: Sequence[str]
    """The names and years in the answer that no tool result holds."""
    warnings: Sequence[str]
    model: str
    tokens: int

    def as_json(self) -> Json:
        return self._asdict() | {"tools_called": [call._asdict() for call in self.tools_called]}


@dataclass(frozen=True)
class ToolLoop:
    """Lets a model call tools until it can answer, or reaches the limit on steps."""

    llm: Llm
    toolkit: Toolkit
    most_steps: int
    """A step is one turn of tool calls."""
    character: str | None = None

    async def answer(self, question: str) -> Trace:
        task = _ROLE.format(name=self.character) if self.character else _TASK
        messages: list[Message] = [
            {"role": "system", "content": f"{self.toolkit.instructions}\n\n{task}"},
            {"role": "user", "content": question},
        ]
        called: list[Call] = []
        replies = [await self._reply(messages)]
        while replies[-1].calls and len(replies) <= self.most_steps:
            wanted = replies[-1].calls[:_MOST_AT_ONCE]
            made = await self._call(wanted)
            called += made
            messages += _exchange(replies[-1], wanted, made)
            if len(replies) < self.most_steps:
                replies.append(await self._reply(messages))
            else:
                last_word = {"role": "user", "content": _TIME_IS_UP}
                replies.append(await self._reply([*messages, last_word], tool_choice="none"))
        return self._trace(question, replies, called)

    async def _reply(self, messages: Sequence[Message], **options: Any) -> Reply:
        request = partial(self.llm.reply, messages, tools=self.toolkit.functions, **options)
        reply = await anyio.to_thread.run_sync(request, abandon_on_cancel=True)
        return repair_calls(reply, [one["tool_call_id"] for one in messages if one["role"] == "tool"])

    async def _call(self, wanted: Sequence[ToolCall]) -> list[Call]:
        """Runs calls concurrently, or in order if one of them writes."""
        if all(self.toolkit.only_reads(call.name) for call in wanted):
            return await asyncio.gather(*map(self.toolkit.call, wanted))
        return [await self.toolkit.call(call) for call in wanted]

    def _trace(self, question: str, replies: Sequence[Reply], called: Sequence[Call]) -> Trace:
        last, out_of_steps = replies[-1], len(replies) > self.most_steps
        if last.calls or not last.text:
            if out_of_steps:
                cause = f"was still calling tools at the limit of {self.most_steps} steps; raise --steps"
            elif last.filtered:
                cause = "was stopped by its endpoint's content filter; ask in other words"
            elif last.cut_short:
                cause = "ran out of tokens before it answered; give it a larger context"
            else:
                cause = "gave an empty answer; ask again"
            raise NoAnswerError(
                f"the model {cause}, or use another model", tools_called=[call._asdict() for call in called]
            )
        results = [call.result for call in called if not call.failed]
        unfounded = unsupported(
            last.text, results, self.toolkit.instructions + json.dumps(self.toolkit.functions)
        )
        cautions = {
            f"no tool result holds: {', '.join(unfounded)}": unfounded,
            "the model consulted no tool, so this is not from your world": not results,
            f"the model was stopped at the limit of {self.most_steps} steps; --steps raises it": out_of_steps,
            "the answer was cut short at the model's limit on tokens": last.cut_short,
            "the endpoint's content filter withheld part of the answer": last.filtered,
        }
        warnings = [caution for caution, applies in cautions.items() if applies]
        sources = sources_behind(f"{question}\n{last.text}", results)
        tokens = sum(reply.tokens for reply in replies)
        return Trace(question, last.text, called, sources, unfounded, warnings, self.llm.model, tokens)


def _exchange(reply: Reply, wanted: Sequence[ToolCall], made: Sequence[Call]) -> list[Message]:
    """Returns the messages for the model's turn and for the tools' replies."""
    turn, replies = [], []
    for asked, call in zip(wanted, made, strict=True):
        # Several endpoints refuse a whole conversation that has a malformed call in it.
        function = {
            "name": _NOT_IN_A_NAME.sub("_", call.tool)[:64] or "_",
            "arguments": as_text(call.args if isinstance(call.args, dict) else {}),
        }
        turn.append({"id": asked.id, "type": "function", "function": function, **asked.echo})
        replies.append({"role": "tool", "tool_call_id": asked.id, "content": as_text(call.result)})
    return [{"role": "assistant", "content": reply.text or None, "tool_calls": turn, **reply.echo}, *replies]
