"""Writes scenes as YAML items, with their numbers fixed and their passages inside them."""

import json
from collections.abc import Iterator
from itertools import groupby

from lore_engine.export.contents import ExportContents
from lore_engine.export.yaml.facts import Item, audience_keys, window_keys
from lore_engine.export.yaml.items import passage_items
from lore_engine.formats.scenes.listing import PLACE, UNSET, WINDOW
from lore_engine.formats.yaml.writer import Line
from lore_engine.story.outline import Outline
from lore_engine.story.telling.copy import copied_scenes, copied_statements
from lore_engine.story.telling.records import PRESENT, WHEN
from lore_engine.time.date import UNKNOWN, DateError
from lore_engine.view.fact import Fact
from lore_engine.view.view import View


def scene_items(contents: ExportContents, view: View, outline: Outline) -> Iterator[Item]:
    """Yields each scene with its text, and then what is stated of each."""
    found = view.facts_of(outline.claims)
    facts = {claim.id: fact._replace(claims=[claim]) for fact in found for claim in fact.claims}
    for scene in copied_scenes(outline, with_marks=contents.is_authors):
        seen = [facts[one] for one in scene.passages if one in facts]  # One may name someone still unborn.
        contents.counts["passages"] += len(seen)
        passages = [item for fact in seen for item in passage_items(contents, view, [fact])]
        # The name of a party may be a secret.
        stretch = scene.stretch if contents.is_authors else scene.stretch._replace(party="")
        item = {"scene": scene.address, PLACE: json.dumps(stretch, ensure_ascii=False)}
        for claim in scene.claims[: None if contents.is_authors else 1]:
            yield item | _terms(contents, facts[claim]) | ({"passages": passages} if passages else {})

    said = [
        (one.target, one.key, _terms(contents, facts[claim]), one.text)
        for claim, one in copied_statements(outline)
    ]
    places = {address: place for place, address in enumerate(dict.fromkeys(one[0] for one in said))}
    said.sort(key=lambda one: (places[one[0]], one[1]))
    for (address, key, terms), alike in groupby(said, lambda one: one[:3]):
        texts = [one[3] for one in alike]
        while "" in texts:
            del texts[: texts.index("") + 1]
            yield Line({"scene": address, UNSET: [key]} | terms)
        text = texts[-1] if texts else ""
        if text and key == WHEN:
            text = outline.unpinned(text) if contents.is_authors else _as_known(view, text)
        if text:
            yield Line({"scene": address, key: texts if key == PRESENT else text} | terms)


def _terms(contents: ExportContents, fact: Fact) -> Item:
    claim = fact.claims[0]
    keys = {WINDOW: Line(window)} if (window := window_keys(claim)) else {}
    return keys | (audience_keys(contents, claim.audience) if contents.is_authors else {})


def _as_known(view: View, when: str) -> str:
    """Returns a `when` as written, or else only its bounds, if it names what this viewer may not know."""
    story = view.story
    try:
        story.phrase(when, previous=story.outline.scenes[0])
    except DateError:
        date = story.stated(when)
        return date.label if date and date.label != UNKNOWN.label else ""
    return story.outline.unpinned(when)
