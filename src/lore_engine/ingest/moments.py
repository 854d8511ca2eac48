"""Reports the moments that name nothing. That is known only when every source has been read."""

import re
from collections.abc import Iterator

from lore_engine.ingest.report import Report
from lore_engine.ingest.rows import KEPT_AS_TEXT
from lore_engine.model.census import DateCount
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.problem import Problem, Severity
from lore_engine.store.scan.census import count_dated, starts_by_moment
from lore_engine.store.session import Session
from lore_engine.story.address import PIN
from lore_engine.story.moments import Phrase
from lore_engine.time.date import DateError
from lore_engine.view.secrecy.clock import Clock
from lore_engine.view.snapshot import view_within
from lore_engine.view.story.unread_moments import unread_moments, unread_tolds
from lore_engine.view.view import View

_QUOTED = re.compile(r'"([^"]+)"')
_MOST_REPORTED = 200


def report_moments(session: Session, config: Config, report: Report) -> None:
    """Adds an error for each in a file that was just read, and a warning for the rest, as when a chapter has gone.

    Either way the file stays in, with those claims undated: a rebuild could not tell the two cases apart.
    """
    is_due = (
        report.read or report.removed or any(KEPT_AS_TEXT in one.message for one in report.earlier_warnings)
    )
    for setting in config.settings.values():
        view = view_within(session, config, setting.id)
        if view.story.exists and (is_due or setting.moment_now):
            report.problems += _unread_now(view)
            for problem in problems_of(view)[:_MOST_REPORTED] if report.read or report.removed else ():
                is_fresh = problem.source in report.read
                report.problems.append(problem if is_fresh else problem._replace(severity=Severity.WARNING))
            report.problems = _without_read(view, report.problems)
            report.earlier_warnings = _without_read(view, report.earlier_warnings)


def problems_of(view: View, first_claim: int = 0) -> list[Problem]:
    """Returns an error for each unread moment, among the claims from an id on."""
    unread = [one for one in unread_moments(view) if one.claim >= first_claim]
    unread += unread_tolds(view, first_claim)
    cited = view.citations([one.claim for one in unread])
    found = {
        Problem(cited[one.claim].source, cited[one.claim].line, _message(one.text, one.why)) for one in unread
    }
    return sorted(found)


def dates_to_come(session: Session, config: Config) -> Iterator[tuple[str, DateCount]]:
    """Counts, for each setting that has a present, the claims that start after it: by date, or by order."""
    for setting in config.settings.values():
        view = view_within(session, config, setting.id)
        if not (now := view.calendar.now):
            continue
        clock = Clock(now, lenient=True)
        dated, later = count_dated(session, setting.id, clock.today)
        for text, count in starts_by_moment(session, setting.id).items() if view.story.exists else ():
            if (date := view.story.place(text, False)) and date.moment:
                later += count * (not clock.has_come(date) or clock.is_ahead(date.moment, view.story.outline))
        yield setting.id, DateCount(dated, later, now.label)


def _message(text: str, why: str) -> str:
    text = PIN.sub("", text)
    return why if f'"{text}"' in why else f'cannot read the date "{text}": {why}'


def _unread_now(view: View) -> Iterator[Problem]:
    if now := view.setting.moment_now:
        try:
            view.story.phrase(now, view.config.setting(view.setting.id).calendar)
        except DateError as error:
            yield Problem(CONFIG_FILE, view.config.line_of(("calendar", "now")), _message(now, str(error)))


def _without_read(view: View, problems: list[Problem]) -> list[Problem]:
    """Drops the warnings that a note's date is unreadable, where it has turned out to name an event."""
    read = {text for text, phrase in view.story.written.phrases.items() if isinstance(phrase, Phrase)}
    return [
        one
        for one in problems
        if KEPT_AS_TEXT not in one.message or read.isdisjoint(_QUOTED.findall(one.message))
    ]
