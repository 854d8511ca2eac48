"""Blobs in an S3 bucket, which the environment names."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import unquote, urlsplit

from lore_engine.model.environment import Variable
from lore_engine.model.image import media_type
from lore_engine.model.problem import StoreError, needs_extra
from lore_engine.model.urls import WEB, is_plain_url

if TYPE_CHECKING:
    from obstore.store import S3Store

T = TypeVar("T")

_NEEDED = (Variable.LORE_S3_URL, Variable.LORE_S3_KEY, Variable.LORE_S3_SECRET)
_BAD_URL = (
    "LORE_S3_URL must be a host and a bucket, with no password: https://s3.eu-west-1.amazonaws.com/BUCKET"
)
_MARKER = "lore-access-check"
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


class Bucket:
    """Blobs on S3. The client is given its host and its credentials, and looks for neither."""

    def __init__(self, url: str, key: str, secret: str, region: str) -> None:
        self.home = url
        endpoint, bucket, written = _address(url)
        # Earlier versions did not decode the prefix, so their blobs are under it as it is written.
        prefixes = dict.fromkeys((_decoded(written), written))
        self._stores = [_client(endpoint, bucket, prefix, key, secret, region) for prefix in prefixes]
        self._store = self._stores[0]
        self._found_in: dict[str, S3Store] = {}

    def has(self, blob: str) -> bool:
        return self._read(blob, lambda store: store.head(blob)) is not None

    def get(self, blob: str) -> bytes | None:
        return self._read(blob, lambda store: bytes(store.get(blob).bytes()))

    def put(self, blob: str, data: bytes) -> None:
        attributes = {"Content-Type": media_type(blob)}
        if blob.endswith(".svg"):
            # A browser runs the scripts of an SVG that it opens as a page, but not of one in an <img>.
            attributes["Content-Disposition"] = "attachment"
        with _safe_errors():
            self._store.put(blob, data, attributes=attributes, use_multipart=False)
        self._found_in[blob] = self._store

    def presigned(self, blob: str, seconds: int) -> str:
        import obstore

        if len(self._stores) > 1 and blob not in self._found_in:
            with suppress(StoreError):  # An answer does not fail for want of its pictures.
                self.has(blob)
        store = self._found_in.get(blob, self._store)
        with _safe_errors():
            return obstore.sign(store, "GET", blob, timedelta(seconds=seconds))

    def _read(self, blob: str, request: Callable[["S3Store"], T]) -> T | None:
        """Makes a request under each prefix until one has the blob. Returns None if none has."""
        from obstore.exceptions import PermissionDeniedError

        was_denied = False
        with _safe_errors():
            for store in self._stores:
                try:
                    reply = request(store)
                except FileNotFoundError:
                    continue
                except PermissionDeniedError:
                    was_denied = True
                else:
                    self._found_in[blob] = store
                    return reply
            if was_denied:
                self._check_access()
        return None

    def _check_access(self) -> None:
        """Raises unless the key can read an object that exists.

        To a key that may not list the bucket, S3 answers 403 for a missing object, just as it does to a bad key.
        """
        from obstore.exceptions import PermissionDeniedError

        try:
            self._store.get(_MARKER)
        except (FileNotFoundError, PermissionDeniedError):
            self._store.put(_MARKER, b"Lore Engine reads this to check its key.\n", use_multipart=False)
            self._store.get(_MARKER)


def configured_bucket(environment: Mapping[str, str]) -> Bucket | None:
    given = {name: environment.get(name, "").strip() for name in _NEEDED}
    if not any(given.values()):
        return None
    if missing := [name for name, value in given.items() if not value]:
        raise StoreError(
            f"images on S3 need {' and '.join(missing)} too; set all of {', '.join(_NEEDED)}, or none"
        )
    given[Variable.LORE_S3_REGION] = environment.get(Variable.LORE_S3_REGION, "").strip() or "us-east-1"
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


def _decoded(prefix: str) -> str:
    """Returns a prefix without its URL escapes, or unchanged if they do not spell a path."""
    with suppress(UnicodeDecodeError):
        path = unquote(prefix, errors="strict")
        if not _CONTROL.search(path) and {"", ".", ".."}.isdisjoint(path.split("/")):
            return path
    return prefix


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
        fix = "check LORE_S3_KEY and LORE_S3_SECRET, and that the key may get and put objects at LORE_S3_URL"
        raise StoreError(f"S3 refused the credentials; {fix}") from None
    except FileNotFoundError:
        raise StoreError("S3 has no such bucket; create it, or check LORE_S3_URL") from None
    except (BaseError, OSError, ValueError):
        raise StoreError("S3 cannot be reached, or failed; check LORE_S3_URL and LORE_S3_REGION") from None
