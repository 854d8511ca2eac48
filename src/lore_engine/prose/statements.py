"""A claim that its passage supports, and the time that its scene gives it."""

from typing import NamedTuple

from lore_engine.model.claim import TOLD
from lore_engine.prose.extractor import LIFE_EVENTS, Timing
from lore_engine.prose.guards.parties import Party
from lore_engine.prose.guards.values import SINGLE
from lore_engine.prose.instructions import LOOKS
from lore_engine.prose.roster import GENDER
from lore_engine.queries.paging import Json
from lore_engine.time.window import Window
from lore_engine.view.story.chronology import AGE
from lore_engine.view.view import View


class Knowers(NamedTuple):
    """Who says, believes, learns or already knows a claim."""

    speakers: tuple[str, ...] = ()
    believers: tuple[str, ...] = ()
    learners: tuple[str, ...] = ()
    knowers: tuple[str, ...] = ()
    all_learn: bool = False
    """Whether everyone who is present learns it."""

    @property
    def is_belief(self) -> bool:
        return bool(self.speakers or self.believers)

    def as_keys(self, scene: str) -> Json:
        """Returns the keys that keep a fact to these people, from its scene on."""
        since = {"since": scene} if scene else {}
        if self.is_belief:
            holders = dict.fromkeys([*(self.believers or self.speakers), *self.learners])
            said = {"said_by": ", ".join(self.speakers)} if self.speakers else {}
            return {"believed_by": [{"who": one, **since} for one in holders], **said}
        if not (scene and any(self)):
            return {}
        is_news = self.learners or self.all_learn
        known = [{"who": one} if is_news else {"who": one, "since": f"by {scene}"} for one in self.knowers]
        secret: Json = {"known_by": [*known, *({"who": one, **since} for one in self.learners)]}
        secret["learned_in"] = [scene] * self.all_learn
        return {"secret": {key: listed for key, listed in secret.items() if listed}, TOLD: scene}


class Statement(NamedTuple):
    """A claim that its passage supports. A birth, a death and a value have no `object`."""

    subject: Party
    relation: str
    """A relation, `BORN` or `DIED`; or the key of a `value`."""
    object: Party | None
    value: str
    window: Window
    quote: str
    offset: int
    """Where the quote begins in the passage."""
    confidence: float
    knowers: Knowers = Knowers()
    scene: str = ""
    """The address of the scene that tells it."""
    timing: Timing | None = None
    """How its scene dates it. None if the passage gives its dates."""

    @property
    def parties(self) -> list[Party]:
        return [self.subject, self.object] if self.object else [self.subject]

    @property
    def is_life_event(self) -> bool:
        return not (self.object or self.value)

    @property
    def dates(self) -> Json:
        start, end = (date and date.label for date in self.window)
        dates = {"at": start} if start == end else {"valid_from": start, "valid_until": end}
        return {key: label for key, label in dates.items() if label}

    def as_fact(self) -> Json:
        """Returns the statement as an item of a file's `facts:`, or as a draft's claim."""
        return self._said | self.dates | {"confidence": self.confidence, "quote": self.quote}

    def as_claims(self) -> list[Json]:
        """Returns what a draft that has this asserts. A belief asserts nothing, and nor does one remark of many."""
        is_past = self.timing is Timing.EARLIER and not self.scene
        if self.knowers.is_belief or is_past or (self.value and self.relation not in SINGLE):
            return []
        knowing = ({"subject": one, "knows": self._said, "quote": self.quote} for one in self.knowers.knowers)
        return [self.as_fact(), *knowing]

    @property
    def _said(self) -> Json:
        if self.value:
            return {"subject": self.subject.reference, "property": self.relation, "value": self.value}
        other = {"object": self.object.reference} if self.object else {}
        return {"subject": self.subject.reference, "relation": self.relation, **other}


def dated_by_scene(view: View, statement: Statement) -> Statement:
    """Returns a statement with the window that its scene shows. What is only mentioned there does not begin there."""
    ends = _ends(view, statement)
    start, end = (view.date(f"{end} {statement.scene}".strip()) if end is not None else None for end in ends)
    return statement._replace(window=Window(start, end))


def _ends(view: View, statement: Statement) -> tuple[str | None, str | None]:
    """Returns the word that goes before the scene's address at each end, or None for an open end."""
    timing, name = statement.timing, statement.relation
    relation = view.ontology.relation(name)[0] if statement.object else None
    if name == GENDER or (relation and relation.kinship and relation.name != "SPOUSE_OF"):
        return None, None
    if timing is Timing.EARLIER:
        return "before", "before"
    if name in LIFE_EVENTS:
        return ("by", "by") if timing is Timing.HOLDS else ("", "")
    is_place = any(view.ontology.is_a(kind, "Location") for kind in statement.subject.types)
    if name == AGE or (name == "LOCATED_IN" and not is_place):
        return "", ""
    if timing is Timing.HAPPENS and name != "SPOUSE_OF":
        return "", ""
    if timing is Timing.ENDS:
        return None, ""
    if timing is Timing.HOLDS and (name in LOOKS or (relation and is_place)):
        return None, None
    # What has one holder may pass to another in any later scene, and an open end would then be a clash.
    changes_hands = relation and "neither" not in (relation.spec.exclusive, relation.spec.needs_existence)
    return "by" if timing is Timing.HOLDS else "", "after" if changes_hands else None
