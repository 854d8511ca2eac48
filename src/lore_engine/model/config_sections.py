"""The schemas of the `notes:`, `chapters:`, `sessions:`, `tables:` and `checks:` sections of lore.yaml."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal, Self

from pathspec import GitIgnoreSpec
from pydantic import AfterValidator, Field, model_validator

from lore_engine.model.names import slug
from lore_engine.model.revision import UPLOAD_PREFIX
from lore_engine.model.spec import ONE_OR_MANY, Spec, Words

CHAPTER_ENDINGS = (".md", ".markdown", ".txt")
NOVELWRITER_PROJECT = "nwProject.nwx"
BOOK_ENDINGS = (".docx", ".epub", ".scrivx", ".scriv.zip", NOVELWRITER_PROJECT.lower())
"""Of the books that are not text. A project goes by its index file."""
PROSE_ENDINGS = (*CHAPTER_ENDINGS, *BOOK_ENDINGS)
Years = Annotated[int, Field(ge=0, le=1_000_000)] | None
ALL_RULES = "all"
_HUMAN_NAMES = ("", "human", "humans", "man", "men")


def with_slashes(pattern: str) -> str:
    """Returns a path's pattern with Windows' backslashes as slashes. One that escapes a character stays."""
    return re.sub(r"\\(?![][#!? ])", "/", pattern)


def _checked(pattern: str) -> str:
    if not pattern.strip("# "):
        raise ValueError('a pattern is empty; put quotes around one that begins with #, as in "#NPC"')
    try:
        GitIgnoreSpec.from_lines([with_slashes(pattern)] if "*" in pattern else [])
    except (ValueError, re.error):
        raise ValueError(f'"{pattern}" is not a pattern; write one such as "People/**"') from None
    return pattern


Pattern = Annotated[str, AfterValidator(_checked)]
Patterns = Annotated[tuple[Pattern, ...], ONE_OR_MANY]


class KeySpec(Spec):
    """What one key means. A word alone is `ignore`, a RELATION in capitals, or a property."""

    relation: str = Field(default="", description="Its values name the other end of this relation.")
    inverse: bool = Field(default=False, description="The value is the relation's subject, not its object.")
    valid_from: str = Field(
        default="", description="Another key, which holds the date that the relation began."
    )
    valid_until: str = Field(default="", description="Another key, which holds the date that it ended.")
    property: str = Field(default="", description="The property that it stands for, such as `born`.")
    values: dict[str, dict[str, str]] = Field(
        default={},
        description="The properties that each of these values stands for, unless they are given already.",
    )
    on: Words = Field(
        default=(),
        description="The types that this holds for; all, if absent. `Untyped` is the notes with none.",
    )
    to: Words = Field(
        default=(),
        description="The types that the other end may have; all, if absent. What has no type fits any.",
    )
    where: Literal["", "fields", "text"] = Field(
        default="", alias="in", description="Only for keys in `fields`, or for labels and headings in `text`."
    )
    former: bool = Field(default=False, description="The relation has ended, on a date that is not known.")
    ignore: bool = Field(default=False, description="It is not lore.")

    def __hash__(self) -> int:
        return hash((self.relation, self.property, self.on, self.to))

    @model_validator(mode="before")
    @classmethod
    def _spelled_out(cls, written: Any) -> Any:
        if not isinstance(written, str):
            return written
        if written.lower() == "ignore":
            return {"ignore": True}
        return {"relation" if written.isupper() else "property": written}

    @model_validator(mode="after")
    def _means_one_thing(self) -> Self:
        if self.relation and self.property:
            raise ValueError("a key is a `relation` or a `property`; keep one")
        if self.inverse and not self.relation:
            raise ValueError("`inverse` turns a relation round; add `relation`")
        if (self.to or self.former) and not self.relation:
            raise ValueError("`to` and `former` describe a relation; add `relation`")
        if (self.valid_from or self.valid_until) and not self.relation:
            raise ValueError("`valid_from` and `valid_until` date a relation; add `relation`")
        return self


class Hidden(Spec):
    """A pattern, and who may know what it matches. A pattern alone leaves that to the author."""

    path: Pattern = Field(description="A name or a pattern. Alone, it may stand for the whole mapping.")
    secret: Any = Field(default="true", description="Who may know, as `secret` is in a file.")
    whole_words: bool = Field(default=False, description="`Hook` then matches `Hooks`, but not `Fishhook`.")

    @model_validator(mode="before")
    @classmethod
    def _spelled_out(cls, written: Any) -> Any:
        if isinstance(written, dict):
            return {"path" if key == "name" else key: value for key, value in written.items()}
        return {"path": written or ""}


_Hiding = Annotated[tuple[Hidden, ...], ONE_OR_MANY]
_Meanings = Annotated[tuple[KeySpec, ...], ONE_OR_MANY]


class SecretSpec(Spec):
    folders: _Hiding = Field(default=(), description="Notes in these folders.")
    tags: _Hiding = Field(default=(), description="Notes with these tags.")
    headings: _Hiding = Field(default=(), description="These sections, with their subsections.")
    callouts: _Hiding = Field(default=(), description="Callouts of these types or titles.")
    keys: _Hiding = Field(default=(), description="These keys, in front matter and in fields.")


class PublicSpec(Spec):
    folders: Patterns = Field(default=(), description="Notes in these folders, from the top of the vault.")
    tags: Patterns = Field(default=(), description="Notes with these tags.")


class PartySpec(Spec):
    note: str = Field(default="", description="The name of the party's note.")
    name: str = Field(default="", description="Or else its name, if it has no note.")
    members: Patterns = Field(
        default=(),
        description="Where its player characters are. Default: those that its note opens by listing.",
    )

    @model_validator(mode="after")
    def _is_named_once(self) -> Self:
        if bool(self.note) == bool(self.name) or not (self.note or self.members):
            raise ValueError("a party needs its `note`, or else a `name` and `members`")
        return self


class CommonKnowledgeSpec(Spec):
    folders: Patterns = Field(default=(), description="All that is in these folders or files.")
    tags: Patterns = Field(default=(), description="All about the entities with these tags.")
    assumed: bool = Field(default=True, description="Rulers, wars and the famous count too, outside notes.")


class NotesSpec(Spec):
    types: dict[Pattern, str] = Field(
        default={},
        description="The type of one note (`People/Vex.md`), or of those with a `key=value`, a #tag or a folder. "
        "They count in that order, a deeper pattern beats a shallower one, and a type gives way to a kind "
        "of it that also matches. `none` is no type.",
    )
    keys: dict[str, _Meanings] = Field(
        default={},
        description="What a key, label or heading means: `ignore`, a RELATION in capitals, a property, or a mapping. "
        "Of a list of meanings, the first whose `on` and `to` fit holds.",
    )
    secret: SecretSpec = Field(default=SecretSpec(), description="What is secret, besides the defaults.")
    default: Literal["public", "secret"] = Field(
        default="public", description="What a note is if no rule and no `secret` of its own speaks for it."
    )
    public: PublicSpec = Field(default=PublicSpec(), description="The exceptions to `default: secret`.")
    drafts: Patterns = Field(default=(), description="Notes that are never canon.")
    timelines: bool = Field(default=False, description="Whether dated rows, items and headings are events.")
    statuses: dict[Pattern, str] = Field(
        default={}, description="The `status` of the notes in a folder, or with a #tag, that state none."
    )
    parties: Annotated[tuple[PartySpec, ...], ONE_OR_MANY] = Field(
        default=(), description="The groups of the players' characters, where no key gives their members."
    )


class ChapterSpec(Hidden):
    """The files that a pattern matches are chapters. A pattern alone leaves them public, and of no time."""

    secret: Any = Field(default="false", description="Who may know, as `secret` is in a file.")
    at: str = Field(
        default="", description="When they take place. It is the `when` of each scene that states none."
    )
    valid_from: str = Field(default="", description="When they begin. No character knows them earlier.")
    valid_until: str = Field(default="", description="When they end.")
    setting: str = Field(default="", description="Their setting; the default one, if absent.")
    story: str = Field(
        default="", description="The book or campaign that they belong to. Entries without it form one."
    )

    @model_validator(mode="after")
    def _has_one_time(self) -> Self:
        if self.at and (self.valid_from or self.valid_until):
            raise ValueError("`at` sets both ends; drop it, or `valid_from` and `valid_until`")
        return self

    @property
    def window(self) -> tuple[str, str]:
        return self.at or self.valid_from, self.at or self.valid_until


class SessionSpec(ChapterSpec):
    """The files that a pattern matches are the notes of game sessions."""

    party: str = Field(default="", description="The faction of the players' characters.")


Chapters = Annotated[tuple[ChapterSpec, ...], ONE_OR_MANY]
Sessions = Annotated[tuple[SessionSpec, ...], ONE_OR_MANY]


class TableSpec(Spec):
    type: str = Field(default="", description="The type of the rows that give none.")
    keys: dict[str, _Meanings] = Field(default={}, description="What a column means, as in `notes.keys`.")
    empty: Words = Field(
        default=(),
        description="Cells that mean nothing, such as `n/a`. A fact with one at either end is skipped.",
    )
    ignore: bool = Field(default=False, description="It is not lore.")

    @model_validator(mode="before")
    @classmethod
    def _spelled_out(cls, written: Any) -> Any:
        return {"ignore": True} if written == "ignore" else written


def spec_for(specs: Mapping[str, TableSpec], source: str, sheet: str) -> TableSpec:
    """Returns the merged settings for one table. Where two disagree, the more specific pattern wins."""
    path = source.removeprefix(UPLOAD_PREFIX)
    fitting = (pattern for pattern in specs if fits(pattern, path, sheet))
    merged = TableSpec()
    for pattern in sorted(fitting, key=lambda pattern: ("#" in pattern, "*" not in pattern, len(pattern))):
        spec = specs[pattern]
        stated = {name: getattr(spec, name) for name in spec.model_fields_set}
        added = {"keys": merged.keys | spec.keys, "empty": merged.empty + spec.empty}
        merged = merged.model_copy(update=stated | added)
    return merged


def fits(pattern: str, path: str, sheet: str) -> bool:
    """Whether a table matches a pattern: `FILE`, `FILE#SHEET`, or `#SHEET` for that sheet of any workbook."""
    files, _, sheets = with_slashes(pattern).casefold().partition("#")
    if pattern.casefold() == path.casefold():
        return True
    if sheets and not (sheet and (sheets == sheet.casefold() or fnmatchcase(sheet.casefold(), sheets))):
        return False
    return files in ("", path.casefold()) or GitIgnoreSpec.from_lines([files]).match_file(path.casefold())


def _checked_table_pattern(pattern: str) -> str:
    try:
        GitIgnoreSpec.from_lines([with_slashes(pattern).casefold().partition("#")[0]])
    except (ValueError, re.error):
        raise ValueError(f'"{pattern}" is not a pattern; write one such as "cast.xlsx#People"') from None
    return pattern


TablePattern = Annotated[str, AfterValidator(_checked_table_pattern)]


class Limits(Spec):
    youngest_parent: Years = Field(default=None, description="The least age at which someone has a child.")
    oldest_mother: Years = Field(default=None, description="The greatest age at which a mother has a child.")
    oldest_father: Years = Field(default=None, description="The same for any other parent.")
    youngest_spouse: Years = Field(default=None, description="The least age at which someone marries.")
    longest_life: Years = Field(default=None, description="The most years between a birth and a death.")
    most_parents: Years = Field(default=None, description="How many birth parents someone can have.")

    def over(self, defaults: "Limits") -> "Limits":
        return defaults.model_copy(update=self.model_dump(exclude_none=True))


HUMAN = Limits(
    youngest_parent=12,
    oldest_mother=60,
    oldest_father=90,
    youngest_spouse=12,
    longest_life=120,
    most_parents=2,
)


class ChecksSpec(Spec):
    off: Words = Field(default=(), description="The ids of rules that are not run, or `all`.")
    limits: Limits = Field(default=Limits(), description="For humans, and for people of no stated species.")
    species: dict[str, Limits] = Field(default_factory=dict, description="For each other species, by name.")

    def limits_for(self, species: str) -> Limits:
        """Returns a species' limits. Only humans have default ages: how long an elf lives is up to the author."""
        usual = self.limits.over(HUMAN)
        defaults = usual if slug(species) in _HUMAN_NAMES else Limits(most_parents=usual.most_parents)
        stated = (limits for name, limits in self.species.items() if slug(name) == slug(species))
        return next(stated, Limits()).over(defaults)

    def has_species(self, species: str) -> bool:
        return slug(species) in map(slug, self.species)

    def all_limits(self) -> list[Limits]:
        return [self.limits_for(name) for name in ("", *self.species)]
