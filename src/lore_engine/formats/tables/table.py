"""One table's rows as claims: of entities, of facts, or of a template's instances."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from lore_engine.formats.context import Context
from lore_engine.formats.notes.secrecy import key_audience, restricted, strictest
from lore_engine.formats.secrecy.marks import SECRET, has_secret_word, hides_its_owner
from lore_engine.formats.tables.facts import Columns, FactRows
from lore_engine.formats.tables.mapping import BLANKS, LEFT_OUT, ColumnMapping, Faults, RelationCell
from lore_engine.formats.tables.row_ids import RowIds
from lore_engine.formats.tables.rows import TEMPLATE, Block, Header, Rows, read_blocks, warn_of_serials
from lore_engine.formats.yaml.entities import ENTITY_KEYS, FACT_KEYS, TRIPLE, ClaimBuilder
from lore_engine.formats.yaml.fields import FieldReader, Fields, Keys
from lore_engine.formats.yaml.instances import Instances, instances_of
from lore_engine.formats.yaml.nodes import Node
from lore_engine.formats.yaml.terms import window_key
from lore_engine.model.claim import ID, NAME, Claim, Terms
from lore_engine.model.names import snake
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, Audience
from lore_engine.model.template import SECRECY


class Table:
    """Turns one table's rows into claims, by what its header says that they are."""

    def __init__(self, header: Header, mapping: ColumnMapping, faults: Faults, context: Context) -> None:
        self._header, self._mapping, self._faults, self._context = header, mapping, faults, context
        self._builder = ClaimBuilder(faults, Terms(), key_audience(context.config))
        self._row_ids = RowIds(context, faults)
        self._author_only: dict[str, bool] = {}
        self._by_row = {
            header.names[index]: index for index, title in enumerate(header.cells) if mapping.by_row(title)
        }

    def claims(self, rows: Iterable[Rows]) -> Iterator[Claim]:
        header, names = self._header, self._header.names
        # An empty cell there would tell everybody, and a broken formula must not.
        guarded = {
            index
            for index, title in enumerate(header.cells)
            if self._mapping.can_hide(title) or names[index] in (SECRECY, "believed_by")
        }
        blocks: Iterator[Block]
        blocks = (block.without_errors(guarded) for block in read_blocks(header, rows, self._faults))
        first = next(blocks, None)
        blocks = chain([first] if first else [], blocks)
        config = self._context.config
        if first and config and config.setting().calendar.spec.months == "gregorian":
            warn_of_serials(header, first, self._faults)
        if TEMPLATE in names:
            names_one = first and self._context.knows(first.columns[names.index(TEMPLATE)][0])
            if names_one or not (header.of_facts or NAME in names):
                return self._instances(blocks)
        return self._facts(blocks) if header.of_facts else self._entities(blocks)

    def _columns(self, names: list[str], known: Keys, guarded: Keys) -> Columns:
        line, found = self._header.line, Problems(self._faults.source)
        own = {index: name for index, name in enumerate(names) if name and index not in self._by_row.values()}
        for name, count in Counter(filter(None, names)).items():
            if count > 1:
                found.error(line, f'two columns mean "{name}"; rename or drop one')
        header = Node({name: Node(str(index), line) for index, name in own.items()}, line)
        fields = FieldReader(found).mapping(header, "", known, guarded)
        for problem in found.all():
            self._faults.refuse(line, problem.message)
        return {name: int(str(node.value)) for name, node in fields.items()}

    def _facts(self, blocks: Iterable[Block]) -> Iterator[Claim]:
        names = [window_key(name, self._header.names) or name for name in self._header.names]
        columns = self._columns(names, FACT_KEYS, FACT_KEYS)
        if missing := [name for name in TRIPLE if name not in columns]:
            self._faults.refuse(
                self._header.line, f"a table of facts needs the column `{missing[0]}`; add it"
            )
            return iter(())
        flags = {name: index for name, index in columns.items() if self._is_author_only(name)}
        for name in flags:
            fix = "rename it if it is not the author's alone"
            self._faults.warn(
                self._header.line, f"`{name}` is left out, as part of a fact cannot hide; {fix}"
            )
            del columns[name]
        rows = FactRows(columns, self._by_row, self._mapping, self._faults, self._context.config)
        ruled = {
            name: index for name, index in columns.items() if name != SECRET and self._builder.of_key(name)
        }
        sound = (block for block in blocks if not block.damaged)
        claims = chain.from_iterable(self._marked(rows.claims(block), block, flags, ruled) for block in sound)
        if not self._row_ids:
            return claims
        titles = (self._header.cells[columns[end]] for end in ("subject", "object"))
        return self._with_row_ids(claims, *titles)

    def _with_row_ids(self, facts: Iterable[Claim], subjects: str, objects: str) -> Iterator[Claim]:
        for fact in facts:
            subject = self._row_ids.referred_to(fact.subject, fact.predicate, True, subjects, fact.line)
            other = self._row_ids.referred_to(fact.object, fact.predicate, False, objects, fact.line)
            if not self._faults.settle(LEFT_OUT):
                yield fact._replace(subject=subject, object=other)

    def _marked(
        self, facts: Iterator[Claim], block: Block, flags: Columns, ruled: Columns
    ) -> Iterator[Claim]:
        """Hides the facts that say yes in a column such as `Spoilers`, or fill one that lore.yaml hides."""
        hidden: dict[int, Audience] = {}
        for name, index in (flags | ruled).items():
            for line, cell in zip(block.lines, block.columns[index], strict=True):
                if hides_its_owner(name, cell) or (name in ruled and cell not in BLANKS):
                    hidden[line] = strictest(hidden.get(line, EVERYBODY), self._builder.of_key(name))
        if not hidden:
            return facts
        return (next(restricted([one], hidden[one.line])) if one.line in hidden else one for one in facts)

    def _entities(self, blocks: Iterable[Block]) -> Iterator[Claim]:
        columns = self._columns(self._header.names, ENTITY_KEYS, ("aliases", SECRET))
        if columns.pop("relations", None) is not None:
            fix = "put them in a table of facts, or rename the column to keep it as text"
            self._faults.refuse(self._header.line, f"a cell cannot hold `relations`; {fix}")
        can_hide = any(map(self._mapping.can_hide, self._header.cells))
        for block in blocks:
            rows = zip(
                block.lines, block.rows(columns.values()), block.rows(self._by_row.values()), strict=True
            )
            for line, cells, mapped in rows:
                row = dict(zip(columns, cells, strict=True))
                if not block.damaged:
                    yield from self._entity(row, mapped, line)
                elif can_hide:
                    # The row may have said that it is secret, and other files may name it.
                    names = {key: row.get(key, "") for key in (ID, NAME)}
                    yield from self._entity(names | {SECRET: "true"}, (), line)

    def _entity(self, row: dict[str, str], mapped: Iterable[str], line: int) -> Iterator[Claim]:
        mapping, builder = self._mapping, self._builder
        fields = mapping.typed(mapping.fields(row.items(), line), line)
        relations = mapping.apply(zip(self._by_row, mapped, strict=False), fields, line)
        if ID not in fields and mapping.is_nothing(row.get(NAME, "")):
            return
        mapping.close(fields)
        entity_id = self._row_ids.own(builder.entity_id(fields, line))
        if self._faults.settle(LEFT_OUT):
            return
        cell = row.get("aliases", "")
        if "," in cell and "aliases" in fields and fields["aliases"].value == cell:
            fix = "separate several with `;`, or end this one with `;`"
            self._faults.warn(line, f'"{cell}" is read as one alias; {fix}')
        dates = _take_dates(relations, fields)
        for claim in builder.definition(entity_id, fields, line):
            yield next(restricted([claim], AUTHOR_ONLY)) if self._is_author_only(claim.predicate) else claim
        for meaning, written, column in relations:
            name = builder.text(Node(written, line), "a name")
            if other := self._row_ids.referred_to(name, meaning.relation, meaning.inverse, column, line):
                subject, target = (other, entity_id) if meaning.inverse else (entity_id, other)
                start, end = dates.get(column, ("", ""))
                relation = Claim(subject, meaning.relation, target, start, end, builder.relation_terms, line)
                yield from (
                    restricted([relation], audience) if (audience := builder.of_key(column)) else [relation]
                )
        self._faults.settle("the cell is left out")

    def _instances(self, blocks: Iterable[Block]) -> Iterator[Claim]:
        """Each row names its template. A cell holds a list with `;` between its items."""
        readers: dict[str, Instances | None] = {}
        for block in (block for block in blocks if not block.damaged):
            for line, *cells in zip(block.lines, *block.columns, strict=True):
                row = {
                    name: cell
                    for name, cell in zip(self._header.names, cells, strict=True)
                    if name and cell not in BLANKS and not self._mapping.is_nothing(cell)
                }
                name = row.pop(TEMPLATE, "")
                if ID in row:
                    row[ID] = self._row_ids.own(row[ID])
                reader = readers[name] = readers.get(name) or instances_of(
                    self._builder, self._context, name, line
                )
                claims = list(reader.claims(self._instance(reader, row, line))) if reader else []
                if not self._faults.settle(LEFT_OUT):
                    yield from claims

    def _instance(self, reader: Instances, row: dict[str, str], line: int) -> Node:
        fields = {
            key: self._mapping.listed(cell, line) if reader.takes_many(key) else Node(cell, line)
            for key, cell in row.items()
        }
        self._mapping.close(fields)
        return Node(fields, line)

    def _is_author_only(self, column: str) -> bool:
        """Whether a column is author-only, as `DM Notes` is. `secret` is not: it says who may know the row."""
        if column not in self._author_only:
            is_hidden = column != SECRET and self._builder.of_key(column) == AUTHOR_ONLY
            self._author_only[column] = is_hidden and has_secret_word(column)
        return self._author_only[column]


def _take_dates(relations: list[RelationCell], fields: Fields) -> dict[str, list[str]]:
    """Takes the cells that date a relation out of a row's fields, and returns them by the relation's column."""
    dating = {
        column: [snake(meaning.valid_from), snake(meaning.valid_until)]
        for meaning, _, column in relations
        if (meaning.valid_from or meaning.valid_until)
        and sum(relation.column == column for relation in relations) == 1
    }
    keys = {key for pair in dating.values() for key in pair if key in fields and not has_secret_word(key)}
    cells = {key: str(fields.pop(key).value) for key in keys if isinstance(fields[key].value, str)}
    return {column: [cells.get(key, "") for key in pair] for column, pair in dating.items()}
