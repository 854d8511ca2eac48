"""A second Python that runs one of our modules, and trades pickles with this one.

It is a plain child with pipes. `multiprocessing` would either fork a server's threads, or run the user's script again.
"""

import logging
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

_OUR_HOME = Path(__file__).resolve().parents[2]

log = logging.getLogger("lore")


class WorkerError(Exception):
    """The worker could not be started, or has stopped. What it was given can be done without it."""

    def warn(self) -> None:
        log.warning("A second process failed (%r), so this one does its work, more slowly.", self.__cause__)


def usable_cores() -> int:
    """Returns the number of cores, or 1 if there is no Python to start: a frozen or embedding program is none."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    return cores if is_python and not getattr(sys, "frozen", False) else 1


def _import_path() -> str:
    """Returns this process's, less the current folder, which may be anybody's world. -P keeps that from coming back."""
    unwanted = {Path.cwd().resolve()} - {_OUR_HOME}
    entries = (entry for entry in sys.path if entry and isinstance(entry, str))
    return os.pathsep.join(entry for entry in entries if Path(entry).resolve() not in unwanted)


class Child:
    """The process, which reads its standard input and answers on its standard output. Call `close`."""

    def __init__(self, module: str) -> None:
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", module],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": _import_path()},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise WorkerError from error

    def send(self, request: object) -> None:
        assert self._process.stdin
        try:
            pickle.dump(request, self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()
        except Exception as error:
            raise WorkerError from error

    def receive(self) -> Any:
        assert self._process.stdout
        try:
            return pickle.load(self._process.stdout)
        except Exception as error:  # Whatever else writes to its output can make unpickling raise anything.
            raise WorkerError from error

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()
