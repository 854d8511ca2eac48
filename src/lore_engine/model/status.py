"""The words for what state something is in: dead, disbanded, or a quest that is open or done."""

import re

from lore_engine.model.names import snake

STATUS = "status"
ENDINGS = {"dead": "died", "disbanded": "dissolved", "destroyed": "destroyed"}
"""The statuses that are an end, each with the property that dates it."""

_WORDS = {
    "dead": "dead deceased killed slain died kia murdered",
    "alive": "alive living healthy",
    "disbanded": "disbanded dissolved defunct",
    "destroyed": "destroyed razed",
    "done": "done complete completed finished resolved closed solved",
    "failed": "failed abandoned",
    "active": "active ongoing in_progress started underway accepted current",
    "open": "open not_started to_do todo available pending incomplete unfinished unresolved",
}
_MEANINGS = {word: status for status, words in _WORDS.items() for word in words.split()}
"""Vocabulary: These values of a key such as `status` or `condition` mean the same to `find_entities`. An
active quest is open too."""
_OF_WHAT = re.compile(
    r"^(?:side_|main_)?quests?_|_(?:side_|main_)?(?:quest|mission|npc|character|faction)s?$"
)
_KEY = re.compile(
    r"(?!note|review|publish|marital|social|relationship)\w*status|condition|state|vitality|(?:fc_)?category"
)


def is_status_key(key: str) -> bool:
    return bool(_KEY.fullmatch(snake(key)))


def statuses_in(text: str) -> list[str]:
    """Returns the status that a value such as `✅ Completed Quests` means, and any wider one that it implies."""
    status = _MEANINGS.get(_OF_WHAT.sub("", "_".join(re.findall(r"[a-z]+", snake(text)))))
    return [status, "open"] if status == "active" else [status] if status else []
