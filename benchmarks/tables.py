"""Results as the Markdown tables of docs/operations/performance.md."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from benchmarks.ratio import Figure, Ratio, Result, Wait

PAGE = Path(__file__).parents[1] / "docs" / "operations" / "performance.md"


def table(results: Mapping[str, Sequence[Result]]) -> str:
    """A row for each measure, and a column for each size of world. Empty columns are left out."""
    by_size = {size: [result.figure for result in column] for size, column in results.items()}
    *_, largest = by_size.values()
    columns = {
        "Measure": [figure.measure for figure in largest],
        "Baseline": [figure.baseline for figure in largest],
        **{size: [_cell(figure) for figure in column] for size, column in by_size.items()},
        "At most": [figure.at_most for figure in largest],
        "Growth": [_growth(*alike) for alike in zip(*results.values(), strict=True)],
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    rows = map(_line, zip(*filled.values(), strict=True))
    return "".join((_line(filled), "|---" * len(filled), "|\n", *rows))


def write(name: str, text: str) -> None:
    """Replaces the table that follows `<!-- name -->` on the page."""
    page = PAGE.read_text(encoding="utf-8")
    page, found = re.subn(rf"(<!-- {name} -->\n)(\|.*\n)*", lambda old: old[1] + text, page)
    if not found:
        raise SystemExit(f"{PAGE.name} has no place for the table {name}.")
    PAGE.write_text(page, encoding="utf-8")


def _cell(figure: Figure) -> str:
    compared = figure.ratio or (figure.baseline_result and f"against {figure.baseline_result}")
    return _marked(f"{figure.result} ({compared})" if compared else figure.result, figure.met)


def _growth(*alike: Result) -> str:
    """For one measure in two worlds, of which the second is ten times the first."""
    match alike:
        case (Ratio() | Wait() as small, Ratio() | Wait() as large) if large.growth:
            grown = large.seconds / small.seconds
            if isinstance(large, Ratio) and large.has_fixed_baseline:
                grown /= large.baseline_seconds / small.baseline_seconds
            return _marked(f"{grown:.3g}× (≤{large.growth:g}×)", grown <= large.growth)
    return ""


def _marked(text: str, met: bool) -> str:
    return text if met else f"{text} **missed**"


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"
