"""What a caller is told of a write."""

from collections.abc import Collection

from lore_engine.ingest.report import Written
from lore_engine.model.claim import IDENTITY
from lore_engine.model.template import LOG_PREFIX
from lore_engine.queries import findings, render
from lore_engine.queries.paging import LARGEST_RESULT, Json, Page, as_text
from lore_engine.queries.profile import dated_values
from lore_engine.tools.tool import Access
from lore_engine.view.views import Snapshot

_MOST_SHOWN = 20


def outcome(access: Access, written: Written) -> Json:
    result: Json = {"revision": written.revision, "summary": written.summary, **vars(written.counts)}
    page = Page(_MOST_SHOWN)
    with access.views.snapshot() as snapshot:
        result |= caused(snapshot, written.findings.caused, page)
        result["findings_resolved"] = len(written.findings.resolved)
        view = snapshot.view(access.setting)
        # Their ids are what a later amend_fact or retract_facts needs.
        facts = view.facts_of(written.claim_ids[: _MOST_SHOWN * 10])
        facts = [fact for fact in facts if not fact.is_image]
        links = [fact for fact in facts if fact.is_relation]
        values = [
            fact
            for fact in facts
            if not (fact.is_relation or fact.predicate in IDENTITY or fact.predicate.startswith(LOG_PREFIX))
        ]
        result["facts"] = page.take(links, lambda chosen: render.facts(view, chosen), 0.5)
        result["values"] = page.take(values, lambda chosen: dated_values(view, chosen, None), 0.5)
    if written.proposals:
        result |= {
            "proposals": written.proposals[:100],
            "note": "None of it is canon until the author accepts it.",
        }
    return fitted(result | {"warnings": written.warnings[:10]})


def fitted(result: Json) -> Json:
    """A write has happened, so its result cannot be refused for its size. Its longest lists are cut."""
    lists = [value for value in result.values() if isinstance(value, list)]
    while len(as_text(result)) >= LARGEST_RESULT:
        longest = max(lists, key=lambda items: len(as_text(items)))
        del longest[len(longest) // 2 :]
    return result


def caused(snapshot: Snapshot, keys: Collection[int], page: Page) -> Json:
    shown, count = findings.among(snapshot, keys, page)
    return {"findings": shown, "findings_caused": count}
