"""Turns GEDCOM families into relations: marriages, children by birth or otherwise, and associations."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from lore_engine.formats.gedcom.records import Record
from lore_engine.formats.gedcom.tree import Tree, happened, place_of
from lore_engine.model.claim import Claim, Terms
from lore_engine.model.names import slug

_RELATION = Terms(relation=True)
_BY_BIRTH = ("", "birth", "natural", "biological", "unknown")
_PEDIGREES = {
    **dict.fromkeys(_BY_BIRTH, "PARENT_OF"),
    **dict.fromkeys(("adopted", "adoptive", "adoption"), "ADOPTIVE_PARENT_OF"),
    **dict.fromkeys(("foster", "guardian"), "GUARDIAN_OF"),
}
"""Vocabulary: A child's pedigree, in `PEDI`, `_FREL` or `_MREL`, gives the relation. Any other gives
`RELATED_TO`."""
_OWN_PEDIGREE = {"HUSB": "_FREL", "WIFE": "_MREL"}
_UNMARRIED = ("unmarried", "not_married", "never_married", "partners")
_STATUS = "MYHERITAGE:REL_"
"""MyHeritage gives the status of a couple as the type of an event."""
_EVENTS = {
    "MARB": "Marriage banns",
    "MARC": "Marriage contract",
    "MARL": "Marriage licence",
    "MARS": "Marriage settlement",
    "DIVF": "Filed for divorce",
    "_SEPR": "Separated",
    "RESI": "Residence",
    "CENS": "In a census",
    "EVEN": "Event",
    "FACT": "Fact",
}


class _Child(NamedTuple):
    person: Record
    links: list[Record]
    """The family's CHIL and the person's FAMC. Programs put the pedigree under either."""


def relations(tree: Tree) -> Iterator[Claim]:
    children: dict[int, dict[int, _Child]] = defaultdict(dict)

    def add(family: Record | None, person: Record | None, link: Record) -> None:
        if family and person:
            children[family.line].setdefault(person.line, _Child(person, [])).links.append(link)

    for family in tree.families:
        for link in family.all("CHIL"):
            add(family, tree.follow(link, "INDI"), link)
    for person in tree.people:
        adoptions = [link for event in person.all("ADOP") for link in event.all("FAMC")]
        for link in (*person.all("FAMC"), *adoptions):
            add(tree.follow(link, "FAM"), person, link)
        yield from _associations(tree, person)
    for family in tree.families:
        partners = [
            (link.tag, one) for link in family.all("HUSB", "WIFE") if (one := tree.follow(link, "INDI"))
        ]
        yield from _union(tree, family, [partner for _, partner in partners])
        for child in children[family.line].values():
            for role, parent in partners:
                yield from _parenthood(tree, family, role, parent, child)


def _parenthood(tree: Tree, family: Record, role: str, parent: Record, child: _Child) -> Iterator[Claim]:
    def text_of(*tags: str) -> str:
        return next((slug(text) for link in child.links if (text := link.text_of(*tags))), "")

    adoptions = [
        event
        for event in child.person.all("ADOP")
        if any(link.pointer == family.xref for link in event.all("FAMC"))
    ]
    pedigree, since = text_of(_OWN_PEDIGREE[role]) or text_of("PEDI", "_PEDI"), ""
    if adoptions and text_of("ADOP") in ("", "both", role.lower()):
        pedigree, since = "adopted", tree.dates.of(adoptions[0]).moment
    elif adoptions and not text_of(_OWN_PEDIGREE[role]):
        # The other partner adopted alone. This one is the birth parent, unless another family says who is.
        if len(child.person.all("FAMC")) > 1:
            return
        pedigree, adoptions = "birth", []
    if text_of("STAT") == "disproven":
        return
    terms = tree.restricted(_RELATION, family, *child.links, *adoptions)
    if text_of("STAT") == "challenged":
        terms = replace(terms, confidence=0.5)
    relation = _PEDIGREES.get(pedigree, "RELATED_TO")
    if relation in ("RELATED_TO", "GUARDIAN_OF"):
        terms = replace(terms, qualifiers=(("pedigree", pedigree),))
    yield Claim(tree.id_of(parent), relation, tree.id_of(child.person), since, "", terms, child.links[0].line)


def _union(tree: Tree, family: Record, couple: list[Record]) -> Iterator[Claim]:
    partners = list(map(tree.id_of, couple))
    # What is told of a family is told of each partner, and would give away one who is hidden.
    terms = tree.restricted(Terms(), family, *couple)
    for partner in partners:
        yield from tree.notes(partner, family, terms)
        for event in filter(happened, family.all("MARR", "DIV", "ANUL", "ENGA", *_EVENTS)):
            own, since = tree.restricted(terms, event), tree.dates.of(event).start
            yield from tree.notes(partner, event, own, since)
            if event.text_of("TYPE").startswith(_STATUS):
                continue
            if event.tag in _EVENTS or (event.tag == "MARR" and len(partners) == 1):
                yield tree.observation(partner, _EVENTS.get(event.tag, "Married"), event, own, since)
    for other in partners[1:]:
        for relation, start, end, records in _bonds(tree, family):
            tie = tree.restricted(_RELATION, *records, family)
            if place := place_of(records[0]):
                tie = replace(tie, qualifiers=(("place", place),))
            yield Claim(partners[0], relation, other, start, end, tie, records[0].line)


def _bonds(tree: Tree, family: Record) -> Iterator[tuple[str, str, str, list[Record]]]:
    """Each relation between the partners, its window, and the records that it rests on."""
    weddings = [event for event in family.all("MARR") if event.text.upper() not in ("N", "NO")]
    endings = [event for event in family.all("DIV", "ANUL") if event.text.upper() not in ("N", "NO")]
    engagements = list(filter(happened, family.all("ENGA")))
    for engagement in engagements:
        until = (tree.dates.of(weddings[0]).start or "unknown") if weddings else ""
        yield "BETROTHED_TO", tree.dates.of(engagement).start, until, [engagement, *weddings[:1]]
    if _never_married(family):
        yield "LOVER_OF", "", "", [family]
    elif weddings or endings or not engagements:
        for wedding in weddings or [family]:
            start, end = tree.dates.of(wedding)
            ending = _ending_of(tree, wedding, endings) if len(weddings) > 1 else next(iter(endings), None)
            if ending:
                yield "SPOUSE_OF", start or end, tree.dates.of(ending).moment or "unknown", [wedding, ending]
            else:
                yield "SPOUSE_OF", start, "" if start == end else end, [wedding]


def _ending_of(tree: Tree, wedding: Record, endings: list[Record]) -> Record | None:
    """Returns the first divorce after a wedding, for a couple who married more than once."""
    began = tree.dates.read(tree.dates.of(wedding).moment)
    dated = [(tree.dates.read(tree.dates.of(ending).moment), ending) for ending in endings]
    later = [
        (date.earliest, ending)
        for date, ending in dated
        if began.certainly_before(date) or (ending.line > wedding.line and not date.certainly_before(began))
    ]
    return min(later, key=lambda pair: pair[0])[1] if later else None


def _never_married(family: Record) -> bool:
    weddings = family.all("MARR")
    words = [family.text_of("_STAT", "_MSTAT"), *(wedding.text_of("TYPE") for wedding in weddings)]
    words += [event.text_of("TYPE").removeprefix(_STATUS) for event in family.all("EVEN") if not weddings]
    denied = [denial for denial in family.all("NO") if denial.text == "MARR" and not denial.first("DATE")]
    denied += [wedding for wedding in weddings if wedding.text.upper() in ("N", "NO")]
    return bool(denied or family.first("_NMR")) or any(slug(word) in _UNMARRIED for word in words)


def _associations(tree: Tree, person: Record) -> Iterator[Claim]:
    for link in person.all("ASSO", "ALIA"):
        if link.pointer and (other := tree.follow(link, "INDI")):
            role = "may be the same person" if link.tag == "ALIA" else link.text_of("RELA", "ROLE").lower()
            terms = replace(tree.restricted(_RELATION, link), qualifiers=(("role", role),) if role else ())
            yield Claim(tree.id_of(person), "RELATED_TO", tree.id_of(other), "", "", terms, link.line)
