"""An OpenAI-compatible endpoint that the user has named, and the ways in which it can fail."""

import os
import re
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from lore_engine.model.environment import Variable
from lore_engine.model.problem import LoreError, needs_extra
from lore_engine.model.urls import WEB, is_plain_url

if TYPE_CHECKING:
    from openai import APIResponse, APIStatusError, OpenAI

Request = Callable[["OpenAI"], AbstractContextManager["APIResponse[Any]"]]
"""A call of the SDK, made through `with_streaming_response`."""

Advice = Callable[[str], str]
"""Returns the fix for a bad request, given what the endpoint said of it; or "" if it knows none."""

BAD_REQUEST_STATUSES = (400, 413, 422)

_DEFAULT_TIMEOUT = 300
_PAUSES = (1, 2, 5, 15, 40)
"""Seconds before each retry. They add up to over a minute, which is what most rate limits count by."""
_LONGEST_PAUSE = 120
_TEMPORARY_STATUSES = (429, 502, 503, 529)
_LOADING_PAUSE = 0.5
_LARGEST_REPLY = 32_000_000
_SHORTEST_REAL_KEY = 12
_NO_PROXY = ("all://localhost", "all://127.0.0.1", "all://[::1]")
"""Whatever HTTP_PROXY says, text for a model on this machine does not leave it."""
_SECONDS = re.compile(r"\d*\.?\d+")
_TOO_LONG = re.compile(r"context[ _]?(?:length|size|window)", re.IGNORECASE)


class EndpointError(LoreError):
    """The endpoint is not set, is down or slow, refuses the request, or sends an unreadable reply."""


@dataclass(frozen=True)
class Endpoint:
    """The address, model and key of one service, and the sending of requests to it."""

    prefix: str
    """The prefix of its environment variables, such as LORE_LLM."""
    url: str = field(repr=False)
    model: str
    key: str = field(repr=False)
    timeout: float
    pauses: tuple[float, ...] = _PAUSES

    @classmethod
    def from_environment(cls, prefix: str, default_timeout: int = _DEFAULT_TIMEOUT) -> Self:
        """Reads the endpoint's variables. No host is a default, so text goes only where its author sends it."""
        url, model, key, timeout = (
            Variable[f"{prefix}_{name}"].text for name in ("URL", "MODEL", "KEY", "TIMEOUT")
        )
        if not (url and model):
            raise EndpointError(
                f"set {prefix}_URL to an OpenAI-compatible endpoint (Ollama's is http://localhost:11434/v1), "
                f"{prefix}_MODEL to one of its models, and {prefix}_KEY if it needs a key"
            )
        if not is_plain_url(url, WEB):
            raise EndpointError(
                f"{prefix}_URL must be like http://localhost:11434/v1, with any key in {prefix}_KEY instead"
            )
        if not (key.isascii() and key.isprintable()):
            raise EndpointError(f"{prefix}_KEY holds a character that no key has; paste it again")
        timeout = timeout or str(default_timeout)
        if not (_SECONDS.fullmatch(timeout) and 0 < float(timeout) <= 86_400):
            raise EndpointError(f"{prefix}_TIMEOUT must be a number of seconds, up to 86400")
        return cls(prefix, url.rstrip("/").removesuffix("/chat/completions"), model, key, float(timeout))

    def send(self, request: Request, advice: Advice = lambda _: "") -> str:
        """Returns the reply's body, or raises `EndpointError`. Rate limits and a model's loading are waited out."""
        client = self._client
        import httpx2
        import openai

        pauses, deadline = list(self.pauses), time.monotonic() + self.timeout
        while True:
            try:
                return self._read(client, request)
            except openai.APIStatusError as refusal:
                if _is_loading(refusal):
                    pause = _LOADING_PAUSE if time.monotonic() < deadline else None
                else:
                    pause = _pause_after(refusal, pauses.pop(0)) if pauses else None
                if pause is None:
                    raise self._refused(refusal, advice) from None
                time.sleep(pause)
            except (openai.APITimeoutError, httpx2.TimeoutException, TimeoutError):
                fix = f"raise {self.prefix}_TIMEOUT, or use a faster model"
                raise self.failure(f"did not answer within {self.timeout:g} seconds; {fix}") from None
            except (openai.APIConnectionError, httpx2.HTTPError):
                fix = f"check that it is running, and {self.prefix}_URL"
                raise self.failure(f"cannot be reached, or hung up; {fix}") from None

    def failure(self, what: str, **details: Any) -> EndpointError:
        return EndpointError(f"{self.url} {what}", **details)

    def excerpt(self, said: str) -> str:
        """Shortens a reply for a message, and removes the key, which some endpoints repeat."""
        return " ".join((said.replace(self.key, "[key]") if self.key else said).split())[:300]

    def _read(self, client: "OpenAI", request: Request) -> str:
        # The SDK's timeout starts afresh with each byte, so a trickle would never trip it.
        deadline, body = time.monotonic() + self.timeout, bytearray()
        with request(client) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(body) > _LARGEST_REPLY:
                    raise self.failure(f"sent over {_LARGEST_REPLY:,} bytes; check {self.prefix}_URL")
        text = body.decode(errors="replace")
        # A stand-in such as `none` is no secret, and may well be a word of the reply.
        return text.replace(self.key, "[key]") if len(self.key) >= _SHORTEST_REAL_KEY else text

    def _refused(self, refusal: "APIStatusError", advice: Advice) -> EndpointError:
        status = refusal.status_code
        said = refusal.body.get("message", refusal.body) if isinstance(refusal.body, dict) else refusal.body
        if status in (401, 403):
            fix = f"check {self.prefix}_KEY"
        elif _TOO_LONG.search(str(said)):
            fix = "give the model a larger context"
        elif status in BAD_REQUEST_STATUSES and (advised := advice(str(said))):
            fix = advised
        elif _is_loading(refusal):
            fix = f"try again when it has loaded, or raise {self.prefix}_TIMEOUT"
        elif status in _TEMPORARY_STATUSES or status >= 500:
            fix = "try again later"
        else:
            fix = f"check {self.prefix}_MODEL, and {self.prefix}_URL, which usually ends in /v1"
        return self.failure(f"answered {status} ({self.excerpt(str(said))}); {fix}", status=status)

    @cached_property
    def _client(self) -> "OpenAI":
        try:
            import openai
        except ImportError:
            raise EndpointError(needs_extra("this", "llm")) from None
        key = self.key or "none"
        headers: dict[str, Any] = dict.fromkeys(_ambient_headers(), openai.omit)
        return openai.OpenAI(
            base_url=self.url,
            api_key=key,
            default_headers=headers | {"Authorization": f"Bearer {key}"},
            timeout=openai.Timeout(self.timeout, connect=min(self.timeout, 10)),
            max_retries=0,  # It would also repeat a request that timed out, and multiply the wait.
            http_client=openai.DefaultHttpxClient(follow_redirects=False, mounts=dict.fromkeys(_NO_PROXY)),
        )


def _ambient_headers() -> list[str]:
    """Returns the headers that the SDK fills from OPENAI_* variables, which are meant for another host."""
    custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
    named = (line.partition(":")[0].strip() for line in custom if ":" in line)
    return [
        "OpenAI-Organization",
        "OpenAI-Project",
        *(name for name in named if name.lower() != "authorization"),
    ]


def _is_loading(refusal: "APIStatusError") -> bool:
    """Whether a server is still loading its model. llama.cpp's refuses requests until it has."""
    return refusal.status_code == 503 and "loading" in str(refusal.body).lower()


def _pause_after(refusal: "APIStatusError", usual: float) -> float | None:
    """Returns the seconds to wait before a retry, or None if waiting will not help."""
    if refusal.status_code not in _TEMPORARY_STATUSES or refusal.code == "insufficient_quota":
        return None
    asked = refusal.response.headers.get("retry-after", "")
    pause = float(asked) if _SECONDS.fullmatch(asked) else usual
    return pause if pause <= _LONGEST_PAUSE else None
