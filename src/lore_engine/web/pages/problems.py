"""What the last ingest could not read."""

from collections.abc import Collection

from lore_engine.model.problem import Problem, Severity
from lore_engine.web.paging import leaf_of
from lore_engine.web.visit import Sheet, Visit


def problems(visit: Visit, found: Collection[Problem]) -> Sheet:
    refused = {problem.source for problem in found if problem.severity is Severity.ERROR}
    leaf = leaf_of(visit, sorted(found, key=lambda problem: (problem.source not in refused, problem)), 200)
    files: dict[str, list[Problem]] = {}
    for problem in leaf.items:
        files.setdefault(problem.source, []).append(problem)
    return Sheet("problems.html", "Problems", {"leaf": leaf, "files": files, "refused": refused})
