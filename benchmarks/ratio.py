"""One measurement against its baseline."""

from typing import NamedTuple


class Ratio(NamedTuple):
    measure: str
    seconds: float
    baseline: str
    baseline_seconds: float
    target: float

    def __str__(self) -> str:
        ratio = self.seconds / self.baseline_seconds
        cells = (self.measure, _time(self.seconds), f"{self.baseline}, {_time(self.baseline_seconds)}")
        return row(*cells, f"{ratio:.3g}", f"{self.target:g}", met=ratio <= self.target)


def row(*cells: str, met: bool = True) -> str:
    return f"| {' | '.join(cells)}{'' if met else ' (missed)'} |"


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
