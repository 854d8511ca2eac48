"""Connects to the user's Neo4j server, and defines the nodes and relationships that it can store."""

import json
import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Self
from urllib.parse import urlsplit

from lore_engine.model.environment import Variable
from lore_engine.model.problem import LoreError, needs_extra
from lore_engine.model.urls import is_plain_url

if TYPE_CHECKING:
    from neo4j import Session

_PREFIX = "LORE_NEO4J"
_SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")
_EXAMPLE = "bolt://localhost:7687"
_CONNECT_SECONDS = 10
Properties = dict[str, Any]
OURS = "LoreEngine"
"""The label of every pushed node."""
SECRET_KEYS = "lore_secret"
"""The node property that lists which of its other properties are secret."""


class Neo4jError(LoreError):
    """Neo4j is not configured, cannot be reached, or refused a request."""


@dataclass(frozen=True)
class Server:
    """The address and login of a Neo4j server."""

    url: str
    user: str
    password: str = field(repr=False)
    database: str | None

    @classmethod
    def from_environment(cls) -> Self:
        """Reads the LORE_NEO4J_* variables. There is no default host: a world goes only where it is sent."""
        url, user = Variable.LORE_NEO4J_URL.text, Variable.LORE_NEO4J_USER.text
        if not is_plain_url(url, _SCHEMES) or urlsplit(url).path.strip("/"):
            raise Neo4jError(
                f"set {_PREFIX}_URL to an address like {_EXAMPLE}, with the password in {_PREFIX}_PASSWORD alone"
            )
        password = os.environ.get(Variable.LORE_NEO4J_PASSWORD, "")
        return cls(url, user or "neo4j", password, Variable.LORE_NEO4J_DATABASE.text or None)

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
            message = " ".join((refusal.message or "").split())
            raise self.failure(f"refused: {message[:400]}") from None
        except exceptions.DriverError:
            fix = f"check that it is running, and that {_PREFIX}_URL has its Bolt port"
            raise self.failure(f"cannot be reached, or hung up; {fix}") from None

    def failure(self, what: str) -> Neo4jError:
        return Neo4jError(f"Neo4j at {self.url} {what}")


class Node(NamedTuple):
    """A node as a push will write it."""

    key: str
    labels: Sequence[str]
    properties: Properties


class Relationship(NamedTuple):
    """A relationship as a push will write it, between the nodes keyed `start` and `end`."""

    key: str
    start: str
    type: str
    end: str
    properties: Properties


def token(text: str) -> str:
    """Returns text that is valid as a label, type or property name. Neo4j allows anything but NUL."""
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}")


def storable(properties: Mapping[str, Any]) -> Properties:
    """Converts properties to what Neo4j can store: no nulls, no maps and no lists of mixed types."""
    return {token(key): _storable(value) for key, value in properties.items() if value not in (None, "", [])}


def _storable(value: Any) -> Any:
    if not isinstance(value, list):
        return _as_text(value) if isinstance(value, dict) else value
    kinds = set(map(type, value))
    return value if len(kinds) == 1 and kinds <= {str, int, float, bool} else list(map(_as_text, value))


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
