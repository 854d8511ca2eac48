"""Small random worlds that are full of secrets, and how to put one in a folder."""

import json
from random import Random
from typing import NamedTuple

from lore_engine import World
from tests.ingest.images.pictures import picture
from tests.secrets.domains import Domain, random_domain, write_domain
from tests.secrets.oracle import BENEATH, BIRTHS, DEATHS, GROUPS, Claim, Oracle, Secret, Viewer, Years

CHARACTERS = ("ann", "bo")
PEOPLE = (*CHARACTERS, "cy", "di", "ed")
PLACES, PLANES = ("keep", "vale"), ("dusk", "mire")
TYPES = {"Person": PEOPLE, "Faction": GROUPS, "Location": PLACES, "Plane": PLANES, "Lineage": ("ashes",)}
NAMES = {
    "ann": "Ann Reed",
    "bo": "Bo Reed",
    "cy": "Cy Marsh",
    "di": "Di Marsh",
    "ed": "Ed Heron",
    "owls": "Night Owls",
    "moths": "Pale Moths",
    "keep": "Old Keep",
    "vale": "Owl Vale",
    "dusk": "The Dusk",
    "mire": "The Mire",
    "ashes": "Reed Line",
}
MASKS = {"ann": "Grey Heron", "cy": "Red Heron", "di": "Night Moth"}
PLACEHOLDERS = ("Stranger", "Lost Reed")
WORDS = ("owl", "heron", "poison", "crown", "reed", "ledger")
PICTURES = {f"{colour}.png": picture(colour) for colour in ("red", "blue", "green", "gold")}
TIERS = [tier for tier in BENEATH if tier != "public"]
RELATIONS = {
    "PARENT_OF": (PEOPLE, PEOPLE),
    "SPOUSE_OF": (PEOPLE, PEOPLE),
    "KILLED": (PEOPLE, (*PEOPLE, *PLACEHOLDERS)),
    "HAUNTS": (PEOPLE, (*PLACES, *PLACEHOLDERS)),
    "RULED": (PEOPLE, PLACES),
    "LOCATED_IN": ((*PEOPLE, *PLACES), (*PLACES, *PLANES)),
    "ALLIED_WITH": (GROUPS, (*GROUPS, *PLACES)),
    "ACCESSIBLE_VIA": (PLANES, PLACES),
    "MEMBER_OF": (PEOPLE[2:], (*GROUPS, "ashes")),
}
KIN = dict.fromkeys(("MOTHER_OF", "SON_OF", "BROTHER_OF", "WIFE_OF", "COUSIN_OF"), (PEOPLE, PEOPLE))


class Plot(NamedTuple):
    claims: list[Claim]
    now: int | None
    viewer: Viewer
    withdrawn: list[Claim]
    """Facts that are written and then retracted, and also proposed."""
    domain: Domain | None = None

    def without_secrets(self):
        """A world that differs only in what the viewer may not know."""
        oracle = self._oracle()
        return self._replace(
            claims=oracle.known_and_standing(), withdrawn=[], domain=self.domain.known_to(oracle)
        )

    def in_the_open(self):
        """What the viewer may know, as a world that has no secrets and whose present is the viewer's."""
        bare = {"secret": None, "believers": (), "written_as": "", "rank": ""}
        claims = [claim._replace(**bare) for claim in self._oracle().known() if claim.predicate != "tier"]
        return Plot(claims, self.viewer.year or self.now, Viewer(), [])

    def _oracle(self):
        return Oracle(self.claims, self.now, self.viewer)


class Plotter(Random):
    def plot(self):
        claims = [claim for kind, ids in TYPES.items() for one in ids for claim in self._entity(one, kind)]
        claims += [self._membership() for _ in range(5)]
        in_public = {claim.subject for claim in claims if claim.predicate == "name" and not claim.secret}
        in_public -= {claim.subject for claim in claims if claim.predicate == "id" and claim.secret}
        claims += self._namesakes(sorted(in_public))
        claims += [self._fact(in_public) for _ in range(36)]
        self.shuffle(claims)
        withdrawn = [Claim(self.choice(PEOPLE), "BETRAYED", other) for other in ("owls", "Phantom")]
        now, viewer = self.choice([70, 70, None]), self._viewer()
        domain = random_domain(self, PEOPLE, WORDS, self._secret)
        claims += [self._image(in_public) for _ in range(12)]
        claims += [self._fact(in_public, KIN) for _ in range(6)]
        return Plot(claims, now, viewer, withdrawn, domain)

    def _viewer(self):
        year = self.choice([None, 25, 40, 45, 55, 75])
        character, tier = self.choice(CHARACTERS), self.choice(list(BENEATH))
        return self.choices([Viewer(character, year), Viewer("owls", year), Viewer(tier=tier)], [3, 1, 2])[0]

    def _entity(self, entity, kind):
        yield Claim(entity, "id", secret=self._secret(0.2))
        yield Claim(entity, "type", kind)
        yield Claim(entity, "name", NAMES[entity], secret=self._secret(0.15))
        if entity in (*PEOPLE, *GROUPS):
            yield from self._life(entity)
        for _ in range(self.randint(1, 2) if entity in MASKS else 0):
            yield Claim(entity, "aliases", MASKS[entity], secret=self._secret(1))
        if entity in PEOPLE and self.random() < 0.5:
            yield Claim(entity, "tier", self.choice(TIERS), *self._window(), self._secret(0.3))
        for key in self.choices(["title", "observations", "observations"], k=2):
            text = " ".join(self.sample(WORDS, 2))
            yield Claim(entity, key, text, *self._window(0.2), self._secret(0.4), self._believers())

    def _life(self, entity):
        birth, death = (keys[entity in GROUPS] for keys in (BIRTHS, DEATHS))
        can_view = entity in (*CHARACTERS, "owls")
        born = self.choice([10, 20] if can_view else [10, 20, 30, 50, 60])
        if self.random() < 0.8:
            yield Claim(entity, birth, start=Years(born, born), secret=self._secret(0.3))
        if self.random() < 0.6:
            died = self.randrange(born + 10, 100, 10)
            doubt = 0 if entity in (*CHARACTERS, *GROUPS) else self.choice([0, 0, 10])
            yield Claim(entity, death, start=Years(died, died + doubt), secret=self._secret(0.5))

    def _membership(self):
        parties = self.choice(CHARACTERS), "MEMBER_OF", self.choice(GROUPS)
        return Claim(*parties, *self._window(), self._secret(0.3), rank=self.choice(["", *TIERS]))

    def _namesakes(self, in_public):
        for entity in self.sample(in_public, min(2, len(in_public))):
            yield Claim(f"{entity}_2", "id", secret=self._secret(1))
            yield Claim(f"{entity}_2", "name", NAMES[entity])
            yield Claim("ed", "aliases", NAMES[entity], secret=self._secret(1))

    def _fact(self, in_public, relations=RELATIONS):
        relation = self.choice(list(relations))
        subject, other = map(self.choice, relations[relation])
        name = self._name_for(subject, in_public)
        terms = *self._window(0.2), self._secret(0.3), self._believers()
        return Claim(subject, relation, other, *terms, written_as=name)

    def _image(self, in_public):
        """Its value is its file and its caption. Few files and words, so that secret images have public twins."""
        subject, tag = self.choice(PEOPLE), self.choice(["", "", *PEOPLE])
        value = " ".join([self.choice(list(PICTURES)), *self.sample(WORDS, self.randint(1, 2))])
        era, secret, name = self._window()[0], self._secret(0.4), self._name_for(subject, in_public)
        return Claim(subject, "image", value, era, secret=secret, written_as=name, tag=tag)

    def _name_for(self, subject, in_public):
        return self.choice(["", MASKS.get(subject, ""), NAMES[subject] if subject in in_public else ""])

    def _window(self, vagueness=0):
        years = sorted(self.sample(range(10, 100, 10), 2))
        dates = [Years(year, year + 10 * (self.random() < vagueness)) for year in years]
        return [date if self.random() < 0.5 else None for date in dates]

    def _secret(self, chance):
        if self.random() >= chance:
            return None
        told = ((self.choice([*CHARACTERS, *GROUPS]), self.choice([0, 30, 50, 80])),)
        group, tier = self.choice(GROUPS), self.choice(TIERS)
        kinds = [Secret(), Secret(tier=tier), Secret(group), Secret(group, tier), Secret(known_by=told)]
        return self.choice([*kinds, Secret(group, tier, told)])

    def _believers(self):
        return (self.choice([*PEOPLE[:3], *GROUPS]),) if self.random() < 0.15 else ()


def staged(plot, root):
    """Writes the world into a folder, and opens it as its author."""
    root.mkdir(parents=True)
    (root / "lore.yaml").write_text(f"calendar: {{now: {plot.now} TA}}" if plot.now else "")
    claims = [*plot.withdrawn, *plot.claims]
    images = [_image(claim) for claim in claims if claim.predicate == "image"]
    claims = [claim for claim in claims if claim.predicate != "image"]
    entities = [_definition(claim) for claim in claims if not claim.predicate.isupper()]
    facts = [_link(claim) for claim in claims if claim.predicate.isupper()]
    lore = {"entities": entities, "facts": facts, "images": images}
    (root / "world.json").write_text(json.dumps(lore, indent=1))
    for image in images:
        (root / image["file"]).write_bytes(PICTURES[image["file"]])
    if plot.domain:
        write_domain(plot.domain, root, _secrecy)
    world = World.open(root)
    assert world.ingest()["errors"] == []
    if plot.withdrawn:
        betrayals = world.call("find_facts", relation="BETRAYED")["facts"]
        world.call("retract_facts", ids=[fact["id"] for fact in betrayals])
        proposed = [{"id": "phantom", "name": NAMES["bo"], "type": "Ghost"}]
        world.call("record_facts", entities=proposed, facts=list(map(_link, plot.withdrawn)), propose=True)
    return world


def _definition(claim):
    terms = _terms(claim)
    if claim.predicate == "id":
        return {"id": claim.subject} | terms
    return {"id": claim.subject, claim.predicate: {"value": claim.value or terms.pop("valid_from")} | terms}


def _link(claim):
    subject = claim.written_as or claim.subject
    return {"subject": subject, "relation": claim.predicate, "object": claim.value} | _terms(claim)


def _image(claim):
    file, caption = claim.value.split(maxsplit=1)
    said = {"file": file, "entity": claim.written_as or claim.subject, "caption": caption, "tags": claim.tag}
    return said | {"era" if key == "valid_from" else key: value for key, value in _terms(claim).items()}


def _terms(claim):
    terms = {
        "valid_from": claim.start and _date(*claim.start),
        "valid_until": claim.end and _date(*claim.end),
        "secret": claim.secret and _secrecy(claim.secret),
        "believed_by": claim.believers,
        "tier": claim.rank,
    }
    return {key: value for key, value in terms.items() if value}


def _secrecy(secret):
    known_by = [{"who": who, "since": f"{since} TA"} if since else who for who, since in secret.known_by]
    parts = secret._asdict() | {"known_by": known_by}
    return {key: value for key, value in parts.items() if value} or True


def _date(earliest, latest):
    return f"{earliest} TA" if earliest == latest else f"between {earliest} TA and {latest} TA"
