"""Validates the server addresses that a user gives."""

from collections.abc import Collection
from urllib.parse import urlsplit

WEB = ("http", "https")


def is_plain_url(url: str, schemes: Collection[str]) -> bool:
    """Whether a URL is only a host, port and path. With no password or query, it is safe to print."""
    try:
        parts = urlsplit(url)
        is_host = parts.scheme in schemes and bool((parts.hostname or "").encode("idna")) and parts.port != 0
    except ValueError:
        return False
    return is_host and url.isprintable() and not set(url) & set("@?# ")
