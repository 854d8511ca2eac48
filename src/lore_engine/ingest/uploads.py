"""Files that arrive from outside the folder. A revision keeps each one's text."""

from pathlib import PureWindowsPath

from lore_engine.formats.context import Context
from lore_engine.formats.registry import FORMATS, MEGABYTE, format_of
from lore_engine.ingest.folder import too_large
from lore_engine.ingest.load import Source, digest
from lore_engine.ingest.loader import Loader
from lore_engine.model.problem import BadSourceError, Problem, Problems
from lore_engine.model.revision import UPLOAD_PREFIX, Upload

LARGEST_UPLOAD = 32 * MEGABYTE


def receive(file_name: str, data: bytes, source_type: str) -> Upload:
    name = PureWindowsPath(file_name).name  # This splits on both kinds of slash.
    problems = Problems(UPLOAD_PREFIX + name)
    if (file_format := format_of(name)) is None:
        endings = ", ".join(ending for ending, known in FORMATS.items() if known.as_text)
        problems.error(0, f"its name must end in one of: {endings}")
    elif file_format.as_text is None:
        fix = "put it in the world's folder, or export it as CSV or JSON"
        problems.error(0, f"only text can be uploaded, as the journal keeps it; {fix}")
    elif len(data) > LARGEST_UPLOAD:
        problems.error(0, f"{too_large(LARGEST_UPLOAD)}, or put it in the world's folder")
    else:
        content = file_format.as_text(data, problems)
    if problems.failed:
        raise BadSourceError(problems.all())
    return Upload(name=name, source_type=source_type, content=content)


def upload_source(upload: Upload) -> Source:
    return Source(UPLOAD_PREFIX + upload.name, digest(f"{upload.source_type}\n{upload.content}".encode()))


def load_upload(loader: Loader, upload: Upload, lenient: bool = False) -> list[Problem]:
    """Gives its warnings."""
    source, file_format = upload_source(upload), format_of(upload.name)
    problems = Problems(source.name)
    batch = file_format and file_format.read(
        upload.content.encode(), problems, Context(loader.config, upload.source_type, lenient)
    )
    if not batch:
        hint = file_format.hint if file_format else "its extension is unknown"
        raise BadSourceError([Problem(source.name, 1, f"this cannot be read as lore: {hint}")])
    loader.load(source, batch)
    return problems.all()
