"""The `Tool` class, the `@tool` decorator that declares one, and the argument types that tools share."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, create_model

from lore_engine.ingest.embeddings import EmbeddingWriter
from lore_engine.model.names import unknown
from lore_engine.model.problem import BadCallError, LoreError
from lore_engine.model.secrecy import Viewer
from lore_engine.queries.empty import IfEmpty
from lore_engine.queries.paging import DEFAULT_LIMIT, LARGEST_RESULT, Answer, Json, Page
from lore_engine.time.date import Date
from lore_engine.tools.relevance import Relevance, always
from lore_engine.view.images import ImageUrls
from lore_engine.view.snapshot import Snapshot, Views
from lore_engine.view.view import View
from lore_engine.writes.dry_run import DryRun
from lore_engine.writes.writer import Writer

MOST_PER_PAGE = 500
"""Cap: Items on one page of an answer."""
_LONGEST_TEXT = 1000
"""Limit: Characters of a name or query in a call. The memory tools take any length."""
AUTHORS_GROUPS = ("checks", "write")

Text = Annotated[str, Field(min_length=1, max_length=_LONGEST_TEXT)]
Name = Annotated[Text, Field(description="A name, alias or id.")]
RelationName = Annotated[
    Text, Field(description="Such as RULED, KILLED, MEMBER_OF, or an inverse: CHILD_OF.")
]
Time = Annotated[Text, Field(description="A date or moment: 385 TA, current, chapter 3, after <event>.")]


class Access(NamedTuple):
    """The parts of the engine that a call may use. A tool that takes this as a parameter writes."""

    views: Views
    writer: Writer
    dry_run: DryRun
    embedding: EmbeddingWriter
    links: ImageUrls
    setting: str | None = None


class Effect(NamedTuple):
    """What a write may do, by which a client decides whether to ask the user first, or to try again."""

    is_destructive: bool = True
    """Whether it may end, replace or open something that is there, rather than only add."""
    is_idempotent: bool = False
    """Whether the same call, made again, changes nothing more."""


ADDS = Effect(is_destructive=False)
ADDS_ONCE = Effect(is_destructive=False, is_idempotent=True)
CHANGES = Effect()
CHANGES_ONCE = Effect(is_idempotent=True)

_SETTING = Annotated[str | None, Field(max_length=_LONGEST_TEXT)], None

# A parameter of one of these types is supplied by the engine, and callers get these arguments for it.
_SUPPLIED: dict[type, dict[str, Any]] = {
    View: {"setting": _SETTING},
    Page: {
        "limit": (Annotated[int, Field(ge=1)], DEFAULT_LIMIT),
        "cursor": (Annotated[str | None, Field(description="A result's next_cursor.")], None),
    },
    Snapshot: {},
    DryRun: {},
    ImageUrls: {},
    Access: {"setting": _SETTING},
}
UPTO = "upto"
_UPTO = Annotated[str | None, Field(description="As the reader knows it by this chapter.")], None
_ARGUMENTS = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)


class Preparation(NamedTuple):
    """What is done before a tool's first call in a world, only to make it quicker."""

    run: Callable[[Writer], None]
    unless_given: tuple[str, ...] = ()
    """The arguments with which a call is quick without it."""


@dataclass(frozen=True)
class Tool:
    """One tool: its description, its arguments and their schema, and the function that runs it."""

    group: str
    name: str
    description: str
    arguments: Mapping[str, tuple[Any, Any]]
    """The type and default of each argument that the tool declares. A required one's default is `...`."""
    needs: tuple[type, ...]
    """The types of the parameters that the engine supplies."""
    run: Callable[[Json, dict[type, Any]], Json]
    prepare: Preparation | None = None
    lists_upto: bool = False
    if_empty: IfEmpty | None = None
    listed_if: Relevance = always
    """Whether a world has something for the tool. Where it has not, the tool is unlisted, and still answers."""
    effect: Effect = CHANGES
    gives: Json | None = None
    """The schema of its result."""

    @property
    def signature(self) -> str:
        """The tool's name and own arguments, with a question mark on each optional one."""
        own = (name + ("" if default is ... else "?") for name, (_, default) in self.arguments.items())
        return f"{self.name}({', '.join(own)})"

    @property
    def writes(self) -> bool:
        return Access in self.needs

    @cached_property
    def schema(self) -> Json:
        arguments = (self._all_arguments | ({UPTO: _UPTO} if self.lists_upto else {})).items()
        properties = {
            name: _schema_of(kind) | ({} if default in (..., None) else {"default": default})
            for name, (kind, default) in arguments
        }
        required = [name for name, (_, default) in arguments if default is ...]
        named = {"properties": properties} | ({"required": required} if required else {})
        return {"type": "object", **named, "additionalProperties": False}

    @property
    def is_authors(self) -> bool:
        return self.writes or self.group in AUTHORS_GROUPS

    @property
    def takes_upto(self) -> bool:
        """Whether a call may ask as a reader. A template's own argument of that name comes first."""
        return not self.is_authors and UPTO not in self.arguments

    @cached_property
    def among_scenes(self) -> "Tool":
        """The tool as a world with scenes lists it. Elsewhere `upto` would only cost tokens."""
        return replace(self, lists_upto=self.takes_upto)

    def is_open_to(self, viewer: Viewer) -> bool:
        return viewer.is_author or not self.is_authors

    def write(self, access: Access, arguments: Mapping[str, Any]) -> Answer:
        given = self._validated(arguments)
        return _as_answer(self.run(given, {Access: access._replace(setting=given.pop("setting"))}))

    def read(self, access: Access, snapshot: Snapshot, arguments: Mapping[str, Any]) -> Answer:
        given = self._validated(arguments)
        supplied: dict[type, Any] = {Snapshot: snapshot, DryRun: access.dry_run, ImageUrls: access.links}
        if View in self.needs:
            supplied[View] = snapshot.view(given.pop("setting"))
        if Page in self.needs:
            supplied[Page] = Page(min(given.pop("limit"), MOST_PER_PAGE), given.pop("cursor"))
        result = self.run(given, supplied)
        # A later page is empty because the cursor has passed all that there is.
        if self.if_empty and not (Page in supplied and supplied[Page].partial):
            result = self.if_empty.explained(supplied[View], given, result)
        return self._answer(result)

    def _answer(self, result: Json) -> Answer:
        answer = _as_answer(result)
        if len(answer.text) >= LARGEST_RESULT:
            raise LoreError(f"the answer would be over {LARGEST_RESULT:,} characters; ask for less of it")
        return answer

    def _validated(self, arguments: Mapping[str, Any]) -> Json:
        # Models often send null, or an empty string, for an argument that they mean to leave out.
        present = {name: value for name, value in arguments.items() if value is not None and value != ""}
        try:
            return dict(
                zip(self._all_arguments, vars(self._model.model_validate(present)).values(), strict=True)
            )
        except ValidationError as failure:
            mistakes = dict.fromkeys(self._mistake(error) for error in failure.errors()[:10])
            raise BadCallError(f"{self.name}: {'; '.join(mistakes)}") from None
        except ValueError:  # A number with more digits than Python will print.
            raise BadCallError(f"{self.name}: an argument is too large") from None

    def _mistake(self, error: Mapping[str, Any]) -> str:
        name = str(error["loc"][0])[:100] if error["loc"] else "arguments"
        if error["type"] == "extra_forbidden":
            return unknown("argument", name, self._all_arguments or ["(none)"])
        if error["type"] == "missing":
            return f"`{name}` is missing"
        return f"`{name}`: {error['msg']}"

    @cached_property
    def _all_arguments(self) -> dict[str, tuple[Any, Any]]:
        return {
            **self.arguments,
            **{name: one for kind in self.needs for name, one in _SUPPLIED[kind].items()},
        }

    @cached_property
    def _model(self) -> type[BaseModel]:
        # A template may call an argument `from`, `json` or `schema`, so each goes by an alias.
        fields: dict[str, Any] = {
            f"argument{place}": (kind, Field(default, alias=name))
            for place, (name, (kind, default)) in enumerate(self._all_arguments.items())
        }
        return create_model(self.name, __config__=_ARGUMENTS, **fields)


def tool(
    group: str,
    if_empty: IfEmpty | None = None,
    *,
    listed_if: Relevance = always,
    effect: Effect = CHANGES,
    gives: Json | None = None,
    prepare: Preparation | None = None,
) -> Callable[[Callable[..., Json]], Tool]:
    """Declares a function as a tool: its docstring describes it, and its annotations make its schema."""

    def declare(function: Callable[..., Json]) -> Tool:
        parameters = inspect.signature(function).parameters.values()
        needs = {
            one.name: one.annotation
            for one in parameters
            if isinstance(one.annotation, type) and one.annotation in _SUPPLIED
        }
        arguments = {
            one.name: (one.annotation, ... if one.default is one.empty else one.default)
            for one in parameters
            if one.name not in needs
        }

        def run(given: Json, supplied: dict[type, Any]) -> Json:
            return function(**given, **{name: supplied[kind] for name, kind in needs.items()})

        description = " ".join((function.__doc__ or "").split())
        return Tool(
            group,
            function.__name__,
            description,
            arguments,
            tuple(needs.values()),
            run,
            prepare,
            if_empty=if_empty,
            listed_if=listed_if,
            effect=effect,
            gives=gives,
        )

    return declare


def _as_answer(result: Json) -> Answer:
    return result if isinstance(result, Answer) else Answer(result)


@lru_cache(maxsize=1024)
def _schema_of(kind: Any) -> Json:
    """Returns a type's schema without titles (they cost tokens) or nullable unions (some clients refuse)."""
    schema = TypeAdapter(kind).json_schema()
    merged = schema.get("anyOf", [{}])[0] | schema
    return {
        key: value for key, value in merged.items() if key not in ("title", "anyOf", "maxLength", "minLength")
    }


def upto_in(arguments: Mapping[str, Any]) -> str:
    """Returns the scene at which a call asks to stop, or nothing."""
    upto = arguments.get(UPTO)
    if upto is not None and (not isinstance(upto, str) or len(upto) > 1000):
        raise BadCallError(f'`{UPTO}` must be one address, such as "chapter 9"')
    return (upto or "").strip()


def when(view: View, text: str | None) -> Date | None:
    """Parses an optional date argument in the view's calendar."""
    return view.date(text) if text else None
