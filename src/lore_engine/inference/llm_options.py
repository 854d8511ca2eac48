"""The settings that a user adds to each request of the LLM, and what to do when one is refused."""

import json
import re
from collections.abc import Mapping
from typing import Any

from lore_engine.inference.endpoint import EndpointError
from lore_engine.model.environment import Variable

OPTIONS = Variable.LORE_LLM_OPTIONS
EFFORT = "reasoning_effort"
NO_REASONING = {EFFORT: "none"}

_RESERVED = ("model", "messages", "tools", "tool_choice", "response_format", "stream")


def chosen_options() -> dict[str, Any]:
    """Returns the user's settings. They differ from one endpoint to the next, so it alone judges them."""
    try:
        options = json.loads(OPTIONS.text or "{}")
        json.dumps(options, allow_nan=False)
    except (ValueError, RecursionError):
        options = None
    if not isinstance(options, dict):
        raise EndpointError(
            f'{OPTIONS} must be a JSON object, such as {{"{EFFORT}": "low"}}; check that the shell kept its quotes'
        )
    if reserved := [name for name in _RESERVED if name in options]:
        raise EndpointError(f"{OPTIONS} cannot set {', '.join(reserved)}, which lore decides; take that out")
    return options


def advice(said: str, chosen: Mapping[str, Any], ours: Mapping[str, Any]) -> str:
    """Returns the fix for a refusal that names a setting, be it the user's or ours; otherwise ""."""
    words = re.findall(r"\w+", said)
    if EFFORT in words and EFFORT in ours:
        return "this model takes no tools while it reasons, and cannot stop; set LORE_LLM_MODEL to another"
    if EFFORT in words and "tools" in words and chosen.get(EFFORT) != "none":
        return f'this model takes no tools while it reasons, so set {EFFORT} to "none" in {OPTIONS}'
    named = [name for name in chosen if name in words]
    return f"change or remove {', '.join(named)} in {OPTIONS}" if named else ""
