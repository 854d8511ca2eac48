"""The HTTP status of each kind of failure."""

from lore_engine.model.problem import LoreError, StoreError, UnknownToolError, ViewerError
from lore_engine.server.service import InternalError

_STATUSES = {ViewerError: 403, UnknownToolError: 404, InternalError: 500, StoreError: 503}


def status_of(error: LoreError, otherwise: int) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), otherwise)
