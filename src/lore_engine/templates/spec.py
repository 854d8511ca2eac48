"""A template file, as its author writes it. Both the long form and the short one fit these models."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from lore_engine.model.spec import Spec, Words

Word = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=60)]
Result = Annotated[str, Field(pattern=r"^_?[A-Za-z][A-Za-z0-9_]*$", max_length=60)]
"""A key of a result. One that begins with _ is only a step towards another, and is not shown."""
Scalar = Literal["string", "text", "int", "float", "bool", "enum", "time_ref", "ref"]
Version = str | float


def _or_just(key: str, model: type[Spec]) -> BeforeValidator:
    """A mapping may be cut down to the value of one of its keys."""
    return BeforeValidator(
        lambda value: {key: value} if isinstance(value, str) else value, json_schema_input_type=str | model
    )


class PropertySpec(Spec):
    name: Word
    type: str = Field(
        default="string",
        description="string, text, int, float, bool, enum, time_ref or ref; or list<int> and so on.",
    )
    items: Scalar = Field(default="string", description="With `type: list`, the type of its items.")
    required: bool = False
    unique: bool = Field(
        default=False, description="No two instances share it. The first such field makes ids."
    )
    indexed: bool = Field(
        default=False, description="Changes nothing: every field is as quick to filter and sort on."
    )
    embedded: bool = Field(default=False, description="search_lore finds an instance by its meaning too.")
    default: Any = None
    values: Words = Field(default=(), description="What an enum may be.")
    to: Words = Field(default=(), description="The types that a ref may point at.")
    description: str = ""


class RelationSpec(Spec):
    name: Word
    to_type: Words = Field(default=(), description="The types that it may point at.")
    to: Words = Field(default=(), description="The same as to_type.")
    to_discriminator: str = Field(default="", description="The template that its targets belong to.")
    cardinality: Literal[
        "many", "exactly_one", "one", "at_most_one", "zero_or_one", "at_least_one", "one_or_more"
    ] = "many"
    description: str = ""


class EntitySpec(Spec):
    label: Word = Field(default="DomainEntity", description="The type that its instances are a kind of.")
    type_value: Word | None = Field(default=None, description="Their own type. Default: from the id.")
    discriminator: str = ""
    properties: tuple[PropertySpec, ...] = ()
    temporal: bool = Field(
        default=False, description="From started_at to ended_at, or to 30 days after completed_at."
    )


class LogSpec(Spec):
    time: Word = Field(description="The time_ref property that dates each entry.")
    discriminator: str = ""
    properties: tuple[PropertySpec, ...] = ()


class OverrideSpec(Spec):
    field: str
    min_tier: str


class KnowledgeSpec(Spec):
    default_tier: str = Field(default="", description="The tier needed to know of any instance.")
    of: str = Field(
        default="", description="A faction, or a relation path to one, whose own tiers count too."
    )
    field_overrides: tuple[OverrideSpec, ...] = ()


class TotalSpec(Spec):
    count: str | bool | None = Field(
        default=None, description="true for all rows, or a field that they must have."
    )
    sum: str | None = None
    avg: str | None = None
    min: str | None = None
    max: str | None = None
    first: str | None = None
    last: str | None = None
    where: dict[str, Any] = Field(default_factory=dict)


_OR_COUNT = BeforeValidator(
    lambda value: {"count": True} if value == "count" else value,
    json_schema_input_type=Literal["count"] | TotalSpec,
)


class QuerySpec(Spec):
    source: str = Field(
        default="", alias="from", description="A template or an entity type. Default: this one."
    )
    where: dict[str, Any] = Field(
        default_factory=dict, description="Fields or relation paths, and their values. `or` lists choices."
    )
    sort: Words = Field(default=(), description="Fields or relation paths; -field for descending.")
    group_by: str = ""
    totals: dict[Result, Annotated[TotalSpec, _OR_COUNT]] = Field(default_factory=dict)
    lists: dict[Result, "QuerySpec"] = Field(default_factory=dict, description="Named sub-queries.")
    compute: dict[Result, str] = Field(
        default_factory=dict, description="CEL, over parameters, totals and lists."
    )
    select: Words | dict[str, Words] = Field(
        default=(), description="The fields to show, or a name for each."
    )
    limit: Annotated[int, Field(ge=1)] | None = None
    rows: str | bool = Field(default="", description="The key for its rows, or false for none.")
    discloses: Words = Field(default=(), description="Totals that count what the viewer cannot see.")


class WriteSpec(Spec):
    to: str = Field(default="", description="The template to add to. Default: this one.")
    set: dict[str, Any] = Field(default_factory=dict, description="Fields, each a value or a $parameter.")
    spread: Words = Field(default=(), alias="with", description="Parameters that each hold more fields.")


class ParameterSpec(Spec):
    name: Annotated[str, Field(pattern=r"^([A-Za-z][A-Za-z0-9_]*|\.\.\.)$", max_length=60)]
    type: Scalar | None = Field(default=None, description="Default: that of the field it is compared with.")
    required: bool | None = None
    description: str = ""


class ToolSpec(Spec):
    name: Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=39)]
    description: str = ""
    params: tuple[Annotated[ParameterSpec, _or_just("name", ParameterSpec)], ...] | None = None
    query: QuerySpec | None = None
    write: Annotated[
        WriteSpec | None,
        BeforeValidator(
            lambda value: {"true": {}, "false": None}.get(str(value).lower(), value),
            json_schema_input_type=bool | WriteSpec,
        ),
    ] = None
    min_tier: str = Field(default="", description="Viewers below this tier are not offered the tool.")
    discloses: Words = Field(default=(), description="Totals that count what the viewer cannot see.")
    keywords: Words = Field(default=(), description="Words by which a character's question asks for it.")

    @property
    def is_spelled_out(self) -> bool:
        return self.query is not None or bool(self.write and self.write.model_fields_set)


class RuleSpec(Spec):
    id: str = Field(
        description="A name to look up, a sentence, or the id of the rule that is spelled out here."
    )
    check: str = Field(default="", description="CEL that is true of every sound instance.")
    message: str = ""
    severity: Literal["error", "warning"] = "error"
    kind: Literal["ontology", "anachronism", "contradiction", "orphan"] = "ontology"


class HeaderSpec(Spec):
    id: Word
    version: Version = ""
    owner: str = ""
    description: str = ""
    noun: Word | None = Field(
        default=None, description="One instance, in a word. Default: from `list_*`, or the id."
    )


class UiSpec(Spec):
    icon: str = ""
    color: str = ""
    list_columns: Words = ()


class FileSpec(Spec):
    """A template. A file with only `tools`, `rules` and `filters` defines them for templates to name."""

    template: Annotated[HeaderSpec | None, _or_just("id", HeaderSpec)] = None
    version: Version = ""
    description: str = ""
    entity: EntitySpec | None = None
    log: LogSpec | None = None
    fields: tuple[PropertySpec, ...] | None = Field(default=None, description="The short form of `entity`.")
    temporal: bool = False
    relations: tuple[RelationSpec, ...] = ()
    npc_knowledge: KnowledgeSpec = Field(default_factory=KnowledgeSpec)
    tiers: tuple[tuple[Words, ...], ...] = Field(
        default=(), description="More chains of tiers, as in lore.yaml."
    )
    tools: tuple[Annotated[ToolSpec, _or_just("name", ToolSpec)], ...] = ()
    rules: tuple[Annotated[RuleSpec, _or_just("id", RuleSpec)], ...] = ()
    filters: dict[Word, Words] = Field(
        default_factory=dict, description="Names for paths: the first that fits is used."
    )
    llm_hints: Words = ()
    ui: UiSpec = Field(default_factory=UiSpec)

    @property
    def has_fields(self) -> bool:
        return not (self.entity is None and self.log is None and self.fields is None and not self.relations)
