"""Books: the processor time from a file to its first search, in each format and at two sizes."""

import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from itertools import cycle
from pathlib import Path

from benchmarks.ratio import Figure, Result, duration
from lore_engine import World
from tests.formats.books.making import Project, docx, epub, novelwriter, styled

WORDS = 200_000
_A_CHAPTER = 4000
_MOST_SECONDS, _MOST_GROWTH = 60, 12

Chapters = Mapping[str, Sequence[str]]
Files = Mapping[str, str | bytes]


def _chapters(novel: Path, words: int) -> Chapters:
    """Repeats a novel's paragraphs, each with a number of its own, until there are so many words."""
    blocks = (" ".join(one.split()) for one in re.split(r"\n\s*\n", novel.read_text(encoding="utf-8-sig")))
    paragraphs = enumerate(cycle([one for one in blocks if len(one) > 60 and "Gutenberg" not in one]))
    chapters: dict[str, list[str]] = {}
    for number in range(1, words // _A_CHAPTER + 1):
        chapter, count = chapters.setdefault(f"Chapter {number}", []), 0
        while count < _A_CHAPTER:
            place, text = next(paragraphs)
            chapter.append(f"{text} ({place})")
            count += len(text.split())
    return chapters


def _word(chapters: Chapters) -> Files:
    return {"Salt.docx": docx(*(one for title, texts in chapters.items() for one in (styled(title), *texts)))}


def _epub(chapters: Chapters) -> Files:
    pages = {title: "".join(f"<p>{escape(one)}</p>" for one in texts) for title, texts in chapters.items()}
    return {"Salt.epub": epub(pages, [(title, title) for title in chapters])}


def _scrivener(chapters: Chapters) -> Files:
    project = Project(3)
    return project.bound(
        [project.item(title, text="\\par\n".join(texts)) for title, texts in chapters.items()]
    )


def _novelwriter(chapters: Chapters) -> Files:
    return novelwriter({"NOVEL": ["\n\n".join([f"## {title}", *texts]) for title, texts in chapters.items()]})


def _longform(chapters: Chapters) -> Files:
    index = f"---\nlongform:\n  format: scenes\n  scenes: [{', '.join(chapters)}]\n---\n"
    return {"Salt/Index.md": index} | {
        f"Salt/{title}.md": "\n\n".join(texts) for title, texts in chapters.items()
    }


def _text(chapters: Chapters) -> Files:
    return {"Salt.txt": "\n\n".join(one for title, texts in chapters.items() for one in (title, *texts))}


FORMATS: dict[str, Callable[[Chapters], Files]] = {
    "Word": _word,
    "EPUB": _epub,
    "Scrivener": _scrivener,
    "novelWriter": _novelwriter,
    "Longform": _longform,
    "Text": _text,
}


def _seconds(root: Path, write: Callable[[Chapters], Files], chapters: Chapters) -> float:
    files = write(chapters)
    for name, content in {**files, "lore.yaml": f"chapters: [{min(files).partition('/')[0]}]"}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    start = time.process_time()
    with World.open(root) as world:
        assert world.ingest()["errors"] == []
        assert world.call("search_lore", query="the window")["hits"]
        seconds = time.process_time() - start
        assert world.call("list_scenes", limit=1)["total"] == len(chapters)
    return seconds


def measure(root: Path, novel: Path) -> Iterator[Result]:
    tiny, small, large = (_chapters(novel, words) for words in (2 * _A_CHAPTER, WORDS, 10 * WORDS))
    for name, write in FORMATS.items():
        # The first pays for the imports, which would flatter the growth.
        _, once, tenfold = (
            _seconds(root / f"{name} {len(chapters)}", write, chapters) for chapters in (tiny, small, large)
        )
        growth = tenfold / once
        yield Figure(f"{name}, {WORDS:,} words", duration(once), at_most="60 s", met=once < _MOST_SECONDS)
        yield Figure(
            f"{name}, ten times that",
            duration(tenfold),
            ratio=f"{growth:.3g}×",
            at_most=f"{_MOST_GROWTH}×",
            met=growth <= _MOST_GROWTH,
        )
