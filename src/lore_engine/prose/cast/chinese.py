"""Finds speakers in Chinese, which has no capitals, by the verbs that follow their names."""

import re
from collections import Counter
from collections.abc import Sequence

_SPEAKER = re.compile(
    r"(?<![\u4e00-\u9fff])([\u4e00-\u9fff]{2,3}?)"
    r"(?:[又便也却就忙]|[冷微苦大]?笑[着著]?|[低轻輕大][声聲])?(?:说|說|道|问|問|回答|答|喊|叫道|点头|點頭|摇头|搖頭)"
)
_IN_NO_NAME = frozenset(
    "我你您他她它们們这這那谁誰的了着著是不没沒有在就也又都还還便却卻说說道问問笑一个個么麼再只很难難知"
)
_WORD = re.compile(
    "于是|然[后後]|[忽突虽]然|所以|可是|因此|大家|[众眾有]人|老[实實]|[比例]如|换句话|或者|如果|.[声聲]|继续|连忙"
)


def speakers_in(texts: Sequence[str]) -> list[str]:
    """Returns the names that come before a verb of speech, and that the text uses again."""
    found = Counter(name for text in texts for name in _SPEAKER.findall(text))
    names = {name for name in found if _IN_NO_NAME.isdisjoint(name) and not _WORD.fullmatch(name)}
    whole = "\n".join(texts) if names else ""
    # A name may have run on into an adverb.
    return sorted(
        name for name in names if whole.count(name) > 1 and not (name[2:] and found[name[:2]] >= found[name])
    )
