"""Types and relations: the built-in ones in ontology.yaml, and those a world adds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Annotated, Any, Literal

import yaml
from pydantic import BeforeValidator, Field

from lore_engine.model.kin import BUILT_IN, Genders, Kinship, read_term, term
from lore_engine.model.names import snake, unknown
from lore_engine.model.spec import Spec, Words

Sides = Annotated[
    Literal["subject", "object", "both", "neither"],
    BeforeValidator(lambda value: {"true": "both", "false": "neither"}.get(str(value).lower(), value)),
]

_KIN_WORD = re.compile(r"HAS_(?:AN?_)?(?P<had>.+)|(?P<word>.+)_(?:OF|TO)")
_TREE = {name: kinship for kinship, name in BUILT_IN.items()}
_MAY_BE_BLANK = BeforeValidator(lambda value: value or {})
# A preposition must follow, as "was killed" is not KILLED.
_LINKING_VERB = re.compile(r"^(?:IS|ARE|WAS|WERE|HAS_BEEN|HAD_BEEN)_(?:(?:A|AN|THE)_)?(?=[^_]+_)")


class TypeSpec(Spec):
    is_a: str | None = Field(default=None, description="The type that this is a kind of.")
    description: str = Field(default="", description="Free text.")


class RelationSpec(Spec):
    subjects: Words = Field(default=(), alias="from", description="The subject's types; any, if absent.")
    objects: Words = Field(default=(), alias="to", description="The object's types; any, if absent.")
    inverse: str | None = Field(default=None, description="Its name when read from the object's side.")
    symmetric: bool = Field(default=False, description="It reads the same from both sides.")
    exclusive: Sides = Field(default="neither", description="The side that has only one partner at a time.")
    shared: bool = Field(default=False, description="Breaking exclusivity is unusual rather than impossible.")
    acyclic: bool = Field(default=False, description="It never leads back to where it began.")
    needs_existence: Sides = Field(
        default="neither", description="The parties that must exist while it holds."
    )
    excludes: Words = Field(
        default=(), description="Relations that cannot hold between the same two at once."
    )
    deed: bool = Field(
        default=False, description="The subject must exist when it begins, or when its object does."
    )
    inside: bool = Field(default=False, description="It puts the subject inside the object, for `within`.")
    description: str = Field(default="", description="Free text.")


class OntologySpec(Spec):
    types: dict[str, Annotated[TypeSpec, _MAY_BE_BLANK]] = Field(default={}, description="Types, by name.")
    relations: dict[str, Annotated[RelationSpec, _MAY_BE_BLANK]] = Field(
        default={}, description="Relations, by name."
    )


@dataclass(frozen=True)
class Relation:
    """A relation's canonical name and its rules. `declared` is false if the ontology does not know it."""

    name: str
    spec: RelationSpec
    declared: bool = True
    kinship: Kinship | None = None
    """What the subject is to the object, for a relation between kin."""
    genders: Genders | None = None
    """What the name says of the two, if it is an everyday word for kin: FATHER_OF is PARENT_OF, of a man."""


_UNDECLARED = RelationSpec.model_validate({})


def relation_name(written: str) -> str:
    return snake(written).upper()


class Ontology:
    """The built-in types and relations, merged with those in a world's lore.yaml."""

    def __init__(self, extension: OntologySpec) -> None:
        self._extension = extension
        specs = _built_in().types | extension.types
        self._types = {_type_key(name): name for name in specs}
        self._parents = {self.type(name): self.type(spec.is_a) for name, spec in specs.items() if spec.is_a}

        self.relations = {name: Relation(name, spec) for name, spec in _built_in().relations.items()}
        for written, spec in extension.relations.items():
            name = relation_name(written)
            inherited = self.relations[name].spec if name in self.relations else spec
            changes = {field: getattr(spec, field) for field in spec.model_fields_set}
            self.relations[name] = Relation(name, inherited.model_copy(update=changes))
        for name, kinship in _TREE.items():
            self.relations[name] = replace(self.relations[name], kinship=kinship)
        self._inverses = {
            relation_name(relation.spec.inverse): relation
            for relation in self.relations.values()
            if relation.spec.inverse and relation_name(relation.spec.inverse) not in self.relations
        }

    @cached_property
    def needing_existence(self) -> tuple[frozenset[str], frozenset[str]]:
        """The relations that hold only while their subject exists, and those that need their object."""
        needs = {name: relation.spec.needs_existence for name, relation in self.relations.items()}
        subjects, objects = (
            frozenset(name for name in needs if needs[name] in (side, "both"))
            for side in ("subject", "object")
        )
        return subjects, objects

    @cached_property
    def characters(self) -> frozenset[str]:
        """The types whose `tier` is a rank of access. That of a spell or a sword is an ordinary property."""
        return frozenset(name for name in self.types if self.is_a(name, "Person"))

    @cached_property
    def symmetric(self) -> frozenset[str]:
        return frozenset(name for name, relation in self.relations.items() if relation.spec.symmetric)

    @property
    def types(self) -> list[str]:
        return list(self._types.values())

    @property
    def relation_names(self) -> list[str]:
        return [*self.relations, *self._inverses]

    def type(self, written: str) -> str:
        """Returns the declared spelling of a type, or the text itself if it is not declared."""
        return self._types.get(_type_key(written), written)

    def declares(self, type_name: str) -> bool:
        return _type_key(type_name) in self._types

    def ancestry(self, type_name: str) -> list[str]:
        """Returns a type followed by its supertypes, nearest first."""
        chain = [self.type(type_name)]
        while (parent := self._parents.get(chain[-1])) and parent not in chain:
            chain.append(parent)
        return chain

    def is_a(self, type_name: str, wanted: str) -> bool:
        return _type_key(wanted) in map(_type_key, self.ancestry(type_name))

    def fits(self, types: Sequence[str], wanted: Sequence[str]) -> bool:
        """Whether any of `types` is one of `wanted`. An undeclared or missing type fits anywhere."""
        if not wanted or not types or not all(map(self.declares, types)):
            return True
        return any(self.is_a(name, kind) for name in types for kind in wanted)

    def relation(self, written: str) -> tuple[Relation, bool]:
        """Returns the relation that a name means, and whether the name is its inverse."""
        name = relation_name(written)
        if not self._is_declared(name) and self._is_declared(bare := _LINKING_VERB.sub("", name)):
            name = bare
        if name in self._inverses:
            return self._inverses[name], True
        if name in self.relations:
            return self.relations[name], False
        return self._of_kin(name) or (Relation(name, _UNDECLARED, declared=False), False)

    def _is_declared(self, name: str) -> bool:
        return name in self.relations or name in self._inverses or bool(self._of_kin(name))

    def _of_kin(self, name: str) -> tuple[Relation, bool] | None:
        """Reads an everyday word for kin, as in `NIECE_OF` or `HAS_NIECE`. A world's own relations come first."""
        if not (found := _KIN_WORD.fullmatch(name)) or not (
            meaning := read_term(found["had"] or found["word"])
        ):
            return None
        (kinship, gender), is_had = meaning, bool(found["had"])
        if kinship == kinship.turned and kinship in BUILT_IN:
            genders = ("", gender) if is_had else (gender, "")
            return replace(self.relations[BUILT_IN[kinship]], genders=genders), False
        if kinship in BUILT_IN:
            return replace(self.relations[BUILT_IN[kinship]], genders=(gender, "")), is_had
        if kinship.turned in BUILT_IN:
            return replace(self.relations[BUILT_IN[kinship.turned]], genders=("", gender)), not is_had
        word = relation_name(term(kinship, gender))
        if f"{word}_OF" in self.relations or f"{word}_OF" in self._inverses:
            return None
        return Relation(f"{word}_OF", _kin_spec(word), True, kinship, (gender, "")), is_had

    def kin_word(self, name: str, inverse: bool, genders: Sequence[str]) -> str | None:
        """Returns the name for a built-in relation, or its inverse, that also says these genders."""
        if name not in _TREE or not any(genders):
            return None
        of_object = not genders[0]
        word = relation_name(term(_TREE[name].turned if of_object else _TREE[name], genders[of_object]))
        spelled = f"{word}_OF" if of_object == inverse else f"HAS_{word}"
        return spelled if self.relation(spelled)[0].genders else None

    def limited_to(self, types: Iterable[str], relations: Iterable[str]) -> "Ontology":
        """Returns the built-in ontology, with only those of the world's additions that these names need."""
        kinds = {kind for name in types for kind in self.ancestry(name)}
        names = {self.relation(written)[0].name for written in relations}
        own_types, own_relations = self._extension.types.items(), self._extension.relations.items()
        return Ontology(
            OntologySpec(
                types={name: spec for name, spec in own_types if self.type(name) in kinds},
                relations={name: spec for name, spec in own_relations if relation_name(name) in names},
            )
        )

    def mistakes(self) -> Iterator[tuple[tuple[str, ...], str]]:
        """Yields the errors in lore.yaml's `ontology:`, each as a key path and a message."""
        for name, type_spec in self._extension.types.items():
            if type_spec.is_a and not self.declares(type_spec.is_a):
                yield ("types", name, "is_a"), unknown("type", type_spec.is_a, self.types)
            elif self.ancestry(name)[-1] in self._parents:
                yield ("types", name, "is_a"), f"{name} would be a kind of itself; remove one `is_a`"
        for name, spec in self._extension.relations.items():
            for side, wanted in (("from", spec.subjects), ("to", spec.objects)):
                for type_name in wanted:
                    if not self.declares(type_name):
                        yield ("relations", name, side), unknown("type", type_name, self.types)
            for other in spec.excludes:
                if relation_name(other) not in self.relations:
                    yield ("relations", name, "excludes"), unknown("relation", other, self.relations)


@lru_cache(maxsize=256)
def _kin_spec(word: str) -> RelationSpec:
    return RelationSpec.model_validate({"inverse": f"HAS_{word}"})


@lru_cache(maxsize=4096)
def _type_key(name: str) -> str:
    return snake(name).replace("_", "")


@cache
def _built_in() -> OntologySpec:
    text = files(__package__).joinpath("ontology.yaml").read_text(encoding="utf-8")
    data: Any = yaml.load(text, yaml.CSafeLoader)
    return OntologySpec.model_validate(data)
