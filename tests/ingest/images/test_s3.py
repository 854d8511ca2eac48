"""Against a real MinIO, which `.ci/servers` installs."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from itertools import count

import pytest

from lore_engine import LoreError, World
from tests.ingest.images.pictures import SVG, fetch, images, picture

KEY, SECRET = "test-access-key", "test-secret-key"
RED = "file: art/red.png, entity: ann"

_prefixes = count()


def _is_ready(url):
    with suppress(OSError):
        return fetch(f"{url}/minio/health/cluster")[0] == 200


@pytest.fixture(scope="module")
def minio(tmp_path_factory):
    if not shutil.which("minio"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("minio is not on PATH; see .ci/servers")
    folder = tmp_path_factory.mktemp("minio")
    (folder / "data" / "lore").mkdir(parents=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    settings = {"ROOT_USER": KEY, "ROOT_PASSWORD": SECRET}
    settings |= dict.fromkeys(("UPDATE", "CALLHOME_ENABLE", "BROWSER"), "off")
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    environment |= {f"MINIO_{name}": value for name, value in settings.items()}
    command = ["minio", "server", "--quiet", "--address", address, folder / "data"]
    with subprocess.Popen(command, env=environment) as server:
        try:
            deadline = time.monotonic() + 60
            while not _is_ready(f"http://{address}"):
                assert server.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.1)
            yield f"http://{address}"
        finally:
            server.kill()


@pytest.fixture
def use(monkeypatch):
    def use(url, key=KEY, secret=SECRET):
        for name, value in {"URL": url, "KEY": key, "SECRET": secret}.items():
            monkeypatch.setenv(f"LORE_S3_{name}", value)

    return use


@pytest.fixture
def bucket(minio):
    return f"{minio}/lore/world{next(_prefixes)}"


@pytest.fixture
def nobody():
    """The address of a port that is ours, and refuses connections."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{closed.getsockname()[1]}"


def test_a_presigned_url_gives_the_bytes_and_an_altered_one_does_not(bucket, use, studio, listing):
    use(bucket)
    assert listing(RED, "file: art/blue.png, entity: bo")["ok"]
    url, other = images(studio)[0]["url"], images(studio, "bo")[0]["url"]
    status, headers, body = fetch(url)
    assert (status, headers["Content-Type"], body) == (200, "image/png", picture("red"))
    address, _, query = url.partition("?")
    altered = [address, f"{other.partition('?')[0]}?{query}", url.replace("Expires=3600", "Expires=7200")]
    assert [fetch(one)[0] for one in altered] == [403, 403, 403]
    assert SECRET not in url
    assert not (studio.root / ".lore/images").exists()


def test_a_presigned_url_expires(bucket, use, studio, listing, monkeypatch):
    use(bucket)
    listing(RED)
    monkeypatch.setenv("LORE_IMAGE_URL_SECONDS", "1")
    url = images(studio)[0]["url"]
    time.sleep(2)
    status, _, body = fetch(url)
    assert (status, b"expired" in body) == (403, True)


def test_an_svg_is_never_a_page(bucket, use, studio, listing):
    use(bucket)
    studio.write({"map.svg": SVG})
    listing("file: map.svg, entity: ann")
    _, headers, body = fetch(images(studio)[0]["url"])
    assert (headers["Content-Disposition"], body) == ("attachment", SVG)


def test_images_move_to_s3_and_are_then_served_from_the_store_alone(bucket, use, studio, listing, tmp_path):
    listing(RED)
    use(bucket)
    assert studio.world.ingest()["ok"]
    studio.world.close()
    (tmp_path / "bare").mkdir()
    shutil.copy(studio.root / "lore.db", tmp_path / "bare")
    with World.open(tmp_path / "bare") as world:
        assert fetch(images(world)[0]["url"])[2] == picture("red")


def test_a_registered_picture_moves_even_if_its_file_has_gone(bucket, use, studio):
    studio.call("register_image", file="art/red.png", entity_id="ann")
    studio.write({"art/red.png": None})
    use(bucket)
    assert studio.world.ingest()["warnings"] == []
    assert fetch(images(studio)[0]["url"])[2] == picture("red")


def test_another_programs_aws_settings_are_not_heeded(bucket, use, nobody, studio, listing, monkeypatch):
    for name in ("ENDPOINT", "ENDPOINT_URL", "ENDPOINT_URL_S3", "METADATA_ENDPOINT"):
        monkeypatch.setenv(f"AWS_{name}", nobody)
    for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "SESSION_TOKEN", "BUCKET"):
        monkeypatch.setenv(f"AWS_{name}", "foreign")
    monkeypatch.setenv("AWS_SKIP_SIGNATURE", "true")
    use(bucket)
    assert listing(RED)["errors"] == []
    url = images(studio)[0]["url"]
    assert ("foreign" in url, fetch(url)[0]) == (False, 200)


@pytest.mark.parametrize(
    ("path", "secret", "message"),
    [("lore", "wrong-secret", "refused the credentials"), ("absent", SECRET, "no such bucket")],
)
def test_a_refusal_is_named_without_the_credentials(path, secret, message, minio, use, studio, listing):
    use(f"{minio}/{path}", secret=secret)
    (error,) = listing(RED)["errors"]
    assert message in error
    assert not any(word in error for word in (KEY, secret))
    with pytest.raises(LoreError, match=message):
        studio.call("register_image", file="art/blue.png")
    assert not (studio.root / "lore-journal.yaml").exists()


def test_while_s3_is_down_the_rest_goes_in_and_images_follow(bucket, use, nobody, studio):
    use(f"{nobody}/lore")
    (error,) = studio.write({"di.yaml": "entities: [Di]\nimages: [{file: art/red.png, entity: Di}]"})[
        "errors"
    ]
    assert "S3 cannot be reached" in error
    assert images(studio, "Di") == []
    use(bucket)
    assert studio.world.ingest()["ok"]
    assert len(images(studio, "Di")) == 1


@pytest.mark.parametrize(
    ("url", "secret", "message"),
    [
        ("{}/lore", "", "need LORE_S3_SECRET too"),
        ("", SECRET, "need LORE_S3_URL too"),
        ("{}", SECRET, "must be a host and a bucket"),
        ("s3://lore/images", SECRET, "must be a host and a bucket"),
        (f"{{}}/lore?secret={SECRET}", SECRET, "with no password"),
        ("{}/lore", f"{SECRET}\nmore", "LORE_S3_SECRET holds a line break"),
    ],
)
def test_bad_settings_fail_closed(url, secret, message, use, nobody, studio, listing):
    use(url.format(nobody), secret=secret)
    (error,) = listing(RED)["errors"]
    assert message in error
    assert SECRET not in error
    assert not (studio.root / ".lore/images").exists()
