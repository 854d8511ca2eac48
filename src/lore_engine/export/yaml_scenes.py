"""Writes scenes as YAML items, with their numbers fixed and their passages inside them."""

import json
from collections.abc import Iterator
from itertools import groupby

from lore_engine.export.contents import ExportContents
from lore_engine.export.yaml_facts import Item, audience_keys, window_keys
from lore_engine.export.yaml_items import passage_items
from lore_engine.formats.scenes.listing import PLACE, WINDOW
from lore_engine.formats.yaml.writer import Line
from lore_engine.story.outline import Outline
from lore_engine.story.telling.copy import copied_scenes, copied_statements
from lore_engine.story.telling.records import PRESENT, WHEN
from lore_engine.view.view import View


def scene_items(contents: ExportContents, view: View, outline: Outline) -> Iterator[Item]:
    """Yields each scene with its text, and then what is stated of each."""
    facts = {
        claim.id: fact._replace(claims=[claim])
        for fact in view.facts_of(outline.claims)
        for claim in fact.claims
    }

    def terms(claim_id: int) -> Item:
        claim = facts[claim_id].claims[0]
        keys = {WINDOW: Line(window)} if (window := window_keys(claim)) else {}
        return keys | (audience_keys(contents, claim.audience) if contents.is_authors else {})

    for scene in copied_scenes(outline, with_marks=contents.is_authors):
        contents.counts["passages"] += len(scene.passages)
        passages = [item for one in scene.passages for item in passage_items(contents, view, [facts[one]])]
        for claim in scene.claims[: None if contents.is_authors else 1]:
            item = {"scene": scene.address, PLACE: json.dumps(scene.stretch, ensure_ascii=False)} | terms(
                claim
            )
            yield item | ({"passages": passages} if passages else {})

    said = list(copied_statements(outline))
    places = {address: place for place, address in enumerate(dict.fromkeys(one.target for _, one in said))}
    said.sort(key=lambda one: (places[one[1].target], one[1].key))
    for (address, key, keys), alike in groupby(said, lambda one: (one[1].target, one[1].key, terms(one[0]))):
        texts = [stated.text for _, stated in alike]
        if key == WHEN and not contents.is_authors:
            texts = list(map(outline.unpinned, texts))
        yield Line({"scene": address, key: texts if key == PRESENT else texts[-1]} | keys)
