"""Adds to the author's request for a page what only the server knows."""

import hashlib
import os
from dataclasses import replace

from starlette.requests import Request

from lore_engine.engine import Engine
from lore_engine.model.problem import Severity
from lore_engine.server.auth import cookie_name
from lore_engine.server.service import Service
from lore_engine.server.sites import is_local
from lore_engine.web.request import PageRequest
from lore_engine.web.visit import Visit


def with_visit(asked: PageRequest, service: Service, engine: Engine, request: Request) -> PageRequest:
    """An author who views as someone else gets none, as players may be watching."""
    if not (asked.is_authors and "find_contradictions" in asked.tools):
        return asked
    errors = sorted(one for one in service.files.problems if one.severity is Severity.ERROR)
    firsts = sorted({one.source: one for one in reversed(errors)}.values())
    refused = [one for one in firsts if one.source in service.files.refused]
    token = request.headers.get("authorization") or request.cookies.get(cookie_name(request), "")
    key = hashlib.sha256(os.fsencode(engine.root) + b"\0" + token.encode()).hexdigest()[:24]
    return replace(
        asked, visit=Visit(refused, [one for one in firsts if one not in refused], key, is_local(request))
    )
