"""The tables. A change here needs a migration, and a new FORMAT.

Entities, references, handles and audiences are keyed by a hash of their content, so the same lore
gets the same keys, and so the same order, however it arrived.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    and_,
    func,
    literal_column,
    select,
    types,
)

FORMAT = "0002"

metadata = MetaData()

# SQLite makes a primary key the row's own address only if it is spelled INTEGER.
Key = BigInteger().with_variant(Integer(), "sqlite")
# Both sort text by its bytes, whatever the server's locale.
Text = types.Text().with_variant(types.Text(collation="C"), "postgresql")


def _table(name: str, key: str, /, **columns: Any) -> Table:
    primary = Column(key, Key, primary_key=True, autoincrement=False)
    return Table(name, metadata, primary, *(Column(column, kind) for column, kind in columns.items()))


def _partial(name: str, where: ColumnElement[bool], *columns: ColumnElement[Any]) -> Index:
    """Returns a partial index. `store.postgres` copies the condition to its dialect, which is slow to import."""
    return Index(name, *columns, sqlite_where=where)


# One row. `generation` rises with every write. `config`, `calendars` and `templates` are the last good
# lore.yaml, the calendar files that it names and the templates; `nows` is what the journal lays over them.
# `journal` is how that file stood when last seen, `checked` the rules and stories that the findings were
# made under, and `date_kinds` whether plain dates, era dates or moments were ever stored.
state = _table(
    "state",
    "id",
    generation=BigInteger,
    config=Text,
    calendars=Text,
    nows=Text,
    journal=Text,
    templates=Text,
    checked=Text,
    date_kinds=SmallInteger,
)

# A cache: the generation that each recent write began from, and the entities that it touched.
touched = Table("touched", metadata, Column("generation", BigInteger), Column("entities", Text))

# `digest` and `basis` tell whether the content, or the config it was read under, has changed.
# Its claims are cited as lines of `file`, and by `label` if the writer gave one.
# A file's `size` and `head`, its first bytes in hex, tell whether its next version may be this one cut short.
sources = _table(
    "sources",
    "key",
    name=Text,
    digest=Text,
    basis=Text,
    relative=SmallInteger,
    file=Text,
    label=Text,
    templates=Text,
    warnings=Text,
    size=BigInteger,
    head=Text,
)

# `number` is an entry's place among all the entries, which after a merge is not the number in its text.
# `targets` are then the numbers of the revisions that it refers to.
revisions = _table(
    "revisions",
    "number",
    line=BigInteger,
    text=Text,
    undoes=BigInteger,
    proposes=SmallInteger,
    in_force=SmallInteger,
    targets=Text,
)

marks = Table(
    "marks",
    metadata,
    Column("revision", BigInteger, index=True),
    Column("kind", Text, index=True),
    Column("key", BigInteger, index=True),
    Column("detail", Text),
)

# `own_status` and `own_audience` are as written, or as a derived claim's origin has it.
# Marks turn them into `status` and `audience`.
claims = _table(
    "claims",
    "id",
    setting=Text,
    kind=SmallInteger,
    audience=BigInteger,
    status=SmallInteger,
    own_audience=BigInteger,
    own_status=SmallInteger,
    detail=Text,
    added=BigInteger,
    retracted=BigInteger,
    predicate=Text,
    subject=BigInteger,
    subject_reference=BigInteger,
    from_label=Text,
    from_earliest=BigInteger,
    from_latest=BigInteger,
    until_label=Text,
    until_earliest=BigInteger,
    until_latest=BigInteger,
    approximate=SmallInteger,
    object=BigInteger,
    object_reference=BigInteger,
    value=Text,
)

# Apart from the claims, because one line added to a file moves every line below it. Read `position` as POSITION.
# While its file is in doubt a claim is the author's alone, and `withheld` has the audience to go back to.
citations = _table(
    "citations",
    "claim",
    source=BigInteger,
    key=BigInteger,
    position=BigInteger,
    quote=Text,
    withheld=BigInteger,
)

# The pieces of a large table, so that only those that change are read again. A piece's citations are stored from
# position `filed` on, and stand `shift` further in the file: a line added above it changes one number.
pieces = Table(
    "pieces",
    metadata,
    *(Column(name, BigInteger, primary_key=True, autoincrement=False) for name in ("source", "filed")),
    *(Column(name, BigInteger) for name in ("shift", "size", "lines", "digest")),
    Column("opening", LargeBinary),
    sqlite_with_rowid=False,
)

# The keys of the claims that each piece states. They are long, and so are kept out of the rows that move.
piece_keys = Table(
    "piece_keys",
    metadata,
    *(Column(name, BigInteger, primary_key=True, autoincrement=False) for name in ("source", "filed")),
    Column("stated", LargeBinary),
)

# The files that are broken, or not yet settled.
doubts = _table("doubts", "key", name=Text, until=BigInteger, refuses=SmallInteger)

# What tells each file that is secret by its path, or was when it went, under another name.
traces = _table("traces", "key", name=Text, digest=Text, words=Text)

# The secret names that have gone, and that nothing has referred to yet.
lost_names = _table("lost_names", "key", text=Text)

audiences = _table("audiences", "key", secrets=Text)

# Each text that a claim or a secret has been dated by, and that is no date of the calendar. Numbered from 1.
moments = Table(
    "moments",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("text", Text, index=True),
)

# Derived: defined entities. `first_day` and `last_day` bound their existence for every viewer; where
# those two cannot sum it up, it is `intricate`. The `born_` days say when a character can know of them.
entities = _table(
    "entities",
    "key",
    setting=Text,
    types=Text,
    audience=BigInteger,
    first_day=BigInteger,
    last_day=BigInteger,
    intricate=SmallInteger,
    born_earliest=BigInteger,
    born_latest=BigInteger,
)

# Derived: each reference as written, and what it is bound to.
references = _table(
    "refs",
    "key",
    setting=Text,
    text=Text,
    probe=BigInteger,
    short_probe=BigInteger,
    entity=BigInteger,
    binding=SmallInteger,
    audience=BigInteger,
)

# Derived: the forms of an entity's ids and names, by which references find it.
# A `plain` one is a public id or name just as it is, and needs no further matching.
handles = Table(
    "handles",
    metadata,
    Column("handle", BigInteger, primary_key=True, autoincrement=False),
    Column("entity", BigInteger, primary_key=True, autoincrement=False),
    Column("plain", SmallInteger),
    sqlite_with_rowid=False,
)

# Derived: what each passage or image links to or names, and the secrets that other claims name. Where only a
# `part` of a name is written, each name that has it gets a row, and knowing one of them is enough. A mention
# hides only its `field`, if it has one: a qualifier, or a field of a log entry.
mentions = Table(
    "mentions",
    metadata,
    Column("claim", BigInteger, primary_key=True, autoincrement=False),
    Column("reference", BigInteger, primary_key=True, autoincrement=False, index=True),
    Column("part", BigInteger, primary_key=True, autoincrement=False),
    Column("field", Text, primary_key=True),
    sqlite_with_rowid=False,
)

# Derived: what was read to work out the secrecy of each revision's claims from their origins.
dependencies = Table(
    "dependencies",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("revision", BigInteger, primary_key=True, autoincrement=False, index=True),
    sqlite_with_rowid=False,
)

# A cache: the vector of each text under each model. No id is used twice, so a reader can ask what is new.
vectors = Table(
    "vectors",
    metadata,
    Column("id", Key, primary_key=True),
    Column("model", BigInteger),
    Column("digest", BigInteger),
    Column("vector", LargeBinary),
    Index("vectors_text", "model", "digest", unique=True),
    sqlite_autoincrement=True,
)

# Derived: the blob of each file that an image refers to. `stamp` tells whether the file has changed.
pictures = _table("pictures", "key", blob=Text, file=Text, stamp=Text)

# One row: what the URLs of pictures are signed with.
url_keys = _table("url_keys", "id", secret=Text)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Text, primary_key=True),
    *(Column(name, Text) for name in ("hash", "name", "character", "at", "tier")),
    Column("writes", SmallInteger),
    Column("tools", Text),
    Column("rate", BigInteger),
    Column("created", Text),
    Column("revoked", SmallInteger),
    Column("upto", Text),
)

# What assistants were given for a token, by OAuth. The last four columns are hashes.
grants = Table(
    "grants",
    metadata,
    Column("id", Text, primary_key=True),
    *(Column(name, Text) for name in ("token", "client", "audience", "scope", "redirect", "challenge")),
    Column("renewed", BigInteger),
    *(Column(name, Text) for name in ("code", "access", "refresh", "spent")),
)

# Derived: what the rules have found.
findings = _table(
    "findings",
    "key",
    setting=Text,
    kind=Text,
    severity=Text,
    rule=Text,
    unit=Text,
    a=BigInteger,
    b=BigInteger,
    breaches=Text,
)

_SHIFT = (
    select(pieces.c.shift)
    .where(pieces.c.source == citations.c.source, pieces.c.filed <= citations.c.position)
    .order_by(pieces.c.filed.desc())
    .limit(literal_column("1"))
    .correlate(citations)
)
POSITION = citations.c.position + func.coalesce(_SHIFT.scalar_subquery(), literal_column("0"))
"""Where a claim now stands in its source."""

IS_LINK = claims.c.object.is_not(None)
IS_DOUBTFUL = references.c.binding > literal_column("1")
"""Neither bound nor a placeholder. Few references are."""
IS_VALUE = claims.c.object.is_(None)
EITHER_SORT = (IS_VALUE, IS_LINK)
"""Each has its own index by subject, so a search by subject asks twice."""
# With `=`, SQLite would plan each statement that binds a predicate again, to see if this index serves it.
# LIKE is a function, and so can fail: each insert would keep a copy of every page that it changes.
IS_TYPE = claims.c.predicate.between(literal_column("'type'"), literal_column("'type'"))
IS_ENTRY = claims.c.kind < literal_column("0")
IS_SECRET_IDENTITY = and_(
    claims.c.audience != literal_column("0"), claims.c.kind.between(literal_column("1"), literal_column("1"))
)
IS_IN_FIELD = mentions.c.field != literal_column("''")

_c = claims.c
_partial("claims_secret_identities", IS_SECRET_IDENTITY, _c.subject)
_partial("mentions_in_fields", IS_IN_FIELD, mentions.c.claim)
_partial("claims_values", IS_VALUE, _c.subject, _c.kind)
Index("findings_a", findings.c.a)
Index("findings_b", findings.c.b)
_partial("citations_withheld", citations.c.withheld.is_not(None), citations.c.source)
_partial("refs_doubtful", IS_DOUBTFUL, references.c.binding)
Index("sources_templates", sources.c.templates)
Index("handles_entity", handles.c.entity)

# Nothing reads these while a source is being added, so a large load builds them afterwards.
DEFERRABLE = (
    Index("citations_source", citations.c.source, citations.c.position),
    # With the end in these, most links are ruled out of a question about one time, or of a full check, unread.
    _partial("claims_from", IS_LINK, _c.subject, _c.from_earliest, _c.predicate, _c.object, _c.until_latest),
    _partial("claims_to", IS_LINK, _c.object, _c.from_earliest, _c.predicate, _c.subject, _c.until_latest),
    Index("claims_predicate", _c.predicate),
    _partial("claims_types", IS_TYPE, _c.value, _c.subject),
    Index("refs_probe", references.c.probe),
    Index("refs_short_probe", references.c.short_probe),
    # A campaign's entries lie scattered through a long log. This holds them together, with all that a
    # total reads. PostgreSQL would refuse a long entry in an index.
    _partial(
        "claims_entries",
        IS_ENTRY,
        *_c["subject", "kind", "object", "from_earliest", "added", "from_latest", "from_label", "value"],
        *_c["retracted", "status", "audience", "subject_reference", "object_reference"],
    ).ddl_if(dialect="sqlite"),
    Index("refs_entity", references.c.entity),
)
