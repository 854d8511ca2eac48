"""Who may know a note, and each part of it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

from lore_engine.formats.notes.meanings import applies, is_tag, is_under, meanings_of, stood_for
from lore_engine.formats.notes.note import NOTION_ID, Field, Note
from lore_engine.formats.notes.outline import Scope
from lore_engine.formats.secrecy.keys import KeyAudience, by_secret_words
from lore_engine.formats.secrecy.marks import (
    SECRET,
    has_secret_word,
    hides_its_owner,
    is_flag,
    marks_in_title,
    may_be_a_title,
    means_to_hide,
    says_no,
    says_yes,
    secret_words,
)
from lore_engine.formats.yaml.fields import FieldReader
from lore_engine.formats.yaml.nodes import Node, read_documents
from lore_engine.formats.yaml.terms import read_secret
from lore_engine.model.claim import Claim
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.config_sections import Hidden
from lore_engine.model.names import snake
from lore_engine.model.problem import Problems
from lore_engine.model.revision import UPLOAD_PREFIX
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, Audience, TierError

_YES_OR_NO = ("true", "yes", "false", "no")


def strictest(*audiences: Audience) -> Audience:
    if not any(audiences):
        return EVERYBODY
    both = Audience.strictest(audiences)
    return AUTHOR_ONLY if both >= AUTHOR_ONLY else both


def restricted(claims: Iterable[Claim], audience: Audience) -> Iterator[Claim]:
    """Yields the claims with an audience added. Unlike `imposed_on`, this changes their keys."""
    for claim in claims:
        yield claim._replace(terms=replace(claim.terms, audience=strictest(claim.terms.audience, audience)))


def is_switch(field: Field) -> bool:
    """Whether a field is about its note's secrecy, as `secret: noble` and `gm_only: true` are."""
    key, value = field.key, field.node.value
    if _is_own_secret(field) or (field.is_front_matter and is_flag(key)) or hides_its_owner(key, value):
        return True
    return (means_to_hide(key) or has_secret_word(key)) and str(value).lower() in _YES_OR_NO


def _is_own_secret(field: Field) -> bool:
    return field.is_front_matter and snake(field.key) == SECRET


def _marks_in(path: str) -> list[str]:
    file = path.removeprefix(UPLOAD_PREFIX).rpartition("/")[2]
    return marks_in_title(NOTION_ID.sub("", file.rpartition(".")[0] or file))


def _audience_in(node: Node, config: Config) -> tuple[Audience, str]:
    """Returns the audience that a `secret` names, and any mistake in it. A mistake makes it author-only."""
    problems = Problems("")
    audience = read_secret(FieldReader(problems), node) if node.value else AUTHOR_ONLY
    mistake = problems.all()[0].message if problems.failed else undeclared_tier(audience, config)
    return AUTHOR_ONLY if mistake else audience, mistake


def undeclared_tier(audience: Audience, config: Config) -> str:
    """Returns the error for a tier in the audience that lore.yaml lacks, or an empty string."""
    try:
        for grant in frozenset().union(*audience):
            if grant.tier:
                config.tiers.named(grant.tier)
    except TierError as error:
        return str(error)
    return ""


def audience_of(rule: Hidden, config: Config) -> tuple[Audience, str]:
    """Returns the audience of a rule in lore.yaml, and any mistake in it."""
    (node,) = read_documents(json.dumps(rule.secret or "true"), Problems(""), is_json=True)
    return _audience_in(node, config)


class Secrecy:
    """Works out audiences from the default marks and a world's own rules. All that apply must be met."""

    def __init__(self, config: Config) -> None:
        self._config, self._spec = config, config.spec.notes
        self._hiding = {
            kind: [(rule, audience_of(rule, config)[0]) for rule in rules]
            for kind, rules in self._spec.secret
        }
        self._of_name = lru_cache(maxsize=4096)(self._named)
        self.of_key: KeyAudience = lru_cache(maxsize=4096)(self._of_key)
        self.of_column: KeyAudience = lru_cache(maxsize=4096)(self._of_column)

    def of_note(self, note: Note, problems: Problems, given: Sequence[Audience] = ()) -> Audience:
        """Returns who may know a whole note. `given` are the audiences that lore.yaml gives it elsewhere."""
        path = problems.source
        if not note.readable:
            return AUTHOR_ONLY
        stated = [*self._of_place(path, _marks_in(path)), *given]
        for tag, _, scope in note.tagged:
            stated += self._of_name("tags", tag) if self._affects_whole_note(scope) else []
        for field in self._switches(note):
            audience = self._switched(field, problems) if self._affects_whole_note(field.scope) else EVERYBODY
            # Of all the ways to say no, only `secret: false` opens a note that is secret by default.
            if audience or _is_own_secret(field):
                stated.append(audience)
        if self._spec.default == "secret" and not (stated or self._is_listed_as_public(note, path)):
            return AUTHOR_ONLY
        return strictest(*stated)

    def of_path(self, path: str) -> Audience:
        """Who may know a file, going by its folders and its name."""
        return strictest(*self._of_place(path, _marks_in(path)))

    def of_folder(self, path: str) -> Audience:
        """Who may know a file, going by its folders alone."""
        return strictest(*self._of_place(path))

    def _of_place(self, path: str, labels: Sequence[str] = ()) -> Iterator[Audience]:
        name = "/".join((path.rpartition("/")[0], *labels))
        return self._ruled("folders", name, path)

    def of_scope(self, scope: Scope) -> Audience:
        found: list[Audience] = []
        for section in scope:
            if section.kind == "comment":
                return AUTHOR_ONLY
            found += self._of_name(f"{section.kind}s", section.name)
        return strictest(*found)

    def of_heading(self, name: str) -> Audience:
        return strictest(*self._of_name("headings", name))

    def of_tag(self, tag: str) -> Audience:
        return strictest(*self._of_name("tags", tag))

    def _of_key(self, key: str) -> Audience:
        ruled = self._of_name("keys", key)
        return AUTHOR_ONLY if means_to_hide(key) and not ruled else strictest(*ruled)

    def of_field(self, key: str, scope: Scope) -> Audience:
        return strictest(self.of_key(key), self.of_scope(scope))

    def _of_column(self, key: str) -> Audience:
        """Who may know what stands under a key in YAML, JSON or a table, where a misspelt mark is an error."""
        return strictest(*self._of_name("keys", key))

    def is_secret_key(self, key: str) -> bool:
        return bool(self.of_key(key))

    def doubt_about(self, kind: str, name: str, path: str = "") -> str:
        """A warning for a name such as `Secrets of the Deep`, which hides but may be only a title."""
        if not may_be_a_title(name) or any(
            applies(rule, kind, path or name) for rule, _ in self._hiding[kind]
        ):
            return ""
        entry = json.dumps(name, ensure_ascii=False)
        return (
            f"only the author sees what is under {entry}, as that has a secret word; if it is only a title, "
            f"list {{name: {entry}, secret: false}} under notes.secret.{kind} in {CONFIG_FILE}, or `true` to keep it so"
        )

    def warn_of_titles(self, note: Note, whole: Audience, problems: Problems) -> None:
        """Names the tags and headings that may be hiding by accident. `whole` is who may know the note."""
        if whole == AUTHOR_ONLY:
            found = [
                ("tags", tag, line) for tag, line, scope in note.tagged if self._affects_whole_note(scope)
            ]
            found = [] if self.of_path(problems.source) else found
        else:
            found = [("headings", one.name, one.line) for one in note.sections if one.kind == "heading"]
        for kind, name, line in found:
            if doubt := self.doubt_about(kind, name):
                problems.warn(line, doubt)

    def _affects_whole_note(self, scope: Scope) -> bool:
        """Whether a mark here hides the whole note. One in a comment does; one in a secret section does not."""
        return self.of_scope(tuple(section for section in scope if section.kind != "comment")) != AUTHOR_ONLY

    def _switches(self, note: Note) -> Iterator[Field]:
        """Yields the fields that set a note's secrecy, including those that lore.yaml maps to `secret`."""
        for field in note.fields:
            meanings = meanings_of(field.key, self._config)
            if is_switch(field):
                yield field
            for meaning, value in product(meanings, field.values):
                said = stood_for(value.text, meaning) or {meaning.property: value.text}
                if SECRET in said:
                    # Logseq has no front matter, and says `public:: true` at the top of a page.
                    is_at_top = field.is_front_matter or not field.scope
                    node = Node(said[SECRET], value.line)
                    yield field._replace(key=SECRET, node=node, is_front_matter=is_at_top)

    def _switched(self, field: Field, problems: Problems) -> Audience:
        if snake(field.key) != SECRET and says_no(field.node.value):
            return EVERYBODY
        if says_yes(field.node.value):
            return AUTHOR_ONLY
        audience, mistake = _audience_in(field.node, self._config)
        if not field.node.value:
            mistake = "it is empty; set it to true or false"
        if mistake:
            problems.warn(
                field.line, f"`{field.key}` cannot be read, so only the author sees this note: {mistake}"
            )
        return audience

    def _is_listed_as_public(self, note: Note, path: str) -> bool:
        tags = [tag for tag, _, scope in note.tagged if not self.of_scope(scope)]
        public = self._spec.public
        return any(is_under(folder, path, anywhere=False) for folder in public.folders) or any(
            is_tag(pattern, tag) for pattern in public.tags for tag in tags
        )

    def _named(self, kind: str, name: str) -> Sequence[Audience]:
        ruled = list(self._ruled(kind, name, name))
        is_hidden_callout = kind == "callouts" and any(map(is_flag, name.split()[:1]))
        return [AUTHOR_ONLY] if is_hidden_callout and not ruled else ruled

    def _ruled(self, kind: str, name: str, matched: str) -> Iterator[Audience]:
        """Yields the audiences for a name. A rule that spells out a secret word overrides that word's default."""
        words = secret_words(name)
        for rule, audience in self._hiding[kind]:
            if applies(rule, kind, matched):
                words = words - secret_words(rule.path)
                yield audience
        if words:
            yield AUTHOR_ONLY


@lru_cache(maxsize=2)
def secrecy_under(config: Config) -> Secrecy:
    return Secrecy(config)


def key_audience(config: Config | None) -> KeyAudience:
    return secrecy_under(config).of_column if config else by_secret_words
