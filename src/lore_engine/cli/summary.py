"""Prints what an ingest understood, what it did not, and what is hidden from players."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from posixpath import commonpath, dirname

from lore_engine.cli.output import say, severity_counts, warn
from lore_engine.ingest.report import Report, held_line, refusal_line
from lore_engine.model.census import Census
from lore_engine.model.config import CONFIG_FILE, Config, Setting
from lore_engine.model.problem import Problem, Severity
from lore_engine.reader.views import ReaderSnapshot
from lore_engine.view.snapshot import Snapshot

_WARNINGS_OF_A_KIND = 5
_MOST_NAMED = 8
_MOST_PLACES = 3
_THE_DATE = re.compile(r'^cannot read the date "[^"]*": ')
_PARTICULARS = re.compile(r'"[^"]*"|`[^`]*`|\d+')
_UNREAD_DATE = "(it is kept as text)"


def print_report(report: Report, census: Census) -> None:
    print_problems(report.problems)
    say(report.summary())
    for line in (*_understood(report, census), *_not_understood(report, census)):
        say(line)
    if report.findings:
        say(f"The lore has {severity_counts(report.findings)}; `lore check` lists them.")
    if report.failed:
        say(f"Nothing was written from: {', '.join(sorted(report.failed))}.")
    print_holds(report, say)


def print_holds(report: Report, tell: Callable[[str], None] = warn) -> None:
    """Prints what is hidden from other viewers until the author acts, and why."""
    for hold in report.held[:_MOST_NAMED]:
        tell(held_line(hold))
    if rest := report.holds - len(report.held[:_MOST_NAMED]):
        tell(
            f"Held secrets that wait for you: {rest:,}{' more' if report.held else ''}. `lore review` lists them."
        )
    if report.refusing:
        tell(refusal_line(report))
    elif broken := [one.name for one in report.doubts if not one.until]:
        tell(f"Until it is fixed, only you see what is in: {', '.join(broken)}.")


def print_problems(problems: Iterable[Problem]) -> None:
    """Prints every error, and the first few causes of each kind of warning, each once."""
    kinds: dict[str, dict[str, list[Problem]]] = defaultdict(lambda: defaultdict(list))
    for problem in dict.fromkeys(problems):
        # Each warning about lore.yaml may stand for a secret that is not kept.
        if problem.severity is Severity.ERROR or problem.source == CONFIG_FILE:
            warn(problem)
        else:
            kinds[_kind_of(problem)][_THE_DATE.sub("", problem.message)].append(problem)
    for kind in kinds.values():
        causes = list(kind.values())
        shown = len(causes) if len(causes) == _WARNINGS_OF_A_KIND + 1 else _WARNINGS_OF_A_KIND
        for first, *others in causes[:shown]:
            warn(f"{first}{_elsewhere(first, others)}")
        if rest := [problem for alike in causes[shown:] for problem in alike]:
            warn(f"  and {len(rest):,} more warnings like these, in {_files(rest)}")


def _elsewhere(first: Problem, others: Sequence[Problem]) -> str:
    if len(others) > _MOST_PLACES:
        return f" (and {len(others):,} more times, in {_files(others)})"
    places = [
        f"line {one.line}" if one.source == first.source else f"{one.source}:{one.line}".removesuffix(":0")
        for one in others
    ]
    return f" (also {', '.join(places)})" if places else ""


def _files(problems: Sequence[Problem]) -> str:
    files = sorted({problem.source for problem in problems})
    folder = commonpath([dirname(file).lstrip("/") for file in files])
    return files[0] if len(files) == 1 else f"{len(files):,} files" + (f" under {folder}/" if folder else "")


def _kind_of(problem: Problem) -> str:
    """Returns the message without the names, numbers and advice that differ from case to case."""
    if problem.message.endswith(_UNREAD_DATE):
        return _UNREAD_DATE
    return re.split(r"[;:]", _PARTICULARS.sub("", problem.message))[0]


def _understood(report: Report, census: Census) -> Iterator[str]:
    if total := census.types.total():
        types = Counter({name or "with no type": count for name, count in census.types.items()})
        yield f"Entities: {total:,} ({_tally(types)})."
    if census.passages:
        yield f"Passages: {census.passages:,}."
    secrets = {"entities": census.secret_entities, "passages": census.secret_passages}
    if any(secrets.values()):
        counts = ", ".join(f"{count:,} of the {what}" for what, count in secrets.items() if count)
        yield f"Secret: {counts}."
    elif census.passages:
        yield "Secret: no entity or passage."
    if hiding := report.most_hiding():
        names = ", ".join(f"{name} ({count:,})" for name, count in hiding)
        yield f"Secret names that hide the most passages elsewhere: {names}."
    if report.drafts:
        yield f"Drafts, which are not canon: {len(report.drafts):,}."
    yield from (f"Renamed: {rename}." for rename in report.renamed[:_MOST_NAMED])
    if rest := report.renamed[_MOST_NAMED:]:
        yield f"Renamed: {len(rest):,} more; `lore history` lists them."


def _not_understood(report: Report, census: Census) -> Iterator[str]:
    if census.untyped_notes:
        folders = Counter(f"in {PurePosixPath(path).parent}/" for path in census.untyped_notes)
        yield f"Notes with no type: {_tally(folders, 3)}. `notes.types` in {CONFIG_FILE} gives them one."
    if census.unmapped_keys:
        yield f"Links under keys that name no known relation: {_tally(census.unmapped_keys)}. See `notes.keys`."
    if dates := sum(problem.message.endswith(_UNREAD_DATE) for problem in report.problems):
        yield f"Dates kept as text: {dates:,}."
    if report.passed_over:
        extensions = (
            PurePosixPath(name).suffix.lower() or "with no extension" for name in report.passed_over
        )
        yield f"Passed over: {_tally(Counter(extensions))}."


def _tally(counts: Counter[str], most: int = _MOST_NAMED) -> str:
    ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    parts = [f"{count:,} {name}" for name, count in ranked[:most]]
    if rest := sum(count for _, count in ranked[most:]):
        parts.append(f"{rest:,} more")
    return ", ".join(parts)


def left_out(snapshot: Snapshot) -> Iterator[str]:
    """Yields a line for each setting on what an export or a push omits because it lies in the future, or is untold."""
    if isinstance(snapshot, ReaderSnapshot):
        yield from snapshot.left_out()
    for setting in snapshot.config.settings.values():
        if counts := snapshot.still_to_come(setting):
            tally = ", ".join(f"{kind}: {count:,}" for kind, count in sorted(counts.items()))
            if snapshot.viewer.at:
                yield f"Left out, as still to come for {snapshot.viewer} ({tally})."
            elif now := snapshot.view(setting.id).calendar.now:
                present, advice = _present(snapshot.config, setting, now.label)
                yield f"Left out, as still to come after {present} ({tally}). {advice}"


def hidden_from_players(config: Config, census: Census) -> Iterator[str]:
    """Yields a line for each setting on how many of its dates lie after `now`."""
    for name, (dated, later, now) in census.dates.items():
        if later:
            present, advice = _present(config, config.setting(name), now)
            yield f"Still to come, so hidden from players: {later:,} of {dated:,} dates, after {present}. {advice}"


def _present(config: Config, setting: Setting, now: str) -> tuple[str, str]:
    """Returns a setting's `now` in words, and advice on how to correct it."""
    present = f"now, {now}"
    if len(config.settings) > 1:
        present += f" in {setting.name}"
    own = next((one.calendar for one in config.spec.settings if one.id == setting.id), None)
    written = own or config.spec.calendar
    if written.file and not written.now and setting.calendar.spec.now == setting.written_now:
        return present, (
            f"That is the current date in {written.file}; if the present is later, "
            f"correct it there, or set `now` beside `file` in {CONFIG_FILE}."
        )
    if not (setting.calendar.now or setting.moment_now):
        return (
            present,
            f"That is the last session played; if the present is later, set `now` in {CONFIG_FILE}.",
        )
    return present, f"If the present is later, move `now` in {CONFIG_FILE}."
