"""Scores a world against facts.yaml, and replays the calls by which a model filled one."""

import json
import re
from pathlib import Path

import yaml

from lore_engine import LoreError

HERE = Path(__file__).parent
LISTS = yaml.safe_load((HERE / "facts.yaml").read_text(encoding="utf-8"))
NAMES = LISTS["cast"]["main"] | LISTS["cast"]["others"]


def chapters(shared):
    """The text of chapters 7 to 16."""
    text = (shared / "data" / "cast" / "PrideAndPrejudice.txt").read_text(encoding="utf-8")
    return text[text.index("CHAPTER VII.") : text.index("CHAPTER XVII.")]


def replay(desk):
    """Makes the model's calls of record_facts, and gives all that was refused."""
    refused = []
    for line in (HERE / "calls.jsonl").read_text(encoding="utf-8").splitlines():
        try:
            refused += desk.call("record_facts", **json.loads(line)).get("refused", [])
        except LoreError as error:
            refused += error.details["problems"]
    return refused


class Score:
    def __init__(self, world):
        self.world, self.call = world, world.call
        self.bearers = {key: self._bearers(names) for key, names in NAMES.items()}
        self.ids = {key: found[0] if found else "nobody" for key, found in self.bearers.items()}

    def missed(self):
        return [fact for fact in LISTS["facts"] if not any(map(self._holds, fact))]

    def duplicated(self):
        """The main cast whose names mean more than one entity, or who share theirs with another."""
        ids = list(self.ids.values())
        main = LISTS["cast"]["main"]
        return [key for key in main if len(self.bearers[key]) != 1 or ids.count(self.ids[key]) > 1]

    def _bearers(self, names):
        found = (self._quietly("entity_context", name=name) for name in names)
        return list(dict.fromkeys(one["id"] for one in found if one.get("type")))

    def _quietly(self, tool, **arguments):
        try:
            return self.call(tool, **arguments)
        except LoreError:
            return {}

    def _holds(self, check):
        ((kind, given),) = check.items()
        return bool(getattr(self, f"_{kind}")(*(given if isinstance(given, list) else [given])))

    def _kin(self, a, term, b):
        found = self._quietly("kinship", a=self.ids[a], b=self.ids[b]).get("kin", ())
        return any(re.fullmatch(term, one["term"]) for one in found)

    def _link(self, a, relations, b):
        asked = {"subject": self.ids[a], "object": self.ids[b]}
        return any(
            self._quietly("find_facts", relation=one, **asked).get("facts") for one in relations.split("|")
        )

    def _dead(self, who):
        return self._value(who, "^died$", ".")

    def _value(self, who, key, said):
        values = self._quietly("entity_context", name=self.ids[who], itemize=True).get("values", ())
        return any(
            re.search(key, one["property"])
            and re.search(said, f"{one['value']} {one['property']}", re.IGNORECASE)
            for one in values
        )

    def _scene(self, chapter, where, present):
        wanted = {self._quietly("entity_context", name=self.ids[who]).get("name") for who in present}
        scenes = (
            one for one in self.call("list_scenes")["scenes"] if f"{one['scene']} ".startswith(f"{chapter} ")
        )
        return any(re.search(where, one["where"] or "") and wanted <= set(one["present"]) for one in scenes)

    def _days_between(self, a, b, days):
        return self.call("compare_times", a=a, b=b)["days_between"] == [days, days]

    def _only_said(self, speaker, about, words):
        """Whether the speaker holds something of the two that canon does not."""

        def said(world):
            known = world.call("entity_context", name=self.ids[about], itemize=True, limit=500)
            ours = [
                one for one in known["facts"] if self.ids[speaker] in (one["subject_id"], one["object_id"])
            ]
            texts = [one["relation"] for one in ours] + [
                f"{one['property']} {one['value']}" for one in known["values"]
            ]
            return {text for text in texts if re.search(words, text, re.IGNORECASE)}

        return said(self.world.viewed_as(self.ids[speaker], at="after chapter 16")) - said(self.world)

    def _learns(self, who, chapter, pair):
        before, after = (
            self.world.viewed_as(self.ids[who], at=at) for at in ("chapter 15", f"after {chapter}")
        )
        asked = {"a": self.ids[pair[0]], "b": self.ids[pair[1]]}

        def knows(world):
            try:
                return world.call("kinship", **asked)["kin"]
            except LoreError:
                return []

        return knows(after) and not knows(before)
