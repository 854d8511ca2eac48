"""Follows a page as its reader would, in the current folder.

A block that is named as a file is saved, a `console` block is run and must print what it shows, and a `python`
block is executed, in the order of their page.
"""

import os
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.docs.manual import blocks, shows, words_of

_COMMAND_AND_OUTPUT = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
_WITHOUT_A_BROWSER = (
    "import webbrowser; webbrowser.open = bool; from lore_engine.__main__ import main; main()"
)


def steps(page):
    return [block for block in blocks(page) if block.file or block.language in ("console", "python")]


@contextmanager
def opened(*arguments):
    """Keeps `lore open` running, and gives what it has printed by the time that its pages are up."""
    command = [sys.executable, "-c", _WITHOUT_A_BROWSER, "open", *arguments, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            said = ""
            while "http://" not in said:
                line = server.stdout.readline()
                assert line, f"`lore open` ended: {said}"
                said += line
            yield said
        finally:
            server.terminate()


def follow(page_steps, lore):
    """`lore` runs a command, and returns its exit code, output and errors."""
    with ExitStack() as left_running:
        for step in page_steps:
            if step.file:
                Path(step.file).parent.mkdir(parents=True, exist_ok=True)
                Path(step.file).write_text(step.text, encoding="utf-8")
            elif step.language == "python":
                exec(step.text, {})
            else:
                for line, shown in _COMMAND_AND_OUTPUT.findall(step.text):
                    output = _run(line, lore, left_running)
                    assert not shown or shows(output, shown), f"{step.place}: {line}\n{output}"


def _run(line, lore, left_running):
    match words_of(line):
        case ["cd", folder]:
            os.chdir(folder)
            return ""
        case ["lore", "open", *arguments]:
            return left_running.enter_context(opened(*arguments))
        case ["lore", *arguments]:
            code, out, err = lore(*arguments)
            assert code == (": error " in out), f"{line}\n{err}{out}"
            return err + out
    raise AssertionError(f"{line}: only `lore` and `cd` are run; use an `sh` block")
