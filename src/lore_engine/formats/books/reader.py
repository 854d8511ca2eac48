"""Opens a book of any format. The module of each, with its libraries, is imported only when it is needed."""

from importlib import import_module

from lore_engine.formats.books.book import Book, BookError
from lore_engine.formats.books.limits import LARGEST_TEXT, over
from lore_engine.model.config_sections import BOOK_ENDINGS
from lore_engine.model.problem import BadSourceError, Problem

_MODULES = {
    ".docx": "word",
    ".epub": "epub",
    ".scrivx": "scrivener",
    ".scriv.zip": "scrivener",
    ".nwx": "novelwriter",
}


def is_book(name: str) -> bool:
    return name.lower().endswith(BOOK_ENDINGS)


def open_book(data: bytes, name: str) -> Book:
    """Returns the book in a file, or in a project's files as one archive. Raises `BadSourceError` if it cannot."""
    module = next(module for ending, module in _MODULES.items() if name.lower().endswith(ending))
    try:
        book: Book = import_module(f"{__package__}.{module}").read(data)
        blocks = [*book.blocks, *(block for sheet in book.sheets for block in sheet.blocks)]
        if sum(len(block.text) for block in blocks) > LARGEST_TEXT:
            raise BookError(f"its words are {over(LARGEST_TEXT)}; split the book")
    except BookError as error:
        raise BadSourceError([Problem(name, 0, str(error))]) from None
    except RecursionError:
        raise BadSourceError(
            [Problem(name, 0, "its items nest too deeply to be read; flatten them")]
        ) from None
    return book
