"""The words by which a question asks for a relation or a property."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import yaml

from lore_engine.model.names import snake
from lore_engine.model.ontology import Ontology

COMMON = frozenset(
    re.findall(
        r"\w+",
        "a about all an and any are as at be been but by can did do does for from had has have he her him his "
        "how i in is it its know me my of on or our s she tell that the their them there these they this to "
        "us was we were what when where which who whom whose why will with you your",
    )
)
_ENDINGS = re.compile(r"(?<=\w{3})(ies|ied|ing|ers|er|ed|es|s|e|y)$")
# `LED_BY` and `HAS_MEMBER` only turn the sentence round: `led` and `member` still read forward.
_TURNED = re.compile(r"^HA[SD]_|_BY$")


class Cues(NamedTuple):
    """Stems, by the way they read: for PARENT_OF, `father` reads forward and `son` backward."""

    forward: frozenset[str]
    backward: frozenset[str]

    @property
    def either(self) -> frozenset[str]:
        return self.forward | self.backward


def stem(word: str) -> str:
    return _ENDINGS.sub("", word)


@lru_cache(maxsize=4096)
def relation_cues(ontology: Ontology, name: str) -> Cues:
    spec = ontology.relation(name)[0].spec
    inverse = snake(spec.inverse or "").upper()
    forward = cues(name) | (own_stems(inverse) if _TURNED.search(inverse) else set())
    backward = _listed(inverse) | (own_stems(inverse) - forward)
    return Cues(forward | backward, forward | backward) if spec.symmetric else Cues(forward, backward)


@lru_cache(maxsize=4096)
def cues(name: str) -> frozenset[str]:
    return own_stems(name) | _listed(name)


@lru_cache(maxsize=4096)
def own_stems(name: str) -> frozenset[str]:
    return frozenset(stem(word) for word in snake(name).split("_") if word and word not in COMMON)


@lru_cache(maxsize=16)
def all_cues(ontology: Ontology) -> frozenset[str]:
    return frozenset().union(*map(cues, (*ontology.relation_names, *_vocabulary()["asking"])))


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(_vocabulary()[name].split())


def _listed(name: str) -> frozenset[str]:
    return frozenset(map(stem, _vocabulary()["asking"].get(name, "").split()))


@cache
def _vocabulary() -> Any:
    return yaml.load(files(__package__).joinpath("cues.yaml").read_text(encoding="utf-8"), yaml.CBaseLoader)
