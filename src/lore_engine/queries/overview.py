"""What a setting holds, for someone about to ask it questions."""

from lore_engine.queries.entities import types_in_use
from lore_engine.queries.paging import Json
from lore_engine.view.view import View

_MOST_WORDS = 200


def describe(view: View) -> Json:
    return {
        "id": view.setting.id,
        "name": view.setting.name,
        "default": view.setting.id == view.config.setting().id,
        **view.calendar.describe(),
        "types": list(types_in_use(view))[:_MOST_WORDS],
        "relations": view.relations_in_use()[:_MOST_WORDS],
    }
