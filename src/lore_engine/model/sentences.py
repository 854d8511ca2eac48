"""The sentences of a text, which search scores two at a time."""

import re

_SHORTEST = 24
_TIME = r"[\[(]?\d[\d:/.,\ -]{3,20}(?:[AaPp][Mm])?[\])]?\ (?:-\ )?"
_SPEAKER = rf"(?:{_TIME})?(?:\w+|(?![a-z])\w[\w'’.-]*(?:\ [\w'’.()-]+){{0,3}}):\ "
_END = re.compile(
    rf"""[.!?…\n。\uff01\uff1f\u0964\u061f](?:
        (?<=\n)(?:\s*\n|(?=[-*+]\ |{_SPEAKER}))  # A paragraph, an item of a list, or a speaker's turn.
        |(?<=[。\uff01\uff1f])[」』”]?
        |(?<!\n)(?<!\b(?:Mr|Ms|Dr|St)\.)(?<!\bMrs\.)(?<!\b[A-Z]\.)["'”’»)\]]*\s++(?![a-z])
    )""",
    re.VERBOSE,
)


def sentence_starts(text: str) -> list[int]:
    """Returns the offset of each sentence. One of a word or two says too little, and is joined to the next."""
    starts = [0]
    for end in (found.end() for found in _END.finditer(text)):
        if end - starts[-1] >= _SHORTEST and end < len(text):
            starts.append(end)
    return starts


def sentences_of(text: str) -> list[str]:
    starts = sentence_starts(text)
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]
