"""MCP on standard input and output."""

import re
from collections.abc import Awaitable, Callable

import anyio
import mcp_types as types
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from lore_engine.server.mcp import mcp_server
from lore_engine.server.pipes import Input, piped_output
from lore_engine.server.service import Service

LONGEST_REQUEST = 32 * 2**20

_EDGE = 1000
_ID = r'"id"\s*:\s*(?:(\d{1,18})|"([^"\\]*)")'
# A request's own id stands before its `params` or after them, and so outside any other braces.
_OWN_ID = re.compile(rf"^\s*\{{[^{{}}]*?{_ID}|{_ID}[^{{}}]*\}}\s*$")


class _Requests(anyio.AsyncFile[str]):
    """The SDK would read a line of any length into memory."""

    reply: Callable[[SessionMessage], Awaitable[None]]

    def __init__(self) -> None:
        self._input = Input()

    async def readline(self) -> str:
        while _is_cut(line := await self._piece()):
            start, end = line[:_EDGE], b""
            while _is_cut(line):
                line = await self._piece()
                end = (end + line)[-_EDGE:]
            await self.reply(SessionMessage(_refusal(_text(start), _text(end))))
        return _text(line)

    async def _piece(self) -> bytes:
        return await self._input.readline(LONGEST_REQUEST + 1)


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _is_cut(line: bytes) -> bool:
    return len(line) > LONGEST_REQUEST and not line.endswith(b"\n")


def _refusal(start: str, end: str) -> types.JSONRPCError:
    """Without the request's id, its client would go on waiting."""
    found = _OWN_ID.search(f"{start}{{}}{end}")
    number, name = (found[1] or found[3], found[2] or found[4]) if found else (None, None)
    message = f"this request is over the limit of {LONGEST_REQUEST // 2**20} MB; send it in parts"
    error = types.ErrorData(code=types.INVALID_REQUEST, message=message)
    return types.JSONRPCError(jsonrpc="2.0", id=int(number) if number else name, error=error)


async def serve_stdio(service: Service) -> None:
    service.has_one_client = True
    server, requests = mcp_server(service, lambda _: service.tools), _Requests()
    with piped_output() as output:
        async with stdio_server(requests, output) as (reads, writes):
            requests.reply = writes.send
            async with service.running():
                await server.run(reads, writes, server.create_initialization_options())
