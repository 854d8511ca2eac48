"""Resources, prompts and completions, through the SDK's client."""

from contextlib import asynccontextmanager
from urllib.parse import quote

import anyio
import mcp_types as types
from mcp import Client, MCPError

from lore_engine.server.mcp import mcp_server
from lore_engine.server.service import Service


@asynccontextmanager
async def connected(root, tools, **options):
    service = Service(root, tools)
    async with service.running(), Client(mcp_server(service, lambda _: tools), **options) as client:
        await service.ready()
        yield client


def converse(root, tools, talk):
    async def run():
        async with connected(root, tools) as client:
            return await talk(client)

    return anyio.run(run)


async def outcome(request):
    """Returns a result or a refusal, as plain data."""
    try:
        return (await request).model_dump(exclude_none=True)
    except MCPError as error:
        return {"code": error.code, "error": error.message}


async def all_resources(client):
    pages = [await client.list_resources()]
    while pages[-1].next_cursor:
        pages.append(await client.list_resources(cursor=pages[-1].next_cursor))
    return [resource for page in pages for resource in page.resources]


def completing(client, what, argument, typed, **chosen):
    is_template = what.startswith("lore://")
    ref = types.ResourceTemplateReference(uri=what) if is_template else types.PromptReference(name=what)
    return client.complete(ref, {"name": argument, "value": typed}, chosen or None)


def whole_menu(root, tools, names, scenes):
    """Returns, by question, all that is listed, and what comes of asking for these names and scenes everywhere."""

    async def talk(client):
        listed, prompts = await all_resources(client), (await client.list_prompts()).prompts
        templates = (await client.list_resource_templates()).resource_templates
        said = {"lists": [one.model_dump() for one in (*listed, *templates, *prompts)]}
        uris = [one.uri for one in listed]
        blanks = [(one.name, argument.name) for one in prompts for argument in one.arguments]
        for one in templates:
            stem, variable = one.uri_template.partition("}")[0].split("{")
            uris += [stem + quote(text, safe="") for text in (names if variable == "name" else scenes)]
            blanks.append((one.uri_template, variable))
        for uri in uris:
            said[uri] = await outcome(client.read_resource(uri))
        for what, argument in blanks:
            texts = names if argument in ("name", "character") else scenes
            for typed in dict.fromkeys(["", *texts[:4], *(text[:2] for text in texts)]):
                said[what, argument, typed] = await outcome(completing(client, what, argument, typed))
            for text in ("", *texts[:6]) if not what.startswith("lore://") else ():
                said[what, argument, "=", text] = await outcome(client.get_prompt(what, {argument: text}))
        return said

    return converse(root, tools, talk)


def differing(ours, theirs):
    return [
        (asked, ours.get(asked), theirs.get(asked))
        for asked in ours | theirs
        if ours.get(asked) != theirs.get(asked)
    ]
