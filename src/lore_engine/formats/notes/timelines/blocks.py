"""Rewrites the timelines of Obsidian's plugins as dated lists, line for line. Nothing in them is run."""

import re
from collections.abc import Callable

_BLOCK = re.compile(
    r"^(?P<fence>[ >]*(?P<marks>`{3,}+|~{3,}+)) *(?P<language>timeline[\w-]*|chronos|mermaid(?=\s+timeline\b))"
    r"[^\n]*\n(?P<body>(?:(?![ >]*(?:```|~~~))[^\n]*\n)*+)(?=[ >]*(?P=marks))",
    re.MULTILINE | re.IGNORECASE,
)
_QUOTE_MARKS = re.compile(r"(?: *>)* ?")
_LABELLED = re.compile(r"(date|time|title|content|description): *(.*)", re.IGNORECASE)
_CHRONOS = re.compile(r"[-@*=] *\[([^\]]+)\] *(?:#\w+ *)?(?:\{[^{}]*\} *)?(.*)")
_MERMAID = re.compile(r"([^:]*):(.*)")
_TAGGED = re.compile(r"<(?:span|div)\b[^<>\n]*\bdata-(?:start-)?date *=[^<>\n]*>")
_ATTRIBUTE = re.compile(r"""data-(?:start-)?(date|name|title) *= *(?:"([^"]*)"|'([^']*)')""")


def as_lists(text: str) -> tuple[str, set[int]]:
    """Returns a note's text with its timelines rewritten, and the numbers of the lines that changed."""
    rewritten = _BLOCK.sub(_as_list, text) if "```" in text or "~~~" in text else text
    if "data-" in text:
        rewritten = _TAGGED.sub(_with_its_date, rewritten)
    if rewritten == text:
        return text, set()
    pairs = enumerate(zip(text.split("\n"), rewritten.split("\n"), strict=True), 1)
    return rewritten, {number for number, (before, after) in pairs if before != after}


def _as_list(block: re.Match[str]) -> str:
    written = block["body"].split("\n")[:-1]
    quotes = block["fence"].count(">")
    margins = [_QUOTE_MARKS.findall(line)[0] if quotes else "" for line in written]
    rewrite = _REWRITERS.get(block["language"].lower(), _from_timeline)
    lines = rewrite(
        [line.removeprefix(margin).strip() for line, margin in zip(written, margins, strict=True)]
    )
    if not any(lines):  # It is a query, which lists other notes.
        return block[0]
    body = "".join(f"{margin}{line}\n" for margin, line in zip(margins, lines, strict=True))
    return f"{block['fence']}text\n{body}"


def _from_timeline(lines: list[str]) -> list[str]:
    """Each event is three lines that begin with a plus, or has `date:`, `title:` and `content:`."""
    rewritten, pluses, has_begun = [], 0, False
    for line in lines:
        labelled = None if pluses else _LABELLED.match(line)
        if line.startswith("+") and (pluses or not has_begun):
            is_date, text, pluses = pluses % 3 == 0, line[1:].strip(), pluses + 1
        else:
            is_date, text = (
                (labelled[1].lower() in ("date", "time"), labelled[2]) if labelled else (False, line)
            )
        has_begun = has_begun or is_date
        rewritten.append(f"- {text}:" if is_date else f"  {text}" if has_begun and text else "")
    return rewritten


def _from_chronos(lines: list[str]) -> list[str]:
    events = map(_CHRONOS.match, lines)
    return [
        f"- {one[1].replace('~', ' to ')}: {one[2].replace(' | ', '. ')}" if one else "" for one in events
    ]


def _from_mermaid(lines: list[str]) -> list[str]:
    events = (None if line.startswith(("title", "section", "%%")) else _MERMAID.match(line) for line in lines)
    return [
        (f"- {one[1].strip()}:" if one[1].strip() else " ") + f" {one[2]}" if one else "" for one in events
    ]


_REWRITERS: dict[str, Callable[[list[str]], list[str]]] = {"chronos": _from_chronos, "mermaid": _from_mermaid}


def _with_its_date(tag: re.Match[str]) -> str:
    """Puts the date and name of `<span data-date="..." data-name="...">` in front of its text."""
    said = {key: double or single for key, double, single in _ATTRIBUTE.findall(tag[0])}
    name = said.get("name") or said.get("title")
    return f"{tag[0]}{said.get('date', '')}: " + (f"{name}. " if name else "")
