"""Serves MCP on standard input and output.

The SDK's `stdio_server` parses the messages, but pipes are read and written here, on the event loop. The SDK
would hand each read, write and flush to a thread: an `entity_context` call then costs the server 2.2 ms of CPU,
against 1.4 ms. Threads are still used for a file or a terminal, and on Windows.
"""

import os
import re
import stat
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager
from typing import Any

import anyio
import mcp_types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

LONGEST_REQUEST = 32 * 2**20
"""Limit: The size of a message on stdio. A larger one gets an error, and the session goes on."""

_CHUNK = 2**16
_EDGE = 1000
_ID = r'"id"\s*:\s*(?:(\d{1,18})|"([^"\\]*)")'
# A request's own id stands before its `params` or after them, and so outside any other braces.
_OWN_ID = re.compile(rf"^\s*\{{[^{{}}]*?{_ID}|{_ID}[^{{}}]*\}}\s*$")


class Input:
    """Standard input, taken over so that nothing else in the process can read what the client sends."""

    def __init__(self) -> None:
        with open(os.devnull, "rb") as nothing:  # noqa: PTH123
            self._wire = _diverted(0, to=nothing.fileno())
        self._is_pipe = _is_pipe(self._wire)
        self._held = bytearray()

    async def readline(self, most: int) -> bytes:
        """Returns the next line, or its first `most` bytes if it is longer."""
        held, searched = self._held, 0
        while not (end := held.find(b"\n", searched, most) + 1):
            searched = len(held)
            if searched >= most or not (chunk := await self._chunk()):
                break
            held += chunk
        line = bytes(held[: end or most])
        del held[: len(line)]
        return line

    async def _chunk(self) -> bytes:
        if not self._is_pipe:
            return await anyio.to_thread.run_sync(os.read, self._wire, _CHUNK)
        await anyio.wait_readable(self._wire)
        return os.read(self._wire, _CHUNK)


class _Output(anyio.AsyncFile[str]):
    def __init__(self, wire: int) -> None:
        self._wire = wire

    async def write(self, text: str) -> int:
        rest = memoryview(text.encode())
        while rest:
            try:
                rest = rest[os.write(self._wire, rest) :]
            except BlockingIOError:
                await anyio.wait_writable(self._wire)
        return len(text)

    async def flush(self) -> None:
        """Writes are not buffered."""


@contextmanager
def piped_output() -> Iterator[anyio.AsyncFile[str] | None]:
    """Yields stdout if it is a pipe, or None to leave it to the SDK. A stray `print` goes to stderr."""
    if sys.platform == "win32" or not _is_pipe(1) or os.path.sameopenfile(1, 2):
        yield None
        return
    wire = _diverted(1, to=2)
    os.set_blocking(wire, False)
    try:
        yield _Output(wire)
    finally:
        os.set_blocking(wire, True)
        os.dup2(wire, 1)


def _diverted(standard: int, to: int) -> int:
    """Redirects a standard descriptor, and returns a copy of the original."""
    wire = os.dup(standard)
    os.dup2(to, standard)
    return wire


def _is_pipe(descriptor: int) -> bool:
    """A socket counts as a pipe, since Node starts its children on sockets."""
    mode = os.fstat(descriptor).st_mode
    return os.name == "posix" and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode))


class _Requests(anyio.AsyncFile[str]):
    """Input lines, less any that is too long, which is refused. The SDK would read it all into memory."""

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
    """Returns the error for a request that is too long, with its id, or the client would go on waiting."""
    found = _OWN_ID.search(f"{start}{{}}{end}")
    number, name = (found[1] or found[3], found[2] or found[4]) if found else (None, None)
    message = f"this request is over the limit of {LONGEST_REQUEST // 2**20} MB; send it in parts"
    error = types.ErrorData(code=types.INVALID_REQUEST, message=message)
    return types.JSONRPCError(jsonrpc="2.0", id=int(number) if number else name, error=error)


async def serve_on_stdio(server: Server[Any], running: AbstractAsyncContextManager[None]) -> None:
    """Serves until the input ends. `running` is whatever works behind the server meanwhile."""
    requests = _Requests()
    with piped_output() as output:
        async with stdio_server(requests, output) as (reads, writes):
            requests.reply = writes.send
            async with running:
                await server.run(reads, writes, server.create_initialization_options())
