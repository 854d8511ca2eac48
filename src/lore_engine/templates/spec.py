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
    name: Word = Field(description="The field's name.")
    type: str = Field(
        default="string",
        description="string, text, int, float, bool, enum, time_ref or ref; or `list<int>` and so on.",
    )
    items: Scalar = Field(default="string", description="With `type: list`, the type of its items.")
    required: bool = Field(default=False, description="Every instance must have it.")
    unique: bool = Field(
        default=False, description="No two instances share it. The first such field makes ids."
    )
    indexed: bool = Field(
        default=False, description="Changes nothing: every field is as quick to filter and sort on."
    )
    embedded: bool = Field(default=False, description="search_lore finds an instance by its meaning too.")
    default: Any = Field(default=None, description="Its value where none is given.")
    values: Words = Field(default=(), description="What an enum may be.")
    to: Words = Field(default=(), description="The types that a ref may point at.")
    description: str = Field(default="", description="What it means.")


class RelationSpec(Spec):
    name: Word = Field(description="The relation's name, in capitals.")
    to_type: Words = Field(default=(), description="The types that it may point at.")
    to: Words = Field(default=(), description="The same as to_type.")
    to_discriminator: str = Field(default="", description="The template that its targets belong to.")
    cardinality: Literal[
        "many", "exactly_one", "one", "at_most_one", "zero_or_one", "at_least_one", "one_or_more"
    ] = Field(default="many", description="How many targets an instance has.")
    description: str = Field(default="", description="What it means.")


class EntitySpec(Spec):
    label: Word = Field(default="DomainEntity", description="The type that its instances are a kind of.")
    type_value: Word | None = Field(default=None, description="Their own type. Default: from the id.")
    discriminator: str = Field(
        default="", description="Another name by which `to_discriminator` may call this template."
    )
    properties: tuple[PropertySpec, ...] = Field(default=(), description="Its fields.")
    temporal: bool = Field(
        default=False, description="From started_at to ended_at, or to 30 days after completed_at."
    )


class LogSpec(Spec):
    time: Word = Field(description="The time_ref property that dates each entry.")
    discriminator: str = Field(
        default="", description="Another name by which `to_discriminator` may call this template."
    )
    properties: tuple[PropertySpec, ...] = Field(default=(), description="The fields of an entry.")


class OverrideSpec(Spec):
    field: str = Field(
        description="The field. One that is not declared becomes an optional text, with a warning."
    )
    min_tier: str = Field(description="The tier needed to read it.")


class KnowledgeSpec(Spec):
    default_tier: str = Field(default="", description="The tier needed to know of any instance.")
    of: str = Field(
        default="", description="A faction, or a relation path to one, whose own tiers count too."
    )
    field_overrides: tuple[OverrideSpec, ...] = Field(
        default=(),
        description="Fields that read `[REDACTED - tier]` below a tier, where no filter, sort or total may use them.",
    )


class TotalSpec(Spec):
    count: str | bool | None = Field(
        default=None, description="true for all rows, or a field that they must have."
    )
    sum: str | None = Field(default=None, description="The field to add up.")
    avg: str | None = Field(default=None, description="The field to average.")
    min: str | None = Field(default=None, description="The field whose least value it is.")
    max: str | None = Field(default=None, description="The field whose greatest value it is.")
    first: str | None = Field(default=None, description="The field to take from the first row.")
    last: str | None = Field(default=None, description="The field to take from the last row.")
    where: dict[str, Any] = Field(default_factory=dict, description="Conditions on the rows that count.")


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
    sort: Words = Field(
        default=(),
        description="Fields or relation paths; -field for descending. Rows without a value come last. "
        "Default: oldest first.",
    )
    group_by: str = Field(
        default="",
        description="A field or path. It gives `groups`, each with its `count` and totals, which `sort` can name.",
    )
    totals: dict[Result, Annotated[TotalSpec, _OR_COUNT]] = Field(
        default_factory=dict, description="Totals, by name. A name that begins with _ is not shown."
    )
    lists: dict[Result, "QuerySpec"] = Field(
        default_factory=dict, description="Named sub-queries, over the same rows or their own `from`."
    )
    compute: dict[Result, str] = Field(
        default_factory=dict,
        description="CEL, over parameters, totals, lists, `total` and earlier values. Null if it fails.",
    )
    select: Words | dict[str, Words] = Field(
        default=(), description="The fields to show, or a mapping from a key to the fields to try in turn."
    )
    limit: Annotated[int, Field(ge=1)] | None = Field(default=None, description="The most rows to give.")
    rows: str | bool = Field(
        default="",
        description="The key for its rows, false for none, or `.` to make the first row the result.",
    )
    discloses: Words = Field(default=(), description="Totals that count what the viewer cannot see.")


class WriteSpec(Spec):
    to: str = Field(default="", description="The template to add to. Default: this one.")
    set: dict[str, Any] = Field(default_factory=dict, description="Fields, each a value or a $parameter.")
    spread: Words = Field(default=(), alias="with", description="Parameters that each hold more fields.")


class ParameterSpec(Spec):
    name: Annotated[str, Field(pattern=r"^([A-Za-z][A-Za-z0-9_]*|\.\.\.)$", max_length=60)] = Field(
        description="The parameter's name, or `...` for all the remaining fields."
    )
    type: Scalar | None = Field(default=None, description="Default: that of the field it is compared with.")
    required: bool | None = Field(default=None, description="Whether a caller must give it.")
    description: str = Field(default="", description="What a caller is told of it.")


class ToolSpec(Spec):
    name: Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=39)] = Field(
        description="The tool's name. Alone, it may stand for the whole mapping."
    )
    description: str = Field(default="", description="What a caller is told of it.")
    params: tuple[Annotated[ParameterSpec, _or_just("name", ParameterSpec)], ...] | None = Field(
        default=None, description="Its parameters, each a name or a mapping."
    )
    query: QuerySpec | None = Field(default=None, description="What it reads.")
    write: Annotated[
        WriteSpec | None,
        BeforeValidator(
            lambda value: {"true": {}, "false": None}.get(str(value).lower(), value),
            json_schema_input_type=bool | WriteSpec,
        ),
    ] = Field(default=None, description="In place of a query, the instance or entry that it records.")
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
    message: str = Field(default="", description="What a finding says.")
    severity: Literal["error", "warning"] = Field(default="error", description="How serious a finding is.")
    kind: Literal["ontology", "anachronism", "contradiction", "orphan"] = Field(
        default="ontology", description="Which kind of finding it is."
    )


class HeaderSpec(Spec):
    id: Word = Field(description="The template's name. Alone, it may stand for the whole mapping.")
    version: Version = Field(default="", description="Any label of your own.")
    owner: str = Field(default="", description="Changes nothing.")
    description: str = Field(default="", description="What an instance is.")
    noun: Word | None = Field(
        default=None, description="One instance, in a word. Default: from `list_*`, or the id."
    )


class UiSpec(Spec):
    icon: str = Field(default="", description="Its icon.")
    color: str = Field(default="", description="Its colour.")
    list_columns: Words = Field(default=(), description="The fields that its list shows.")


class FileSpec(Spec):
    """A template. A file with only `tools`, `rules` and `filters` defines them for templates to name."""

    template: Annotated[HeaderSpec | None, _or_just("id", HeaderSpec)] = Field(
        default=None,
        description="Its id and description. A file without it defines tools and rules for templates to name.",
    )
    version: Version = Field(default="", description="The same as `template.version`.")
    description: str = Field(default="", description="The same as `template.description`.")
    entity: EntitySpec | None = Field(default=None, description="The fields of a kind of entity.")
    log: LogSpec | None = Field(default=None, description="In place of `entity`, for many dated rows.")
    fields: tuple[PropertySpec, ...] | None = Field(default=None, description="The short form of `entity`.")
    temporal: bool = Field(default=False, description="The same as `entity.temporal`.")
    relations: tuple[RelationSpec, ...] = Field(default=(), description="What an instance points at.")
    npc_knowledge: KnowledgeSpec = Field(default_factory=KnowledgeSpec, description="Who may know.")
    tiers: tuple[tuple[Words, ...], ...] = Field(
        default=(), description="More chains of tiers, as in lore.yaml."
    )
    tools: tuple[Annotated[ToolSpec, _or_just("name", ToolSpec)], ...] = Field(
        default=(), description="Its tools."
    )
    rules: tuple[Annotated[RuleSpec, _or_just("id", RuleSpec)], ...] = Field(
        default=(), description="Its rules."
    )
    filters: dict[Word, Words] = Field(
        default_factory=dict,
        description="Names for paths: the first that fits is used. The library gives `faction` and `location`.",
    )
    llm_hints: Words = Field(
        default=(), description="Added to the description of the first read tool that has no `min_tier`."
    )
    ui: UiSpec = Field(default_factory=UiSpec, description="How its list looks in the wiki.")

    @property
    def has_fields(self) -> bool:
        return not (self.entity is None and self.log is None and self.fields is None and not self.relations)
