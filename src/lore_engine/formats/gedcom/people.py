"""What an INDI record says of one person."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from lore_engine.formats.gedcom.records import Record
from lore_engine.formats.gedcom.tree import Tree, detail_of, happened, place_of
from lore_engine.formats.yaml.fields import LONGEST_NAME
from lore_engine.model.claim import ALIAS, ID, NAME, TYPE, Claim, Terms

_PLAIN = Terms()
_GENDERS = {"M": "male", "F": "female", "X": "other"}
_NAME_PIECES = ("NPFX", "GIVN", "SPFX", "SURN", "NSFX")
_OTHER_NAMES = ("NICK", "_AKA", "_AKAN", "ALIA", "TRAN", "ROMN", "FONE")
"""Vocabulary: These tags give aliases, as does each `NAME` after the first."""
_ATTRIBUTES = {
    "TITL": "title",
    "OCCU": "occupation",
    "RESI": "residence",
    "RELI": "religion",
    "NATI": "nationality",
    "CAST": "caste",
    "EDUC": "education",
    "DSCR": "description",
    "PROP": "possessions",
}
"""Vocabulary: These tags give properties, with their dates."""
_BAPTISMS = {"CHR": "Christened", "BAPM": "Baptized"}
_FUNERALS = {"BURI": "Buried", "CREM": "Cremated"}
_EVENTS = {
    **_BAPTISMS,
    **_FUNERALS,
    "ADOP": "Adopted",
    "BARM": "Bar mitzvah",
    "BASM": "Bat mitzvah",
    "BLES": "Blessed",
    "CENS": "In a census",
    "CHRA": "Christened",
    "CONF": "Confirmed",
    "FCOM": "First communion",
    "EMIG": "Emigrated",
    "IMMI": "Immigrated",
    "NATU": "Naturalized",
    "GRAD": "Graduated",
    "ORDN": "Ordained",
    "RETI": "Retired",
    "WILL": "Made a will",
    "PROB": "Probate",
    "_MILT": "Military service",
    "EVEN": "Event",
    "FACT": "Fact",
}
"""Vocabulary: These tags give dated observations, such as `Buried: 1670; Saltmouth`."""


class Person:
    """Turns one INDI record into claims."""

    def __init__(self, tree: Tree, record: Record) -> None:
        self._tree, self._record, self._id = tree, record, tree.id_of(record)

    def claims(self) -> Iterator[Claim]:
        yield self._claim(ID, self._id, self._record)
        yield Claim(self._id, TYPE, "Person", "", "", _PLAIN, self._record.line)
        yield from self._names()
        for sex in self._record.all("SEX")[:1]:
            if gender := _GENDERS.get(sex.text[:1].upper()):
                yield self._claim("gender", gender, sex)
        yield from self._birth()
        yield from self._death()
        yield from self._attributes()
        yield from self._events()
        yield from self._tree.notes(self._id, self._record, _PLAIN)

    def _claim(
        self, predicate: str, value: str, record: Record, start: str = "", end: str = "", listed: bool = False
    ) -> Claim:
        terms = self._tree.restricted(replace(_PLAIN, listed=True) if listed else _PLAIN, record)
        return Claim(self._id, predicate, value, start, end, terms, record.line)

    def _names(self) -> Iterator[Claim]:
        main = ""
        for record in self._record.all("NAME"):
            name = _name(record.text) or _name(" ".join(map(record.text_of, _NAME_PIECES)))
            if name and name != main:
                yield self._claim(ALIAS if main else NAME, name, record)
                main = main or name
            yield from (self._claim(ALIAS, other, record) for other in _other_names(record) if other != main)
            yield from self._notes(record)
        for record in self._record.all(*_OTHER_NAMES):
            if not record.pointer and (alias := _name(record.text)):
                yield self._claim(ALIAS, alias, record)

    def _birth(self) -> Iterator[Claim]:
        births = self._happened("BIRT")
        yield from self._dates("born", births, self._happened(*_BAPTISMS))
        for birth in births:
            if place := place_of(birth):
                yield self._claim("birth_place", place, birth, listed=len(births) > 1)
            if detail_of(birth):
                yield self._tree.observation(self._id, "Born", birth, self._terms(birth), "")
            yield from self._notes(birth)

    def _death(self) -> Iterator[Claim]:
        deaths, funerals = self._happened("DEAT"), self._happened(*_FUNERALS)
        if dated := self._dates("died", deaths, funerals):
            yield from dated
        elif deaths or funerals:
            yield self._claim("died", "unknown", (deaths or funerals)[0])
        for death in deaths:
            since = self._since(death) or (dated[0].object if dated else "")
            details = {"death_place": place_of(death), "cause_of_death": death.text_of("CAUS")}
            for predicate, value in details.items():
                if value:
                    yield self._claim(predicate, value, death, since, listed=len(deaths) > 1)
            if detail_of(death):
                yield self._tree.observation(self._id, "Died", death, self._terms(death), since)
            yield from self._notes(death, since)

    def _dates(self, predicate: str, events: list[Record], sequels: list[Record]) -> list[Claim]:
        """Where a birth or death has no date, the christening or burial says when it was at the latest."""
        dates = self._tree.dates
        stated = [(event, dates.of(event).moment) for event in events]
        if claims := [self._claim(predicate, date, event) for event, date in stated if date]:
            return claims
        for sequel in sequels:
            date = dates.of(sequel).end
            if date and dates.read(latest := f"{date} or earlier").label != "unknown":
                terms = self._tree.restricted(_PLAIN, sequel, *events)
                return [Claim(self._id, predicate, latest, "", "", terms, sequel.line)]
        return []

    def _attributes(self) -> Iterator[Claim]:
        records = self._record.all(*_ATTRIBUTES)
        counts = Counter(record.tag for record in records)
        for record in records:
            start, end = self._tree.dates.of(record)
            if record.tag == "TITL" and start == end:  # A title's one date is when it was gained.
                end = ""
            if value := ", ".join(filter(None, (detail_of(record), place_of(record)))):
                yield self._claim(_ATTRIBUTES[record.tag], value, record, start, end, counts[record.tag] > 1)
            yield from self._notes(record, start)

    def _events(self) -> Iterator[Claim]:
        for event in self._happened(*_EVENTS):
            since = self._since(event)
            yield self._tree.observation(self._id, _EVENTS[event.tag], event, self._terms(event), since)
            yield from self._notes(event, since)

    def _since(self, event: Record) -> str:
        """When an event can first be known. An undated burial must not give away a death to come."""
        date = self._tree.dates.of(event).start
        if not date and event.tag in _FUNERALS and (death := self._record.first("DEAT")):
            return self._tree.dates.of(death).start
        return date

    def _happened(self, *tags: str) -> list[Record]:
        return list(filter(happened, self._record.all(*tags)))

    def _terms(self, event: Record) -> Terms:
        """A burial tells of the death, and a christening of the birth, so each is as secret as that."""
        told = "DEAT" if event.tag in _FUNERALS else "BIRT" if event.tag in _BAPTISMS else ""
        return self._tree.restricted(_PLAIN, event, *self._record.all(told))

    def _notes(self, record: Record, since: str = "") -> Iterator[Claim]:
        return self._tree.notes(self._id, record, self._terms(record), since)


def _name(written: str) -> str:
    """Slashes mark the surname, and older programs join its words with underscores."""
    return " ".join(written.replace("/", " ").replace("_", " ").split())[:LONGEST_NAME]


def _other_names(record: Record) -> Iterator[str]:
    yield from filter(None, (_name(other.text) for other in record.all(*_OTHER_NAMES)))
    if married := _name(record.text_of("_MARNM")):
        given = _name(record.text.partition("/")[0])
        yield married if " " in married else _name(f"{given} {married}")
