"""Who may know what, worked out in plain Python. It shares no code with the engine."""

from math import inf
from typing import NamedTuple

BENEATH = {
    "public": set(),
    "noble": {"noble"},
    "outer_circle": {"noble", "outer_circle"},
    "inner_circle": {"noble", "outer_circle", "inner_circle"},
    "smuggler_inner": {"noble", "outer_circle", "smuggler_inner"},
}
GROUPS = ("owls", "moths")
BIRTHS, DEATHS = ("born", "founded"), ("died", "dissolved")


class Years(NamedTuple):
    """A date, somewhere among these years."""

    earliest: int
    latest: int


class Secret(NamedTuple):
    """With nothing set, it is the author's alone."""

    of: str = ""
    tier: str = ""
    known_by: tuple[tuple[str, int], ...] = ()
    """Each with the year in which they are told, or 0."""


class Claim(NamedTuple):
    """The predicate is `id` for a definition, `image` for an image, and in capitals for a relation."""

    subject: str
    predicate: str
    value: str = ""
    start: Years | None = None
    end: Years | None = None
    secret: Secret | None = None
    believers: tuple[str, ...] = ()
    rank: str = ""
    written_as: str = ""
    """The name by which a relation or an image refers to its subject."""
    tag: str = ""
    """The id of someone whom an image is tagged with."""

    @property
    def parties(self):
        return {self.subject, self.value if self.predicate.isupper() else self.tag or self.subject}


class Viewer(NamedTuple):
    character: str | None = None
    year: int | None = None
    tier: str | None = None


class Tie(NamedTuple):
    group: str
    """Empty for a tier that is held everywhere."""
    tier: str
    until: float


class Oracle:
    def __init__(self, claims, now, viewer):
        self.claims, self.now, self.viewer = claims, now, viewer
        self.canon = [claim for claim in claims if not claim.believers]
        self.today = viewer.year or now or inf
        self.memberships = list(filter(self._has_joined, self._own("MEMBER_OF")))
        self.ties = list(self._ties())
        self.familiar = {tie.group for tie in self.ties}

    def known(self):
        """The claims that the viewer may know, as they look to the viewer."""
        return [self._as_seen(claim) for claim in self.claims if self._knows(claim)]

    def known_and_standing(self):
        """The same, and those that decide who stands where, which two worlds must share."""
        return [self._as_seen(claim) for claim in self.claims if self._knows(claim) or self._decides(claim)]

    def _as_seen(self, claim):
        return claim if self.has_come(claim.end) else claim._replace(end=None)

    def _decides(self, claim):
        if claim.predicate == "aliases":
            # Who else knows a name is not kept from a viewer who knows it: `query_as_npc` can tell.
            aliases = self._about(claim.subject, "aliases")
            return any(other.value == claim.value and self._knows(other) for other in aliases)
        bound = {self.viewer.character, *(membership.value for membership in self._own("MEMBER_OF"))}
        matters = claim.predicate in ("tier", *BIRTHS, *DEATHS) and claim.subject in bound
        return matters and self.has_come(claim.start) and self.knows_of(claim.subject)

    def _knows(self, claim):
        if not (self.has_come(claim.start) and all(map(self.knows_of, claim.parties))):
            return False
        if claim in self.memberships or claim.predicate == "id":
            return True
        belief = Secret(known_by=tuple((who, 0) for who in claim.believers)) if claim.believers else None
        borne = self._about(claim.subject, "name", "aliases")
        names = [name.secret for name in borne if name.value == claim.written_as]
        return (
            self.is_in_on(claim.secret, claim.start)
            and self.is_in_on(belief, claim.start)
            and any(self.is_in_on(secret, claim.start) for secret in names or [None])
        )

    def knows_of(self, entity):
        born = self._date(entity, BIRTHS)
        told = all(self.is_in_on(claim.secret, born) for claim in self._about(entity, "id"))
        return entity in self.familiar or (told and self.has_come(born))

    def is_in_on(self, secret, start):
        begun = self._year(start) if start else 0
        return secret is None or any(begun <= until for until in self._ways_into(secret))

    def _ways_into(self, secret):
        """For each way in, the last year of which it tells."""
        everywhere = [tie.until for tie in self.ties if not tie.group and secret.tier in BENEATH[tie.tier]]
        if not secret.of:
            yield from everywhere
        for tie in (tie for tie in self.ties if tie.group):
            if tie.group == secret.of:
                yield from (min(tie.until, until) for until in everywhere)
                if not secret.tier or secret.tier in BENEATH[tie.tier]:
                    yield tie.until
            if any(
                who == tie.group and since <= min(self.today, tie.until) for who, since in secret.known_by
            ):
                yield tie.until

    def _ties(self):
        character, _, tier = self.viewer
        yield Tie(character or "", tier or "public", inf)
        for claim in self._own("tier"):
            if self.has_come(claim.start):
                yield Tie("", claim.value, claim.end.latest if claim.end else inf)
        for claim in self.memberships:
            yield Tie(claim.value, claim.rank or "public", self._leaving(claim))

    def _has_joined(self, membership):
        founded = self._date(membership.value, BIRTHS)
        undated = not (membership.start or self._as_seen(membership).end)
        if undated and founded and self._leaving(membership) < founded.earliest:
            return False
        return self.has_come(membership.start) and self.has_come(founded)

    def _leaving(self, membership):
        if self._as_seen(membership).end:
            return membership.end.latest
        deaths = filter(None, (self._date(party, DEATHS) for party in membership.parties))
        joined = membership.start.latest if membership.start else 0
        return max(joined, min((death.latest for death in deaths), default=inf))

    def _own(self, predicate):
        return [] if self.viewer.character in GROUPS else self._about(self.viewer.character, predicate)

    def _about(self, entity, *predicates):
        return [claim for claim in self.canon if claim.subject == entity and claim.predicate in predicates]

    def _date(self, entity, predicates):
        return next((claim.start for claim in self._about(entity, *predicates)), None)

    def has_come(self, date):
        return date is None or self._year(date) <= self.today

    def _year(self, date):
        """A vague date has the benefit of the doubt only in the world's present."""
        in_the_present = self.now and self.now <= self.today < inf
        return date.earliest if in_the_present else date.latest
