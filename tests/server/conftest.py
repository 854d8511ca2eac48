import json
import re
import shutil
import signal
import subprocess
import sys
import time
from importlib.resources import files

import anyio
import pytest
from mcp import Client


def _eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Served:
    """`lore serve` on a free port, and curl pointed at it."""

    def __init__(self, root, *options):
        self.root = root
        self._log = root.parent / "server.log"
        command = [sys.executable, "-m", "lore_engine", "serve", "--port", "0", "--world", root, *options]
        with self._log.open("w") as log:
            self._process = subprocess.Popen(command, stderr=log)
        self.pid = self._process.pid

    def wait_until_listening(self):
        _eventually(lambda: "http://" in self.log or self._process.poll() is not None)
        assert self._process.poll() is None, self.log
        self.port = int(re.search(r"http://127.0.0.1:(\d+)", self.log)[1])
        self.url = f"http://localhost:{self.port}"

    @property
    def log(self):
        return self._log.read_text()

    def curl(self, path, *options, cwd=None):
        command = [
            "curl",
            "-sS",
            "--noproxy",
            "*",
            "-m",
            "60",
            "-w",
            "\n%{http_code}",
            *options,
            self.url + path,
        ]
        output = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True).stdout
        body, _, status = output.rpartition("\n")
        return int(status), json.loads(body) if body.startswith("{") else body

    def call(self, tool, **arguments):
        return self.curl(f"/tools/{tool}", "-d", json.dumps(arguments))

    def interrupt(self):
        # Windows has no way to send Ctrl-C to one process.
        self._process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        try:
            self._process.wait(60)
        finally:
            self._process.kill()


def _serving(root):
    server = Served(root)
    try:
        server.wait_until_listening()
        yield server
    finally:
        server.interrupt()
    assert "Traceback" not in server.log


@pytest.fixture(scope="session")
def sample_server(tmp_path_factory):
    """Serves the sample world. Tests only read it."""
    root = tmp_path_factory.mktemp("sample") / "world"
    shutil.copytree(files("lore_engine") / "sample" / "mardonari", root)
    yield from _serving(root)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Serves a world that starts empty. Each test writes files and names of its own."""
    root = tmp_path_factory.mktemp("scratch") / "world"
    root.mkdir()
    yield from _serving(root)


@pytest.fixture
def eventually():
    return _eventually


@pytest.fixture(scope="session")
def over_mcp():
    """Makes some calls through the SDK's client. Gives the tools on offer, and the results."""

    async def converse(target, calls, mode):
        async with Client(target, mode=mode) as client:
            tools = (await client.list_tools()).tools
            return tools, [await client.call_tool(name, arguments) for name, arguments in calls]

    return lambda target, calls, mode="auto": anyio.run(converse, target, calls, mode)
