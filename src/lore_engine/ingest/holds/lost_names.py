"""Records the secret names that a change is about to remove, so that they can be held."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache

from lore_engine.model.claim import ALIAS, ID, NAME, PATH, TYPE
from lore_engine.model.config import Config
from lore_engine.model.hold import HeldName, Hold
from lore_engine.model.names import key_of, slug
from lore_engine.model.revision import REVISION_PREFIX
from lore_engine.model.secrecy import AUTHOR_ONLY, Audience
from lore_engine.model.spec import Spec
from lore_engine.store.session import Session
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.holds import Naming, Namings, Remembered


class LostName(Spec):
    """A secret name that has gone. It becomes a hold if anything refers to it, now or later."""

    name: HeldName
    audience: str = AUTHOR_ONLY.as_json()
    is_new: bool = True
    """Whether the name went in the transaction that is under way."""
    by_mark: bool = False
    """Whether its source hid it, and no template."""
    others: tuple[str, ...] = ()
    """The other sources that gave it too."""
    was_empty: bool = False
    """Whether its file had nothing in it even then, and so has not been emptied."""
    hidden_as: int = 0
    """The key of its entity, if it is a name of one that some other source hid."""
    in_refused_file: bool = False
    """Whether the name is only in a file that cannot be read, and has not gone. That is never journalled."""

    @property
    def key(self) -> int:
        return key_of(self.name.setting_id, self.name.id, self.name.source, str(self.in_refused_file))

    @property
    def hold(self) -> Hold:
        name = next(iter(self.name.names), self.name.text)
        source = self.name.source.replace(REVISION_PREFIX, "revision ")
        why = f'the secret "{name}" is gone from {source}, and would no longer hide what refers to it'
        return Hold(why=why, audience=self.audience, name=self.name)


def read_lost(session: Session) -> list[LostName]:
    return list(map(_parsed, Remembered(session).lost_names().values()))


def keep_lost(session: Session, names: Iterable[LostName]) -> None:
    Remembered(session).put_lost_names({one.key: one.model_dump_json(exclude_defaults=True) for one in names})


@lru_cache(maxsize=2**14)
def _parsed(text: str) -> LostName:
    return LostName.model_validate_json(text)


def note_lost(session: Session, config: Config, claim_ids: Collection[int]) -> None:
    """Remembers the secret names among some claims that are about to be removed or retracted."""
    if entities := Namings(session).with_secrets(claim_ids):
        keep_lost(session, (name for _, name in secret_names(session, config, entities, set(claim_ids))))


def secret_names(
    session: Session, config: Config, entities: Collection[int], claim_ids: Collection[int] | None = None
) -> Iterator[tuple[int, LostName]]:
    """Yields what would be lost of these entities with some of their claims, or with all, each after its entity."""
    audience_of = cache(BindingWriter(session).audience)
    for namings in by_entity(Namings(session).of(entities)).values():
        whole = Audience.strictest(audience_of(one.audience) for one in namings if one.predicate == ID)
        for one in (one for one in namings if claim_ids is None or one.claim in claim_ids):
            own = audience_of(one.audience)
            if own if one.predicate == ID else one.predicate in (NAME, ALIAS) and (own or whole):
                audience = own if one.predicate == ID else Audience.strictest([own, whole])
                yield one.entity, _lost(one, namings, audience, config)


def by_entity(namings: Iterable[Naming]) -> dict[int, list[Naming]]:
    gathered = defaultdict(list)
    for one in namings:
        gathered[one.entity].append(one)
    return gathered


def _lost(lost: Naming, namings: Sequence[Naming], audience: Audience, config: Config) -> LostName:
    def texts(*predicates: str) -> tuple[str, ...]:
        # A name that is stricter than its entity is lost by itself.
        alike = (one for one in namings if one.predicate == PATH or one.audience in (0, lost.audience))
        return tuple(dict.fromkeys(one.text for kind in predicates for one in alike if one.predicate == kind))

    is_entity = lost.predicate == ID
    is_elsewhere = slug(lost.setting) in config.settings and lost.setting != config.setting().id
    name = HeldName(
        text=lost.text,
        is_entity=is_entity,
        names=texts(NAME, ALIAS) if is_entity else (lost.text,),
        types=texts(TYPE),
        paths=texts(PATH),
        setting_id=lost.setting if is_elsewhere else "",
        source=lost.source,
    )
    hiding = (one for one in namings if one is lost or (one.predicate == ID and one.source == lost.source))
    others = {one.source for one in namings if slug(one.text) == slug(lost.text)} - {lost.source}
    hidden_by = {one.source for one in namings if one.predicate == ID and one.audience}
    return LostName(
        name=name,
        audience=audience.as_json(),
        by_mark=any(one.own_audience for one in hiding),
        was_empty=not lost.source_size,
        hidden_as=lost.entity if lost.predicate == NAME and hidden_by - {lost.source} else 0,
        others=tuple(sorted(others)),
    )
