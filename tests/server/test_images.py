import base64
import json
import subprocess
import sys
import time
from io import BytesIO

import pytest
from mcp import StdioServerParameters
from PIL import Image

from lore_engine import World
from tests.ingest.images.pictures import SVG, fetch, images, picture
from tests.server.conftest import Served

LORE = """
entities: [Ann, Bo, Vale]
images:
  - {file: ann.png, entity: Ann}
  - {file: bo.png, entity: Bo, secret: true}
  - {file: vale.svg, entity: Vale}
"""
ANN = picture("red", size=(1200, 600))


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    """A server that needs tokens."""
    root = tmp_path_factory.mktemp("gallery") / "world"
    root.mkdir()
    files = {"world.yaml": LORE.encode(), "ann.png": ANN, "bo.png": picture("blue"), "vale.svg": SVG}
    for name, data in files.items():
        (root / name).write_bytes(data)
    with World.open(root) as world:
        world.ingest()
    command = [sys.executable, "-m", "lore_engine", "token", "create", "--tier", "public", "--world", root]
    token = subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    server = Served(root)
    server.token = token
    try:
        server.wait_until_listening()
        yield server
    finally:
        server.interrupt()
    assert "Traceback" not in server.log


def url_of(server, entity):
    options = "-H", f"Authorization: Bearer {server.token}", "-d", json.dumps({"entity_id": entity})
    return server.curl("/tools/recall_images", *options)[1]["images"][0]["url"]


@pytest.mark.long
def test_a_signed_url_needs_no_token(gallery):
    url = url_of(gallery, "Ann")
    assert url.startswith(f"{gallery.url}/images/")
    status, headers, body = fetch(url)
    assert (status, headers["Content-Type"], body) == (200, "image/png", ANN)
    assert gallery.call("recall_images", entity_id="Ann")[0] == 401


def test_an_altered_url_is_refused_whether_or_not_its_picture_exists(gallery):
    url = url_of(gallery, "Ann")
    address, _, query = url.partition("?")
    with World.open(gallery.root) as world:
        secret = images(world, "Bo")[0]["url"].partition("?")[0].rpartition("/")[2]
    others = [
        f"{gallery.url}/images/{blob}?{query}" for blob in (secret, f"{'0' * 64}.png", "lore.db", "%C3%A9")
    ]
    altered = [address, url[:-1], url + "%C3%A9", url.replace("expires=", "expires=9"), *others]
    ((status, _),) = {fetch(one)[::2] for one in altered}
    assert status == 403


def test_a_url_expires(gallery, monkeypatch):
    monkeypatch.setenv("LORE_PUBLIC_URL", f"{gallery.url}/")
    an_hour_ago = time.time() - 3600
    with World.open(gallery.root) as world, monkeypatch.context() as clock:
        clock.setattr(time, "time", lambda: an_hour_ago + 120)
        fresh = images(world)[0]["url"]
        clock.setattr(time, "time", lambda: an_hour_ago)
        stale = images(world)[0]["url"]
    assert [fetch(fresh)[0], fetch(stale)[0]] == [200, 403]


def test_an_svg_may_run_no_script(gallery):
    _, headers, body = fetch(url_of(gallery, "Vale"))
    assert (headers["Content-Type"], body) == ("image/svg+xml", SVG)
    assert headers["Content-Security-Policy"].startswith("sandbox; default-src 'none';")


@pytest.mark.long
def test_a_stdio_client_gets_a_thumbnail_and_a_url_that_the_server_honours(gallery, over_mcp):
    arguments = ["-m", "lore_engine", "mcp", "--world", str(gallery.root)]
    stdio = StdioServerParameters(
        command=sys.executable, args=arguments, env={"LORE_PUBLIC_URL": gallery.url}
    )
    _, (ann, vale) = over_mcp(stdio, [("recall_images", {"entity_id": name}) for name in ("Ann", "Vale")])
    text, thumbnail = ann.content
    assert json.loads(text.text) == ann.structured_content
    small = Image.open(BytesIO(base64.b64decode(thumbnail.data)))
    assert (thumbnail.mime_type, small.format, small.size) == ("image/jpeg", "JPEG", (384, 192))
    assert small.getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=3)
    assert fetch(ann.structured_content["images"][0]["url"])[2] == ANN
    assert [part.type for part in vale.content] == ["text"]
