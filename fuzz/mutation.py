"""Changes to whole words and lines. A changed byte seldom gets past the syntax to the code behind it."""

import re
from collections.abc import Sequence
from random import Random

_WORD = re.compile(rb'"[^"\n]*"|[\w$.-]+')
_GROUP = re.compile(rb"\{[^{}\n]*\}|\[[^\[\]\n]*\]|(?<=: )[^\n]+")
_ODD = [
    *("", '""', '" "', "~", "null", "true", "[]", "{}", "[[]]", "[{}]", "[null]", "{a: b}", "[a, b]", '"*"'),
    *("0", "-1", "1.5", "1e999", "nan", "9" * 20, "9" * 400, "9" * 5000, "²", "٣", "İ", "ß", "\u0301", "\0"),
    *('"\\0"', '"\\ud83d"', '"\\n"', '"!"', '"["', '"\\\\"', '"_"', '"."', '"$"', '"#"', '"/"'),
]


class Mutator:
    def __init__(self, seeds: Sequence[bytes]) -> None:
        known = b"\n".join(seeds)
        self._odd = [text.encode() for text in _ODD]
        self._lines = known.splitlines(keepends=True)
        self._parts = {pattern: pattern.findall(known) for pattern in (_WORD, _GROUP)}

    def mutated(self, data: bytes, random: Random) -> bytes:
        pattern = random.choice((_WORD, _WORD, _GROUP, None))
        if pattern and (places := list(pattern.finditer(data))):
            place = random.choice(places)
            new = random.choice(random.choice((self._odd, *filter(None, self._parts.values()))))
            before = random.choice((b"", b"", place[0] + b" "))
            return data[: place.start()] + before + new + data[place.end() :]
        lines = data.splitlines(keepends=True)
        at = random.randrange(len(lines) + 1)
        lines[at : at + random.randrange(3)] = random.sample(self._lines, random.randrange(2))
        return b"".join(lines)
