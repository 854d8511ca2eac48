"""Whatever a client joins to the server's input and output, messages pass whole."""

import json
import socket
import subprocess
import sys

import pytest

pytestmark = pytest.mark.long

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
ECHO = """
import anyio
from lore_engine.server.stdio import Input, piped_output

async def main():
    lines = Input()
    with piped_output() as output:
        print("a stray word", flush=True)
        while line := await lines.readline(1_000_000):
            await output.write(f"<{line.decode()}>")

anyio.run(main)
"""


def test_long_lines_are_cut_and_nothing_else_is_lost_or_added():
    pieces = ["one\n", "\n", "é" * 400_000 + "\n", "x" * 1_000_000, "xx\n", "no end"]
    sent = "".join(pieces).encode()
    done = subprocess.run([sys.executable, "-c", ECHO], input=sent, capture_output=True, check=True)
    assert done.stdout.decode() == "".join(f"<{piece}>" for piece in pieces)
    assert done.stderr == b"a stray word\n"


def test_one_socket_serves_both_ways_and_point_calls_see_each_write(build):
    command = [sys.executable, "-m", "lore_engine", "mcp", "--world", build("entities: [{name: Ann}]").root]
    ours, theirs = socket.socketpair()
    with theirs:
        server = subprocess.Popen(command, stdin=theirs, stdout=theirs)
    with server, ours, ours.makefile("rw", encoding="utf-8") as wire:

        def send(method, **message):
            print(json.dumps({"jsonrpc": "2.0", "method": method, **message}), file=wire, flush=True)

        def call(tool, **arguments):
            send("tools/call", id=1, params={"name": tool, "arguments": arguments})
            return json.loads(wire.readline())["result"]["structuredContent"]

        send("initialize", id=0, params=HELLO)
        wire.readline()
        send("notifications/initialized")
        for count, friend in enumerate(("Bram", "Cora", "Dain"), 1):
            call("record_facts", facts=[{"subject": "Ann", "relation": "KNOWS", "object": friend}])
            assert len(call("entity_context", name="Ann")["facts"]) == count
        assert "cannot read the date" in call("entity_context", name="Ann", at_time="soonish")["error"]
    assert server.returncode == 0


def test_files_serve_as_input_and_output(build, tmp_path):
    command = [sys.executable, "-m", "lore_engine", "mcp", "--world", build("entities: [{name: Ann}]").root]
    asked, answered = tmp_path / ".asked", tmp_path / ".answered"
    asked.write_text(json.dumps({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": HELLO}))
    with asked.open() as source, answered.open("w") as target:
        subprocess.run(command, stdin=source, stdout=target, check=True)
    assert json.loads(answered.read_text())["result"]["serverInfo"]["name"] == "lore-engine"
