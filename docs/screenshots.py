"""Takes the screenshots in docs/images/ from the sample world: python docs/screenshots.py

It needs `chromium` on PATH.
"""

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

FOLDER = Path(__file__).with_name("images")
SIZE = {"width": 1280, "height": 960}
SHOTS = {
    "entity.png": ("/entity/aldric?at=250+SA", "light"),
    "connections.png": ("/graph/house_vyr?at=300+SA", "dark"),
    "scene.png": ("/scene/chapter 4?upto=chapter+4", "dark"),
    "review.png": ("/review", "light"),
}


def take(address: str) -> None:
    FOLDER.mkdir(exist_ok=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (path, colours) in SHOTS.items():
            tab = browser.new_page(viewport=SIZE, color_scheme=colours)
            tab.goto(address + path)
            shot = Image.open(io.BytesIO(tab.screenshot())).convert("RGB")
            shot.quantize(256, Image.Quantize.FASTOCTREE).save(FOLDER / name, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        world = shutil.copytree(files("lore_engine") / "sample" / "mardonari", Path(scratch, "world"))
        command = [sys.executable, "-m", "lore_engine", "serve", "--port", "0", "--world", world]
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, env=os.environ | {"LORE_EMBEDDING_MODEL": "off"}
        ) as server:
            try:
                take(re.search(r"http://\S+", server.stderr.readline())[0])
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
