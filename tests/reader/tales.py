"""Random stories. All that a reader has been told comes from one seed, and all the rest from another."""

import json
from random import Random

from lore_engine import World
from tests.secrets import domains, plots

PLACE = 3
"""The reader's last chapter or session."""

_KINDS = {entity: kind for kind, ids in plots.TYPES.items() for entity in ids}
_WORDS = ("poison", "crown", "ledger")
"""None is a part of a name, since a secret name hides the text that has it."""
_TITLES = ("The Ford", "Low Water", "A Letter", "Ashes", "The Toll", "Night Work", "The Return", "Embers")


class Tale:
    """One world's files. Two with the same `seed` differ only in what is untold at the reader's place."""

    def __init__(self, seed, future):
        self._told, self._untold = Random(seed), Random(f"{seed} {future}")
        told, untold = self._told, self._untold
        self.unit = told.choice(["chapter", "chapter", "session"])
        self.viewer = {"upto": self._address(PLACE)} | [{}, {"tier": "noble"}, {"character": "bo"}][seed % 3]
        self.met = sorted({"ann", "bo", "owls", *told.sample(sorted(_KINDS), 6)})
        self._masked = [one for one in plots.MASKS if one in self.met and told.random() < 0.7]
        self._unmet = untold.sample(sorted(_KINDS.keys() - self.met), 3)
        self._last = untold.randint(PLACE + 1, 7)
        self._ids = {
            one: f"{one}_{untold.randrange(10**6)}" if one in self._masked else one for one in _KINDS
        }
        self.facts = []
        """The relations that the reader must be given, each as names."""
        self.files = self._files()

    def name(self, entity):
        return plots.MASKS[entity] if entity in self._masked else plots.NAMES[entity]

    def staged(self, root):
        for name, content in self.files.items():
            (path := root / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        world = World.open(root)
        assert world.ingest()["errors"] == []
        quote = f"This is the tale of day {PLACE}"
        world.call("record_facts", facts=[self._link("ann", "OWES", "bo") | {"quote": quote}], source="notes")
        world.call("record_facts", facts=[self._link("bo", "OWES", "ann")], source=self._later())
        return world

    def _address(self, number):
        return f"Salt, {self.unit} {number}"

    def _sooner(self):
        return self._address(self._told.randint(1, PLACE))

    def _later(self):
        return self._address(self._untold.randint(PLACE + 1, self._last))

    def _link(self, subject, relation, other):
        return {"subject": self._ids[subject], "relation": relation, "object": self._ids.get(other, other)}

    def _files(self):
        untold = self._untold
        stories = {"chapters": [], "sessions": []}
        stories[f"{self.unit}s"].append({"path": "Salt/**", "story": "Salt"})
        files = {f"Salt/{number}.md": self._scene(number) for number in range(1, self._last + 1)}
        if untold.random() < 0.6:
            stories[untold.choice(list(stories))].append({"path": "Next/**", "story": untold.choice(_TITLES)})
            files["Next/1.md"] = self._prose(untold, [*self.met, *self._unmet], plots.NAMES.get)
        ontology = {
            "types": {untold.choice(["Ghost", "Person2"]): {}},
            "relations": {untold.choice(["BETRAYS", "HAUNTED"]): {}},
        }
        # The world's present is a character's own, and so no secret from them.
        calendar = {"now": "70 TA" if "character" in self.viewer else f"{untold.choice([20, 70])} TA"}
        files["lore.yaml"] = json.dumps(stories | {"ontology": ontology, "calendar": calendar})
        source = {
            "entities": [*map(self._met_entity, self.met), *map(self._unmet_entity, self._unmet)],
            "facts": self._shuffled_in(list(self._told_facts()), list(self._untold_facts())),
            "images": list(self._images()),
        }
        return files | {"world.json": json.dumps(source, indent=1)} | plots.PICTURES | self._logs()

    def _shuffled_in(self, told, untold):
        for item in untold:
            told.insert(self._untold.randint(0, len(told)), item)
        return told

    def _prose(self, random, entities, name):
        return " ".join(f"{name(one)} saw the {random.choice(_WORDS)}." for one in entities)

    def _scene(self, number):
        if number > PLACE:
            random, entities, name = self._untold, [*self.met, *self._unmet], plots.NAMES.get
        else:
            random, entities, name = self._told, self.met[number - 1 :: PLACE], self.name
        people = [self._ids[one] for one in self.met if one in plots.PEOPLE]
        whens = ["", "", f"{40 + number * random.randint(1, 2)} TA"] + ["2 days later"] * (number > 1)
        keys = {"title": f"{random.choice(_TITLES)} {'IVXLCDM'[number - 1]}", "when": random.choice(whens)}
        if number >= PLACE:
            keys |= {"pov": random.choice(people), "present": random.sample(people, 2)}
        aside = f"\n\n%% {self._prose(self._untold, self._unmet, plots.NAMES.get)} %%"
        text = f"This is the tale of day {number}. {self._prose(random, entities, name)}"
        front = "".join(f"{key}: {json.dumps(value)}\n" for key, value in keys.items() if value)
        return f"---\n{front}---\n{text}{aside}\n"

    def _met_entity(self, entity):
        told, untold = self._told, self._untold
        item = {"id": self._ids[entity], "type": _KINDS[entity], "name": plots.NAMES[entity], "aliases": []}
        if entity in self._masked:
            item["name"] = untold.choice([plots.NAMES[entity], f"Lost {plots.NAMES[entity]}"])
            item["aliases"].append(plots.MASKS[entity])
        elif entity in plots.MASKS:
            item["aliases"].append({"value": plots.MASKS[entity]} | self._untold_terms())
        item["title"] = {"value": told.choice(_WORDS)} | self._told_terms()
        item["observations"] = [{"value": " ".join(untold.sample(plots.WORDS, 2))} | self._untold_terms()]
        item["passages"] = [
            {"value": f"Of the {told.choice(_WORDS)}.", "told": self._sooner()},
            untold.choice(plots.WORDS),
        ]
        if entity in plots.PEOPLE:
            item["born"] = (
                {"value": "10 TA", "told": "start"} if told.random() < 0.5 else f"{untold.randint(1, 30)} TA"
            )
            item["died"] = (
                self._address(PLACE) if told.random() < 0.2 else untold.choice([self._later(), "90 TA"])
            )
        return item

    def _unmet_entity(self, entity):
        return {"id": entity, "type": _KINDS[entity], "name": plots.NAMES[entity]} | self._untold.choice(
            [{}, {"secret": True}, {"secret": True, "told": self._later()}]
        )

    def _told_terms(self):
        told, untold = self._told, self._untold
        begins = {"valid_from": self._address(told.randint(1, PLACE - 1))}
        unending = untold.choice(
            [{}, {"valid_until": self._later()}, {"valid_until": f"2 days after {self._later()}"}]
        )
        return told.choice(
            [
                begins | unending,
                begins | {"valid_until": self._address(PLACE)},
                begins | untold.choice([{}, {"valid_until": "95 TA"}]),
                {"told": self._sooner(), "secret": told.choice([True, {"known_by": ["bo"]}])} | unending,
                {"told": "start", "valid_from": "20 TA", "valid_until": "30 TA"},
                {
                    "told": self._sooner(),
                    "valid_from": untold.choice([self._later(), f"before {self._later()}"]),
                },
            ]
        )

    def _untold_terms(self):
        sooner = self._address(self._untold.randint(1, PLACE))
        return self._untold.choice(
            [
                {"valid_from": self._later()},
                {"told": self._later(), "valid_from": sooner},
                {"told": self._later(), "secret": True},
                {"secret": True, "valid_from": sooner},
                {"secret": {"tier": "public", "since": self._later()}, "valid_from": sooner},
                {"valid_from": f"3 days after {sooner}"},
                {"valid_from": "20 TA"},
            ]
        )

    def _triples(self, random, among, count):
        for _ in range(count):
            relation = random.choice(sorted(plots.RELATIONS))
            subjects, objects = ([one for one in side if one in among] for side in plots.RELATIONS[relation])
            if (
                subjects
                and objects
                and len({subject := random.choice(subjects), other := random.choice(objects)}) > 1
            ):
                yield subject, relation, other

    def _told_facts(self):
        for subject, relation, other in list(self._triples(self._told, self.met, 24)):
            self.facts.append((self.name(subject), relation, self.name(other)))
            yield self._link(subject, relation, other) | self._told_terms()
        self.facts.append((self.name("ann"), "OWES", self.name("bo")))

    def _untold_facts(self):
        everyone = [*self.met, *self._unmet]
        for triple in list(self._triples(self._untold, everyone, 30)):
            has_a_stranger = not set(triple).isdisjoint(self._unmet)
            yield self._link(*triple) | ({"told": "start"} if has_a_stranger else self._untold_terms())

    def _images(self):
        red, blue, *rest = plots.PICTURES
        for file, entity in ((red, "ann"), (blue, "bo")):
            own_id = self._ids[entity]
            yield {
                "file": file,
                "entity": own_id,
                "caption": "An owl",
                "tags": [own_id],
                "told": self._sooner(),
            }
        yield {
            "file": self._untold.choice(rest),
            "entity": self._ids["ann"],
            "caption": "A heron",
            "told": self._later(),
        }

    def _logs(self):
        def tithe(random, when):
            payer = self._ids[random.choice(["ann", "bo"])]
            return {
                "payer": payer,
                "guild": "owls",
                "paid_at": when,
                "sacks": random.randint(1, 3),
                "bribe": 2,
            }

        def template(text):
            return text.replace("DEFAULT", "public").replace("of: OF", "of: owls")

        events = [tithe(self._told, self._sooner()) for _ in range(3)] + [tithe(self._untold, self._later())]
        files = {"templates/tithe.yaml": template(domains.TITHE)}
        files["tithes.json"] = json.dumps({"template": "tithe", "events": events}, indent=1)
        if self._untold.random() < 0.5:
            files["templates/heist.yaml"] = template(domains.HEIST)
            files["heists.json"] = json.dumps(
                {"template": "heist", "instances": [{"code": domains.CODES[0]}]}
            )
        return files
