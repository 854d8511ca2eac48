"""Running a function in a process that is killed if it takes much memory or CPU time."""

import multiprocessing
import os
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

MEMORY = 768 * 2**20
CPU_SECONDS = 30


def capped(function, *arguments):
    """The caps pass to any process that it starts. Unlike a clock, they do not care how busy the machine is."""
    if sys.platform != "linux":
        pytest.skip("only Linux can cap the memory of a process")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["lore_engine.world"])
    with ProcessPoolExecutor(1, context, _cap) as process:
        return process.submit(function, *arguments).result()


def _cap():
    import resource

    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # It reserves memory for each core.
    in_use = int(re.search(r"VmData:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024
    caps = {resource.RLIMIT_DATA: in_use + MEMORY, resource.RLIMIT_CPU: CPU_SECONDS, resource.RLIMIT_CORE: 0}
    for kind, most in caps.items():
        resource.setrlimit(kind, (most, most))
