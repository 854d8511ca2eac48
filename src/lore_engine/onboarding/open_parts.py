"""Leaves out what will be secret, so that no type or membership that players see is proposed because of it."""

from collections.abc import Sequence

from lore_engine.formats.config import read_config
from lore_engine.formats.notes.secrecy import Secrecy
from lore_engine.model.problem import Problems
from lore_engine.onboarding.dates import dated_lines
from lore_engine.onboarding.entry import Block, lines_of
from lore_engine.onboarding.scan import NoteInfo


def open_parts(notes: Sequence[NoteInfo], hiding: Sequence[Block]) -> list[NoteInfo]:
    """Returns the notes without their secret parts, and the tags and fields of dated entries.

    `hiding` is the proposed `notes.secret`.
    """
    secrecy = Secrecy(read_config("\n".join(lines_of(Block("notes", [Block("secret", hiding)])))))
    return [_open_part(note, secrecy) for note in notes]


def _open_part(info: NoteInfo, secrecy: Secrecy) -> NoteInfo:
    note = info.whole
    scopes = {line.scope for line in note.lines} | {field.scope for field in info.fields} | {()}
    shown = {scope for scope in scopes if not secrecy.of_scope(scope)}
    dated = dated_lines(info)
    fields = (field for field in info.fields if field.scope in shown and field.line not in dated)
    return info._replace(
        fields=[field for field in fields if not secrecy.of_key(field.key)],
        tags=list(
            dict.fromkeys(tag for tag, line, scope in note.tagged if scope in shown and line not in dated)
        ),
        headings=sorted({section.name for scope in shown for section in scope}),
        whole=note._replace(lines=[line for line in note.lines if line.scope in shown]),
        is_secret=bool(secrecy.of_note(note, Problems(info.path))),
    )
