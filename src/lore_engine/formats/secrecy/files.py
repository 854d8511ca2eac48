"""The secrecy that a file has as a whole, whatever its format: from its path, and from its `Context`."""

from collections.abc import Iterator
from itertools import chain

from lore_engine.formats.chapters import audiences_under, rules_for
from lore_engine.formats.context import Context
from lore_engine.formats.notes.meanings import is_draft
from lore_engine.formats.notes.secrecy import restricted, secrecy_under, strictest
from lore_engine.formats.secrecy.keys import imposed_on
from lore_engine.formats.secrecy.marks import has_secret_word
from lore_engine.model.claim import ALIAS, ID, NAME, Batch, Claim
from lore_engine.model.config import Config
from lore_engine.model.config_sections import KeySpec, fits
from lore_engine.model.names import slug
from lore_engine.model.secrecy import EVERYBODY, Audience


def path_audience(path: str, config: Config) -> Audience:
    """Who may know a file by its folders and its name. A path that ends in `/` gives what its files have."""
    return strictest(secrecy_under(config).of_path(path), *audiences_under(rules_for(path, config), config))


def is_partly_hidden(path: str, config: Config) -> bool:
    """Whether lore.yaml keeps some of a file back by its path: as a draft, by its date, or by its columns."""
    tables = (
        spec
        for pattern, spec in config.spec.tables.items()
        if fits(pattern.partition("#")[0] or "*.xlsx", path, "")
    )
    return (
        is_draft(path, config)
        or any(any(rule.window) for rule in rules_for(path, config))
        or any(spec.ignore or any(map(_keeps_back, chain(*spec.keys.values()))) for spec in tables)
    )


def _keeps_back(meaning: KeySpec) -> bool:
    return meaning.ignore or any(map(has_secret_word, [meaning.property, *chain(*meaning.values.values())]))


def hide_entity(batch: Batch, context: Context) -> Batch:
    """Hides a note by hiding the claim that defines its entity. The note's reader has applied its path."""
    if not context.kept_for:
        return batch
    claims = (
        next(restricted([one], context.kept_for)) if one.predicate == ID else one for one in batch.claims
    )
    return batch._replace(claims=claims)


def hide_passages(batch: Batch, context: Context) -> Batch:
    """Hides a chapter's passages. The chapter's reader has applied its path."""
    return batch._replace(claims=restricted(batch.claims, context.kept_for)) if context.kept_for else batch


def hide_claims(batch: Batch, context: Context) -> Batch:
    """Hides a file of any other format.

    Journals name claims by keys, of which `Terms.audience` is a part and `Terms.imposed` is not. Only a
    folder's secrecy has ever been in those keys, and never for our own YAML and JSON.
    """
    by_folder = by_name = EVERYBODY
    if context.config:
        secrecy, path = secrecy_under(context.config), batch.problems.source
        by_folder, by_name = secrecy.of_folder(path), secrecy.of_path(path)
    claims = batch.claims
    if by_name != by_folder:
        claims = _unmarked_hidden(list(claims), by_name)
    if whole := strictest(by_folder, context.kept_for):
        is_ours = batch.strict or context.lenient
        claims = (imposed_on(claim, whole) for claim in claims) if is_ours else restricted(claims, whole)
    return batch._replace(claims=claims, replaces=by_name != by_folder)


def _unmarked_hidden(claims: list[Claim], audience: Audience) -> Iterator[Claim]:
    """Hides what has no secrecy of its own. In a `secrets.yaml`, entries that say who may know them keep that."""
    marked = [claim for claim in claims if claim.terms.audience]
    hidden = {slug(claim.subject) for claim in marked if claim.predicate == ID}
    names = hidden | {
        slug(claim.object)
        for claim in claims
        if claim.predicate in (NAME, ALIAS) and (claim.terms.audience or slug(claim.subject) in hidden)
    }
    # An entry with an id and secret values alone adds to an entity, which it must not hide.
    added_to = {claim.subject for claim in marked if not claim.terms.relation} - {
        claim.subject
        for claim in claims
        if claim.predicate == NAME or not (claim.terms.audience or claim.predicate == ID)
    }

    def has_own_secrecy(claim: Claim) -> bool:
        if claim.terms.audience or (claim.predicate == ID and claim.subject in added_to):
            return True
        if claim.terms.relation:
            return slug(claim.subject) in names or slug(claim.object) in names
        return slug(claim.subject) in hidden

    for claim in claims:
        yield claim if has_own_secrecy(claim) else imposed_on(claim, audience)
