"""A note's labelled values as fields, which then mean what the same keys would in its front matter."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from lore_engine.formats.notes.hidden_text import without_hidden_text
from lore_engine.formats.notes.inline import Inline, plain, read_links, without_code, without_html
from lore_engine.formats.notes.note import Field, Value
from lore_engine.formats.notes.outline import Scope, Section
from lore_engine.formats.notes.structure.entries import Entry
from lore_engine.formats.notes.structure.items import Item, items_in
from lore_engine.formats.notes.structure.words import WORDS, is_among, is_blank
from lore_engine.formats.yaml.fields import SYNONYMS
from lore_engine.formats.yaml.nodes import Node
from lore_engine.model.binding import Link
from lore_engine.model.claim import ALIAS, EXISTENCE
from lore_engine.model.config_sections import KeySpec
from lore_engine.model.names import slug, snake
from lore_engine.model.ontology import Ontology
from lore_engine.model.secrecy import Audience

_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_BESIDE_A_DATE = re.compile(r" *\(.*|,? (?:in|at|by|during|near) (?!\d|the year).*| [-–—] (?!\d).*|^[Ii]n ")
_LONGEST_VALUE, _LONGEST_ALIAS = 200, 60
# In a statblock, these are the rules' words for a kind of monster.
_NOT_IN_CODE = ("name", "type", "aliases")


def labels_of(entries: Sequence[Entry]) -> list[Field]:
    """Returns the labelled values that speak of the note's own subject."""
    fields: dict[tuple[str, Scope], list[Field]] = defaultdict(list)
    for entry in entries:
        if not entry.label and entry.over and names_aliases(entry.over[-1].text):
            entry = entry._replace(label=entry.over[-1].text, over=entry.over[:-1])  # noqa: PLW2901
        is_left_out = entry.form == "code" and snake(entry.label) in _NOT_IN_CODE
        if entry.label and entry.is_about_note and not is_left_out:
            for text, scope in _values(entry):
                value = Value(text, (), entry.line, is_only_links=bool(read_links(entry.value).links))
                field = Field(
                    entry.label, [value], entry.line, Node(text, entry.line), scope, False, entry.form
                )
                fields[snake(entry.label), scope].append(field)
    return [
        field
        for alike in fields.values()
        for field in alike
        # A label that one section repeats is about several things.
        if alike[0].line == alike[-1].line or names_aliases(field.key)
    ]


def without_repeats(
    fields: Sequence[Field],
    labels: Sequence[Field],
    predicate_of: Callable[[Field], str],
    audience_of: Callable[[Field], Audience],
) -> list[Field]:
    """Returns the labels that no open field or earlier label has given, so that a note never contradicts itself.

    A label with several values, or a secret one, becomes a list.
    """
    given = (
        {predicate_of(one): one.line for one in fields if one.values and not audience_of(one)}
        if labels
        else {}
    )
    kept = []
    for label in labels:
        predicate = predicate_of(label)
        if predicate == ALIAS or audience_of(label):
            kept.append(_as_list(label))
        elif given.setdefault(predicate, label.line) == label.line:
            is_alone = sum(one.line == label.line and one.key == label.key for one in labels) == 1
            kept.append(label if is_alone else _as_list(label))
    return kept


def as_property(
    label: Field, meaning: KeySpec, note_type: str, ontology: Ontology
) -> tuple[Field, KeySpec] | None:
    """Returns a label with the property that it gives, if any. Its relations are read elsewhere."""
    (value,), name = label.values, meaning.property or snake(label.key)
    if label.label_form == "code" and not has_statblock(note_type, ontology):
        return None
    if SYNONYMS.get(name, name) in EXISTENCE:
        date = _BESIDE_A_DATE.sub("", value.text)
        if not any(map(str.isdigit, date)):
            return None
        label = label._replace(values=[value._replace(text=date)])
    elif value.is_only_links and not (meaning.property or meaning.values):
        return None
    values = [one._replace(is_only_links=False) for one in label.values]
    return label._replace(values=values), meaning.model_copy(update={"relation": "", "property": name})


def has_statblock(note_type: str, ontology: Ontology) -> bool:
    """Whether a statblock in a note is its own. One in the note of a town is that of its guards."""
    return ontology.fits([note_type], ("Person", "Creature", "Species", "Vehicle"))


def _as_list(label: Field) -> Field:
    return label._replace(node=Node([label.node], label.line))


def names_aliases(label: str) -> bool:
    return is_among(snake(label).replace("a_k_a", "aka"), WORDS.aliases)


def scope_of(item: Item, entry: Entry) -> Scope:
    """Returns the scope of an item, which is a comment's if it is remarked to be secret."""
    return (*entry.scope, Section("comment", "", Inline(""), entry.line)) if item.is_secret else entry.scope


def _values(entry: Entry) -> Iterator[tuple[str, Scope]]:
    written = without_code(without_hidden_text(entry.value) if entry.form == "code" else entry.value)
    if names_aliases(entry.label):
        names = (item for item in items_in(written) if not item.is_linked)
        yield from ((one.target, scope_of(one, entry)) for one in names if len(one.target) <= _LONGEST_ALIAS)
        return
    for piece in _BREAK.split(written):
        text, links, _, _ = read_links(piece)
        text = plain(without_html(text)).strip("*_ ")
        # Other words for a link would not be hidden along with the note that it leads to.
        is_named = all(slug(Link(link).name) in slug(text) for link in links)
        if is_named and not is_blank(text) and len(text) <= _LONGEST_VALUE:
            yield text, entry.scope
