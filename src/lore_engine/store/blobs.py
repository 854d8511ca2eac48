"""Stores the bytes of pictures, each under its own hash: in the world's folder, or on S3."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from lore_engine.model.image import media_type
from lore_engine.model.problem import StoreError, needs_extra
from lore_engine.model.urls import WEB, is_plain_url
from lore_engine.store import files
from lore_engine.store.files import ignored_folder

if TYPE_CHECKING:
    from obstore.store import S3Store

_NEEDED = ("LORE_S3_URL", "LORE_S3_KEY", "LORE_S3_SECRET")
_BAD_URL = (
    "LORE_S3_URL must be a host and a bucket, with no password: https://s3.eu-west-1.amazonaws.com/BUCKET"
)

BLOB_FOLDER = Path(".lore", "images")


class Bucket:
    """Blobs on S3. The client is given its host and its credentials, and looks for neither."""

    def __init__(self, url: str, key: str, secret: str, region: str) -> None:
        self.home = url
        self._store = _client(*_address(url), key, secret, region)

    def has(self, blob: str) -> bool:
        with _safe_errors(), suppress(FileNotFoundError):
            return bool(self._store.head(blob))
        return False

    def get(self, blob: str) -> bytes | None:
        with _safe_errors(), suppress(FileNotFoundError):
            return bytes(self._store.get(blob).bytes())
        return None

    def put(self, blob: str, data: bytes) -> None:
        attributes = {"Content-Type": media_type(blob)}
        if blob.endswith(".svg"):
            # A browser runs the scripts of an SVG that it opens as a page, but not of one in an <img>.
            attributes["Content-Disposition"] = "attachment"
        with _safe_errors():
            self._store.put(blob, data, attributes=attributes, use_multipart=False)

    def presigned(self, blob: str, seconds: int) -> str:
        import obstore

        with _safe_errors():
            return obstore.sign(self._store, "GET", blob, timedelta(seconds=seconds))


def _configured_bucket(environment: Mapping[str, str]) -> Bucket | None:
    given = {name: environment.get(name, "").strip() for name in _NEEDED}
    if not any(given.values()):
        return None
    if missing := [name for name, value in given.items() if not value]:
        raise StoreError(
            f"images on S3 need {' and '.join(missing)} too; set all of {', '.join(_NEEDED)}, or none"
        )
    given["LORE_S3_REGION"] = environment.get("LORE_S3_REGION", "").strip() or "us-east-1"
    for name, value in given.items():
        # The client would panic over such a header, and print it.
        if not (value.isascii() and value.isprintable()):
            raise StoreError(f"{name} holds a line break or a character that is not ASCII; set it again")
    return _bucket(*given.values())


_bucket = lru_cache(maxsize=4)(Bucket)


def _address(url: str) -> tuple[str, str, str]:
    """Splits a URL into the endpoint, the bucket, and the prefix within it."""
    if not is_plain_url(url, WEB):
        raise StoreError(_BAD_URL)
    parts = urlsplit(url)
    bucket, _, prefix = parts.path.strip("/").partition("/")
    if not bucket:
        raise StoreError(_BAD_URL)
    return f"{parts.scheme}://{parts.netloc}", bucket, prefix


def _client(endpoint: str, bucket: str, prefix: str, key: str, secret: str, region: str) -> "S3Store":
    try:
        from obstore.store import S3Store
    except ImportError:
        raise StoreError(needs_extra("S3", "s3")) from None

    def credentials() -> Any:
        """With a provider, the client never tries AWS_* variables or the instance's metadata."""
        return {"access_key_id": key, "secret_access_key": secret, "token": None, "expires_at": None}

    with _safe_errors():
        return S3Store(
            bucket,
            prefix=prefix or None,
            credential_provider=credentials,
            # Each of these could otherwise come from an AWS_* variable that was meant for another program.
            endpoint=endpoint,
            aws_endpoint_url_s3=endpoint,
            region=region,
            virtual_hosted_style_request=False,
            s3_express=False,
            skip_signature=False,
            client_options={
                "allow_http": endpoint.startswith("http:"),
                "connect_timeout": "5s",
                "timeout": "60s",
            },
            retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=10)},
        )


@contextmanager
def _safe_errors() -> Iterator[None]:
    """Replaces the client's errors with ours, since they quote replies that can repeat the credentials."""
    from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError

    try:
        yield
    except (PermissionDeniedError, UnauthenticatedError):
        raise StoreError("S3 refused the credentials; check LORE_S3_KEY and LORE_S3_SECRET") from None
    except FileNotFoundError:
        raise StoreError("S3 has no such bucket; create it, or check LORE_S3_URL") from None
    except (BaseError, OSError, ValueError):
        raise StoreError("S3 cannot be reached, or failed; check LORE_S3_URL and LORE_S3_REGION") from None


class BlobFolder:
    """Blobs as files in the world's folder."""

    home = "folder"

    def __init__(self, path: Path) -> None:
        self._path = path

    def has(self, blob: str) -> bool:
        return (self._path / blob).is_file()

    def get(self, blob: str) -> bytes | None:
        try:
            return (self._path / blob).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def put(self, blob: str, data: bytes) -> None:
        try:
            files.replace(ignored_folder(self._path) / blob, data)
        except OSError as error:
            fix = "check the disk's free space, and that you may write there"
            raise StoreError(
                f"{BLOB_FOLDER.as_posix()} cannot be written ({error.strerror}); {fix}"
            ) from None


Blobs = BlobFolder | Bucket


def blobs_of(root: Path) -> Blobs:
    """Returns a world's blob storage. Incomplete S3 settings are an error, never a reason to use the folder."""
    return _configured_bucket(os.environ) or BlobFolder(root / BLOB_FOLDER)
