"""Listing the findings of the consistency rules."""

from collections.abc import Collection

from lore_engine.checks.rule import Kind
from lore_engine.queries import render
from lore_engine.queries.paging import Json, Page
from lore_engine.view.finding import Finding, read_finding
from lore_engine.view.snapshot import Snapshot

_MOST_HINTS = 200
_MOST_QUOTES = 6
_LONGEST_QUOTE = 300


def of_kind(snapshot: Snapshot, setting: str | None, kind: Kind, page: Page) -> Json:
    view = snapshot.view(setting)
    rows = snapshot.findings.open(view.setting.id, kind.value)
    shown = page.take(rows, lambda chosen: [as_json(read_finding(view, row)) for row in chosen])
    return page.finish({"violations": shown, "count": snapshot.findings.count(view.setting.id, kind.value)})


def every(snapshot: Snapshot) -> list[Finding]:
    """Returns the open findings of every setting, in the order of the files."""
    found: list[Finding] = []
    for name in snapshot.config.settings:
        view = snapshot.view(name)
        for kind in Kind:
            rows = snapshot.findings.open(view.setting.id, kind.value)
            # Each hint searches every name, which is too slow for a world made of nothing but placeholders.
            found += (read_finding(view, row, hints=number < _MOST_HINTS) for number, row in enumerate(rows))
    return sorted(
        found,
        key=lambda finding: ([citation[:2] for citation in finding.citations[:1]], finding.rule, finding.id),
    )


def among(snapshot: Snapshot, keys: Collection[int], page: Page) -> tuple[list[Json], int]:
    """Returns a page of these findings, less those that the author has accepted, and their count."""
    rows = snapshot.findings.among(keys)
    shown = page.take(
        rows, lambda chosen: [as_json(read_finding(snapshot.view(row.setting), row)) for row in chosen], 0.6
    )
    return shown, len(rows)


def as_json(finding: Finding) -> Json:
    fields = finding._asdict()
    fields["sources"] = render.cited(fields.pop("citations"))
    return fields | ({"quotes": found} if (found := quotes(finding)) else {})


def quotes(finding: Finding) -> list[Json]:
    """Returns the words from which a finding's facts were taken: for a contradiction, those of both sides."""
    cited = {" ".join(one.quote.split()): one for one in finding.citations if one.quote}
    return [
        {"quote": render.clipped(quote, _LONGEST_QUOTE), "source": render.cited([one])[-1]}
        for quote, one in list(cited.items())[:_MOST_QUOTES]
    ]
