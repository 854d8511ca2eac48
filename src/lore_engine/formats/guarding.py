"""The secrecy that a template adds to what its sources say."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lore_engine.formats.fields import Fields
from lore_engine.formats.fitting import Fitter, texts
from lore_engine.model.claim import Terms
from lore_engine.model.secrecy import AUTHOR_ONLY, Audience, Grant
from lore_engine.model.template import PATH_STEP, SECRECY, Field, Template


class Guard:
    """`groups` are the values of `hop`, where the path to an item's own faction starts."""

    def __init__(self, fitter: Fitter) -> None:
        template = self._template = fitter.template
        self._fitter = fitter
        self._made: dict[tuple[object, ...], Terms] = {}
        self._reads_secrecy = bool(template.field(SECRECY)) or fitter.lenient
        self.hop = template.field(template.of[0]) if template.of_path else None

    def whole(self, terms: Terms, fields: Fields, groups: Sequence[str]) -> Terms:
        own = texts(fields.get(SECRECY)) if self._reads_secrecy else []
        key = terms.signature, SECRECY, *own, None, *groups
        if key not in self._made:
            imposed = (
                AUTHOR_ONLY
                if self._template.retired
                else self._audience([self._template.default_tier, *own], groups)
            )
            kind = () if self._template.is_log else ("instance",)
            stamp = "\n".join((*kind, *filter(None, own), *groups))
            self._made[key] = replace(terms, imposed=imposed, stamp=stamp)
        return self._made[key]

    def field(self, terms: Terms, field: Field, groups: Sequence[str]) -> Terms:
        if not field.min_tier:
            return terms
        key = terms.signature, None, field.min_tier, *groups
        if key not in self._made:
            imposed = self._audience([field.min_tier], groups)
            self._made[key] = replace(terms, imposed=imposed, stamp="\n".join(groups))
        return self._made[key]

    def _audience(self, tiers: list[str], groups: Sequence[str]) -> Audience:
        template, tiers = self._template, list(filter(None, tiers))
        if self._fitter.lenient and any(tier not in self._fitter.config.tiers for tier in tiers):
            return AUTHOR_ONLY
        return holders_of(template, tiers, groups)


def holders_of(template: Template, tiers: Iterable[str], groups: Sequence[str]) -> Audience:
    """Those who hold each of the tiers, anywhere or within the template's faction."""
    paths = [PATH_STEP.join((group, *template.of[1:])) for group in groups]
    within = ("", *(paths if template.of_path else template.of))
    return Audience(frozenset(Grant(who, tier) for who in within) for tier in tiers)
