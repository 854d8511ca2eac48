"""The secrecy that keys and columns, such as `gm_notes`, give to the claims of YAML, JSON and tables.

It is added as `Terms.imposed`, so that it changes no claim's key. An ingest keeps each stored claim whose key
is the same, so this suits only secrecy that follows from the claim itself and from lore.yaml.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from lore_engine.formats.secrecy.marks import has_secret_word
from lore_engine.model.claim import Claim, Terms
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, Audience

KeyAudience = Callable[[str], Audience]
"""Returns who may know what stands under a key."""

_JSON_KEY = re.compile(r'"([^"]+)": ')


def by_secret_words(key: str) -> Audience:
    return AUTHOR_ONLY if has_secret_word(key) else EVERYBODY


def within_json(text: str, of_key: KeyAudience) -> Audience:
    """Returns the audience of the most secret key in some JSON, since a mapping is stored whole."""
    return Audience.strictest(map(of_key, _JSON_KEY.findall(text)))


def imposed_on(claim: Claim, audience: Audience) -> Claim:
    """Returns the claim with more secrecy, and the same key."""
    return claim._replace(terms=_imposing(claim.terms, audience)) if audience else claim


@lru_cache(maxsize=1024)
def _imposing(terms: Terms, audience: Audience) -> Terms:
    both = Audience.strictest([terms.imposed, audience])
    return replace(terms, imposed=AUTHOR_ONLY if both >= AUTHOR_ONLY else both)
