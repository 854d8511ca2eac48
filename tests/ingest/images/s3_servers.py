"""S3 on loopback: SeaweedFS as compose.yaml runs it, and a front for it that answers as AWS does."""

import json
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from tests.ingest.images.pictures import fetch

KEY, SECRET = "test-access-key", "test-secret-key"
WRITER = "may-only-put"

_PORTS = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]


@contextmanager
def seaweedfs(weed, folder):
    service = yaml.safe_load((Path(__file__).parents[3] / "compose.yaml").read_bytes())["services"]["s3"]
    version = subprocess.run([weed, "version"], capture_output=True, text=True, check=True).stdout
    assert service["image"].partition(":")[2] in version.split()

    writer = {
        "name": WRITER,
        "credentials": [{"accessKey": WRITER, "secretKey": SECRET}],
        "actions": ["Write"],
    }
    (folder / "keys.json").write_text(json.dumps({"identities": [writer]}), encoding="utf-8")
    ports = _free_ports()
    flags = {"dir": ".", "s3.config": "keys.json", "s3.ip.bind": "127.0.0.1", **ports}
    command = [weed, *service["command"], *(f"-{name}={value}" for name, value in flags.items())]
    environment = service["environment"] | {"AWS_ACCESS_KEY_ID": KEY, "AWS_SECRET_ACCESS_KEY": SECRET}
    url, health = f"http://127.0.0.1:{ports['s3.port']}", urlsplit(service["healthcheck"]["test"][-1]).path
    with subprocess.Popen(command, env=environment | {"HOME": str(folder)}, cwd=folder) as server:
        try:
            deadline = time.monotonic() + 120
            while not _answers(url + health):
                assert server.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.1)
            yield url
        finally:
            server.kill()


def _free_ports():
    with ExitStack() as held:
        return {
            name: held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
            for name in _PORTS
        }


def _answers(url):
    with suppress(OSError):
        return fetch(url)[0] == 200


@contextmanager
def like_aws(url):
    """Gives 403 for a missing object, as to a key without ListBucket, and has no bucket but `lore`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Front) as front:
        front.behind = urlsplit(url).netloc
        threading.Thread(target=front.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{front.server_port}"
        finally:
            front.shutdown()


class _Front(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not self.path.startswith("/lore/"):
            self.send_error(404)
            return
        with closing(HTTPConnection(self.server.behind)) as behind:
            behind.request(self.command, self.path, body or None, dict(self.headers))
            reply = behind.getresponse()
            self.send_response_only(403 if reply.status == 404 else reply.status)
            for header in reply.getheaders():
                self.send_header(*header)
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(reply.read())

    do_HEAD = do_PUT = do_GET  # noqa: N815

    def log_message(self, *_):
        pass
