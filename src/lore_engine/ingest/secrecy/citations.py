"""A claim that cites a file is as secret as the part of the file that bears it out, or else as the file."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from lore_engine.formats.journal import Reading
from lore_engine.formats.registry import NOTE, format_of
from lore_engine.ingest.secrecy.cited_files import Place, files_named, files_recorded, note_id
from lore_engine.ingest.secrecy.lookup import ANY_FILE, Lookup, Secrecy, widest
from lore_engine.model.binding import name_in
from lore_engine.model.claim import (
    ALIAS,
    EXISTENCE,
    ID,
    IDENTITY,
    IMAGE,
    ITEMS_PER_LINE,
    NAME,
    TYPE,
    Claim,
    Passage,
)
from lore_engine.model.config_sections import PROSE_ENDINGS
from lore_engine.model.name_finder import name_words
from lore_engine.model.names import key_of, slug
from lore_engine.model.revision import EXTRACT, Basis, as_hex
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, Audience, not_before
from lore_engine.store.rows import Kind, read_detail
from lore_engine.store.scan.origins import StoredClaim
from lore_engine.store.session import batches
from lore_engine.store.write.mentions import Mentions
from lore_engine.story.address import PIN
from lore_engine.story.moments import has_address
from lore_engine.time.date import BEGINNING, DateError

CITING_A_FILE = key_of("cites a file")
"""A dependency of every revision whose `source` has ever meant a file."""

_LONGEST_EXCERPT = 160
_CORRECTED, _REWRITTEN = 93, 70
"""How like an excerpt a text must be to count as the same but for a slip, and as perhaps the same."""
_FEWEST_WORDS = 6
"""Fewer words than this could be in any file."""


class _Text(NamedTuple):
    """A passage of a cited file."""

    claim: StoredClaim
    passage: Passage
    words: str
    readers: Audience

    def covers(self, line: int) -> bool:
        return 0 <= line - self.claim.position // ITEMS_PER_LINE < self.passage.lines


class _Support(NamedTuple):
    """What in the cited files bears a claim out."""

    audience: Audience
    texts: Sequence[_Text] = ()
    is_fact: bool = False


def _words(text: str) -> str:
    return f"_{slug(text)}_"


def on_own_sources(
    lookup: Lookup, reading: Reading, claims: Mapping[int, Claim], had_file: bool
) -> Iterator[tuple[int, Secrecy]]:
    """Yields the secrecy of each claim that has a `source` of its own, as a qualifier, by its key."""
    citing: dict[str, dict[int, Claim]] = defaultdict(dict)
    for key, claim in claims.items():
        for name, text in claim.terms.qualifiers:
            if slug(name) in ("source", "sources"):
                citing[text][key] = claim
    for source, some in citing.items():
        revision = reading.revision.model_copy(update={"source": source, "cites": [], "bases": []})
        citations = Citations(lookup, reading._replace(revision=revision), some, had_file)
        yield from citations.secrecies(dict.fromkeys(some, EVERYBODY))


class Citations:
    """The citations of one revision's claims, which all share its `source`."""

    def __init__(
        self, lookup: Lookup, reading: Reading, claims: Mapping[int, Claim], had_file: bool = False
    ) -> None:
        """`had_file` tells a `source` whose file is gone from one that was only ever a label."""
        self._lookup, self._revision, self._claims = lookup, reading.revision, claims
        self._place = Place.of(self._revision.source)
        self._bases = {int(key, 16): basis for basis in self._revision.bases for key in basis.claims}
        self._is_gone = False
        self._files = self._find_files()
        self._is_gone &= had_file or bool(self._revision.cites) or self.is_quoted
        lookup.dependencies.update(self._files, [CITING_A_FILE] if had_file or self._files else [])

    @cached_property
    def is_quoted(self) -> bool:
        """Whether the claims passed the guards of an extraction, which gave them their passage's `secret`."""
        revision = self._revision
        said = [one for one in self._claims.values() if one.predicate not in IDENTITY]
        is_a_passage = revision.source == f"{self._place.name}:{self._place.line}" and not revision.retract
        is_prose = self._place.name.lower().endswith(PROSE_ENDINGS)
        return revision.action == EXTRACT or (is_a_passage and is_prose and all(one.quote for one in said))

    def records(self) -> dict[str, Any]:
        """Returns the `cites` and `bases` of a new entry, by which its origins are found again."""
        keys: dict[tuple[Audience, tuple[str, ...], bool], list[str]] = defaultdict(list)
        for key, claim in self._following() if self._files else ():
            support = self._support(claim)
            needs_excerpts = claim.predicate not in IDENTITY and not self._holding(claim.quote)
            excerpts = self._excerpts(claim, support.texts) if needs_excerpts else ()
            is_quote = bool(claim.quote and not needs_excerpts and not self.is_quoted)
            if support.audience or excerpts or support.is_fact or is_quote:
                excerpts = (claim.quote[:_LONGEST_EXCERPT],) if is_quote else excerpts
                keys[support.audience, excerpts, support.is_fact].append(as_hex(key))
        bases = [
            {"claims": claims, "secrets": audience.as_lists(), "excerpts": excerpts, "fact": is_fact}
            for (audience, excerpts, is_fact), claims in keys.items()
        ]
        return {"cites": [self._record(*file) for file in sorted(self._files.items())], "bases": bases}

    def secrecies(self, written: Mapping[int, Audience]) -> Iterator[tuple[int, Secrecy]]:
        """Yields what the cited files add to each claim's secrecy, by its key."""
        for key, claim in self._following():
            basis = self._bases.get(key) or Basis(claims=[])
            support, is_found = self._support_now(claim, basis)
            hiding = [support.audience]
            if self._is_gone or not is_found:
                hiding += [Audience.from_lists(basis.secrets), written[key] if self.is_quoted else EVERYBODY]
            elif self.is_quoted and written[key] == AUTHOR_ONLY and self._is_masked(claim):
                hiding.append(AUTHOR_ONLY)
            yield key, Secrecy(Audience.strictest(hiding), self._is_gone or not is_found)

    def _following(self) -> Iterator[tuple[int, Claim]]:
        """Yields the claims that the citation bears on. What only adds to a known entity must not hide it."""
        for key, claim in self._claims.items():
            if claim.predicate == ID and not claim.terms.relation:
                identity = self._lookup.identity(self._lookup.with_id(claim.subject))
                definers = (one.added for one in identity if one.predicate == ID and not one.is_unaccepted)
                if self._revision.retract or any(added < self._revision.revision for added in definers):
                    continue
            yield key, claim

    def _find_files(self) -> dict[int, str]:
        lookup, cites = self._lookup, self._revision.cites
        found = [files_recorded(lookup, cited) for cited in cites] or [files_named(lookup, self._place)]
        files = {key: name for some in found for key, name in some.items()}
        if all(found):
            return files
        self._is_gone = True
        if not (cites or self._place.is_a_path):
            return files
        lookup.dependencies.add(ANY_FILE)
        # A chapter has no id to be followed by, so it is known again by its text.
        openings = [cited.opening for cited in cites if cited.opening and not cited.note]
        moved = [self._files_holding(opening) for opening in openings]
        if len(moved) == len(cites) == 1 and len(name_words(openings[0])) >= _FEWEST_WORDS:
            self._is_gone = len(moved[0]) != 1
        quotes = {claim.quote for claim in self._claims.values() if self.is_quoted}
        for some in (*moved, *map(self._files_holding, quotes)):
            files |= some
        return files

    def _files_holding(self, text: str) -> dict[int, str]:
        store, words = self._lookup.store, name_words(text)[:_FEWEST_WORDS]
        found = store.by_id(Mentions(self._lookup.session).passages_with(words)) if words else []
        return store.files({claim.source for claim in found if slug(text) in slug(claim.value)})

    def _record(self, source: int, name: str) -> dict[str, str]:
        is_note = format_of(name) is NOTE
        note = note_id(self._lookup, source) if is_note else ""
        is_prose = name.lower().endswith(PROSE_ENDINGS)
        texts = [text.passage.text for text in self._texts if is_prose and text.claim.source == source]
        return {"file": name, "note": note, "opening": max(texts, key=len, default="")[:_LONGEST_EXCERPT]}

    @cached_property
    def _texts(self) -> list[_Text]:
        """The passages of the cited files. A table or tree may be vast, so only a quote has it searched."""
        has_quotes = any(claim.quote for claim in self._claims.values())
        sources = (
            key for key, name in self._files.items() if has_quotes or name.lower().endswith(PROSE_ENDINGS)
        )
        claims = [claim for key in sorted(sources) for claim in self._lookup.store.of_kind(key, Kind.PASSAGE)]
        passages = [Passage.stored(claim.value, read_detail(claim.detail).qualifiers) for claim in claims]
        words = [_words(claim.value) for claim in claims]
        return list(map(_Text, claims, passages, words, self._lookup.readers(claims)))

    def _support_now(self, claim: Claim, basis: Basis) -> tuple[_Support, bool]:
        """Returns what bears a claim out today, and whether that is what did when it was written."""
        excerpts = [claim.quote] if self.is_quoted and claim.quote else basis.excerpts
        if not excerpts:
            support = self._support(claim, by_line=not self._revision.cites)
            is_emptied = not self._texts and any(cited.opening for cited in self._revision.cites)
            return support, (support.is_fact or not basis.fact) and not (is_emptied and not support.audience)
        found = [self._holding(excerpt) or self._like(excerpt, _CORRECTED) for excerpt in excerpts]
        if all(found):
            return self._on_texts(claim, [text for texts in found for text in texts]), True
        alike = [text for excerpt in excerpts for text in self._like(excerpt, _REWRITTEN)]
        naming = self._naming_all(claim)
        audiences = [self._on_texts(claim, alike + naming).audience, *map(self._of_owner, self._files)]
        return _Support(Audience.strictest(audiences)), False

    def _support(self, claim: Claim, by_line: bool = True) -> _Support:
        if claim.predicate in IDENTITY and not claim.terms.relation:
            return _Support(self._on_identity(claim))
        if quoted := self._holding(claim.quote):
            return self._on_texts(claim, quoted)
        line = self._place.line if by_line else 0
        if facts := self._facts_like(claim) or self._facts_on(line):
            return _Support(Audience.strictest(self._lookup.readers(facts)), is_fact=True)
        if texts := [text for text in self._texts if text.covers(line)] or self._naming_all(claim):
            return self._on_texts(claim, texts)
        texts = [text for text in self._texts if any(self._names_in(claim, text, owner_counts=False))]
        if texts and all(text.readers for text in texts):
            return _Support(widest(text.readers for text in texts), texts)
        return _Support(self._of_files)

    def _on_texts(self, claim: Claim, texts: Sequence[_Text]) -> _Support:
        audiences = []
        for text in texts:
            told = text.claim
            is_earlier = told.from_label and not self._begins_from(claim, told.from_label, told.from_earliest)
            audiences.append(not_before(text.readers, told.from_label) if is_earlier else text.readers)
        return _Support(Audience.strictest(audiences), texts)

    def _begins_from(self, claim: Claim, label: str, day: int) -> bool:
        start = claim.object if claim.predicate in EXISTENCE else claim.valid_from
        if day == BEGINNING and has_address(label):  # A moment has no day to compare with.
            return PIN.sub("", start) == label
        with suppress(DateError):
            return bool(start and (date := self._lookup.setting.parse(start)) and date.earliest >= day)
        return False

    def _on_identity(self, claim: Claim) -> Audience:
        """Returns a name's audience: the widest of the texts that use it, as a secret name hides them all."""
        name = claim.subject if claim.predicate in (ID, TYPE) else claim.object
        audiences = [text.readers for text in self._texts if self._is_named(name, text)]
        audience = widest(audiences) if audiences else self._of_files
        if audience and self.is_quoted and claim.predicate != TYPE:
            lookup = self._lookup
            lookup.dependencies.add(ANY_FILE)
            others = lookup.store.by_id(lookup.store.mentioning(lookup.with_id(claim.subject)))
            passages = [one for one in others if one.kind == Kind.PASSAGE and not one.is_unaccepted]
            return widest([audience, *lookup.readers(passages)])
        return audience

    @cached_property
    def _of_files(self) -> Audience:
        return Audience.strictest(map(self._of_file, self._files))

    def _of_file(self, source: int) -> Audience:
        """Returns the audience that can read any part of a file."""
        if texts := [text for text in self._texts if text.claim.source == source]:
            return widest(self._unrevealed(text.claim, text.readers) for text in texts)
        if self._files[source].lower().endswith(PROSE_ENDINGS):
            return self._of_owner(source)
        lookup, audiences = self._lookup, set[Audience]()
        marks = cache(lambda: set(map(lookup.audience, lookup.store.own_audiences(source))))
        for claims in batches(lookup.store.of_source(source), 200):
            audiences.update(map(self._unrevealed, claims, lookup.readers(claims)))
            if EVERYBODY in audiences or marks() <= audiences:  # No claim is more open than its own mark.
                break
        return widest(audiences) if audiences else EVERYBODY

    def _unrevealed(self, claim: StoredClaim, readers: Audience) -> Audience:
        """Returns a claim's readers without its reveals, since revealing one claim does not open its file."""
        return Audience.strictest([readers, self._lookup.audience(claim.own_audience)])

    def _of_owner(self, source: int) -> Audience:
        """Returns the audience that knows of a note's entity, or can read any part of a chapter."""
        note = note_id(self._lookup, source) if format_of(self._files[source]) is NOTE else ""
        if note:
            return self._lookup.of_entity(self._lookup.with_id(note))
        texts = [text.readers for text in self._texts if text.claim.source == source]
        return widest(texts) if texts else EVERYBODY

    def _holding(self, excerpt: str) -> list[_Text]:
        wanted = slug(excerpt)
        texts = [text for text in self._texts if wanted in text.words] if wanted else []
        return [text for text in texts if text.covers(self._place.line)] or texts

    def _like(self, excerpt: str, least: int) -> list[_Text]:
        wanted = slug(excerpt)
        scores = [
            (fuzz.partial_ratio if len(text.words) > len(wanted) else fuzz.ratio)(
                wanted, text.words.strip("_")
            )
            for text in self._texts
        ]
        best = max([least, *scores])
        return [text for text, score in zip(self._texts, scores, strict=True) if score == best]

    def _facts_like(self, claim: Claim) -> list[StoredClaim]:
        """Returns what the cited files state of the same parties and relation, or as the same value."""
        lookup = self._lookup
        if not self._files:
            return []
        if claim.terms.relation:
            relation, inverse = lookup.config.ontology.relation(claim.predicate)
            subject, target = map(lookup.meant_by, (claim.subject, claim.object)[:: -1 if inverse else 1])
            found = lookup.links(subject, relation.name, target)
        else:
            found = lookup.values(lookup.with_id(claim.subject), claim.predicate)
            found = [one for one in found if one.kind == Kind.EXISTENCE or one.value == claim.object]
        return [one for one in found if one.source in self._files]

    def _facts_on(self, line: int) -> list[StoredClaim]:
        if not line or any(text.covers(line) for text in self._texts):
            return []
        claims = (claim for source in self._files for claim in self._lookup.store.on_line(source, line))
        return [one for one in claims if one.kind != Kind.IDENTITY]

    def _naming_all(self, claim: Claim) -> list[_Text]:
        """Returns the passages that have a claim's parties and value; those with its relation too, if any."""
        texts = [text for text in self._texts if all(self._names_in(claim, text, owner_counts=True))]
        stem = slug(claim.predicate).partition("_")[0][:4]
        return [text for text in texts if f"_{stem}" in text.words] or texts

    def _names_in(self, claim: Claim, text: _Text, owner_counts: bool) -> Iterator[bool]:
        """Yields whether a passage has each of a claim's parties, and its value."""
        if claim.predicate == IMAGE:
            yield False
            return
        for party in (claim.subject, claim.object) if claim.terms.relation else (claim.subject,):
            entity = self._lookup.meant_by(party) if claim.terms.relation else self._lookup.with_id(party)
            if entity == text.claim.subject:
                yield owner_counts
            else:
                names = [one.value for one in self._lookup.identity(entity) if one.predicate in (NAME, ALIAS)]
                yield any(self._is_named(name, text) for name in (party, *names))
        if not claim.terms.relation:
            yield _words(claim.object) in text.words

    def _is_named(self, name: str, text: _Text) -> bool:
        name = name_in(name)
        is_linked = slug(name) in (slug(name_in(link)) for link in text.passage.links)
        return is_linked or _words(name) in text.words or (not name.isascii() and slug(name) in text.words)

    def _excerpts(self, claim: Claim, texts: Collection[_Text]) -> tuple[str, ...]:
        """Returns a line from one passage of each secrecy: the cited line, or the one most like the claim."""
        said, excerpts = slug(f"{claim.subject} {claim.predicate} {claim.object}"), {}
        for text in texts:
            parts = [
                part for line in text.passage.text.split("\n") for part in line.split(". ") if slug(part)
            ]
            best = max(
                parts or [text.passage.text],
                key=lambda part: fuzz.token_set_ratio(said.replace("_", " "), part.lower()),
            )
            excerpts[text.readers] = best[:_LONGEST_EXCERPT]
        return tuple(sorted(excerpts.values()))

    def _is_masked(self, claim: Claim) -> bool:
        """Whether the quote has a part of a party's secret name, which does not hide its passage."""
        lookup, quoted = self._lookup, set(name_words(claim.quote))
        parties = (
            map(lookup.meant_by, (claim.subject, claim.object))
            if claim.terms.relation
            else [lookup.with_id(claim.subject)]
        )
        for party in parties:
            names = [one for one in lookup.identity(party) if one.predicate in (NAME, ALIAS)]
            words = {
                hidden: {
                    word for one in names if bool(one.audience) == hidden for word in name_words(one.value)
                }
                for hidden in (True, False)
            }
            if quoted & (words[True] - words[False]):
                return True
        return False
