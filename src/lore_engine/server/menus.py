"""The MCP handlers for what a user picks from a client's menus: resources, prompts and completions.

Their results keep the SDK's default of a private cache scope, as each depends on the viewer.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import mcp_types as types
from mcp import MCPError

from lore_engine.engine import Engine
from lore_engine.model.problem import BadCallError, BadValueError, LoreError, UnknownNameError
from lore_engine.queries import completion
from lore_engine.queries.completion import Choices
from lore_engine.server import prompts, resources
from lore_engine.server.list_changes import PROMPTS, RESOURCES, ListChanges, prompts_digest
from lore_engine.server.protocol import Context
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from lore_engine.view.snapshot import Snapshot

T = TypeVar("T")

_LONGEST_TYPED = 1000


def handlers(
    service: Service, tools_for: Callable[[Context], Toolbox], changes: ListChanges
) -> dict[str, Any]:
    """Returns the handlers, as keyword arguments for the SDK's `Server`."""

    async def answer(context: Context, ask: Callable[[Snapshot, Toolbox], T]) -> T:
        tools = tools_for(context)

        def work(engine: Engine) -> T:
            with engine.snapshot(tools) as snapshot:
                return ask(snapshot, tools)

        try:
            return await service.run(work)
        except LoreError as error:
            is_callers = isinstance(error, BadCallError | BadValueError | UnknownNameError)
            raise MCPError(types.INVALID_PARAMS if is_callers else types.INTERNAL_ERROR, str(error)) from None

    async def list_resources(
        context: Context, params: types.PaginatedRequestParams | None
    ) -> types.ListResourcesResult:
        def ask(snapshot: Snapshot, tools: Toolbox) -> tuple[types.ListResourcesResult, int]:
            cursor = params.cursor if params else None
            return resources.listed(snapshot, tools, cursor), resources.digest(snapshot, tools)

        page, digest = await answer(context, ask)
        changes.remember(context, tools_for(context), RESOURCES, digest)
        return page

    async def list_templates(context: Context, _params: object) -> types.ListResourceTemplatesResult:
        offered = await service.listed(tools_for(context))
        found = await answer(context, lambda snapshot, _: resources.templates(snapshot, offered))
        return types.ListResourceTemplatesResult(resource_templates=found)

    async def read_resource(
        context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        return await answer(context, partial(resources.read, text=params.uri))

    async def list_prompts(context: Context, _params: object) -> types.ListPromptsResult:
        listed = await service.listed(tools_for(context))
        changes.remember(context, tools_for(context), PROMPTS, prompts_digest(listed))
        return types.ListPromptsResult(prompts=prompts.listed(listed))

    async def get_prompt(context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        offered, given = await service.listed(tools_for(context)), params.arguments or {}
        return await answer(
            context, partial(prompts.worded, offered=offered, name=params.name, arguments=given)
        )

    async def complete(context: Context, params: types.CompleteRequestParams) -> types.CompleteResult:
        values, total = await answer(context, partial(_choices, asked=params))
        return types.CompleteResult(
            completion=types.Completion(values=values, total=total, has_more=total > len(values))
        )

    return {
        "on_list_resources": list_resources,
        "on_list_resource_templates": list_templates,
        "on_read_resource": read_resource,
        "on_list_prompts": list_prompts,
        "on_get_prompt": get_prompt,
        "on_completion": complete,
    }


def _choices(snapshot: Snapshot, tools: Toolbox, asked: types.CompleteRequestParams) -> Choices:
    argument, typed = asked.argument.name, asked.argument.value[:_LONGEST_TYPED]
    if argument == "setting":
        return completion.among(snapshot.config.settings if "list_worlds" in tools else (), typed)
    chosen = (asked.context and asked.context.arguments) or {}
    view = snapshot.view(chosen.get("setting"))
    if isinstance(asked.ref, types.PromptReference):
        return prompts.completed(view, tools, asked.ref.name, argument, typed)
    return resources.completed(view, tools, asked.ref.uri, argument, typed)
