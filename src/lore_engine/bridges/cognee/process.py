"""Runs Cognee, and extracts claims with it. It needs an older SQLAlchemy than ours, so it has its own Python."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lore_engine.inference.endpoint import Endpoint
from lore_engine.inference.llm import PREFIX, Llm
from lore_engine.model.environment import Variable
from lore_engine.model.problem import LoreError
from lore_engine.prose.extractor import LlmExtractor, UnreadableReplyError
from lore_engine.view.view import View

PYTHON = Variable.LORE_COGNEE_PYTHON

_INSTALL = f'install "cognee>=1.6.6,<1.7" in an environment of its own, and set {PYTHON} to its python'
_PRIVATE = {
    "TELEMETRY_DISABLED": "1",
    "COGNEE_TRACING_ENABLED": "false",
    "COGNEE_SKIP_CONNECTION_TEST": "true",
    "COGNEE_LOG_FILE": "false",
    "GLINER_AUTO_INSTALL": "false",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_MODE": "PRODUCTION",
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "RUNTIME__DLTHUB_TELEMETRY": "false",
}
# Cognee would start two more processes each time that it opens a dataset.
_IN_ONE_PROCESS = {"GRAPH_DATABASE_SUBPROCESS_ENABLED": "false", "VECTOR_DB_SUBPROCESS_ENABLED": "false"}
# Left unset, each of these would mean a hosted service, or a model to download.
_NO_MODELS = {
    "LLM_PROVIDER": "custom",
    "LLM_MODEL": "none",
    "LLM_API_KEY": "none",
    "EMBEDDING_PROVIDER": "openai_compatible",
    "EMBEDDING_MODEL": "none",
    "EMBEDDING_DIMENSIONS": "1",
}
_SCRATCH_STORES = {
    "DB_PROVIDER": "sqlite",
    "GRAPH_DATABASE_PROVIDER": "ladybug",
    "VECTOR_DB_PROVIDER": "lancedb",
}
_STORE_SETTINGS = ("DB_", "GRAPH_", "VECTOR_", "STORAGE_", "CACHE_", "ENABLE_BACKEND_ACCESS_CONTROL")


class CogneeError(LoreError):
    """Cognee is not set up, or has failed."""


class Cognee:
    """A running Cognee process."""

    def __init__(self, worker: "subprocess.Popen[str]", keys: list[str]) -> None:
        self._worker, self._keys = worker, keys

    def ask(self, job: str, **arguments: Any) -> Any:
        """Calls a function of worker.py."""
        assert self._worker.stdin
        assert self._worker.stdout
        try:
            print(json.dumps([job, arguments]), file=self._worker.stdin, flush=True)
            answer = json.loads(self._worker.stdout.readline())
        except (OSError, ValueError):
            raise CogneeError(f"Cognee's Python stopped without an answer; check {PYTHON}") from None
        if "error" not in answer:
            return answer["result"]
        message = " ".join(answer["error"].split())
        for key in self._keys:
            message = message.replace(key, "[key]")
        fix = f"; {_INSTALL}" if message.startswith(("ModuleNotFoundError", "ImportError")) else ""
        raise CogneeError(f"Cognee failed ({message[:300]}){fix}")


def interpreter() -> str:
    if found := shutil.which(os.path.expanduser(PYTHON.text)):  # noqa: PTH111
        return found
    raise CogneeError(f"{PYTHON} names no program; {_INSTALL}")


@contextmanager
def running(models: Mapping[str, str], scratch: bool) -> Iterator[Cognee]:
    """Starts Cognee on the stores that its settings name or, with `scratch`, on temporary ones."""
    command = [interpreter(), str(Path(__file__).with_name("worker.py"))]
    with TemporaryDirectory(prefix="lore-cognee-", ignore_cleanup_errors=True) as folder:
        (no_settings := Path(folder, "empty.env")).touch()
        settings = (
            _PRIVATE | _IN_ONE_PROCESS | _NO_MODELS | dict(models) | {"COGNEE_ENV_FILE": str(no_settings)}
        )
        settings["MOCK_EMBEDDING"] = str(scratch).lower()  # Nobody will search a scratch store.
        inherited = dict(os.environ)
        if scratch:
            inherited = {
                name: text for name, text in inherited.items() if not name.startswith(_STORE_SETTINGS)
            }
            roots = {
                f"{root}_ROOT_DIRECTORY": str(Path(folder, root)) for root in ("DATA", "SYSTEM", "CACHE")
            }
            settings |= _SCRATCH_STORES | roots
        settings_file = "" if scratch else _settings_file()
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        worker = subprocess.Popen(
            command, env=inherited, stderr=subprocess.DEVNULL, encoding="ascii", **pipes
        )
        try:
            keys = [key for name, key in models.items() if name.endswith("_KEY") and key != "none"]
            cognee = Cognee(worker, keys)
            cognee.ask("start", settings=settings, settings_file=settings_file)
            yield cognee
        finally:
            with suppress(subprocess.TimeoutExpired, OSError):
                worker.communicate(timeout=30)
            worker.kill()
            worker.wait()


def _settings_file() -> str:
    """Returns the path of Cognee's .env file, which must exist only if the user named it."""
    named = Variable.COGNEE_ENV_FILE.text
    if named and not Path(named).expanduser().is_file():
        raise CogneeError(f"COGNEE_ENV_FILE is {named}, which is not a file; correct it, or unset it")
    return str(Path(named or ".env").expanduser())


class CogneeExtractor(LlmExtractor):
    """Extracts claims through Cognee, whose process starts on first use and stops when `stack` closes."""

    def __init__(self, view: View, stack: ExitStack) -> None:
        super().__init__(view)
        self.identity = f"cognee\n{self.identity}"
        self._stack = stack

    def claims_in(self, text: str) -> list[Any]:
        fields = self._schema["properties"]["claims"]["items"]["properties"]
        seconds = self._endpoint.timeout
        claims: list[Any] | None = self._cognee.ask(
            "extract", text=text, prompt=self._instructions, schema=fields, seconds=seconds
        )
        if claims is None:
            raise UnreadableReplyError(f"Cognee got no list of claims from the model in {seconds:g} seconds")
        return claims

    @cached_property
    def _endpoint(self) -> Endpoint:
        return Endpoint.from_environment(PREFIX)

    @cached_property
    def _cognee(self) -> Cognee:
        interpreter()
        # Cognee would retry an endpoint that is down for four minutes, and then not say what to do.
        Llm(self._endpoint).reply([{"role": "user", "content": "Say OK."}])
        llm = {
            "LLM_MODEL": f"openai/{self._endpoint.model}",
            "LLM_ENDPOINT": self._endpoint.url,
            "LLM_API_KEY": self._endpoint.key or "none",
        }
        return self._stack.enter_context(running(llm, scratch=True))
