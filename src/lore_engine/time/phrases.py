"""Reads a whole date as people write it: spans, joined and qualified, perhaps with a place beside them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lore_engine.time.date import BEGINNING, END, UNKNOWN, Date, DateError
from lore_engine.time.eras import Era
from lore_engine.time.points import UnreadError, digits, read_dotted
from lore_engine.time.scheme import Scheme
from lore_engine.time.spans import Span, now_of, read_span
from lore_engine.time.timeline import Point
from lore_engine.time.window import by_earliest
from lore_engine.time.words import DOTTED, Token, shape_of, slug, text_of

LONGEST = 200
"""Limit: Characters of a date."""
_MOST_ALTERNATIVES = 4
_SEASONS = ("spring", "summer", "autumn", "fall", "winter")

_YEAR = re.compile(r"(\d{1,7})(?: (\w+))?")
_CLOCK = re.compile(
    r"(?<=\d)(T|,?\s+)\d\d?:\d\d(:\d\d(\.\d+)?)?(\s*[AP]M)?(\s*(Z|UTC|[+-]\d\d(:?\d\d)?))?$", re.IGNORECASE
)
_BLANKED = re.compile(
    r"(?<=[-/.])(?:\?\?|xx|__)(?=[-/.\s]|$)|^(?:\?\?|xx|__)(?=[-/. ].*\d{3})", re.IGNORECASE
)
_BLANK_MONTH = re.compile(r"(?<=\d{3})-(?:\?\?|xx)$", re.IGNORECASE)
# A place is passed over only if it has no number, era or bound that could belong to the date.
_PLACE = re.compile(r"(?<=.)[@^](?=.*w)[^NSDE<>LG!a]+$|^[@^](?=[^,]*w)[^NSDE<>LG!a,]+,")
_BOUND = re.compile(r"([<>LG])[^<>LG]+|[^<>LG]+([LG])")
_YEAR_IN_A_LIST = re.compile(r"(?:^|(?<=[,|]))(?:NE?|EN|D),(?=(?:NE?|EN|D)[,|])")
_HYPHENATED = re.compile(r"E?[NS]E?-E?[NS]E?|D-D")


def read_date(scheme: Scheme, text: str) -> Date:
    if len(text) > LONGEST:
        raise DateError(f"a date has at most {LONGEST} characters, and this has {len(text)}; shorten it")
    # Most dates take one of these two forms, which are several times faster to read without tokens.
    if (match := _YEAR.fullmatch(text)) and (
        era := scheme.by_name.get(match[2]) if match[2] else scheme.bare
    ):
        return scheme.timeline.date(Point(era.year(int(match[1]))))
    if match := DOTTED.fullmatch(text):
        return scheme.timeline.date(read_dotted(scheme, match))
    text = text.strip()
    if text.casefold() in ("unknown", "?", "0000-00-00", "????-??-??", "xxxx-xx-xx"):
        return UNKNOWN
    tokens = date_tokens(scheme, text)
    try:
        date = _read(scheme, tokens)
    except UnreadError:
        raise _unread(scheme, text, tokens) from None
    if len(date.label) > LONGEST:
        raise DateError(f"written out, this date has over {LONGEST} characters; simplify it")
    return date


def date_tokens(scheme: Scheme, text: str) -> list[Token]:
    """The tokens that bear on the date: no time of day, and no place."""
    text = _CLOCK.sub("", text) if ":" in text else text
    tokens = scheme.vocabulary.tokens(_BLANKED.sub("00", _BLANK_MONTH.sub("", text)))
    shape = shape_of(tokens)
    if "w" in shape and (place := _PLACE.search(shape)):
        del tokens[place.start() : place.end()]
    return tokens[:-1] if tokens and tokens[-1].kind == "." else tokens


def _read(scheme: Scheme, tokens: list[Token]) -> Date:
    shape = shape_of(tokens)
    hedged = "~" in shape
    tokens = [token for token in tokens if token.kind not in "~_@()"]
    if "|" in shape:
        for match in _YEAR_IN_A_LIST.finditer(shape_of(tokens)):
            tokens[match.end() - 1] = Token("|", ", ")
    tokens = [token for token in tokens if token.kind != ","]
    shape = shape_of(tokens)

    if shape == "n" and not hedged:
        return now_of(scheme)
    if bound := _BOUND.fullmatch(shape):
        span = read_span(scheme, tokens[1:] if bound[1] else tokens[:-1], None)
        return _compose(*_bound(scheme, span, bound[1] or bound[2]), [span], hedged)
    if _HYPHENATED.fullmatch(shape) and _is_range(scheme, tokens):
        shape = shape.replace("-", "t")
    if re.fullmatch(r"b[^&|t]+[&|t][^&|t]+|[^&|t]+t[^&|t]+", shape):
        start, end = _spans(scheme, tokens, shape)
        if end.last.latest < start.first.earliest:
            raise DateError("that ends before it starts; write both dates in full, the earlier first")
        return _between([start, end], hedged)
    if "|" in shape and not set(shape) & set("b&t"):
        return _either(_spans(scheme, tokens, shape), hedged)
    return _between([read_span(scheme, tokens, None)], hedged)


def _is_range(scheme: Scheme, tokens: list[Token]) -> bool:
    """Whether the hyphen joins two years, as in 380-385, and not a year and its month."""
    at = shape_of(tokens).index("-")
    left, right = tokens[at - 1], tokens[at + 1]
    if left.kind + right.kind != "NN":
        return True
    months = scheme.timeline.months.numbered
    if scheme.gregorian_months and len(tokens) == 3 and max(digits(left), digits(right)) <= 2:
        return False
    if left.value in months and digits(right) > 2 and left.text.startswith("0"):
        return False
    if left.value in months and digits(right) == 4 and len(tokens) == 3:
        raise DateError(f'"{text_of(tokens)}" could be a month or a range; write year-month, or use "to"')
    return digits(right) > 2 or (right.value not in months and not right.text.startswith("0"))


def _spans(scheme: Scheme, tokens: list[Token], shape: str) -> list[Span]:
    """Read the dates on each side of "and", "or" and "to". One era can serve them all."""
    groups = [tokens[match.start() : match.end()] for match in re.finditer(r"(?<!^)[^&|t]+|^[^b&|t]+", shape)]
    if len(groups) != len(re.findall(r"[&|t]", shape)) + 1:
        raise UnreadError
    eras = [next((scheme.eras[t.value] for t in group if t.kind == "E"), None) for group in groups]
    eras = [era if len(group) > 1 else None for era, group in zip(eras, groups, strict=True)]
    spans = [read_span(scheme, group, _shared_era(groups, eras, at)) for at, group in enumerate(groups)]
    for (left, earlier), (right, later) in pairwise(zip(groups, spans, strict=True)):
        if not earlier.first.compares_with(later.first):
            raise DateError(
                "only one of these dates has an era; add it, or set `default_era` in the calendar"
            )
        if _is_shorthand(left, earlier, right, later):
            raise DateError(f'"{text_of(tokens)}" leaves part of a date out; write each in full, in order')
    return spans


def _shared_era(groups: list[list[Token]], eras: list[Era | None], at: int) -> Era | None:
    if following := next(filter(None, eras[at:]), None):
        return following
    preceding = next(filter(None, reversed(eras)), None)
    if preceding and preceding.spec.backward and shape_of(groups[at]) == "N" and groups[0][0].kind != "E":
        raise DateError(f'"{text_of(groups[at])}" could be in {preceding.name} or after it; add its era')
    return preceding


def _is_shorthand(left: list[Token], earlier: Span, right: list[Token], later: Span) -> bool:
    """Whether a number read as a year is likelier a day (1 or 2 June 1970) or a tail (1970 or 71)."""
    if shape_of(left) == "N" and digits(left[0]) <= 2 and shape_of(right).startswith(("NM", "OM")):
        return True
    backwards = later.last.latest < earlier.first.earliest
    longest = max(digits(token) for token in left)
    return backwards and shape_of(right) in ("N", "NE", "S", "SE") and digits(right[0]) < longest


def _bound(scheme: Scheme, span: Span, kind: str) -> tuple[str, int, int]:
    if kind == "L" or (kind == "<" and span.vague):
        return f"{span.last.label} or earlier", BEGINNING, span.last.latest
    if kind == "G" or span.vague:
        return f"{span.first.label} or later", span.first.earliest, END
    if kind == "<" and span.first.earliest != BEGINNING:
        return f"before {span.first.label}", BEGINNING, scheme.timeline.day_before(span.first.earliest)
    if kind == ">" and span.last.latest != END:
        return f"after {span.last.label}", scheme.timeline.day_after(span.last.latest), END
    raise DateError(f'"{span.first.label}" is open at that end; name a year instead')


def _between(spans: Sequence[Span], hedged: bool) -> Date:
    first, last = spans[0].first, spans[-1].last
    if first != last:
        return _compose(f"between {first.label} and {last.label}", first.earliest, last.latest, spans, hedged)
    if not first.approximate and (hedged or any(span.approximate for span in spans)):
        return Date(f"about {first.label}", first.earliest, first.latest, approximate=True)
    return first


def _either(spans: list[Span], hedged: bool) -> Date:
    dates = sorted({date for span in spans for date in span[:2]}, key=by_earliest)
    last = max(reversed(dates), key=lambda date: date.latest)
    hedged = hedged or any(span.approximate for span in spans)
    if not 1 < len(dates) <= _MOST_ALTERNATIVES or any(span.first != span.last for span in spans):
        return _between([Span(dates[0], last)], hedged)
    return _compose(" or ".join(date.label for date in dates), dates[0].earliest, last.latest, spans, hedged)


def _compose(label: str, earliest: int, latest: int, spans: Sequence[Span], hedged: bool) -> Date:
    if hedged or any(span.approximate or span.first.approximate or span.last.approximate for span in spans):
        return Date(f"{label} (roughly)", earliest, latest, approximate=True)
    return Date(label, earliest, latest)


def _unread(scheme: Scheme, text: str, tokens: list[Token]) -> DateError:
    shape = shape_of(tokens)
    if words := re.search(r"O?w+(_+w+)*", shape):
        name = text_of(tokens[words.start() : words.end()])
        rest = re.sub("[_,~]", "", shape[: words.start()] + "*" + shape[words.end() :])
        if re.fullmatch(r"[NO]-?\*-?NE?|\*[NO]NE?|\*NE|O\*NE?", rest):
            return scheme.unknown(name, "M")
        if slug(name) in _SEASONS:
            return DateError(f'the calendar has no season "{name}"; add it to the calendar\'s `seasons`')
        if re.search(r"[NS]\*$|^[<>LGb]?\*N$", rest) and name[0].isalnum() and "(" not in rest:
            return scheme.unknown(name, "EMZ")
        if rest.lstrip("123<>") == "*" and "did you mean" in str(error := scheme.unknown(name, "EP")):
            return error
    era = scheme.eras[0] if scheme.bare is scheme.timeline.plain else scheme.bare
    example = f"12 {(era.spec.short or (era.spec.id,))[0]}"
    return DateError(
        f'cannot read "{text}" as a date; write one such as "{example}", "{era.spec.id}.year_12.month_1", '
        f'"about {example}" or "unknown"'
    )
