"""The Neo4j server that the user has named, and the ways in which it can fail."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self
from urllib.parse import urlsplit

from lore_engine.model.problem import LoreError, needs_extra
from lore_engine.model.urls import is_plain_url

if TYPE_CHECKING:
    from neo4j import Session

_PREFIX = "LORE_NEO4J"
_SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")
_EXAMPLE = "bolt://localhost:7687"
_CONNECT_SECONDS = 10


class Neo4jError(LoreError):
    """Neo4j is not named, is down, or refuses."""


@dataclass(frozen=True)
class Server:
    url: str
    user: str
    password: str = field(repr=False)
    database: str | None

    @classmethod
    def from_environment(cls) -> Self:
        """There is no default host: a world goes only where its author sends it."""
        url, user, database = (
            os.environ.get(f"{_PREFIX}_{name}", "").strip() for name in ("URL", "USER", "DATABASE")
        )
        if not is_plain_url(url, _SCHEMES) or urlsplit(url).path.strip("/"):
            raise Neo4jError(
                f"set {_PREFIX}_URL to an address like {_EXAMPLE}, with the password in {_PREFIX}_PASSWORD alone"
            )
        return cls(url, user or "neo4j", os.environ.get(f"{_PREFIX}_PASSWORD", ""), database or None)

    @contextmanager
    def session(self) -> Iterator["Session"]:
        try:
            from neo4j import GraphDatabase, exceptions
        except ImportError:
            raise Neo4jError(needs_extra("this", "neo4j")) from None
        # With no handler, the driver's own account of a failure would be printed above ours.
        logging.getLogger("neo4j").addHandler(logging.NullHandler())
        try:
            with (
                GraphDatabase.driver(
                    self.url,
                    auth=(self.user, self.password) if self.password else None,
                    connection_timeout=_CONNECT_SECONDS,
                    connection_acquisition_timeout=2 * _CONNECT_SECONDS,
                    notifications_min_severity="OFF",
                    telemetry_disabled=True,
                ) as driver,
                driver.session(database=self.database) as session,
            ):
                yield session
        except exceptions.AuthError:
            fix = f"check {_PREFIX}_USER and {_PREFIX}_PASSWORD"
            raise self.failure(f'refused the login of "{self.user}"; {fix}') from None
        except exceptions.Neo4jError as refusal:
            said = " ".join((refusal.message or "").split())
            raise self.failure(f"refused: {said[:400]}") from None
        except exceptions.DriverError:
            fix = f"check that it is running, and that {_PREFIX}_URL has its Bolt port"
            raise self.failure(f"cannot be reached, or hung up; {fix}") from None

    def failure(self, what: str) -> Neo4jError:
        return Neo4jError(f"Neo4j at {self.url} {what}")
