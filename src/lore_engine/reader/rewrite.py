"""Restates the claims that have been told by one scene, so that nothing in them depends on what has not."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import count

from lore_engine.model.claim import (
    ALIAS,
    ENTRY,
    ID,
    NAME,
    NOBODY,
    SOURCE_KEYS,
    TOLD,
    Claim,
    Passage,
    Status,
    Terms,
)
from lore_engine.model.image import Image
from lore_engine.model.layout import read_layout
from lore_engine.model.names import slug
from lore_engine.model.secrecy import Audience, Grant
from lore_engine.model.template import LOG_PREFIX, PATH_STEP, real_setting
from lore_engine.reader.cast import UNNAMED, Cast
from lore_engine.reader.course import START
from lore_engine.reader.dates import Dates
from lore_engine.reader.telling import LISTING_KEYS, Sourced, Telling
from lore_engine.store.rows import Kind, read_detail
from lore_engine.store.scan.telling import CitedClaim
from lore_engine.story.telling.copy import copied_scenes, copied_statements
from lore_engine.story.telling.records import WHEN

_AT_START = "start"


def _without_links(text: str) -> str:
    layout = read_layout(text) if '"link"' in text or '"url"' in text else None
    return layout.without_links().as_text() if layout else text


class Rewriter:
    """Turns told claims into those of a reader's copy."""

    def __init__(self, telling: Telling, place: int) -> None:
        self._telling, self._place = telling, place
        self._told = {claim for claim, told in telling.places.items() if told <= place}
        self.outline = telling.course.outline.known(
            self._told, lambda scene: scene.index <= place and scene.campaign == telling.course.campaign
        )
        self.numbers = {scene.index: number for number, scene in enumerate(self.outline.scenes)}
        """Each scene's index in the copy, by its index in the world."""
        self.cast = Cast(telling.parties, place)
        self._dates = Dates(telling, place, self.cast, self.outline)
        self._stock = telling.stock
        self._audience = cache(self._told_audience)
        self._terms = cache(Terms)
        self._stamps = count()

    def claims(self) -> Iterator[tuple[Claim, Sourced]]:
        """Yields the scenes and then the rest, each in the order of their sources, and with its places in the copy."""
        yield from ((claim, Sourced()) for claim in self._scenes())
        of_scenes = self._telling.course.outline.claims
        for claim in self._stock.claims.values():
            if claim.id in self._told and claim.id not in of_scenes:
                yield from ((one, self._sourced(claim)) for one in self._with_common(claim))

    def _with_common(self, claim: CitedClaim) -> Iterator[Claim]:
        """Restates a claim with any `told: start`, which makes it common knowledge to the characters too."""
        for one in self._restated(claim):
            if one.predicate == ID and self._telling.parties.defined[claim.subject].marked == START:
                yield from (one, one._replace(predicate=TOLD, object=_AT_START))
            elif claim.detail and self._telling.course.marked(claim) == START:
                qualifiers = (*one.terms.qualifiers, (TOLD, _AT_START))
                yield one._replace(terms=replace(one.terms, qualifiers=qualifiers))
            else:
                yield one

    def _sourced(self, claim: CitedClaim) -> Sourced:
        """A claim that had to wait for a name counts from where it was in fact told."""
        grounds, told = self._telling.grounds.get(claim.id), self._telling.places[claim.id]
        place = START if told == START else self.numbers.get(told)
        if grounds and grounds.marked is not None:
            return Sourced(marked=place)
        return Sourced(cited=place) if grounds and grounds.cited is not None else Sourced()

    def _scenes(self) -> Iterator[Claim]:
        claims, setting = self._stock.claims, self._telling.course.setting
        for scene in copied_scenes(self.outline, with_marks=False):
            party = scene.stretch.party and self.cast.named(setting, scene.stretch.party)
            for claim in map(claims.__getitem__, scene.claims):
                yield scene.stretch._replace(party=party or "").claim(
                    self._plain(claim), 0, *self._dates.window(claim)
                )
            yield from (self._passage(claims[passage]) for passage in scene.passages)
        for claim_id, stated in copied_statements(self.outline):
            text: str | None = stated.text
            if text and stated.key == WHEN:
                text = self._dates.retold(setting, stated.text)
            elif text and stated.key in LISTING_KEYS:
                text = self.cast.named(setting, stated.text)
            if text is not None:
                yield stated._replace(text=text).claim(
                    self._plain(claims[claim_id]), 0, *self._dates.window(claims[claim_id])
                )

    def _restated(self, claim: CitedClaim) -> Iterator[Claim]:
        if claim.kind == Kind.RELATION:
            yield self._link(claim)
        elif claim.kind == Kind.PASSAGE:
            yield self._passage(claim)
        elif claim.kind == Kind.IMAGE:
            yield self._image(claim)
        elif claim.kind == Kind.LOG_ENTRY:
            yield from self._entry(claim)
        else:
            yield from self._value(claim)

    def _plain(self, claim: CitedClaim, *audiences: int) -> Terms:
        """Returns a claim's setting, status and secrecy. The reader has it all, but a character may not."""
        setting = real_setting(claim.setting)
        audience = self._audience(setting, claim.audience, *audiences)
        return self._terms(setting=setting, audience=audience, status=Status(claim.status))

    def _passage(self, claim: CitedClaim) -> Claim:
        # Its links go, so that it mentions only those whom it calls by a told name.
        detail = read_detail(claim.detail)
        qualifiers, layout = detail.qualifiers, _without_links(detail.layout)
        passage = Passage(claim.value, Passage.stored("", qualifiers).headings, layout=layout)
        owner = self.cast.members[claim.subject].id if claim.subject in self.cast.members else NOBODY
        terms = replace(self._plain(claim), stamp=self._stamp())
        start, end = self._dates.window(claim)
        if ENTRY in dict(qualifiers):
            return passage.entry(owner, 0, terms, start)
        return passage.claim(owner, 0, terms, start, end)

    def _value(self, claim: CitedClaim) -> Iterator[Claim]:
        member, predicate, value = self.cast.members[claim.subject], claim.predicate, claim.value
        start, end = self._dates.window(claim)
        if predicate == ID:
            yield Claim(member.id, ID, member.id, "", "", self._plain(claim), 0)
            if member.is_unnamed:
                yield Claim(member.id, NAME, UNNAMED, "", "", self._plain(claim), 0)
            return
        if predicate in (NAME, ALIAS):
            predicate = NAME if claim.id in member.main else ALIAS
        elif claim.kind == Kind.EXISTENCE:
            value, start, end = start or value, "", ""
        elif value == claim.from_label:  # A template's date is dated to itself.
            value = start
        yield Claim(member.id, predicate, value, start, end, self._detailed(claim, self._plain(claim)), 0)

    def _link(self, claim: CitedClaim) -> Claim:
        ontology, detail = self._stock.ontology, read_detail(claim.detail)
        references = [
            self._stock.references[key] for key in (claim.subject_reference, claim.object_reference)
        ]
        ends = [self.cast.id_of(one.entity, one.text) for one in references]
        inverse = ontology.relation(claim.predicate)[0].spec.inverse if detail.inverted else ""
        relation = (
            ontology.kin_word(claim.predicate, bool(inverse), detail.genders) or inverse or claim.predicate
        )
        subject, target = ends[::-1] if inverse else ends
        # An id hides nothing, so the fact takes on the secrecy of the names that it was written under.
        terms = self._plain(claim, *(one.audience for one in references))
        return Claim(subject, relation, target, *self._dates.window(claim), self._detailed(claim, terms), 0)

    def _image(self, claim: CitedClaim) -> Claim:
        image = Image.stored(read_detail(claim.detail).qualifiers)
        depicts = [self.cast.named(claim.setting, text) or "" for text in image.depicts]
        tags = [tag for tag in image.tags if not self.cast.gives_away(claim.setting, tag, image.depicts)]
        own_id = "" if self.cast.gives_away(claim.setting, image.id, image.depicts) else image.id
        image = image._replace(depicts=depicts, tags=tags, id=own_id)
        terms = replace(self._plain(claim), layout=read_detail(claim.detail).layout)
        return image.claim(0, terms, self._dates.window(claim)[0])

    def _entry(self, claim: CitedClaim) -> Iterator[Claim]:
        setting = real_setting(claim.setting)
        if (template := self._telling.config.templates.get(claim.predicate.removeprefix(LOG_PREFIX))) is None:
            return
        entry = {}
        for name, texts in json.loads(claim.value).items():
            field, told = template.field(name), list[str | None](texts)
            if field and field.type == "ref":
                told = [self.cast.named(setting, text) for text in texts]
            elif field and field.type == "time_ref":
                told = [self._dates.retold(setting, text) for text in texts]
            if all(told) and ((field and field.type == "ref") or self._may_show(claim, name, *texts)):
                entry[name] = told
        references = tuple(field.name for field in template.references)
        filed_under = next(iter(entry.get(references[0], ())), "") if references else ""
        terms = replace(self._plain(claim), references=references, stamp=self._stamp())
        text = json.dumps(entry, ensure_ascii=False, sort_keys=True)
        yield Claim(filed_under or "", claim.predicate, text, *self._dates.window(claim), terms, 0)

    def _detailed(self, claim: CitedClaim, terms: Terms) -> Terms:
        is_link = claim.kind == Kind.RELATION
        detail = read_detail(claim.detail)
        qualifiers = tuple(
            (name, text)
            for name, text in detail.qualifiers
            if slug(name) not in (TOLD, *SOURCE_KEYS) and self._may_show(claim, name, text)
        )
        return self._terms(
            is_link,
            terms.setting,
            0,
            terms.audience,
            terms.status,
            detail.confidence,
            qualifiers,
            detail.listed,
            detail.structured,
            verbatim=detail.verbatim,
        )

    def _stamp(self) -> str:
        """Returns what keeps equal passages, or equal entries, from being taken for one claim."""
        return str(next(self._stamps))

    def _may_show(self, claim: CitedClaim, field: str, *texts: str) -> bool:
        allowed = (self._telling.parties.allows(claim.setting, text) for text in texts)
        return max([self._telling.parties.mentions_open(claim, field), *allowed]) <= self._place

    def _told_audience(self, setting: str, *keys: int) -> Audience:
        secrets = Audience.strictest(map(self._stock.audience, keys))
        return Audience(
            frozenset(filter(None, (self._grant(setting, grant) for grant in secret))) for secret in secrets
        )

    def _grant(self, setting: str, grant: Grant) -> Grant | None:
        """Returns a grant in told terms, or None if it rests on anything untold."""
        since = self._dates.retold(setting, grant.since) if grant.since else ""
        if since and grant.is_learned:
            return Grant.learned_in(
                since, filter(None, (self.cast.named(setting, one) for one in grant.excepted))
            )
        name, step, path = grant.who.partition(PATH_STEP)
        who = self.cast.named(setting, name) if name else ""
        return None if who is None or since is None else grant._replace(who=who + step + path, since=since)
