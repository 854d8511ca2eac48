"""The results of an ingest or a revision, as records, text and JSON."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from lore_engine.checks.run import FindingChanges
from lore_engine.ingest.claim_writer import Counts
from lore_engine.model.hold import Hold
from lore_engine.model.problem import Problem, Severity
from lore_engine.store.write.doubts import Doubt

_MOST_HIDING_NAMES = 10

Progress = Callable[[str, float], None]
"""A callback that takes the source being read, and the share of the whole ingest that is done."""


class Written(NamedTuple):
    """What one revision did."""

    revision: int | None
    summary: str
    counts: Counts
    findings: FindingChanges
    claim_ids: list[int]
    proposals: list[str]
    warnings: list[str]


@dataclass
class Report:
    """What one ingest did: the files by outcome, and their problems."""

    read: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    drafts: list[str] = field(default_factory=list)
    renamed: list[str] = field(default_factory=list)
    held: list[Hold] = field(default_factory=list)
    """The holds that this ingest made."""
    holds: int = 0
    """How many holds are in force."""
    doubts: list[Doubt] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    earlier_warnings: list[Problem] = field(default_factory=list)
    """The warnings of the unchanged files, from when they were read."""
    counts: Counts = field(default_factory=Counts)
    caused: set[int] = field(default_factory=set)
    seconds: float = 0.0
    findings: dict[str, int] = field(default_factory=dict)
    """How many findings are open, by severity."""
    hiding_names: Counter[str] = field(default_factory=Counter)
    """For each secret name, how many passages are hidden because they use it. A save does not count them."""

    @property
    def ok(self) -> bool:
        return not (self.failed or any(problem.severity is Severity.ERROR for problem in self.problems))

    @property
    def refusing(self) -> list[str]:
        """The broken files that stop everyone but the author from being answered."""
        return [doubt.name for doubt in self.doubts if doubt.refuses]

    def note(self, problems: list[Problem]) -> None:
        self.problems += problems
        self.failed += {problem.source for problem in problems if problem.severity is Severity.ERROR}

    def fail(self, source: str, problems: list[Problem]) -> None:
        self.failed.append(source)
        self.problems += problems

    def forget(self, sources: Collection[str]) -> None:
        """Drops what has been said of some files, which are about to be read again."""
        for names in (self.read, self.unchanged) if sources else ():
            names[:] = [name for name in names if name not in sources]
        for problems in (self.problems, self.earlier_warnings):
            problems[:] = [problem for problem in problems if problem.source not in sources]

    def most_hiding(self) -> list[tuple[str, int]]:
        return sorted(self.hiding_names.items(), key=lambda pair: (-pair[1], pair[0]))[:_MOST_HIDING_NAMES]

    def summary(self) -> str:
        files = {
            "read": self.read,
            "unchanged": self.unchanged,
            "removed": self.removed,
            "refused": self.failed,
            "passed over": self.passed_over,
        }
        tally = ", ".join(f"{len(names):,} {what}" for what, names in files.items() if names) or "none found"
        claims = f"{self.counts.claims_added:,} added, {self.counts.claims_removed:,} removed"
        return f"Files: {tally}. Claims: {claims}. Took {self.seconds:.2f} s."

    def as_json(self) -> dict[str, Any]:
        def lines(severity: Severity) -> list[str]:
            return [str(problem) for problem in self.problems if problem.severity is severity]

        return {
            "ok": self.ok,
            "read": sorted(self.read),
            "removed": sorted(self.removed),
            "failed": sorted(self.failed),
            "renamed": self.renamed,
            "held": [{"id": hold.id, "why": hold.why} for hold in self.held],
            "refusing_players": self.refusing,
            "unchanged": len(self.unchanged),
            "passed_over": len(self.passed_over),
            **asdict(self.counts),
            "errors": lines(Severity.ERROR),
            "warnings": lines(Severity.WARNING),
            "open_findings": {severity.value: self.findings.get(severity, 0) for severity in Severity},
            "hiding_names": [{"name": name, "passages": count} for name, count in self.most_hiding()],
            "duration_ms": round(self.seconds * 1000),
        }


def held_line(hold: Hold) -> str:
    return f"Kept secret, because {hold.why}. To open it: lore review release {hold.id}"


def refusal_line(report: Report) -> str:
    return f"Only the author is answered until this is fixed, as it may hide secrets: {', '.join(report.refusing)}."
