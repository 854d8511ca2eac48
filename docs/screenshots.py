"""Takes the pictures in docs/images/: python -m docs.screenshots

A guide's pictures are of the world that its own examples make. It needs `chromium` on PATH.
"""

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from importlib.resources import files
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from playwright.sync_api import Browser, sync_playwright

from tests.docs.following import follow, opened, steps

FOLDER = Path(__file__).resolve().with_name("images")
_SHORTEN_PATHS = "paths => paths.forEach(path => path.innerText = path.innerText.replace(/.*\\//, '…/'))"


class Shot(NamedTuple):
    name: str
    path: str
    height: int = 960
    colours: str = "light"
    width: int = 1280


SAMPLE_SHOTS = [
    Shot("entity.png", "/entity/aldric?at=250+SA"),
    Shot("connections.png", "/graph/house_vyr?at=300+SA", colours="dark"),
    Shot("scene.png", "/scene/chapter 4?upto=chapter+4", colours="dark"),
    Shot("review.png", "/review"),
]
# Each guide is followed until the block that has these words.
GUIDE_SHOTS = {
    ("novelist.md", "lore export"): [
        Shot("novelist-slip.png", "/scene/chapter 3", 720),
        Shot("novelist-reader.png", "/entity/Captain Orr?upto=chapter+2", 720),
    ],
    ("game-master.md", "reveal"): [
        Shot("game-master-overview.png", "/start", 800),
        Shot("game-master-player.png", "/entity/Pim?as=tier:public", 720),
    ],
    ("developer.md", "World.open"): [Shot("developer-character.png", "/entity/Captain Orr?as=Wren", 600)],
}


def take(browser: Browser, shots: list[Shot]) -> None:
    """Takes pictures of the world in the current folder."""
    with opened() as said:
        address = re.search(r"http://[^/]+", said)[0]
        for shot in shots:
            size = {"width": shot.width, "height": shot.height}
            with browser.new_context(viewport=size, color_scheme=shot.colours) as window:
                tab = window.new_page()
                assert tab.goto(address + shot.path).ok, shot.path
                # The Overview names the world's folder, which is a temporary one.
                tab.locator(".welcome code").evaluate_all(_SHORTEN_PATHS)
                picture = Image.open(io.BytesIO(tab.screenshot())).convert("RGB")
            picture.quantize(256, Image.Quantize.FASTOCTREE).save(FOLDER / shot.name, optimize=True)


def lore(*arguments: str) -> tuple[int, str, str]:
    """Runs a command as if in a terminal, which is what the guides show."""
    start = "import sys; sys.stdout.isatty = lambda: True; from lore_engine.__main__ import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", start, *arguments], capture_output=True, encoding="utf-8", check=False
    )
    return done.returncode, done.stdout, done.stderr


@contextmanager
def empty_folder() -> Iterator[None]:
    """A world takes its title from its folder, so this one has a name."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "Saltmouth").mkdir()
        with chdir(Path(scratch, "Saltmouth")):
            yield


def main() -> None:
    os.environ |= {"LORE_EMBEDDING_MODEL": "off", "NO_COLOR": "1"}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with empty_folder():
            shutil.copytree(files("lore_engine") / "sample" / "mardonari", ".", dirs_exist_ok=True)
            take(browser, SAMPLE_SHOTS)
        for (guide, words), shots in GUIDE_SHOTS.items():
            with empty_folder():
                earlier = takewhile(
                    lambda step, end=words: end not in step.text, steps(f"docs/guides/{guide}")
                )
                follow(earlier, lore)
                take(browser, shots)


if __name__ == "__main__":
    main()
