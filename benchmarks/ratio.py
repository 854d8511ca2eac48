"""What a benchmark gives: a time against its baseline's, or a figure that stands alone."""

from typing import NamedTuple


class Figure(NamedTuple):
    measure: str
    result: str
    baseline: str = ""
    baseline_result: str = ""
    ratio: str = ""
    at_most: str = ""
    met: bool = True

    @property
    def figure(self) -> "Figure":
        return self


class Ratio(NamedTuple):
    measure: str
    seconds: float
    baseline: str
    baseline_seconds: float
    target: float | None = None
    growth: float | None = None
    """How many times longer it may take in a world ten times the size."""
    has_fixed_baseline: bool = False
    """If so, a change in the baseline's time between two worlds is the machine's, and not growth."""

    @property
    def figure(self) -> Figure:
        ratio = self.seconds / self.baseline_seconds
        return Figure(
            self.measure,
            duration(self.seconds),
            self.baseline,
            duration(self.baseline_seconds),
            _times(ratio),
            _times(self.target) if self.target else "",
            met=not self.target or ratio <= self.target,
        )


class Wait(NamedTuple):
    """A time whose target is in seconds, since a person waits for it."""

    measure: str
    seconds: float
    longest: float = 1
    growth: float | None = None

    @property
    def figure(self) -> Figure:
        met = self.seconds <= self.longest
        return Figure(self.measure, duration(self.seconds), at_most=duration(self.longest), met=met)


Result = Figure | Ratio | Wait


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def _times(ratio: float) -> str:
    return f"1/{1 / ratio:.0f}" if ratio < 0.1 else f"{ratio:.3g}×"
