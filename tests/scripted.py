"""An OpenAI-compatible endpoint on loopback that follows a script. Everything but the model is real."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "sk-scripted-0123456789"


class Raw(NamedTuple):
    """A reply as it goes over the wire. With `pause`, it goes a byte at a time."""

    body: str
    status: int = 200
    headers: tuple = ()
    pause: float = 0


def says(text, finish_reason="stop"):
    return _completion({"content": text}, finish_reason)


def calls(*wanted):
    """Each is a tool's name and its arguments: a dict, or text that is sent as it is."""
    made = [
        {
            "id": f"call-{number}",
            "type": "function",
            "function": {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)},
        }
        for number, (name, given) in enumerate(wanted)
    ]
    return _completion({"content": None, "tool_calls": made}, "tool_calls")


def results(request):
    """What the tools have given so far, in the order of the calls."""
    return [json.loads(message["content"]) for message in request["messages"] if message["role"] == "tool"]


def _completion(message, finish_reason):
    choice = {"index": 0, "message": {"role": "assistant"} | message, "finish_reason": finish_reason}
    return {"object": "chat.completion", "choices": [choice], "usage": {"total_tokens": 10}}


class Scripted(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.headers, self.steps = [], [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *steps):
        """A step is JSON, a `Raw`, or a function from the request to either. The last one repeats."""
        self.requests, self.steps = [], list(steps)

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        step = self.server.steps.pop(0) if len(self.server.steps) > 1 else self.server.steps[0]
        reply = step(request) if callable(step) else step
        with suppress(ConnectionError):
            self._send(reply if isinstance(reply, Raw) else Raw(json.dumps(reply)))

    def _send(self, reply):
        body = reply.body.encode()
        self.send_response(reply.status)
        for header in (("Content-Type", "application/json"), ("Content-Length", len(body)), *reply.headers):
            self.send_header(*header)
        self.end_headers()
        for piece in [bytes([byte]) for byte in body] if reply.pause else [body]:
            time.sleep(reply.pause)
            self.wfile.write(piece)

    def log_message(self, *_):
        pass
