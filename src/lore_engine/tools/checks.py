"""What is wrong in the world."""

from lore_engine.checks.rule import Kind
from lore_engine.queries import findings
from lore_engine.queries.paging import Json, Page
from lore_engine.tools.arguments import Text
from lore_engine.tools.tool import tool
from lore_engine.view.views import Snapshot


@tool("checks")
def find_contradictions(snapshot: Snapshot, page: Page, setting: Text | None = None) -> Json:
    """Claims that cannot both be true: two values for one property, two holders at once, allies at war."""
    return findings.of_kind(snapshot, setting, Kind.CONTRADICTION, page)


@tool("checks")
def find_anachronisms(snapshot: Snapshot, page: Page, setting: Text | None = None) -> Json:
    """Impossible or implausible dates: acting before birth or after death, parents too young or too old."""
    return findings.of_kind(snapshot, setting, Kind.ANACHRONISM, page)


@tool("checks")
def find_orphans(snapshot: Snapshot, page: Page, setting: Text | None = None) -> Json:
    """Loose ends: names that are never defined or are ambiguous, and entities linked to nothing."""
    return findings.of_kind(snapshot, setting, Kind.ORPHAN, page)


@tool("checks")
def find_ontology_violations(snapshot: Snapshot, page: Page, setting: Text | None = None) -> Json:
    """Relations between the wrong types, cycles, too many parents, and undeclared types and relations."""
    return findings.of_kind(snapshot, setting, Kind.ONTOLOGY, page)
