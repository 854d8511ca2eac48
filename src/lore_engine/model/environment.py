"""The environment variables that Lore Engine reads. The manual's list is made from their docstrings."""

import os
from enum import StrEnum, auto


class Variable(StrEnum):
    """An environment variable, whose value as a string is its name."""

    @staticmethod
    def _generate_next_value_(name: str, *_: object) -> str:
        return name

    LORE_WORLD = auto()
    """The world's folder, where `--world` is not given. Default: the nearest upward with a `lore.yaml`."""
    LORE_TOOLS = auto()
    """The groups of tools on offer, where `--tools` is not given."""
    LORE_PUBLIC_URL = auto()
    """Where `lore serve` is reached, for OAuth and for images that are not on S3. Default: the address that
    the caller used, or `http://127.0.0.1:8765` for `lore mcp` and `lore call`."""
    LORE_IMAGE_URL_SECONDS = auto()
    """How long an image's URL lasts, up to a week. Default: 3600."""
    MEMORY_FILE_PATH = auto()
    """The file that `lore memory` starts from."""

    LORE_LLM_URL = auto()
    """An OpenAI-compatible endpoint for `lore ask`, `lore extract` and `lore check-draft`, such as
    `http://localhost:11434/v1`. There is no default, and redirects are not followed."""
    LORE_LLM_MODEL = auto()
    """The language model's name at that endpoint."""
    LORE_LLM_KEY = auto()
    """Its key, if it needs one. It appears in no message or trace. `OPENAI_API_KEY` is never used."""
    LORE_LLM_OPTIONS = auto()
    """Settings to add to each request, as JSON: `{"reasoning_effort": "low"}`. By default none is sent, but a
    model that refuses tools while it reasons is asked again with `"none"`. Cognee does not get them."""
    LORE_LLM_TIMEOUT = auto()
    """Seconds to wait for one reply. Default: 300."""

    LORE_EMBEDDING_MODEL = auto()
    """The model for search by meaning: `off`, one of fastembed's models or, with a URL, one of the endpoint's.
    Default: `Xenova/all-MiniLM-L6-v2`."""
    LORE_EMBEDDING_URL = auto()
    """An OpenAI-compatible endpoint, in place of a model on this machine."""
    LORE_EMBEDDING_KEY = auto()
    """Its key, if it needs one."""
    LORE_EMBEDDING_TIMEOUT = auto()
    """Seconds to wait for one reply. Default: 300 for a batch of texts, and 30 for a search's query."""

    LORE_DATABASE_URL = auto()
    """A `postgresql://` URL, in place of `lore.db`. `lore memory` ignores it."""
    LORE_DATABASE_REPLICA_URL = auto()
    """A streaming replica of that database, to read from."""

    LORE_S3_URL = auto()
    """A private bucket for pictures: `https://s3.eu-west-1.amazonaws.com/BUCKET/PREFIX`, or
    `http://localhost:9000/BUCKET` for a server of your own. Write a space in the prefix as `%20`."""
    LORE_S3_KEY = auto()
    """An access key that may get and put objects. If it may not list the bucket, a small object,
    `lore-access-check`, is kept there to tell a missing picture from a refusal."""
    LORE_S3_SECRET = auto()
    """That key's secret. `AWS_*` variables, profiles and an instance's role are never used."""
    LORE_S3_REGION = auto()
    """The bucket's region. Default: `us-east-1`."""

    LORE_NEO4J_URL = auto()
    """The address of Neo4j, such as `bolt://localhost:7687`. There is no default."""
    LORE_NEO4J_USER = auto()
    """The account there. Default: `neo4j`."""
    LORE_NEO4J_PASSWORD = auto()
    """That account's password."""
    LORE_NEO4J_DATABASE = auto()
    """The database there. Default: the server's own."""
    LORE_COGNEE_PYTHON = auto()
    """The Python of the environment that has Cognee."""
    COGNEE_ENV_FILE = auto()
    """The file of Cognee's own settings. Default: `./.env`."""

    @property
    def text(self) -> str:
        """What the variable is set to, without the spaces around it. It is empty if it is not set."""
        return os.environ.get(self, "").strip()
