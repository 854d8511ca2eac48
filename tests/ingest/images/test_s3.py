"""Against a real SeaweedFS, which `.ci/servers` installs."""

import shutil
import socket
import time
from itertools import count

import pytest
from obstore.store import S3Store

from lore_engine import LoreError, World
from lore_engine.formats.images import blob_name
from lore_engine.store.bucket import Bucket
from tests.ingest.images.pictures import SVG, fetch, images, picture
from tests.ingest.images.s3_servers import KEY, SECRET, WRITER, like_aws, seaweedfs

RED = "file: art/red.png, entity: ann"

_prefixes = count()


@pytest.fixture(scope="module")
def s3(program, tmp_path_factory):
    with seaweedfs(program("weed"), tmp_path_factory.mktemp("s3")) as url:
        yield url


@pytest.fixture(scope="module")
def aws(s3):
    with like_aws(s3) as url:
        yield url


@pytest.fixture
def use(monkeypatch):
    def use(url, key=KEY, secret=SECRET):
        for name, value in {"URL": url, "KEY": key, "SECRET": secret}.items():
            monkeypatch.setenv(f"LORE_S3_{name}", value)

    return use


@pytest.fixture
def bucket(s3):
    return f"{s3}/lore/world{next(_prefixes)}"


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
def test_a_refusal_is_named_without_the_credentials(path, secret, message, aws, use, studio, listing):
    use(f"{aws}/{path}", secret=secret)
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


def test_a_key_that_may_not_list_the_bucket_is_enough(aws, use, studio, listing):
    url = f"{aws}/lore/world{next(_prefixes)}"
    use(url)
    assert listing(RED)["errors"] == []
    assert fetch(images(studio)[0]["url"])[2] == picture("red")
    blobs = Bucket(url, KEY, SECRET, "us-east-1")
    assert (blobs.has("absent.png"), blobs.get("absent.png")) == (False, None)


@pytest.mark.parametrize(("key", "secret"), [(KEY, "wrong"), ("unknown", SECRET), (WRITER, SECRET)])
def test_a_key_that_cannot_read_is_not_taken_for_a_missing_picture(key, secret, aws, use, studio):
    url = f"{aws}/lore/world{next(_prefixes)}"
    use(url)
    studio.call("register_image", file="art/red.png", entity_id="ann")
    use(url, key, secret)
    report = studio.write({"art/red.png": None})
    assert "refused the credentials" in report["errors"][0]
    use(url)
    assert fetch(images(studio)[0]["url"])[2] == picture("red")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("my%20w%C3%B6rld/a+b", "my wörld/a+b"),
        ("100%", "100%"),
        ("a%2520b", "a%20b"),
        ("%FF", "%FF"),
        ("%2E%2E", "%2E%2E"),
    ],
)
def test_a_prefix_is_decoded_once(written, meant, s3, use, studio, listing):
    use(f"{s3}/lore/{written}")
    assert listing(RED)["errors"] == []
    assert bytes(raw(s3).get(f"{meant}/{blob_name(picture('red'))}").bytes()) == picture("red")
    assert fetch(images(studio)[0]["url"])[2] == picture("red")


@pytest.mark.parametrize("server", ["s3", "aws"])
def test_a_picture_that_an_earlier_version_stored_under_escapes_opens(server, s3, request):
    written, blob = f"old%20world{next(_prefixes)}", blob_name(picture("red"))
    raw(s3).put(f"{written}/{blob}", picture("red"))
    blobs = Bucket(f"{request.getfixturevalue(server)}/lore/{written}", KEY, SECRET, "us-east-1")
    assert fetch(blobs.presigned(blob, 60))[2] == blobs.get(blob) == picture("red")


def raw(s3):
    """The bucket as any other program sees it."""
    login = {"access_key_id": KEY, "secret_access_key": SECRET}
    return S3Store("lore", endpoint=s3, client_options={"allow_http": True}, **login)
