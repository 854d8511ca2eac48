"""Results as the Markdown tables of docs/performance.md."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.ratio import Figure, Ratio, Result

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"


def table(results: Mapping[str, Sequence[Result]], sizes: str = "Entities") -> str:
    """Each measure, with a row for each size of world. Empty columns are left out."""
    rows = [
        (size, result.figure if isinstance(result, Ratio) else result)
        for alike in zip(*results.values(), strict=True)
        for size, result in zip(results, alike, strict=True)
    ]
    baselines = {figure.baseline for _, figure in rows} - {""}
    shared = baselines.pop() if len(baselines) == 1 else ""
    measures = [figure.measure for _, figure in rows]
    columns = {
        "Measure": [
            "" if name == above else name for name, above in zip(measures, ["", *measures], strict=False)
        ],
        sizes: [size for size, _ in rows],
        "Result": [figure.result for _, figure in rows],
        f"Baseline: {shared}" if shared else "Baseline": [_baseline(figure, shared) for _, figure in rows],
        "Ratio": [figure.ratio for _, figure in rows],
        "At most": [figure.at_most + ("" if figure.met else " **missed**") for _, figure in rows],
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    return "".join(map(_line, (filled, ["---"] * len(filled), *zip(*filled.values(), strict=True))))


def growth(small: Sequence[Result], large: Sequence[Result]) -> Iterator[Ratio]:
    """For two worlds, of which the second is ten times the first."""
    for before, after in zip(small, large, strict=True):
        if isinstance(before, Ratio) and isinstance(after, Ratio) and after.growth:
            drift = after.baseline_seconds / before.baseline_seconds if after.has_fixed_baseline else 1
            yield Ratio(
                after.measure, after.seconds, "a tenth of the world", before.seconds * drift, after.growth
            )


def write(name: str, text: str) -> None:
    """Replaces the table that follows `<!-- name -->` on the page."""
    page = PAGE.read_text(encoding="utf-8")
    page, found = re.subn(rf"(<!-- {name} -->\n)(\|.*\n)*", lambda old: old[1] + text, page)
    if not found:
        raise SystemExit(f"{PAGE.name} has no place for the table {name}.")
    PAGE.write_text(page, encoding="utf-8")


def _baseline(figure: Figure, shared: str) -> str:
    named = figure.baseline and not shared
    return f"{figure.baseline}, {figure.baseline_result}" if named else figure.baseline_result


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"
