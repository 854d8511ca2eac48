"""The page that lists the last ingest's problems, by file."""

from collections.abc import Collection

from lore_engine.model.problem import Problem
from lore_engine.web.request import PageContent, PageRequest, paginate


def problems(request: PageRequest, found: Collection[Problem], refused: Collection[str]) -> PageContent:
    refused_first = sorted(found, key=lambda problem: (problem.source not in refused, problem))
    paged = paginate(request, refused_first, 200)
    files: dict[str, list[Problem]] = {}
    for problem in paged.items:
        files.setdefault(problem.source, []).append(problem)
    return PageContent("problems.html", "Problems", {"paged": paged, "files": files, "refused": refused})
