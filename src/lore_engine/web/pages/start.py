"""The author's first page: what was understood, what is secret, and how to connect an assistant."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

from lore_engine.formats.secrecy.marks import SECRET, SECRET_WORDS, says_yes
from lore_engine.ingest.holds.register import holds_in_force
from lore_engine.ingest.original import original_of
from lore_engine.ingest.report import Report
from lore_engine.model.census import Census
from lore_engine.model.problem import Severity
from lore_engine.view.entity import Entity
from lore_engine.view.view import View
from lore_engine.web.pages import types
from lore_engine.web.request import PageContent, PageRequest
from lore_engine.web.visit import Assistants

_MOST_NAMED = 300


def start(
    request: PageRequest, root: Path, report: Report, census: Census, assistants: Assistants
) -> PageContent:
    """`report` is that of the latest ingest."""
    view = request.view
    outline = view.story.outline if request.has_scenes else None
    problems = {*report.problems, *report.earlier_warnings}
    endings = (PurePosixPath(name).suffix.lower() or "no ending" for name in report.passed_over)
    parts = {
        "root": root,
        "original": original_of(root),
        "census": census,
        "files": len({*report.read, *report.unchanged}),
        "chapters": Counter(one.story.is_campaign for one in outline.chapters) if outline else Counter(),
        "words": sum(scene.words for scene in outline.scenes) if outline else 0,
        "kinds": types.kinds_in(view),
        "drafts": len(report.drafts),
        "passed_over": Counter(endings).most_common(),
        "troubled": len({problem.source for problem in problems}),
        "findings": sum(request.snapshot.findings.tally().get(severity, 0) for severity in Severity),
        "secret_words": SECRET_WORDS,
        "rules": {
            kind: [one.path for one in rules] for kind, rules in view.config.spec.notes.secret if rules
        },
        "secrets": view.cached("secret entities", lambda: _secret_entities(view))
        if census.secret_entities
        else [],
        "switches": list(_hiding_values(view)),
        "hiding": report.most_hiding(),
        "to_come": census.dates.get(view.setting.id),
        "holds": len(holds_in_force(request.snapshot.revisions)),
        "assistants": assistants,
    }
    return PageContent("desk/start.html", "Overview", parts)


def _hiding_values(view: View) -> Iterator[str]:
    """The keys and values that hide a note, such as `draft: true`."""
    for key, meanings in view.config.spec.notes.keys.items():
        values = (pair for meaning in meanings for pair in meaning.values.items())
        yield from (f"“{key}: {value}”" for value, means in values if says_yes(means.get(SECRET, "")))


def _secret_entities(view: View) -> list[Entity]:
    return list(islice(filter(view.entities.is_secret, types.members(view, "", None)), _MOST_NAMED))
