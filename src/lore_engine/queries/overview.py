"""What a setting holds, for someone about to ask it questions."""

from lore_engine.queries import render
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
        **(
            {"templates": [_template(view, name) for name in names]}
            if (names := sorted(view.config.own_templates))
            else {}
        ),
        "relations": view.relations_in_use()[:_MOST_WORDS],
    }


def _template(view: View, name: str) -> Json:
    template = view.config.templates[name]
    hints = (
        [render.clipped(hint, 200) for hint in template.hints[:3]]
        if len(view.config.own_templates) <= 20
        else []
    )
    return {
        "id": name,
        "type": template.type,
        "description": render.clipped(template.description, 160),
        "hints": hints,
    }
